import { Column } from "./column.js";
import { hash64, hashHalves } from "./hash.js";

/**
 * Numbers distinct texts 0, 1, 2, ... by their 64-bit hash, in about 16 bytes each and without keeping them.
 * Among 20,000,000 URLs, the chance that any two are confused is about 1 in 100,000.
 */
export class UrlTable {
  size = 0;
  /** Open addressing. A slot holds an id plus one, or 0 when free. */
  #slots = new Uint32Array(1024);
  readonly #halves = new Column(Int32Array);
  readonly #start: number;

  /** `sharedPrefix` is the length of a start that all texts have, and that need not be hashed. */
  constructor(sharedPrefix = 0) {
    this.#start = sharedPrefix;
  }

  /** The text's id, or -1. */
  find(text: string): number {
    return (this.#slots[this.#slotOf(text)] ?? 0) - 1;
  }

  /** The text's id. A new text gets the table's former `size`. */
  add(text: string): number {
    const slot = this.#slotOf(text);
    const known = this.#slots[slot] ?? 0;
    if (known !== 0) return known - 1;
    const id = this.size++;
    this.#halves.set(id * 2, hashHalves[0] ?? 0);
    this.#halves.set(id * 2 + 1, hashHalves[1] ?? 0);
    this.#slots[slot] = id + 1;
    if (this.size * 2 > this.#slots.length) this.#grow();
    return id;
  }

  #slotOf(text: string): number {
    hash64(text, this.#start);
    const low = hashHalves[0] ?? 0;
    const high = hashHalves[1] ?? 0;
    const mask = this.#slots.length - 1;
    for (let slot = low & mask; ; slot = (slot + 1) & mask) {
      const id = (this.#slots[slot] ?? 0) - 1;
      if (id < 0 || (this.#halves.get(id * 2) === low && this.#halves.get(id * 2 + 1) === high)) return slot;
    }
  }

  #grow(): void {
    const slots = new Uint32Array(this.#slots.length * (this.size < 1 << 20 ? 4 : 2));
    const mask = slots.length - 1;
    for (let id = 0; id < this.size; id++) {
      let slot = this.#halves.get(id * 2) & mask;
      while (slots[slot] !== 0) slot = (slot + 1) & mask;
      slots[slot] = id + 1;
    }
    this.#slots = slots;
  }
}
