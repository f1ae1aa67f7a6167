import { globTest, type IdleGlobs, type PathTest } from "../../base/path-filter.js";
import { formatNumber } from "../../base/wording.js";
import { PAGE_KINDS, type PageKind } from "../../options/page-kinds.js";
import { namesOf } from "../../page/verdict.js";
import type { Verdict, Visit } from "../../page/visit.js";
import type { Site } from "../../protocol/site.js";
import { dateArchives } from "./date-archives.js";
import { laterPages } from "./pagination.js";

interface UnlistingOptions {
  unlist?: readonly string[];
  without?: readonly PageKind[];
}

const DETAILS: Record<PageKind, string> = {
  pagination: "it continues another page",
  "date-archives": "it lists the posts of a year, month or day",
  attachments: "it only shows an uploaded file",
};

const SURE_ADDRESSES: [PageKind, RegExp][] = [
  ["pagination", /\/comment-page-\d+\/?$|[?&]cpage=\d/],
  ["attachments", /[?&]attachment_id=\d/],
];

/** Which of a site's indexable pages `unlist` and `without` keep out of the sitemap, and which `without` could. */
export class Unlisting {
  readonly #site: Site;
  readonly #isUnlisted: PathTest | undefined;
  readonly #without: readonly PageKind[];
  /** By kind: the addresses under which its pages would be listed. */
  readonly #members: Record<PageKind, Set<string>>;

  constructor(visits: readonly Visit[], site: Site, { unlist = [], without = [] }: UnlistingOptions) {
    this.#site = site;
    this.#isUnlisted = unlist.length > 0 ? globTest(unlist, "--unlist") : undefined;
    this.#without = without;
    const pages = visits.flatMap(({ verdict: { loc }, page }) =>
      loc !== undefined && page ? { loc, title: page.title, kinds: page.kinds } : [],
    );
    const locs = pages.map(({ loc }) => loc);
    this.#members = {
      pagination: new Set(laterPages(pages, site)),
      "date-archives": new Set(dateArchives(locs, site)),
      attachments: new Set(),
    };
    for (const { loc, kinds } of pages) {
      // What a CMS says of its own page beats any guess.
      for (const kind of kinds ? PAGE_KINDS : []) this.#members[kind][kinds?.includes(kind) ? "add" : "delete"](loc);
      for (const [kind, address] of SURE_ADDRESSES) if (address.test(loc)) this.#members[kind].add(loc);
    }
  }

  /** The verdict that takes the place of an indexable page's own, if the user has asked to leave it out. */
  verdictOn(visit: Visit, without: readonly PageKind[] = this.#without): Verdict | undefined {
    const { url, verdict } = visit;
    if (verdict.loc === undefined) return undefined;
    if (this.#isUnlisted && namesOf(this.#site, url, verdict.loc).some(this.#isUnlisted)) {
      return { reason: "unlisted", detail: "--unlist names it" };
    }
    const kind = this.kindsOf(visit).find((own) => without.includes(own));
    return kind && { reason: kind, detail: DETAILS[kind] };
  }

  kindsOf({ verdict: { loc = "" } }: Visit): PageKind[] {
    return PAGE_KINDS.filter((kind) => this.#members[kind].has(loc));
  }

  /** For a message: how many of these pages are of each kind, and the flag that covers them. */
  describe(visits: readonly Visit[]): { counts: string; flag: string } {
    const kinds = visits.map((visit) => this.kindsOf(visit)[0]);
    const found = PAGE_KINDS.filter((kind) => kinds.includes(kind));
    const counts = found.map((kind) => {
      const example = visits[kinds.indexOf(kind)]?.verdict.loc ?? "";
      const count = kinds.filter((other) => other === kind).length;
      return `${kind} (${formatNumber(count)}, such as ${example.slice(this.#site.origin.length)})`;
    });
    const all = PAGE_KINDS.filter((kind) => found.includes(kind) || this.#without.includes(kind));
    return { counts: counts.join(", "), flag: `--without ${all.join(",")}` };
  }
}

export function showPagesTo(globs: IdleGlobs, visits: readonly Visit[], site: Site): void {
  for (const { url, verdict, page } of visits) {
    if (!globs.remain) return;
    // An excluded page has no `loc`, and may have been excluded by the one that it would have had.
    const loc = verdict.loc ?? page?.canonical ?? site.styled(url);
    namesOf(site, url, loc).forEach(globs.see);
  }
}
