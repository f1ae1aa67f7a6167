/** A growing list of entry ids, at four bytes each and outside the garbage-collected heap. */
export class IdList {
  length = 0;
  #ids = new Uint32Array(16);

  push(id: number): void {
    if (this.length === this.#ids.length) {
      const larger = new Uint32Array(this.length * 2);
      larger.set(this.#ids);
      this.#ids = larger;
    }
    this.#ids[this.length++] = id;
  }

  get values(): Uint32Array {
    return this.#ids.subarray(0, this.length);
  }
}
