import { spawnSync } from "node:child_process";
import { chmodSync, rmSync } from "node:fs";

// tsc leaves the output of deleted sources behind, and it would be packed.
rmSync("dist", { recursive: true, force: true });
const { status } = spawnSync("tsc", { shell: true, stdio: "inherit" });
if (status !== 0) process.exit(status ?? 1);
chmodSync("dist/cli/main.js", 0o755);
