import { hashText } from "../base/hash.js";
import { codeAt } from "../base/text.js";
import { decodeReference } from "./references.js";

const AMPERSAND = 38;
const [LOW_BASE, HIGH_BASE] = [0x9e3779b3 | 0, 0x85ebca6d | 0];

/** 1 for each UTF-16 unit that counts, and 0 for white space and soft hyphens. */
const COUNTS = new Uint8Array(0x10000).fill(1, 33).fill(0, 0x2000, 0x200c);
for (const code of [0xa0, 0xad, 0x2028, 0x2029, 0x202f, 0x205f, 0x3000, 0xfeff]) COUNTS[code] = 0;

const REFERENCE = /&#?\w{1,32};?/y;
const scratch = new Uint16Array(1024);

/** A hash of a stretch of text, and the number of characters that went into it. */
export interface Stretch {
  hash: number;
  length: number;
}

/** The hash of two stretches read as one. */
export function joinHash(first: number, { hash, length }: Stretch): number {
  let shifted = first;
  for (let base = LOW_BASE, rest = length; rest > 0; rest >>>= 1, base = Math.imul(base, base)) {
    if (rest & 1) shifted = Math.imul(shifted, base);
  }
  return (shifted + hash) | 0;
}

/**
 * A hash of text without its white space. It is a polynomial, so stretches of a page can be left out later, and where
 * they were cut makes no difference. It reads ranges of a page in place. It is stored in state files.
 */
export class TextHash {
  #stretch = 0;
  #length = 0;
  /** The stretches that were cut, and a second hash of everything, since 32 bits cannot tell a million pages apart. */
  #low = 0;
  #high = 0;
  #markedStretch = 0;
  #markedLength = 0;

  /** Adds a range of HTML text, whose character references count as what they stand for. */
  addHtml(html: string, units: Uint16Array, start: number, end: number): void {
    for (let at = this.#add(units, start, end, AMPERSAND); at < end; ) {
      REFERENCE.lastIndex = at;
      const reference = REFERENCE.exec(html)?.[0] ?? "&";
      this.add(decodeReference(reference));
      at = this.#add(units, at + reference.length, end, AMPERSAND);
    }
  }

  add(text: string): void {
    for (let start = 0; start < text.length; start += scratch.length) {
      const length = Math.min(scratch.length, text.length - start);
      for (let at = 0; at < length; at++) scratch[at] = codeAt(text, start + at);
      this.#add(scratch, 0, length, -1);
    }
  }

  mark(): void {
    this.#markedStretch = this.#stretch;
    this.#markedLength = this.#length;
  }

  /** What was added since the mark, which must come after the last cut. */
  sinceMark(): Stretch {
    const length = this.#length - this.#markedLength;
    return { hash: (this.#stretch - joinHash(this.#markedStretch, { hash: 0, length })) | 0, length };
  }

  /** Gives what was added since the last cut. */
  cut(): Stretch {
    const stretch = { hash: this.#stretch, length: this.#length };
    this.#low = joinHash(this.#low, stretch);
    this.#stretch = this.#length = 0;
    return stretch;
  }

  /** Gives 16 hex digits for all that was added. */
  digest(): string {
    this.cut();
    return hashText(`${this.#low} ${this.#high}`);
  }

  /** Gives the offset of the first `stop` character, or `end`. */
  #add(units: Uint16Array, start: number, end: number, stop: number): number {
    let low = this.#stretch;
    let high = this.#high;
    let length = this.#length;
    let at = start;
    for (; at < end; at++) {
      const code = units[at] ?? 0;
      if (code === stop) break;
      // No branch depends on white space, which a processor cannot predict.
      const counts = COUNTS[code] ?? 0;
      const mask = -counts;
      low = (Math.imul(low, 1 + (mask & (LOW_BASE - 1))) + (mask & code)) | 0;
      high = Math.imul(high ^ (mask & (code ^ (high >>> 15))), 1 + (mask & (HIGH_BASE - 1)));
      length += counts;
    }
    this.#stretch = low;
    this.#high = high;
    this.#length = length;
    return at;
  }
}
