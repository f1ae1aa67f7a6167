import { IdList } from "../../base/id-list.js";
import { MAX_NEWS } from "../../protocol/limits.js";
import { NEWS } from "./groups.js";
import type { Layout } from "./layout.js";

/** What some entries take of a file. */
export class Load {
  urls = 0;
  /** Without the XML around them. */
  entryBytes = 0;
  /** The bits of `EXTENSIONS`. */
  extensions = 0;
  /** The entries that were added, in order. */
  readonly ids = new IdList();

  add(id: number, bytes: number, extensions: number): void {
    this.ids.push(id);
    this.urls++;
    this.entryBytes += bytes;
    this.extensions |= extensions;
  }

  absorb({ ids, entryBytes, extensions }: Load): void {
    for (const id of ids.values) this.add(id, 0, extensions);
    this.entryBytes += entryBytes;
  }
}

/** A file of entries, and how full it is. */
export class SitemapFile extends Load {
  readonly group: string;
  /** Within its group. 0 until it has one. */
  number: number;
  path = "";
  readonly #layout: Layout;
  readonly #maxUrls: number;

  constructor(layout: Layout, group: string, number = 0) {
    super();
    this.#layout = layout;
    this.group = group;
    this.number = number;
    this.#maxUrls = group === NEWS ? Math.min(layout.maxUrls, MAX_NEWS) : layout.maxUrls;
  }

  /** Before compression. */
  get bytes(): number {
    return this.entryBytes + this.#layout.frameBytes(this.extensions);
  }

  /** The share of the nearer limit that is used. */
  get fill(): number {
    return Math.max(this.urls / this.#maxUrls, this.bytes / this.#layout.maxBytes);
  }

  /** Adds an entry if both limits allow it. Unless it is the first, it may fill only `share` of the room for entries. */
  take(id: number, bytes: number, extensions: number, share = 1): boolean {
    const room = this.#layout.roomFor(this.extensions | extensions) * (this.urls === 0 ? 1 : share);
    if (this.urls >= this.#maxUrls || this.entryBytes + bytes > room) return false;
    this.add(id, bytes, extensions);
    return true;
  }

  /** Adds all of these if they fit together, else none. */
  takeAll(loads: readonly Load[]): boolean {
    let { urls, entryBytes, extensions } = this;
    for (const load of loads) {
      urls += load.urls;
      entryBytes += load.entryBytes;
      extensions |= load.extensions;
    }
    if (urls > this.#maxUrls || entryBytes > this.#layout.roomFor(extensions)) return false;
    for (const load of loads) this.absorb(load);
    return true;
  }
}
