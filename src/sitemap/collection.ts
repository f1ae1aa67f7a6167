import { now } from "../base/clock.js";
import { Column } from "../base/column.js";
import { type ByteStore, Spool } from "../base/spool.js";
import { UrlTable } from "../base/url-table.js";
import { formatBytes } from "../base/wording.js";
import type { Log } from "../findings/log.js";
import { dateTime } from "../protocol/date.js";
import type { Entry, GroupedEntry } from "../protocol/entry.js";
import { utf8Length } from "../protocol/escape.js";
import { MAX_NEWS_AGE_MS } from "../protocol/limits.js";
import type { Site } from "../protocol/site.js";
import { urlKey } from "../protocol/url.js";
import { grouper, REST, settledKey } from "./files/groups.js";
import { Layout, type LayoutOptions } from "./files/layout.js";
import type { EntrySink } from "./intake/intake.js";
import { Lastmods } from "./lastmods.js";
import { type TranslationOptions, Translations } from "./translations/translations.js";
import { EXTENSIONS, entryXml, extensionsOf, mobileLinks } from "./xml/entry-xml.js";

/**
 * The distinct entries of a sitemap, numbered from 0. Each is rendered as it arrives and goes to the spool,
 * so that it costs about 35 bytes of memory. Only hreflang links wait for `complete`.
 */
export class Collection implements EntrySink {
  readonly site: Site;
  readonly layout: Layout;
  readonly spool: Spool;
  readonly translations: Translations;
  readonly lastmods = new Lastmods();
  readonly #log: Log;
  readonly #family: TranslationOptions["family"];
  readonly #urls: UrlTable;
  readonly #extensions = new Column(Uint8Array);
  readonly #groups = new Column(Uint32Array);
  readonly #groupIds = new Map<string, number>([[REST, 0]]);
  #groupKeys: string[] = [];
  readonly #groupOf: ReturnType<typeof grouper>;
  readonly #newsSince = now() - MAX_NEWS_AGE_MS;

  constructor(site: Site, options: LayoutOptions & TranslationOptions, store: ByteStore, log: Log) {
    this.site = site;
    this.layout = new Layout(site, options);
    this.spool = new Spool(store);
    this.translations = new Translations(site, options, log);
    this.#log = log;
    this.#family = options.family;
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
    const isText = this.layout.format === "txt";
    if (entry.news && (isText || dateTime(entry.news.publicationDate) < this.#newsSince)) entry.news = undefined;
    const place = this.translations.folders?.place(entry.loc);
    if (isText) {
      this.spool.add(`${entry.loc}\n`, entry.loc.length + 1);
    } else {
      this.translations.add(entry, place, id);
      this.#addXml(id, entry);
    }
    if (entry.lastmod !== undefined) this.lastmods.set(id, entry.lastmod);
    const key = this.#groupOf(entry, place);
    if (key !== REST) {
      if (!this.#groupIds.has(key)) this.#groupIds.set(key, this.#groupIds.size);
      this.#groups.set(id, this.#groupIds.get(key) ?? 0);
    }
    return true;
  }

  #addXml(id: number, entry: Entry): void {
    const mobile = mobileLinks(entry);
    const extensions = extensionsOf(entry, mobile);
    const xml = entryXml(entry, mobile);
    // URLs and dates are ASCII.
    const bytes = extensions & ~EXTENSIONS.image ? utf8Length(xml) : xml.length;
    if (extensions !== 0 && bytes > this.layout.roomFor(extensions)) {
      const message = `With its media the entry takes ${formatBytes(bytes)}, more than a file may hold, so the media were dropped.`;
      this.#log.lose({ rule: "too-large", url: entry.loc, message });
      this.#addXml(id, {
        loc: entry.loc,
        lastmod: entry.lastmod,
        changefreq: entry.changefreq,
        priority: entry.priority,
      });
      return;
    }
    if (extensions !== 0) this.#extensions.set(id, extensions);
    this.spool.add(xml, bytes);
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
    return this.#family?.holds(url) ?? false;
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

  /** For messages. */
  locOf(id: number): string {
    return /https?:[^<\n]*/.exec(this.spool.textOf(id))?.[0] ?? "";
  }

  groupOf(id: number): string {
    return this.#groupKeys[this.#groups.get(id)] ?? REST;
  }

  bytesOf(id: number): number {
    return this.spool.bytesOf(id) + this.translations.bytesOf(id);
  }

  extensionsOf(id: number): number {
    return this.#extensions.get(id) | (this.translations.bytesOf(id) > 0 ? EXTENSIONS.xhtml : 0);
  }
}
