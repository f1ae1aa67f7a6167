import type { Place } from "../base/finding.js";
import { hashNumber } from "../base/hash.js";
import { UrlTable } from "../base/url-table.js";
import type { Alternate } from "../protocol/entry.js";
import { type Media, mediaOf } from "../protocol/media.js";
import { spellUrl, urlKey, withoutFragment } from "../protocol/url.js";
import type { FoundEntry } from "../read/row.js";

/** What the sitemap says of one URL, and where. */
export interface Listed extends Place {
  /** Spelt, without a fragment. */
  url: string;
  lastmod?: string;
  alternates?: Alternate[];
  media?: Media[];
}

export interface Sample {
  size: number;
  seed: number;
}

/**
 * The distinct URLs of a sitemap, or a sample of them. The sample is the URLs with the lowest hashes: it does not
 * depend on their order, and stays mostly the same while the sitemap changes, so that two audits can be compared.
 */
export class Listing {
  readonly #seen = new UrlTable();
  readonly #sample: Sample | undefined;
  #kept: Listed[] = [];
  #highestRank = Number.POSITIVE_INFINITY;

  constructor(sample?: Sample) {
    this.#sample = sample;
  }

  /** The distinct URLs, in the sample or not. */
  get size(): number {
    return this.#seen.size;
  }

  has(url: string): boolean {
    return this.#seen.find(urlKey(url)) >= 0;
  }

  /** An invalid or repeated URL is passed over: the check has reported it. */
  add(entry: FoundEntry, { file, line, column }: Place): void {
    const spelt = spellUrl(entry.loc);
    if (spelt === undefined) return;
    const url = withoutFragment(spelt);
    const known = this.#seen.size;
    if (this.#seen.add(urlKey(url)) < known) return;
    if (this.#sample && this.#rank(url) > this.#highestRank) return;
    const { lastmod, alternates } = entry;
    this.#kept.push({ url, file, line, column, lastmod, alternates, media: mediaOf(entry) });
    if (this.#sample && this.#kept.length > this.#sample.size * 2) this.#trim(this.#sample.size);
  }

  /** In the sitemap's order. */
  entries(): Listed[] {
    if (this.#sample && this.#kept.length > this.#sample.size) this.#trim(this.#sample.size);
    return this.#kept;
  }

  #rank(url: string): number {
    return hashNumber(`${this.#sample?.seed} ${url}`);
  }

  #trim(size: number): void {
    this.#highestRank = Float64Array.from(this.#kept, ({ url }) => this.#rank(url)).sort()[size - 1] ?? 0;
    // A copy, because each string would keep alive the piece of the file from which it was cut.
    this.#kept = structuredClone(this.#kept.filter(({ url }) => this.#rank(url) <= this.#highestRank));
  }
}
