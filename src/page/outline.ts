import { hash64, hashHalves } from "../base/hash.js";
import { codeAt } from "../base/text.js";
import { joinHash, type Stretch } from "./text-hash.js";

/** What a stretch of a page looks like. Only the whole site shows which of them are its template. */
export const Role = {
  /** Prose, pictures, and whatever is none of the others. */
  text: 0,
  /** It counts even if every page says the same, as a price does. */
  fixed: 1,
  /** The title or headline. */
  label: 2,
  /** A line that only leads to another page of the site. */
  link: 3,
  /** What is said beside such a link: a date, an excerpt, a picture. */
  teaser: 4,
  /** A figure, a link to elsewhere or structured data, which a theme may fill in by itself. */
  trimming: 5,
  /** It follows the page's article, or is called comments. */
  afterword: 6,
  /** The description, which themes often cut from the text. */
  summary: 7,
} as const;
export type Role = (typeof Role)[keyof typeof Role];

/** A stretch of a page's content with one role, in one place of its markup. */
export interface Run extends Stretch {
  role: number;
  /** A hash of the way to it through the page's elements. Pages made from one template have the same slots. */
  slot: number;
  /** For a link or teaser: the `pageNumber` of where it leads. */
  target: number;
}

const ROLE_BITS = 3;
const ENDING = /\/(?:index\.html?)?$|\.html?$/;
const RUN_BYTES = 16;
/** A template lies before and after the content, so the middle of a long page is kept as one run. */
const RUNS_AT_EACH_END = 100;
/** Room for the longest outline. */
const scratch = Buffer.alloc((2 * RUNS_AT_EACH_END + 1) * RUN_BYTES);
const view = new DataView(scratch.buffer, scratch.byteOffset, scratch.length);

/** A hash of a page's address that is the same however a link ends it. */
export function pageNumber(url: string): number {
  hash64(url.replace(ENDING, ""));
  return hashHalves[0] ?? 0;
}

/** As text, which costs a fraction of the objects and passes between threads as it is. */
export function packOutline(runs: readonly Run[]): string {
  const kept = [...runs];
  const middle = kept.splice(RUNS_AT_EACH_END, Math.max(0, runs.length - 2 * RUNS_AT_EACH_END));
  if (middle.length > 0) {
    const length = middle.reduce((sum, run) => sum + run.length, 0);
    kept.splice(RUNS_AT_EACH_END, 0, {
      role: Role.fixed,
      slot: 0,
      target: 0,
      hash: middle.reduce(joinHash, 0),
      length,
    });
  }
  let at = 0;
  for (const { role, slot, target, hash, length } of kept) {
    view.setInt32(at, slot, true);
    view.setInt32(at + 4, target, true);
    view.setInt32(at + 8, hash, true);
    view.setInt32(at + 12, (length << ROLE_BITS) | role, true);
    at += RUN_BYTES;
  }
  return scratch.toString("base64", 0, at);
}

export function unpackOutline(outline: string): Run[] {
  const end = scratch.write(outline, "base64");
  const runs: Run[] = [];
  for (let at = 0; at < end; at += RUN_BYTES) {
    const last = view.getUint32(at + 12, true);
    runs.push({
      slot: view.getInt32(at, true),
      target: view.getInt32(at + 4, true),
      hash: view.getInt32(at + 8, true),
      length: last >>> ROLE_BITS,
      role: last & ((1 << ROLE_BITS) - 1),
    });
  }
  return runs;
}

/** The slot that lies within another, or the key of a fact about it. */
export function within(slot: number, part: number | string): number {
  let mixed = Math.imul(slot ^ (slot >>> 15), 0x2c1b3c6d) + 1;
  if (typeof part === "number") return (mixed ^ part) | 0;
  for (let at = 0; at < part.length; at++) mixed = Math.imul(mixed ^ codeAt(part, at), 0x01000193);
  return mixed | 0;
}
