import { Column } from "./column.js";
import { hash64, hashHalves } from "./hash.js";

const MAX_LOAD = 0.7;

/**
 * Numbers distinct texts 0, 1, 2, ... by their 64-bit hash, in about 20 bytes each and without keeping them.
 * Among 20,000,000 URLs, the chance that any two are confused is about 1 in 100,000.
 */
export class UrlTable {
  size = 0;
  /**
   * Open addressing. A slot is two numbers: an id plus one (0 when free), and the low half of its hash.
   * Keeping that half in the slot makes a miss cost one trip to memory rather than several.
   */
  #slots = new Int32Array(2048);
  readonly #highHalves = new Column(Uint32Array);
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
    this.#slots[slot] = id + 1;
    this.#slots[slot + 1] = hashHalves[0] ?? 0;
    this.#highHalves.set(id, (hashHalves[1] ?? 0) >>> 0);
    if (this.size * 2 > this.#slots.length * MAX_LOAD) this.#grow();
    return id;
  }

  #slotOf(text: string): number {
    hash64(text, this.#start);
    const slots = this.#slots;
    const low = hashHalves[0] ?? 0;
    const mask = slots.length - 1;
    for (let slot = (low << 1) & mask; ; slot = (slot + 2) & mask) {
      const id = (slots[slot] ?? 0) - 1;
      if (id < 0 || (slots[slot + 1] === low && (this.#highHalves.get(id) | 0) === hashHalves[1])) return slot;
    }
  }

  #grow(): void {
    const old = this.#slots;
    const slots = new Int32Array(old.length * 2);
    const mask = slots.length - 1;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from] === 0) continue;
      const low = old[from + 1] ?? 0;
      let slot = (low << 1) & mask;
      while (slots[slot] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[from] ?? 0;
      slots[slot + 1] = low;
    }
    this.#slots = slots;
  }
}
