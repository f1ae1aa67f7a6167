import { Column } from "./column.js";

/** Numbered sets of ids, outside the garbage-collected heap. A run of consecutive ids takes 8 bytes, and a lone id 4. */
export class IdSets {
  size = 0;
  /** An id, or minus the number of those that follow it without a gap. */
  readonly #codes = new Column(Int32Array);
  readonly #ends = new Column(Uint32Array);

  /** Keeps these distinct ids as the set with the former `size` for its number. It sorts them. */
  add(ids: Uint32Array): void {
    let end = this.#startOf(this.size);
    let [last, run] = [Number.NaN, 0];
    for (const id of ids.sort()) {
      run = id === last + 1 ? run + 1 : 0;
      if (run < 2) end++;
      this.#codes.set(end - 1, run === 0 ? id : -run);
      last = id;
    }
    this.#ends.set(this.size++, end);
  }

  forEach(set: number, see: (id: number) => void): void {
    let id = 0;
    for (let at = this.#startOf(set), end = this.#ends.get(set); at < end; at++) {
      const code = this.#codes.get(at);
      if (code >= 0) id = code - 1;
      for (let left = code < 0 ? -code : 1; left > 0; left--) see(++id);
    }
  }

  #startOf(set: number): number {
    return set === 0 ? 0 : this.#ends.get(set - 1);
  }
}
