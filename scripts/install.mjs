// Lets `npm start` and `npm test` work alone in a fresh clone, and after a pull that changed the lockfile.
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";

// Given a folder, it installs the packages that are locked there.
process.chdir(process.argv[2] ?? ".");

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (modified("node_modules/.package-lock.json") < modified("package-lock.json")) {
  const install = "npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error";
  process.exit(spawnSync(install, { shell: true, stdio: "inherit" }).status ?? 1);
}
