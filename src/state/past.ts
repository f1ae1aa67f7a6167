import { Column } from "../base/column.js";
import { groupBy } from "../base/groups.js";
import { hashNumber } from "../base/hash.js";
import { type ByteStore, MemoryStore, Spool } from "../base/spool.js";
import { UrlTable } from "../base/url-table.js";
import { respellingKey } from "../protocol/respelling.js";
import type { Site } from "../protocol/site.js";
import { urlKey } from "../protocol/url.js";
import { Template } from "../site/template.js";
import { dateRank } from "../sitemap/index.js";
import type { FormerState } from "./ledger.js";
import type { History } from "./next-date.js";
import { type RowDetails, readStateRecords } from "./state-format.js";
import { doubtAboutClock, type WrongDate } from "./wrong-clock.js";

export interface RememberedPage extends RowDetails {
  url: string;
  /** What it was listed as. */
  loc: string;
  /** Its number among the last build's pages. */
  id?: number;
}

/** Each page is looked up several times, so these few megabytes spare most sites much parsing. */
const PAGES_IN_HEAP = 10_000;

/** A history that reads its page only when asked, as a build holds one for every page. */
class Recollection {
  readonly id: number;
  readonly #past: Past;

  constructor(past: Past, id: number) {
    this.id = id;
    this.#past = past;
  }

  get memory(): RememberedPage {
    return this.#past.numbered(this.id);
  }

  get comparable(): boolean {
    return this.#past.isComparable;
  }
}

/** What the last build knew of the site's pages. Empty for a first build. */
export class Past {
  /** The newest lastmod of any entry. */
  newest: string | undefined;
  /** Dates that a wrong clock had left, and that `pages` is without. */
  readonly wrongDates: WrongDate[] = [];
  readonly template: Template;
  readonly #ids = new UrlTable();
  /** The later pages, as JSON outside the heap, which the garbage collector lets grow to a multiple of what it holds. */
  readonly #pages: Spool;
  /** By id: the page's place in the spool. */
  readonly #places = new Column(Uint32Array);
  readonly #first: RememberedPage[] = [];
  #lastRead: RememberedPage | undefined;
  #bySpelling: Map<number, number[]> | undefined;
  readonly #listed = new UrlTable();
  readonly #site: Site;
  readonly #state: FormerState | undefined;

  constructor(site: Site, state?: FormerState, store: ByteStore = new MemoryStore()) {
    this.#pages = new Spool(store);
    this.#site = site;
    this.#state = state;
    this.template = Template.parse(state?.comparable ? state.header.template : undefined);
  }

  async load(): Promise<this> {
    if (!this.#state) return this;
    for await (const records of readStateRecords(this.#state.file, this.#state.header)) {
      for (const record of records) {
        if (record.mark === "file" || record.mark === "-") continue;
        const { loc, lastmod, details } = record;
        if (dateRank(lastmod) > dateRank(this.newest)) this.newest = lastmod;
        this.#listed.add(urlKey(loc));
        if (details?.page === undefined) continue;
        const url = details.page === true ? loc : details.page;
        const page = Object.assign(details, { loc, url, id: this.#ids.add(urlKey(url)) });
        this.#dropWrongDate(page);
        if (page.id < PAGES_IN_HEAP) {
          this.#first[page.id] = page;
          continue;
        }
        const json = JSON.stringify(page);
        this.#places.set(page.id, this.#pages.count);
        this.#pages.add(json, Buffer.byteLength(json));
      }
    }
    return this;
  }

  #dropWrongDate(page: RememberedPage): void {
    const { url, date } = page;
    const doubt = date && doubtAboutClock(date);
    if (!date || !doubt) return;
    this.wrongDates.push({ url, date, doubt });
    page.date = undefined;
  }

  /** Whether the last build saw every page that the site had. */
  get isComplete(): boolean {
    return !this.isEmpty && this.#state?.sawEveryPage === true;
  }

  get isComparable(): boolean {
    return this.#state?.comparable ?? false;
  }

  /** Pages that earlier builds lost, and that have not turned up elsewhere. */
  get lostPages(): RememberedPage[] {
    const losses = this.#state?.header.lost?.filter(({ page, movedTo }) => page && movedTo === undefined) ?? [];
    return losses.map((loss) => ({ ...loss, loc: loss.url }));
  }

  get isEmpty(): boolean {
    return this.#ids.size === 0;
  }

  *pages(): Generator<RememberedPage> {
    for (let id = 0; id < this.#ids.size; id++) yield this.numbered(id);
  }

  numbered(id: number): RememberedPage {
    const held = this.#lastRead?.id === id ? this.#lastRead : this.#first[id];
    if (held) return held;
    const page: RememberedPage = JSON.parse(this.#pages.textOf(this.#places.get(id)));
    this.#lastRead = page;
    return page;
  }

  at(url: string): RememberedPage | undefined {
    const id = this.#ids.find(urlKey(url));
    return id < 0 ? undefined : this.numbered(id);
  }

  near(url: string): RememberedPage | undefined {
    return this.at(url) ?? this.#speltLike(url)[0];
  }

  wasListed(url: string): boolean {
    return this.#listed.find(urlKey(url)) >= 0;
  }

  /** The fingerprint tells pages apart whose addresses differ only in spelling, as `/a.html` and `/a/` may. */
  historyOf(url: string, fingerprint?: string): History {
    const exact = this.at(url);
    const others = exact && exact.fingerprint === fingerprint ? [] : this.#speltLike(url);
    const memory = others.find((page) => page.fingerprint === fingerprint) ?? exact ?? others[0];
    if (memory?.id !== undefined) return new Recollection(this, memory.id);
    return this.isComplete && !this.wasListed(url) ? "new" : "unknown";
  }

  #speltLike(url: string): RememberedPage[] {
    if (this.isEmpty) return [];
    const keyOf = (address: string): number => hashNumber(respellingKey(this.#site, address));
    this.#bySpelling ??= groupBy(Array(this.#ids.size).keys(), (id) => keyOf(this.numbered(id).url));
    return this.#bySpelling.get(keyOf(url))?.map((id) => this.numbered(id)) ?? [];
  }
}
