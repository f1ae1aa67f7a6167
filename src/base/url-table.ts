import { Column } from "./column.js";
import { hash64, hashHalves } from "./hash.js";

const MAX_LOAD = 0.6;
/** Up to this many slots the table quadruples, which spares most of the work of growing. */
const QUICK_GROWTH = 1 << 21;

/** Eight bits of the hash that do not choose the slot. Never 0, which marks a free one. */
const tagOf = (high: number): number => high & 0xff || 1;

/**
 * Numbers distinct texts 0, 1, 2, ... by their 64-bit hash, in about 20 bytes each and without keeping them.
 * Among 20,000,000 URLs, the chance that any two are confused is about 1 in 100,000.
 */
export class UrlTable {
  size = 0;
  /** Open addressing. A new text is told by the tags alone, which are small enough to stay in the processor's cache. */
  #tags = new Uint8Array(512);
  #ids = new Uint32Array(512);
  /** The two halves of each id's hash. */
  readonly #halves = new Column(Int32Array);
  readonly #start: number;

  /** `sharedPrefix` is the length of a start that all texts have, and that need not be hashed. */
  constructor(sharedPrefix = 0) {
    this.#start = sharedPrefix;
  }

  /** The text's id, or -1. */
  find(text: string): number {
    hash64(text, this.#start);
    const slot = this.#slotOf(hashHalves[0] ?? 0, hashHalves[1] ?? 0);
    return this.#tags[slot] === 0 ? -1 : (this.#ids[slot] ?? -1);
  }

  /** The text's id. A new text gets the table's former `size`. */
  add(text: string): number {
    hash64(text, this.#start);
    return this.addHashed(hashHalves, 0);
  }

  /** The same for the text whose hash has this index in a packed table, or in packed `Hashes`. */
  addHashed(hashes: ArrayLike<number>, index: number): number {
    const low = hashes[index * 2] ?? 0;
    const high = hashes[index * 2 + 1] ?? 0;
    const slot = this.#slotOf(low, high);
    if (this.#tags[slot] !== 0) return this.#ids[slot] ?? -1;
    const id = this.size++;
    this.#tags[slot] = tagOf(high);
    this.#ids[slot] = id;
    this.#halves.set(id * 2, low);
    this.#halves.set(id * 2 + 1, high);
    if (this.size > this.#tags.length * MAX_LOAD) this.#grow();
    return id;
  }

  pack(): ArrayLike<number> {
    return this.#halves.pack(this.size * 2);
  }

  #slotOf(low: number, high: number): number {
    const tags = this.#tags;
    const tag = tagOf(high);
    const mask = tags.length - 1;
    let slot = low & mask;
    for (; tags[slot] !== 0; slot = (slot + 1) & mask) {
      if (tags[slot] !== tag) continue;
      const at = (this.#ids[slot] ?? 0) * 2;
      if (this.#halves.get(at) === low && this.#halves.get(at + 1) === high) break;
    }
    return slot;
  }

  #grow(): void {
    const slots = this.#tags.length * (this.#tags.length < QUICK_GROWTH ? 4 : 2);
    const tags = new Uint8Array(slots);
    const ids = new Uint32Array(slots);
    for (let id = 0; id < this.size; id++) {
      let slot = this.#halves.get(id * 2) & (slots - 1);
      while (tags[slot] !== 0) slot = (slot + 1) & (slots - 1);
      tags[slot] = tagOf(this.#halves.get(id * 2 + 1));
      ids[slot] = id;
    }
    this.#tags = tags;
    this.#ids = ids;
  }
}

/** The hashes of texts, taken on one thread for a table on another. */
export class Hashes {
  readonly #halves: number[] = [];
  readonly #start: number;

  constructor(sharedPrefix: number) {
    this.#start = sharedPrefix;
  }

  add(text: string): void {
    hash64(text, this.#start);
    this.#halves.push(hashHalves[0] ?? 0, hashHalves[1] ?? 0);
  }

  pack(): ArrayLike<number> {
    return new Int32Array(this.#halves);
  }
}
