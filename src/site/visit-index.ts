import type { Visit } from "../page/visit.js";
import type { Site } from "../protocol/site.js";
import { urlKey } from "../protocol/url.js";

/** Finds a visit by the spellings that a list or a link may use for it. Of two that share one, the first added has it. */
export class VisitIndex<T extends Visit = Visit> {
  readonly #site: Site;
  readonly #exact = new Map<string, T>();
  /** Only for files: which of `/a`, `/a/` and `/a.html` serves `a.html` is up to the host. */
  readonly #loose = new Map<string, T>();

  constructor(site: Site) {
    this.#site = site;
  }

  add(visit: T): void {
    const { url, file, verdict } = visit;
    // A listed page owns an address before a redirect or duplicate that shares it.
    const claim = (index: Map<string, T>, key: string): void => {
      const holder = index.get(key);
      if (!holder || (holder.verdict.loc === undefined && verdict.loc !== undefined)) index.set(key, visit);
    };
    claim(this.#exact, urlKey(url));
    if (verdict.loc !== undefined) claim(this.#exact, urlKey(verdict.loc));
    if (file !== undefined) claim(this.#loose, this.#site.pageKey(url));
  }

  /** The visit that was made at this URL, or is listed as it. */
  at(url: string): T | undefined {
    return this.#exact.size > 0 ? this.#exact.get(urlKey(url)) : undefined;
  }

  /** The same, or else a file that a host may serve there. */
  find(url: string): T | undefined {
    return this.at(url) ?? (this.#loose.size > 0 ? this.#loose.get(this.#site.pageKey(url)) : undefined);
  }
}
