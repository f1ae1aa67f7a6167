import { Column } from "./column.js";

/** Bytes that are written once, in order, and read back in any order. */
export interface ByteStore {
  /** `bytes` is the size, of text in UTF-8. */
  append(data: string | Uint8Array, bytes: number): void;
  copy(start: number, end: number, target: Uint8Array, at: number): void;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder();

export class MemoryStore implements ByteStore {
  #bytes = new Uint8Array(0);
  size = 0;

  append(data: string | Uint8Array, bytes: number): void {
    if (this.size + bytes > this.#bytes.length) {
      const larger = new Uint8Array((this.size + bytes) * 2);
      larger.set(this.#bytes);
      this.#bytes = larger;
    }
    if (typeof data === "string") encoder.encodeInto(data, this.#bytes.subarray(this.size));
    else this.#bytes.set(data, this.size);
    this.size += bytes;
  }

  copy(start: number, end: number, target: Uint8Array, at: number): void {
    target.set(this.#bytes.subarray(start, end), at);
  }
}

const FLUSH_BYTES = 64 * 1024;
const CHUNK_BYTES = 256 * 1024;

/** Records that were read back together. It is valid only until the next is taken. */
export interface Run {
  bytes: Uint8Array;
  /** The records are `ids[from]` up to, and without, `ids[to]`. */
  from: number;
  to: number;
}

/** Record n spans from `ends[n]` to `ends[n + 1]`. */
export interface PackedSpool {
  bytes: Uint8Array;
  ends: ArrayLike<number>;
}

export function packedText({ bytes, ends }: PackedSpool, index: number): string {
  return decoder.decode(bytes.subarray(ends[index], ends[index + 1]));
}

/** Numbered records of text, kept as bytes outside the heap until it is known which file each belongs to. */
export class Spool {
  count = 0;
  readonly #store: ByteStore;
  /** Record n spans from `#ends[n]` to `#ends[n + 1]`. */
  readonly #ends = new Column(Float64Array);
  #size = 0;
  #flushed = 0;
  #pending = "";
  /** Room for reading one record. */
  #record = new Uint8Array(0);

  constructor(store: ByteStore) {
    this.#store = store;
  }

  add(text: string, bytes: number): void {
    this.#pending += text;
    this.#size += bytes;
    this.#ends.set(++this.count, this.#size);
    if (this.#size - this.#flushed >= FLUSH_BYTES) this.#flush();
  }

  /** All of it as plain data, for another thread. */
  pack(): PackedSpool {
    const bytes = new Uint8Array(this.#size);
    this.copy(0, bytes);
    return { bytes, ends: this.#ends.pack(this.count + 1) };
  }

  /** Adds these of the packed records. Neighbours are stored with one write. */
  absorb({ bytes, ends }: PackedSpool, indexes: readonly number[]): void {
    this.#flush();
    let start = ends[indexes[0] ?? 0] ?? 0;
    for (let at = 0; at < indexes.length; at++) {
      const index = indexes[at] ?? 0;
      const end = ends[index + 1] ?? 0;
      this.#size += end - (ends[index] ?? 0);
      this.#ends.set(++this.count, this.#size);
      if (indexes[at + 1] === index + 1) continue;
      this.#store.append(bytes.subarray(start, end), end - start);
      start = ends[indexes[at + 1] ?? 0] ?? 0;
    }
    this.#flushed = this.#size;
  }

  /** Where a record lies among the bytes of all. */
  startOf(id: number): number {
    return this.#ends.get(id);
  }

  /** Fills the target with the bytes from `start` on, as far as there are any, and gives their number. */
  copy(start: number, target: Uint8Array): number {
    this.#flush();
    const end = Math.min(start + target.length, this.#size);
    this.#store.copy(start, end, target, 0);
    return end - start;
  }

  bytesOf(id: number): number {
    return this.#ends.get(id + 1) - this.#ends.get(id);
  }

  textOf(id: number): string {
    const size = this.bytesOf(id);
    if (size > this.#record.length) this.#record = new Uint8Array(size * 2);
    this.#flush();
    this.#store.copy(this.#ends.get(id), this.#ends.get(id + 1), this.#record, 0);
    return decoder.decode(this.#record.subarray(0, size));
  }

  /** The records in this order, in chunks. Neighbours are fetched with one read. */
  *read(ids: ArrayLike<number>): Generator<Run> {
    this.#flush();
    let buffer = new Uint8Array(0);
    for (let from = 0, to = 0; from < ids.length; from = to) {
      let size = 0;
      while (to < ids.length && size < CHUNK_BYTES) size += this.bytesOf(ids[to++] ?? 0);
      if (size > buffer.length) buffer = new Uint8Array(to < ids.length ? size + FLUSH_BYTES : size);
      this.#copy(ids, from, to, buffer);
      yield { bytes: buffer.subarray(0, size), from, to };
    }
  }

  #copy(ids: ArrayLike<number>, from: number, to: number, target: Uint8Array): void {
    for (let index = from, at = 0; index < to; ) {
      const first = ids[index++] ?? 0;
      let last = first;
      while (index < to && ids[index] === last + 1) last = ids[index++] ?? 0;
      const [start, end] = [this.#ends.get(first), this.#ends.get(last + 1)];
      this.#store.copy(start, end, target, at);
      at += end - start;
    }
  }

  #flush(): void {
    if (this.#pending !== "") this.#store.append(this.#pending, this.#size - this.#flushed);
    this.#pending = "";
    this.#flushed = this.#size;
  }
}
