import { Column } from "./column.js";
import { hash64, hashHalves } from "./hash.js";

const MAX_LOAD = 0.6;
/** Up to this many slots the table quadruples, which spares most of the work of growing. */
const QUICK_GROWTH = 1 << 21;

/** How many slots are fetched ahead of their use. */
const AHEAD = 64;
/** A read whose value went nowhere would be optimised away. */
const touched = new Int32Array(1);

/**
 * Numbers distinct texts 0, 1, 2, ... by their 64-bit hash, in about 20 bytes each and without keeping them.
 * Among 20,000,000 URLs, the chance that any two are confused is about 1 in 100,000.
 */
export class UrlTable {
  size = 0;
  /**
   * Open addressing. A slot's low bits hold its id plus one, and the others hold as much of the hash as fits, so that
   * a new text costs one trip to memory.
   */
  #slots = new Int32Array(512);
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
    return this.#idIn(this.#slotOf(hashHalves[0] ?? 0, hashHalves[1] ?? 0));
  }

  /** The text's id. A new text gets the table's former `size`. `start` and `end` pick it out of a longer one. */
  add(text: string, start = 0, end = text.length): number {
    hash64(text, start + this.#start, end);
    return this.#add(hashHalves[0] ?? 0, hashHalves[1] ?? 0);
  }

  /** The same for the text whose hash has this index in a packed table, or in packed `Hashes`. Go through them in order. */
  addHashed(hashes: ArrayLike<number>, index: number): number {
    if (index % AHEAD === 0) this.#expect(hashes, index);
    return this.#add(hashes[index * 2] ?? 0, hashes[index * 2 + 1] ?? 0);
  }

  pack(): ArrayLike<number> {
    return this.#halves.pack(this.size * 2);
  }

  #add(low: number, high: number): number {
    const slots = this.#slots;
    const slot = this.#slotOf(low, high);
    if (slots[slot] !== 0) return this.#idIn(slot);
    const id = this.size++;
    slots[slot] = (high & -slots.length) | (id + 1);
    this.#halves.set(id * 2, low);
    this.#halves.set(id * 2 + 1, high);
    if (this.size > slots.length * MAX_LOAD) this.#grow();
    return id;
  }

  /** Touches the next hashes' slots, so that the processor fetches them together rather than one after another. */
  #expect(hashes: ArrayLike<number>, first: number): void {
    const slots = this.#slots;
    const end = Math.min((first + AHEAD) * 2, hashes.length);
    for (let at = first * 2; at < end; at += 2) touched[0] = slots[(hashes[at] ?? 0) & (slots.length - 1)] ?? 0;
  }

  #idIn(slot: number): number {
    return ((this.#slots[slot] ?? 0) & (this.#slots.length - 1)) - 1;
  }

  #slotOf(low: number, high: number): number {
    const slots = this.#slots;
    const mask = slots.length - 1;
    let slot = low & mask;
    for (; slots[slot] !== 0; slot = (slot + 1) & mask) {
      if (((slots[slot] ?? 0) ^ high) & ~mask) continue;
      const at = this.#idIn(slot) * 2;
      if (this.#halves.get(at) === low && this.#halves.get(at + 1) === high) break;
    }
    return slot;
  }

  #grow(): void {
    const slots = new Int32Array(this.#slots.length * (this.#slots.length < QUICK_GROWTH ? 4 : 2));
    const mask = slots.length - 1;
    for (let id = 0; id < this.size; id++) {
      let slot = this.#halves.get(id * 2) & mask;
      while (slots[slot] !== 0) slot = (slot + 1) & mask;
      slots[slot] = (this.#halves.get(id * 2 + 1) & ~mask) | (id + 1);
    }
    this.#slots = slots;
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
