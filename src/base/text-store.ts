import { Column } from "./column.js";

const PAGE_SIZE = 1 << 20;

/** Keeps a text under each of millions of numbers, as UTF-8 outside the garbage-collected heap. */
export class TextStore {
  readonly #pages: Buffer[] = [];
  /** The page's number plus one. */
  readonly #page = new Column(Uint32Array);
  readonly #start = new Column(Uint32Array);
  readonly #end = new Column(Uint32Array);
  #used = 0;

  has(id: number): boolean {
    return this.#page.get(id) !== 0;
  }

  get(id: number): string {
    return this.#pages[this.#page.get(id) - 1]?.toString("utf8", this.#start.get(id), this.#end.get(id)) ?? "";
  }

  set(id: number, text: string): void {
    const mostBytes = text.length * 3;
    let page = this.#pages.at(-1);
    if (!page || this.#used + mostBytes > page.length) {
      page = Buffer.allocUnsafeSlow(Math.max(PAGE_SIZE, mostBytes));
      this.#pages.push(page);
      this.#used = 0;
    }
    this.#page.set(id, this.#pages.length);
    this.#start.set(id, this.#used);
    this.#used += page.write(text, this.#used);
    this.#end.set(id, this.#used);
  }
}
