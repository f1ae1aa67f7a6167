import { Column } from "../base/column.js";
import { hashNumber, hashText } from "../base/hash.js";
import { type ByteStore, type PackedSpool, Spool } from "../base/spool.js";
import type { Entry } from "../protocol/entry.js";
import { type RowDetails, urlLine } from "./state-format.js";

export interface PackedStateLines {
  spool: PackedSpool;
  media: ArrayLike<number>;
}

/** The state's line for each entry, numbered as the entries are. Its mark is not yet known. */
export class StateLines {
  readonly spool: Spool;
  /** By entry: a hash of its images and videos, or 0. */
  readonly media = new Column(Float64Array);

  constructor(store: ByteStore) {
    this.spool = new Spool(store);
  }

  add(entry: Entry, page?: RowDetails): void {
    const hasMedia = page === undefined && (entry.images !== undefined || entry.videos !== undefined);
    const details = hasMedia ? { media: hashText(JSON.stringify([entry.images, entry.videos])) } : page;
    if (details?.media) this.media.set(this.spool.count, hashNumber(details.media));
    const line = urlLine("=", entry.loc, entry.lastmod, details);
    this.spool.add(line, line.length);
  }

  pack(): PackedStateLines {
    return { spool: this.spool.pack(), media: this.media.pack(this.spool.count) };
  }

  /** Adds these of another thread's lines. */
  absorb({ spool, media }: PackedStateLines, indexes: readonly number[]): void {
    this.media.absorb(this.spool.count, media, indexes);
    this.spool.absorb(spool, indexes);
  }
}
