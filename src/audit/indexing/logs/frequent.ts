import { hashNumber } from "../../../base/hash.js";
import { detached } from "../../../page/detach.js";

const ROOM = 10_000;
const MAX_LENGTH = 300;
const RECENT_SLOTS = 1 << 16;

/**
 * The commonest of endless texts, in bounded memory. When it is full it forgets the rarer half, so a count is exact
 * up to 10,000 different texts and may fall short beyond.
 */
export class Frequent {
  #counts = new Map<string, number>();
  /** Once it has been full, a text waits here as a hash until it comes again. Most never do, and would swell the heap. */
  #recent: Float64Array | undefined;

  add(whole: string): void {
    const text = whole.slice(0, MAX_LENGTH);
    const count = this.#counts.get(text);
    if (count !== undefined) this.#counts.set(text, count + 1);
    else if (!this.#recent) this.#admit(text, 1);
    else {
      const hash = hashNumber(text);
      const isBack = this.#recent[hash % RECENT_SLOTS] === hash;
      this.#recent[hash % RECENT_SLOTS] = isBack ? 0 : hash;
      if (isBack) this.#admit(text, 2);
    }
  }

  top(most: number): [text: string, count: number][] {
    return [...this.#counts].sort((a, b) => b[1] - a[1]).slice(0, most);
  }

  #admit(text: string, count: number): void {
    if (this.#counts.size >= ROOM) {
      this.#counts = new Map(this.top(ROOM / 2));
      this.#recent ??= new Float64Array(RECENT_SLOTS);
    }
    this.#counts.set(detached(text), count);
  }
}
