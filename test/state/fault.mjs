// Preloaded into the CLI. At the FAULT_STEP-th change to the disk, the process is killed or the disk is full.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";

const { FAULT, FAULT_STEP } = process.env;
const changes = FAULT === "ENOSPC" ? ["writeFileSync"] : ["writeFileSync", "renameSync", "rmSync", "rmdirSync"];
let step = 0;

for (const name of changes) {
  const real = fs[name];
  fs[name] = (...args) => {
    // Removing what is not there is no step.
    if (name === "rmSync" && !fs.existsSync(args[0])) return real(...args);
    if (++step < Number(FAULT_STEP)) return real(...args);
    if (FAULT === "ENOSPC") throw Object.assign(new Error("no space left on device"), { code: "ENOSPC" });
    process.kill(process.pid, FAULT);
    return real(...args);
  };
}
syncBuiltinESMExports();
