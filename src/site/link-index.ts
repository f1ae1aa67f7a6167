import { UrlTable } from "../base/url-table.js";
import type { Site } from "../protocol/site.js";

/** For each page of a site, the first other page that was seen to link to it in any of its spellings. */
export class LinkIndex {
  readonly #site: Site;
  readonly #pages = new UrlTable();
  readonly #sources: string[] = [];
  /** Most links repeat, and are known here without working out their page. */
  readonly #spellings = new UrlTable();

  constructor(site: Site) {
    this.#site = site;
  }

  add(from: string, links: readonly string[]): void {
    const ownKey = this.#site.pageKey(from);
    for (const link of links) {
      if (this.#spellings.find(link) >= 0) continue;
      const key = this.#site.pageKey(link);
      if (key === ownKey) continue;
      this.#spellings.add(link);
      this.#sources[this.#pages.add(key)] ??= from;
    }
  }

  linkedFrom(url: string): string | undefined {
    return this.#sources[this.#pages.find(this.#site.pageKey(url))];
  }
}
