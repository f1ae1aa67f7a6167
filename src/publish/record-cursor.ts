import type { Chunks } from "../base/decode.js";
import type { Spool } from "../base/spool.js";
import { LINE_FEED } from "../sources/lines.js";

const WINDOW_BYTES = 256 * 1024;
/** A shorter run saves less than it costs to stop for it. */
const SHORT_RUN_BYTES = 1024;

/** Told of a record that the old file holds too, and of its first byte there. False leaves it to be parsed. */
type Take = (id: number, firstByte: number) => boolean;

const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/**
 * Holds a file of the last build against this build's records. Sources mostly keep their order, so most of its lines
 * are the next record byte for byte, and need no parsing. Every byte is still read: someone may have changed the file.
 */
export class RecordCursor {
  /** The record that is expected next. Whoever parses a line sets it to the one after that line's. */
  next = 0;
  readonly #records: Spool;
  readonly #ignored: number;
  #window = new Uint8Array(WINDOW_BYTES);
  #view = viewOf(this.#window);
  #windowStart = 0;
  #windowEnd = 0;

  /** The first `ignored` bytes of each record may differ. */
  constructor(records: Spool, ignored = 0) {
    this.#records = records;
    this.#ignored = ignored;
  }

  /** The lines that are left to parse. Deal with all of a piece's lines before taking the next piece. */
  async *unmatched(chunks: Chunks | Iterable<Uint8Array>, take: Take): Chunks {
    let startsLine = true;
    // How much to hand over before the next try. It grows while tries fail, so that a reordered file wastes little.
    let stretch = 0;
    for await (const bytes of chunks) {
      for (let at = 0; at < bytes.length; ) {
        const end: number = startsLine ? this.#skipRun(bytes, at, take) : at;
        if (end - at > SHORT_RUN_BYTES) stretch = 0;
        if (end === bytes.length) break;
        at = bytes.indexOf(LINE_FEED, end + stretch) + 1 || bytes.length;
        startsLine = bytes[at - 1] === LINE_FEED;
        stretch = Math.min(stretch * 2 + 1, WINDOW_BYTES);
        yield bytes.subarray(end, at);
      }
    }
  }

  /** Gives where the expected records end. */
  #skipRun(bytes: Uint8Array, from: number, take: Take): number {
    const [records, view] = [this.#records, viewOf(bytes)];
    let at = from;
    const sameUpTo = this.#isRestNext(bytes, from) ? bytes.length : from;
    for (; this.next < records.count; this.next++) {
      const size = records.bytesOf(this.next);
      const isSame = at + size <= sameUpTo || (bytes[at + size - 1] === LINE_FEED && this.#isNext(view, at, size));
      if (!isSame || !take(this.next, bytes[at] ?? 0)) break;
      at += size;
    }
    return at;
  }

  /** One native comparison, which mostly spares those of single records. */
  #isRestNext(bytes: Uint8Array, from: number): boolean {
    const [start, size] = [this.#records.startOf(this.next), bytes.length - from];
    if (this.next >= this.#records.count || from > SHORT_RUN_BYTES) return false;
    const ownAt = this.#load(start, size);
    const own = this.#window.subarray(ownAt, Math.min(ownAt + size, this.#windowEnd - this.#windowStart));
    return Buffer.compare(own, bytes.subarray(from)) === 0;
  }

  #isNext(view: DataView, at: number, size: number): boolean {
    const ownAt = this.#load(this.#records.startOf(this.next), size);
    const own = this.#view;
    // Four bytes at a time, of which the last four may overlap those before.
    for (let offset = this.#ignored; offset < size - 4; offset += 4)
      if (view.getInt32(at + offset, true) !== own.getInt32(ownAt + offset, true)) return false;
    return view.getInt32(at + size - 4, true) === own.getInt32(ownAt + size - 4, true);
  }

  /** Brings these bytes of the records into the window, and gives where they start there. */
  #load(start: number, size: number): number {
    if (start >= this.#windowStart && start + size <= this.#windowEnd) return start - this.#windowStart;
    if (size > this.#window.length) {
      this.#window = new Uint8Array(size);
      this.#view = viewOf(this.#window);
    }
    this.#windowStart = start;
    this.#windowEnd = start + this.#records.copy(start, this.#window);
    return 0;
  }
}
