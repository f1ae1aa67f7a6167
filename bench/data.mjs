// What the benchmark's inputs are made of. They are the same on every run.
import { closeSync, existsSync, openSync, renameSync, rmSync, writeFileSync } from "node:fs";

export const SITE = "https://www.example.com";

/** A well-mixed 32-bit number for each seed, and another for each `salt`. */
export function random(seed, salt = 0) {
  let bits = (seed + Math.imul(salt + 1, 0x9e3779b1)) | 0;
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}

const SYLLABLES = [..."bcdfghlmnprstvw", "ch", "st", "tr"].flatMap((start) => [..."aeiou"].map((end) => start + end));
const pick = (items, seed, salt) => items[random(seed, salt) % items.length];
const WORDS = Array.from({ length: 20_000 }, (_, seed) =>
  Array.from({ length: 1 + (random(seed) % 4) }, (_, at) => pick(SYLLABLES, seed, at + 1))
    .concat(pick(["", "n", "r", "s"], seed, 9))
    .join(""),
);
const FOLDERS = WORDS.slice(0, 300);

/** Five random words under one to three random folders. */
export function slug(seed) {
  const folders = Array.from({ length: 1 + (random(seed) % 3) }, (_, at) => pick(FOLDERS, seed, at + 1));
  const words = Array.from({ length: 5 }, (_, at) => pick(WORDS, seed, at + 4));
  return `${folders.join("/")}/${words.join("-")}`;
}

/** A random second of six years. */
export const date = (seed) => new Date(1.55e12 + (random(seed, 10) % 1.9e8) * 1000).toISOString().replace(".000", "");

/** Makes `path` once, and never leaves half of it under that name. */
export function cached(path, make) {
  if (existsSync(path)) return path;
  rmSync(`${path}.part`, { recursive: true, force: true });
  make(`${path}.part`);
  renameSync(`${path}.part`, path);
  return path;
}

export function lines(path, count, lineOf) {
  return cached(path, (target) => {
    const file = openSync(target, "w");
    for (let start = 0; start < count; start += 10_000) {
      const length = Math.min(10_000, count - start);
      writeFileSync(file, Array.from({ length }, (_, index) => `${lineOf(start + index)}\n`).join(""));
    }
    closeSync(file);
  });
}
