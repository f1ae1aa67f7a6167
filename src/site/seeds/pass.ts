import { redactUrl } from "../../base/address.js";
import { describePlace } from "../../base/finding.js";
import { countOf, formatNumber, quote } from "../../base/wording.js";
import { toPublic } from "../../http/preview.js";
import { detached } from "../../page/detach.js";
import type { Alternate } from "../../protocol/entry.js";
import { spellHreflang } from "../../protocol/language.js";
import { MAX_LOC_LENGTH } from "../../protocol/limits.js";
import { spellDate } from "../../protocol/loose-date.js";
import { isOwnFile } from "../../protocol/own-mark.js";
import type { Site } from "../../protocol/site.js";
import { spellUrl } from "../../protocol/url.js";
import type { ReadFault } from "../../read/fault.js";
import type { FileBatch, InputFile } from "../../read/file.js";
import type { Row } from "../../read/row.js";

/** Half the crawl's own limit, so that a sitemap alone cannot make a crawl fail. */
const MAX_ROWS = 500_000;
const MAX_FILES = 1000;
/** RSS has only the day of publication, which an edit does not move. */
const DATES_OF_CHANGE = ["updated", "modified"];

/** What a site's sitemap or feed says of one page. */
export interface Seed {
  url: string;
  /** `ours` is a sitemap that an earlier build may have written. */
  source: "sitemap" | "feed" | "ours";
  lastmod?: string;
  /** It had a date that is not believed. */
  isDoubted?: true;
  alternates?: Alternate[];
}

/** One pass over a site's sitemaps and feeds: the rows that are about its pages, and what is to be said of the rest. */
export class SeedPass {
  readonly #site: Site;
  readonly #preview: string | undefined;
  readonly #takesOurs: boolean;
  readonly #files = new Map<InputFile, { source: Seed["source"]; seeds: Seed[] }>();
  readonly #losses: string[] = [];
  readonly #foreign = { count: 0, example: "" };
  #rows = 0;

  constructor(site: Site, preview: string | undefined, takesOurs: boolean) {
    this.#takesOurs = takesOurs;
    this.#site = site;
    this.#preview = preview;
  }

  get isFull(): boolean {
    return this.#rows > MAX_ROWS || this.#files.size + this.#losses.length > MAX_FILES;
  }

  complain(fault: Omit<ReadFault, "rule">): void {
    if (fault.loses) this.#losses.push([describePlace(fault), fault.message].filter(Boolean).join(": "));
  }

  take({ file, rows, faults, window }: FileBatch): void {
    for (const fault of faults) this.complain(fault);
    const { source, seeds } = this.#files.get(file) ?? { source: sourceOf(file, window.text), seeds: [] };
    this.#files.set(file, { source, seeds });
    if (file.format === "index" || (source === "ours" && !this.#takesOurs)) return;
    for (const row of rows) {
      if (++this.#rows > MAX_ROWS) return;
      const url = this.#ownUrl(row, file);
      if (url === undefined) continue;
      if (source === "ours") seeds.push({ url, source });
      else seeds.push({ url, source, lastmod: dateOf(row, source), alternates: this.#links(row) });
    }
  }

  seedsByFile(): Seed[][] {
    return Array.from(this.#files.values(), ({ seeds }) => seeds);
  }

  notes(): string[] {
    const [[loss, ...more], { count, example }] = [this.#losses, this.#foreign];
    const others = more.length > 0 ? ` The same goes for ${countOf(more.length, "more place")}.` : "";
    const limits = `${formatNumber(MAX_ROWS)} URLs or ${formatNumber(MAX_FILES)} files`;
    return [
      loss !== undefined && `The site's own sitemap or feed was not read whole. ${loss}${others}`,
      this.isFull &&
        `The site's own sitemap has over ${limits}, and the rest was not read. Give it as a source to read all.`,
      count > 0 &&
        `The site's own sitemap or feed has ${countOf(count, "URL")} outside ${this.#site.base}, such as ${quote(example)}, which went unused.`,
    ].filter((note) => note !== false);
  }

  #ownUrl({ loc }: Row, { address }: InputFile): string | undefined {
    // An item of a feed of comments, or of a changelog, is about a part of a page.
    if (loc.includes("#")) return undefined;
    const url = this.#spell(loc, address);
    if (url === undefined || this.#site.contains(url)) return url;
    if (this.#foreign.count++ === 0) this.#foreign.example = redactUrl(url);
    return undefined;
  }

  #links({ links = [] }: Row): Alternate[] | undefined {
    const alternates = links.flatMap((link) => {
      const [hreflang, href] = [spellHreflang(link.hreflang ?? ""), this.#spell(link.href)];
      return hreflang && href && href.length <= MAX_LOC_LENGTH ? { hreflang: detached(hreflang), href } : [];
    });
    return alternates.length > 0 ? alternates : undefined;
  }

  /** Generators that were given no address write paths, which are still of use. */
  #spell(text: string, base = this.#site.base): string | undefined {
    const site = this.#site;
    const url = /^(?:https?:)?\//i.test(text) ? spellUrl(detached(text), base, site.options.urlCharset) : undefined;
    return url && site.clean(toPublic(url, site, this.#preview));
  }
}

function sourceOf({ format }: InputFile, start: string): Seed["source"] {
  // A text file can carry no mark.
  if (format === "text" || isOwnFile(start)) return "ours";
  return format === "urlset" ? "sitemap" : "feed";
}

function dateOf({ lastmod, source }: Row, from: Seed["source"]): string | undefined {
  const isOfChange = from === "sitemap" || DATES_OF_CHANGE.includes(source?.fields.lastmod?.local ?? "");
  return lastmod !== undefined && isOfChange ? spellDate(detached(lastmod)) : undefined;
}
