// With more kinds than these, V8 gives up on optimising `get` and `set`.
type NumberArray = Uint8Array | Int32Array | Uint32Array | Float64Array;

/** Small, since each block of a list has columns of its own. */
const PAGE_BITS = 11;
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

  /** The first rows as plain data, for another thread. Empty if none was ever set. */
  pack(rows: number): ArrayLike<number> {
    const packed = new this.#Page(this.#pages.length === 0 ? 0 : rows);
    for (let row = 0; row < packed.length; row += PAGE_SIZE)
      packed.set(this.#pages[row >>> PAGE_BITS]?.subarray(0, rows - row) ?? [], row);
    return packed;
  }

  /** Sets the rows from `first` on to these of the packed values. */
  absorb(first: number, packed: ArrayLike<number>, indexes: readonly number[]): void {
    if (packed.length === 0) return;
    for (let at = 0; at < indexes.length; at++) this.set(first + at, packed[indexes[at] ?? 0] ?? 0);
  }
}
