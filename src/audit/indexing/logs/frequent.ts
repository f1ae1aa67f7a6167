import { detached } from "../../../page/detach.js";

const ROOM = 10_000;
const MAX_LENGTH = 300;

/**
 * The commonest of endless texts, in bounded memory. When it is full it forgets the rarer half, so a count is exact
 * up to 10,000 different texts and may fall short beyond.
 */
export class Frequent {
  #counts = new Map<string, number>();

  add(whole: string): void {
    const text = whole.slice(0, MAX_LENGTH);
    const count = this.#counts.get(text) ?? 0;
    if (count === 0 && this.#counts.size >= ROOM) this.#counts = new Map(this.top(ROOM / 2));
    this.#counts.set(count === 0 ? detached(text) : text, count + 1);
  }

  top(most: number): [text: string, count: number][] {
    return [...this.#counts].sort((a, b) => b[1] - a[1]).slice(0, most);
  }
}
