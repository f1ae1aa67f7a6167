import type { ByteStore } from "../base/spool.js";
import { Hashes } from "../base/url-table.js";
import type { GroupedEntry } from "../protocol/entry.js";
import type { Site } from "../protocol/site.js";
import { urlKey } from "../protocol/url.js";
import type { Layout, LayoutOptions } from "./files/layout.js";
import type { EntrySink } from "./intake/intake.js";
import { type PackedRecords, Records } from "./records.js";
import type { LanguageOptions } from "./translations/language-folders.js";

/** Some entries in the form in which a `Collection` keeps them, as plain data. */
export interface PackedPart {
  records: PackedRecords;
  hashes: ArrayLike<number>;
  /** By index, as JSON, which crosses threads faster than objects do: the fields that tie an entry to others. */
  ties: string;
  leftOut: string[];
}

/** A thread's stand-in for the collection. It takes every entry: only the collection can tell which are new. */
export class Part implements EntrySink {
  readonly site: Site;
  readonly #records: Records;
  readonly #hashes: Hashes;
  /** Whether an address alone can give an entry a language or a group. */
  readonly #tiesAll: boolean;
  readonly #ties: GroupedEntry[] = [];
  readonly #leftOut: string[] = [];

  constructor(site: Site, layout: Layout, { splitBy, languages }: LayoutOptions & LanguageOptions, store: ByteStore) {
    this.site = site;
    this.#tiesAll = splitBy !== undefined || languages !== undefined;
    this.#hashes = new Hashes(urlKey(site.base).length);
    this.#records = new Records(layout, store, ({ message }) => {
      throw new RangeError(`${message} Whether to say so depends on the entries before it.`);
    });
  }

  get size(): number {
    return this.#records.spool.count;
  }

  add(entry: GroupedEntry, time?: number): true {
    this.#records.add(entry, time);
    const { loc, lang, group, alternates, news } = entry;
    const isTied = this.#tiesAll || (lang ?? group ?? alternates ?? news) !== undefined;
    if (isTied) this.#ties[this.size - 1] = { loc, lang, group, alternates, news };
    this.#hashes.add(urlKey(loc));
    return true;
  }

  dropLinksTo(url: string): void {
    this.#leftOut.push(url);
  }

  pack(): PackedPart {
    return {
      records: this.#records.pack(),
      hashes: this.#hashes.pack(),
      ties: JSON.stringify(this.#ties),
      leftOut: this.#leftOut,
    };
  }
}
