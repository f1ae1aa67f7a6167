import { now } from "../base/clock.js";
import { Column } from "../base/column.js";
import { type ByteStore, type PackedSpool, Spool } from "../base/spool.js";
import { formatBytes } from "../base/wording.js";
import type { Log } from "../findings/log.js";
import { dateTime } from "../protocol/date.js";
import type { Entry } from "../protocol/entry.js";
import { utf8Length } from "../protocol/escape.js";
import { MAX_NEWS_AGE_MS } from "../protocol/limits.js";
import type { Layout } from "./files/layout.js";
import { Lastmods, type PackedLastmods } from "./lastmods.js";
import { EXTENSIONS, entryXml, extensionsOf, mobileLinks } from "./xml/entry-xml.js";

export interface PackedRecords {
  spool: PackedSpool;
  lastmods: PackedLastmods;
  extensions: ArrayLike<number>;
}

/** Entries as they will be written, numbered from 0: all that can be made of one without knowing the others. */
export class Records {
  readonly spool: Spool;
  readonly lastmods = new Lastmods();
  /** By entry: the bits of `EXTENSIONS`. */
  readonly extensions = new Column(Uint8Array);
  readonly #layout: Layout;
  readonly #lose: Log["lose"];
  readonly #newsSince = now() - MAX_NEWS_AGE_MS;

  constructor(layout: Layout, store: ByteStore, lose: Log["lose"]) {
    this.spool = new Spool(store);
    this.#layout = layout;
    this.#lose = lose;
  }

  /** Takes a normalised entry, and removes its news if that is not to be written. `time` is its lastmod's, if known. */
  add(entry: Entry, time?: number): void {
    const id = this.spool.count;
    const isText = this.#layout.format === "txt";
    if (entry.news && (isText || dateTime(entry.news.publicationDate) < this.#newsSince)) entry.news = undefined;
    if (isText) this.spool.add(`${entry.loc}\n`, entry.loc.length + 1);
    else this.#addXml(id, entry);
    if (entry.lastmod !== undefined) this.lastmods.set(id, entry.lastmod, time);
  }

  #addXml(id: number, entry: Entry): void {
    const mobile = mobileLinks(entry);
    const extensions = extensionsOf(entry, mobile);
    const xml = entryXml(entry, mobile);
    // URLs and dates are ASCII.
    const bytes = extensions & ~EXTENSIONS.image ? utf8Length(xml) : xml.length;
    if (extensions !== 0 && bytes > this.#layout.roomFor(extensions)) {
      const { loc, lastmod, changefreq, priority } = entry;
      const message = `With its media the entry takes ${formatBytes(bytes)}, more than a file may hold, so the media were dropped.`;
      this.#lose({ rule: "too-large", url: loc, message });
      this.#addXml(id, { loc, lastmod, changefreq, priority });
      return;
    }
    if (extensions !== 0) this.extensions.set(id, extensions);
    this.spool.add(xml, bytes);
  }

  pack(): PackedRecords {
    const { count } = this.spool;
    return { spool: this.spool.pack(), lastmods: this.lastmods.pack(count), extensions: this.extensions.pack(count) };
  }

  /** Adds these of another thread's records. */
  absorb({ spool, lastmods, extensions }: PackedRecords, indexes: readonly number[]): void {
    this.extensions.absorb(this.spool.count, extensions, indexes);
    this.lastmods.absorb(this.spool.count, lastmods, indexes);
    this.spool.absorb(spool, indexes);
  }
}
