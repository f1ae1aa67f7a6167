import { Column } from "../base/column.js";
import { UrlTable } from "../base/url-table.js";
import type { Site } from "../protocol/site.js";

/** For each page of a site, the first other page that was seen to link to it in any of its spellings. */
export class LinkIndex {
  readonly #site: Site;
  readonly #pages = new UrlTable();
  readonly #sources: string[] = [];
  readonly #spellings = new UrlTable();
  readonly #counts = new Column(Uint32Array);
  /** Most links repeat, and are known here without working out their page. */
  readonly #credited = new Column(Uint8Array);

  constructor(site: Site) {
    this.#site = site;
  }

  add(from: string, links: readonly string[]): void {
    const ownKey = this.#site.pageKey(from);
    for (const link of links) {
      const id = this.count(link);
      if (this.#credited.get(id) === 1) continue;
      const key = this.#site.pageKey(link);
      if (key === ownKey) continue;
      this.#credited.set(id, 1);
      this.#sources[this.#pages.add(key)] ??= from;
    }
  }

  /** Counts a link, and gives the id of its spelling. */
  count(link: string): number {
    const id = this.#spellings.add(link);
    this.#counts.set(id, this.#counts.get(id) + 1);
    return id;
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
