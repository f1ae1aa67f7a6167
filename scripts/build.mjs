import { spawnSync } from "node:child_process";
import { chmodSync, rmSync } from "node:fs";
import { buildSync } from "esbuild";

// tsc leaves the output of deleted sources behind, and it would be packed.
rmSync("dist", { recursive: true, force: true });
const { status } = spawnSync("tsc", { shell: true, stdio: "inherit" });
if (status !== 0) process.exit(status ?? 1);
chmodSync("dist/cli/main.js", 0o755);

// The HTML report carries these two files inside it.
buildSync({
  entryPoints: ["src/report/browser/page.ts", "src/report/browser/page.css"],
  outdir: "dist/report/browser",
  bundle: true,
  format: "iife",
  target: "es2022",
});
