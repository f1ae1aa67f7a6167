// With more kinds than these, V8 gives up on optimising `get` and `set`.
type NumberArray = Uint8Array | Int32Array | Uint32Array | Float64Array;

const PAGE_BITS = 14;
const PAGE_SIZE = 1 << PAGE_BITS;

/**
 * One number for each of millions of rows, outside the garbage-collected heap. Unset rows are 0.
 * It grows by pages, so growing never copies or doubles the memory in use.
 */
export class Column {
  readonly #pages: NumberArray[] = [];
  readonly #Page: new (
    length: number,
  ) => NumberArray;

  constructor(Page: new (length: number) => NumberArray) {
    this.#Page = Page;
  }

  get(row: number): number {
    return this.#pages[row >>> PAGE_BITS]?.[row & (PAGE_SIZE - 1)] ?? 0;
  }

  set(row: number, value: number): void {
    let page = this.#pages[row >>> PAGE_BITS];
    if (page === undefined) {
      page = new this.#Page(PAGE_SIZE);
      this.#pages[row >>> PAGE_BITS] = page;
    }
    page[row & (PAGE_SIZE - 1)] = value;
  }
}
