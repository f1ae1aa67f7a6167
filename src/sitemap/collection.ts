import { Column } from "../base/column.js";
import { type ByteStore, packedText, type Spool } from "../base/spool.js";
import { UrlTable } from "../base/url-table.js";
import type { Log } from "../findings/log.js";
import type { GroupedEntry } from "../protocol/entry.js";
import { unescapeUrl } from "../protocol/escape.js";
import type { Site } from "../protocol/site.js";
import { urlKey } from "../protocol/url.js";
import { grouper, REST, settledKey } from "./files/groups.js";
import { Layout, type LayoutOptions } from "./files/layout.js";
import type { EntrySink } from "./intake/intake.js";
import type { Lastmods } from "./lastmods.js";
import type { PackedPart } from "./part.js";
import { Records } from "./records.js";
import { type TranslationOptions, Translations } from "./translations/translations.js";
import { EXTENSIONS } from "./xml/entry-xml.js";

/** Told of a part's entries by their index, in order. */
interface PartListener {
  before(index: number): void;
  onDuplicate(index: number, loc: string): void;
}

/**
 * The distinct entries of a sitemap, numbered from 0. Each is rendered as it arrives and goes to the spool,
 * so that it costs about 35 bytes of memory. Only hreflang links wait for `complete`.
 */
export class Collection implements EntrySink {
  readonly site: Site;
  readonly layout: Layout;
  readonly spool: Spool;
  readonly translations: Translations;
  readonly lastmods: Lastmods;
  readonly #records: Records;
  readonly family: TranslationOptions["family"];
  readonly #urls: UrlTable;
  readonly #groups = new Column(Uint32Array);
  readonly #groupIds = new Map<string, number>([[REST, 0]]);
  #groupKeys: string[] = [];
  readonly #groupOf: ReturnType<typeof grouper>;

  constructor(site: Site, options: LayoutOptions & TranslationOptions, store: ByteStore, log: Log) {
    this.site = site;
    this.layout = new Layout(site, options);
    this.#records = new Records(this.layout, store, log.lose);
    this.spool = this.#records.spool;
    this.lastmods = this.#records.lastmods;
    this.translations = new Translations(site, options, log);
    this.family = options.family;
    this.#urls = new UrlTable(urlKey(site.base).length);
    this.#groupOf = grouper(site, options.splitBy);
  }

  get size(): number {
    return this.spool.count;
  }

  /** A spelt URL's id, or -1. */
  readonly idOf = (url: string): number => (this.site.contains(url) ? this.#urls.find(urlKey(url)) : -1);

  /** Takes a normalised entry, and may remove fields from it. False if its URL is already there. */
  add(entry: GroupedEntry): boolean {
    const id = this.size;
    if (this.#urls.add(urlKey(entry.loc)) !== id) return false;
    this.#records.add(entry);
    this.#relate(id, entry);
    return true;
  }

  /** Takes the entries that a thread has made ready, and gives the indexes of those that were new. */
  absorb({ records, hashes, ties, leftOut }: PackedPart, { before, onDuplicate }: PartListener): number[] {
    const tied: (GroupedEntry | null)[] = JSON.parse(ties);
    const added: number[] = [];
    for (let index = 0; index < hashes.length / 2; index++) {
      const id = this.#urls.size;
      before(index);
      if (this.#urls.addHashed(hashes, index) !== id) {
        onDuplicate(index, this.#locIn(packedText(records.spool, index)));
        continue;
      }
      added.push(index);
      const entry = tied[index];
      if (entry) this.#relate(id, entry);
    }
    this.#records.absorb(records, added);
    for (const url of leftOut) this.dropLinksTo(url);
    return added;
  }

  /** Gives an entry its place among the others: its translations and its group. */
  #relate(id: number, entry: GroupedEntry): void {
    const place = this.translations.folders?.place(entry.loc);
    if (this.layout.format !== "txt") this.translations.add(entry, place, id);
    const key = this.#groupOf(entry, place);
    if (key !== REST) {
      if (!this.#groupIds.has(key)) this.#groupIds.set(key, this.#groupIds.size);
      this.#groups.set(id, this.#groupIds.get(key) ?? 0);
    }
  }

  dropLinksTo(url: string): void {
    this.translations.dropLinksTo(url);
  }

  allowAsDefault(url: string): void {
    this.translations.allowAsDefault(url);
  }

  rename(url: string, listedAs: string): void {
    this.translations.rename(url, listedAs);
  }

  isOthers(url: string): boolean {
    return this.family?.holds(url) ?? false;
  }

  /** Call it once, after the last entry. */
  close(): void {
    this.translations.close(this.idOf);
    const unprefixed = this.translations.folders?.unprefixed();
    this.#groupKeys = [...this.#groupIds.keys()].map((key) => settledKey(key, unprefixed));
  }

  /** Call it once this and the other sites of its family are closed. */
  complete(): void {
    this.translations.complete();
  }

  /** It is read back, so this is not for every entry of an ordinary build. */
  locOf(id: number): string {
    return this.#locIn(this.spool.textOf(id));
  }

  #locIn(record: string): string {
    const written = /https?:[^<\n]*/.exec(record)?.[0] ?? "";
    return this.layout.format === "txt" ? written : unescapeUrl(written);
  }

  groupOf(id: number): string {
    return this.#groupKeys[this.#groups.get(id)] ?? REST;
  }

  bytesOf(id: number): number {
    return this.spool.bytesOf(id) + this.translations.bytesOf(id);
  }

  extensionsOf(id: number): number {
    return this.#records.extensions.get(id) | (this.translations.bytesOf(id) > 0 ? EXTENSIONS.xhtml : 0);
  }
}
