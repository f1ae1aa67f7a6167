// Usage: npm run bench -- [--runs N] [--alone] [CASE...]. The method is described in docs/performance.md.
import { execSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { CASES, LARGE_CASES } from "./cases.mjs";
import { digest, measure, median } from "./measure.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { runs: { type: "string", default: "3" }, alone: { type: "boolean" } },
});
const cases = { ...CASES, ...LARGE_CASES };
const unknown = positionals.find((name) => !(name in cases));
if (unknown) throw new Error(`There is no case "${unknown}". The cases are ${Object.keys(cases).join(", ")}.`);
const missing = ["time", "xmllint"].filter((program) => spawnSync(program, ["--version"]).error);
if (missing.length > 0)
  throw new Error(`Missing: ${missing.join(", ")}. On Debian: apt-get install time libxml2-utils`);

process.chdir(fileURLToPath(new URL(".", import.meta.url)));
// It follows the lockfile. `npm ci` would refuse that, since it pins spider-rs's binary for Linux on x64 alone.
if (!existsSync("peers/node_modules"))
  execSync("npm install --no-save --ignore-scripts --loglevel=error", { cwd: "peers", stdio: "inherit" });
mkdirSync(".work", { recursive: true });
process.chdir(".work");

/** The sides take turns, so that a slow spell of the machine falls on all of them. */
function race(sides) {
  const samples = sides.map(() => []);
  const outputs = new Set();
  for (let round = 0; round < Number(values.runs); round++) {
    for (const [index, side] of sides.entries()) {
      side.before?.();
      // Otherwise one side's fsync would wait for what the other has left unwritten.
      execSync("sync");
      samples[index].push(measure(side.command));
      if (round === 0 && side.urls && sides.length > 1) outputs.add(digest(side.urls()));
    }
  }
  if (outputs.size > 1) throw new Error(`The sides produced different URLs: ${[...outputs].join(" against ")}`);
  return samples.map((runs) => ({
    seconds: median(runs.map((run) => run.seconds)),
    cpuSeconds: median(runs.map((run) => run.cpuSeconds)),
    megabytes: Math.max(...runs.map((run) => run.megabytes)),
  }));
}

const figures = ({ seconds, cpuSeconds, megabytes }) =>
  `${seconds.toFixed(2)} s (CPU ${cpuSeconds.toFixed(1)} s), ${Math.round(megabytes)} MB`;

console.log(
  `Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0].model}, median of ${values.runs}\n`,
);
console.log("| Case | sitemapsmith | Peer | Peer's time ÷ ours |\n|---|---|---|---|");
for (const name of positionals.length > 0 ? positionals : Object.keys(CASES)) {
  const cleanUps = [];
  try {
    const sides = await cases[name]((cleanUp) => cleanUps.push(cleanUp));
    const [own, ...peers] = race(values.alone ? sides.slice(0, 1) : sides);
    const against = peers.map((result, index) => `${sides[index + 1].name}: ${figures(result)}`);
    const ratios = peers.map(({ seconds }) => (seconds / own.seconds).toFixed(2));
    console.log(`| ${name} | ${figures(own)} | ${against.join("; ")} | ${ratios.join("; ")} |`);
  } finally {
    for (const cleanUp of cleanUps) cleanUp();
  }
}
