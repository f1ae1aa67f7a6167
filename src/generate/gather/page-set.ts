import type { GroupedEntry } from "../../protocol/entry.js";
import type { Site } from "../../protocol/site.js";
import { urlKey } from "../../protocol/url.js";
import type { Visit } from "../../site/visit.js";
import type { PageMemory } from "../../state/state-format.js";

/** A visited address, and what lists said of it. */
export interface PageRecord {
  visit: Visit;
  /** The folder that it came from. Absent for fetched pages. */
  folder?: string;
  /** It could not be read this time, so its visit is made from what the last build knew. */
  remembered?: boolean;
  /** The first list's entry for it. */
  listed?: GroupedEntry;
  /** Its entry in an old sitemap, which only fills in what nothing else knows. */
  seed?: GroupedEntry;
  memory?: PageMemory;
}

/** Every visited address, findable by the spellings that a list or a link may use for it. */
export class PageSet {
  readonly records: PageRecord[] = [];
  /** Whether folders or crawls were seen to their end, so that an address that is not here is no page. */
  complete = false;
  readonly #site: Site;
  readonly #exact = new Map<string, PageRecord>();
  /** Only for files: which of `/a`, `/a/` and `/a.html` serves `a.html` is up to the host. */
  readonly #loose = new Map<string, PageRecord>();

  constructor(site: Site) {
    this.#site = site;
  }

  add(record: PageRecord): void {
    const { url, verdict } = record.visit;
    this.records.push(record);
    // A listed page owns an address before a redirect or duplicate that shares it.
    const claim = (index: Map<string, PageRecord>, key: string): void => {
      const holder = index.get(key);
      if (!holder || (holder.visit.verdict.loc === undefined && verdict.loc !== undefined)) index.set(key, record);
    };
    claim(this.#exact, urlKey(url));
    if (verdict.loc !== undefined) claim(this.#exact, urlKey(verdict.loc));
    if (record.folder !== undefined) claim(this.#loose, this.#site.pageKey(url));
  }

  find(url: string): PageRecord | undefined {
    if (this.records.length === 0) return undefined;
    return (
      this.#exact.get(urlKey(url)) ?? (this.#loose.size > 0 ? this.#loose.get(this.#site.pageKey(url)) : undefined)
    );
  }
}
