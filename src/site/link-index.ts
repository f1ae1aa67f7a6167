import { Column } from "../base/column.js";
import { IdSets } from "../base/id-sets.js";
import { TextStore } from "../base/text-store.js";
import { UrlTable } from "../base/url-table.js";
import type { Visit } from "../page/visit.js";
import type { Site } from "../protocol/site.js";
import { urlKey } from "../protocol/url.js";

/** What tells a visit from all others. A host may redirect the very address at which a file was read. */
export const visitKey = ({ file, url }: Visit): string => file ?? urlKey(url);

/**
 * For each page of a site, the first other page that was seen to link to it in any of its spellings. Of the pages that
 * it is asked to `keep`, it holds every link.
 */
export class LinkIndex {
  readonly #site: Site;
  readonly #pages = new UrlTable();
  readonly #sources: string[] = [];
  readonly #spellings = new UrlTable();
  readonly #counts = new Column(Uint32Array);
  /** Most links repeat, and are known here without working out their page. */
  readonly #credited = new Column(Uint8Array);
  readonly #settled = new Column(Uint8Array);
  readonly #texts = new TextStore();
  readonly #kept = new UrlTable();
  /** Spellings are numbered as they are first seen, so a menu is one run. */
  readonly #linksOfKept = new IdSets();

  constructor(site: Site) {
    this.#site = site;
  }

  add(from: string, links: readonly string[]): void {
    const ownKey = this.#site.pageKey(from);
    for (const link of links) {
      const id = this.#count(link);
      if (this.#credited.get(id) === 1) continue;
      const key = this.#site.pageKey(link);
      if (key === ownKey) continue;
      this.#credited.set(id, 1);
      this.#sources[this.#pages.add(key)] ??= from;
    }
  }

  keep(visit: Visit): void {
    if (!visit.links?.length || this.#kept.add(visitKey(visit)) < this.#linksOfKept.size) return;
    const ids = visit.links.map((link) => {
      const id = this.#spellings.add(link);
      if (!this.#texts.has(id)) this.#texts.set(id, link);
      return id;
    });
    this.#linksOfKept.add(Uint32Array.from(ids));
  }

  /** Sees the id of each link of a kept page. */
  eachLinkOf(visit: Visit, see: (id: number) => void): void {
    const page = this.#kept.find(visitKey(visit));
    if (page >= 0) this.#linksOfKept.forEach(page, see);
  }

  /** The link that each id stands for, in their order. Undefined for one that no kept page holds. */
  *spellings(): Generator<string | undefined> {
    for (let id = 0; id < this.#spellings.size; id++) yield this.#texts.has(id) ? this.#texts.get(id) : undefined;
  }

  /** Counts a link, and gives the id of its spelling. */
  #count(link: string): number {
    const id = this.#spellings.add(link);
    this.#counts.set(id, this.#counts.get(id) + 1);
    return id;
  }

  /** From now on a link to this spelling is only worth counting, provided that another page has been seen to hold it. */
  settle(link: string): void {
    const id = this.#spellings.add(link);
    this.#settled.set(id, this.#credited.get(id));
  }

  /** Counts the links that are settled, and gives the others. */
  unsettled(links: readonly string[]): string[] {
    return links.filter((link) => {
      const id = this.#spellings.find(link);
      if (id < 0 || this.#settled.get(id) === 0) return true;
      this.#counts.set(id, this.#counts.get(id) + 1);
      return false;
    });
  }

  /** How many pages link to exactly this spelling. */
  timesLinked(url: string): number {
    const id = this.#spellings.find(url);
    return id < 0 ? 0 : this.#counts.get(id);
  }

  linkedFrom(url: string): string | undefined {
    return this.#sources[this.#pages.find(this.#site.pageKey(url))];
  }
}
