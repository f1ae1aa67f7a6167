import { decodeHTML } from "entities/decode";
import { hashText } from "../base/hash.js";
import { detached } from "./detach.js";

const AMPERSAND = 38;
const CHUNK = 4096;

/** 1 for each UTF-16 unit that counts, and 0 for white space and soft hyphens. */
const COUNTS = new Uint8Array(0x10000).fill(1, 33).fill(0, 0x2000, 0x200c);
for (const code of [0xa0, 0xad, 0x2028, 0x2029, 0x202f, 0x205f, 0x3000, 0xfeff]) COUNTS[code] = 0;

const REFERENCE = /&#?\w{1,32};?/y;
const MAX_REFERENCES = 2000;
const references = new Map<string, string>();

/** A site uses few character references, and each of them often. */
function decoded(reference: string): string {
  let text = references.get(reference);
  if (text === undefined) {
    const copy = detached(reference);
    text = decodeHTML(copy);
    if (references.size < MAX_REFERENCES) references.set(copy, text);
  }
  return text;
}

/**
 * A 64-bit hash of text without its white space, however the text is cut into pieces.
 * It reads ranges of a page in place, and so builds no strings. It is stored in state files.
 */
export class TextHash {
  /** What has not been mixed in yet. */
  readonly #units = new Uint16Array(2 * CHUNK + 2);
  #count = 0;
  #low = 0;
  #high = 0;

  /** Adds a range of HTML text, whose character references count as what they stand for. */
  addHtml(html: string, start: number, end: number): void {
    for (let at = this.#add(html, start, end, AMPERSAND); at < end; ) {
      REFERENCE.lastIndex = at;
      const reference = REFERENCE.exec(html)?.[0] ?? "&";
      this.add(decoded(reference));
      at = this.#add(html, at + reference.length, end, AMPERSAND);
    }
  }

  add(text: string): void {
    this.#add(text, 0, text.length, -1);
  }

  /** Gives the hash of all that was added, and starts afresh. */
  digest(): string {
    this.#units.fill(0, this.#count, this.#count + 1);
    this.#mix(this.#count + (this.#count & 1));
    const digest = hashText(`${this.#low} ${this.#high}`);
    this.#count = this.#low = this.#high = 0;
    return digest;
  }

  /** Gives the offset of the first `stop` character, or `end`. */
  #add(text: string, start: number, end: number, stop: number): number {
    const units = this.#units;
    for (let at = start; at < end; ) {
      if (this.#count >= CHUNK) this.#mix(this.#count & ~1);
      let count = this.#count;
      // No branch depends on white space, which a processor cannot predict.
      for (const chunkEnd = Math.min(end, at + CHUNK); at < chunkEnd; at++) {
        const code = text.charCodeAt(at);
        if (code === stop) {
          this.#count = count;
          return at;
        }
        units[count] = code;
        count += COUNTS[code] ?? 0;
      }
      this.#count = count;
    }
    return end;
  }

  /** Mixes in an even number of units, and keeps the one that may be left. */
  #mix(even: number): void {
    const units = this.#units;
    let low = this.#low;
    let high = this.#high;
    for (let at = 0; at < even; at += 2) {
      low = Math.imul(low ^ (units[at] ?? 0) ^ ((units[at + 1] ?? 0) << 16), 0x9e3779b1);
      low ^= low >>> 15;
      high = (Math.imul(high, 0x85ebca77) + low) | 0;
    }
    this.#low = low;
    this.#high = high;
    units[0] = units[even] ?? 0;
    this.#count -= even;
  }
}
