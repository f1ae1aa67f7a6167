// The child process of run.mjs: tries one target until the time or the inputs are used up, or something is found.
import { ftruncateSync, openSync, writeSync } from "node:fs";
import { mutator } from "./mutate.mjs";
import { cpuTimeOf, TARGETS } from "./targets.mjs";

const GROW_EVERY = 20;
const SMALL = 8 * 1024;
/** Input this many times as long takes as many times as long to read, or 64 times if the time is quadratic. */
const GROWTH = 8;
const MAX_SLOWDOWN = 25;
/** Shorter times are noise. */
const MIN_SLOW_MS = 100;

const [name, file, seed, seconds, inputs] = process.argv.slice(2);
const { mutated, grower } = mutator(TARGETS[name].samples, Number(seed));
const saved = openSync(file, "r+");

function attempt(text) {
  const bytes = Buffer.from(text, "latin1");
  writeSync(saved, bytes, 0, bytes.length, 0);
  ftruncateSync(saved, bytes.length);
  return cpuTimeOf(name, bytes, file);
}

/** It must show three times running, since a compilation or a collection can slow any one run. */
async function slowdownOf(grow) {
  let times;
  for (let round = 0; round < 3; round++) {
    const [small, large] = [await attempt(grow(SMALL)), await attempt(grow(SMALL * GROWTH))];
    if (large < MIN_SLOW_MS || large < small * MAX_SLOWDOWN) return undefined;
    // A reader may take another path once its input passes some size, which is a step and no growth.
    if ((await attempt(grow(SMALL * GROWTH * 4))) < large * 4) return undefined;
    times = `${Math.round(large)} ms against ${small.toFixed(1)} ms`;
  }
  return `input ${GROWTH} times as long took ${times}`;
}

const outcome = { inputs: 0, grown: 0, failure: undefined };
for (const end = Date.now() + seconds * 1000; Date.now() < end && outcome.inputs < inputs && !outcome.failure; ) {
  const text = mutated();
  await attempt(text);
  if (++outcome.inputs % GROW_EVERY !== 0) continue;
  outcome.grown++;
  outcome.failure = await slowdownOf(grower(text));
}
const { user, system } = process.cpuUsage();
process.send({ ...outcome, cpuSeconds: Math.round((user + system) / 1e6) });
