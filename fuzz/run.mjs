// Usage: npm run fuzz -- [--seconds N] [--inputs N] [--seed N] [TARGET...], or --replay FILE TARGET.
// Feeds mutated input to each of our parsers, and looks for crashes, hangs and time that grows faster than the input.
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { cpuTimeOf, TARGETS } from "./targets.mjs";

const HEAP_MEGABYTES = 256;
const HANG_SECONDS = 30;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seconds: { type: "string", default: "60" },
    inputs: { type: "string", default: String(Number.MAX_SAFE_INTEGER) },
    seed: { type: "string", default: String(Date.now() % 1e6) },
    replay: { type: "string" },
  },
});

function refuse(message) {
  console.error(message);
  process.exit(2);
}

/** The child writes each input to `file` before it tries it. So that file shows a hang, and outlives a crash. */
async function fuzz(name, file) {
  writeFileSync(file, "");
  const child = fork(new URL("search.mjs", import.meta.url), [name, file, values.seed, values.seconds, values.inputs], {
    execArgv: [`--max-old-space-size=${HEAP_MEGABYTES}`],
  });
  let outcome;
  child.on("message", (message) => {
    outcome = message;
  });
  const watch = setInterval(() => {
    if (Date.now() - statSync(file).mtimeMs < HANG_SECONDS * 1000) return;
    outcome = { failure: `no answer for ${HANG_SECONDS} s` };
    child.kill("SIGKILL");
  }, 1000);
  const [code, signal] = await once(child, "close");
  clearInterval(watch);
  return outcome ?? { failure: `crashed (${signal ?? `exit code ${code}`})` };
}

const unknown = positionals.find((name) => !Object.hasOwn(TARGETS, name));
if (unknown) refuse(`There is no target "${unknown}". The targets are ${Object.keys(TARGETS).join(", ")}.`);
for (const flag of ["seconds", "inputs", "seed"])
  if (!/^\d+$/.test(values[flag])) refuse(`--${flag} takes a whole number.`);

if (values.replay) {
  if (positionals.length !== 1) refuse("Name the one target to replay the file with.");
  const bytes = readFileSync(values.replay);
  const time = await cpuTimeOf(positionals[0], bytes, values.replay);
  console.log(`${bytes.length} bytes took ${Math.round(time)} ms of CPU time.`);
} else {
  console.log(`Seed ${values.seed}, at most ${values.seconds} s for each target`);
  for (const name of positionals.length > 0 ? positionals : Object.keys(TARGETS)) {
    const folder = mkdtempSync(join(tmpdir(), "sitemapsmith-fuzz-"));
    const file = join(folder, "input");
    const { failure, inputs, grown, cpuSeconds } = await fuzz(name, file);
    if (failure) {
      console.log(`${name}: ${failure}\n  Replay: npm run fuzz -- --replay ${file} ${name}`);
      process.exitCode = 1;
    } else {
      console.log(`${name}: nothing found in ${inputs} inputs, ${grown} of them also grown (${cpuSeconds} s of CPU)`);
      rmSync(folder, { recursive: true });
    }
  }
}
