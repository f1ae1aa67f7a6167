import { Column } from "../base/column.js";
import { UrlTable } from "../base/url-table.js";
import { MAX_HOPS } from "../hosting/follow.js";
import { withoutIndexFile } from "../page/verdict.js";
import type { Visit } from "../page/visit.js";
import type { Site } from "../protocol/site.js";
import { spellUrl } from "../protocol/url.js";
import { type Finder, journeyFrom, leadsNowhere } from "../site/journey.js";
import { type LinkIndex, visitKey } from "../site/link-index.js";

/** Of the pages that link to an address, this many are named. */
const MAX_NAMED_SOURCES = 100;
const NONE = -1;

/** The address by which people know a page. */
export const addressOf = ({ url, file, verdict }: Visit): string =>
  verdict.loc ?? verdict.ownLoc ?? (file === undefined ? url : withoutIndexFile(url));

/** What only sends visitors on, or is never shown at its own address, links to nothing. */
const NO_SOURCES: unknown[] = ["redirect", "error-page", "soft-404", "fragment", "duplicate", "status", "invalid"];

/**
 * Which page of a site links to which. A link to an address that redirects, or names another as canonical, is a link to
 * that other one too. Each question takes a visit or a spelt URL.
 */
export class LinkGraph {
  /** The home page, where it hands its visitors on to, and its translations. */
  readonly homes: Visit[] = [];
  readonly #links: LinkIndex;
  readonly #find: Finder;
  /** A node is a place in here: the survey's visits, then what else a link leads to. */
  readonly #visits: Visit[] = [];
  readonly #nodes = new UrlTable();
  /** By node, plus one: the node that stands for it. */
  readonly #next = new Column(Uint32Array);
  readonly #nodeOfLink: Int32Array;
  readonly #counts: Uint32Array;
  /** The named sources of each node stand in `#sources` from here. */
  readonly #starts: Uint32Array;
  readonly #sources: Uint32Array;
  readonly #depths: Int32Array;

  constructor(visits: readonly Visit[], links: LinkIndex, find: Finder, site: Site) {
    this.#links = links;
    this.#find = find;
    for (const visit of visits) this.#add(visit);
    this.#nodeOfLink = Int32Array.from(links.spellings(), (url) => (url ? this.#add(find(url)) : NONE));
    const home = this.#add(find(site.base));
    // The loop also meets what it adds.
    for (const [node, { verdict }] of this.#visits.entries()) {
      // A dead end is credited only with the links that name it, since those are what must be corrected.
      if (verdict.target === undefined || leadsNowhere(journeyFrom(verdict.target, { find, site }))) continue;
      this.#next.set(node, this.#add(find(verdict.target)) + 1);
    }
    this.#findHomes(home);

    const size = this.#visits.length;
    const counts = new Uint32Array(size);
    this.#eachEdge((_, target) => {
      counts[target] = (counts[target] ?? 0) + 1;
    });
    this.#counts = counts;
    this.#starts = new Uint32Array(size + 1);
    for (const [node, count] of this.#counts.entries()) {
      this.#starts[node + 1] = (this.#starts[node] ?? 0) + Math.min(count, MAX_NAMED_SOURCES);
    }
    this.#sources = new Uint32Array(this.#starts[size] ?? 0);
    const free = this.#starts.slice();
    this.#eachEdge((source, target) => {
      const at = free[target] ?? 0;
      if (at === this.#starts[target + 1]) return;
      this.#sources[at] = source;
      free[target] = at + 1;
    });
    this.#depths = this.#depthsFrom(this.homes);
  }

  /** All that was visited or is linked to. */
  get visits(): readonly Visit[] {
    return this.#visits;
  }

  /** How many other pages link to it. */
  inlinks(page: Visit | string): number {
    return this.#counts[this.#nodeOf(page)] ?? 0;
  }

  /** The first `MAX_NAMED_SOURCES` of those pages. */
  sourcesOf(page: Visit | string): Visit[] {
    const node = this.#nodeOf(page);
    const sources = node === NONE ? [] : this.#sources.subarray(this.#starts[node], this.#starts[node + 1]);
    return [...sources].flatMap((source) => this.#visits[source] ?? []);
  }

  /** Their addresses. */
  linksTo(page: Visit | string): string[] {
    return this.sourcesOf(page).map(addressOf);
  }

  /** The fewest clicks from the home page by way of indexable pages. Undefined if there is no such way. */
  depth(page: Visit | string): number | undefined {
    const depth = this.#depths[this.#nodeOf(page)] ?? NONE;
    return depth === NONE ? undefined : depth;
  }

  /** Makes the test of whether a way of indexable pages leads from one of these to a page. */
  reachedFrom(pages: readonly Visit[]): (page: Visit) => boolean {
    const depths = this.#depthsFrom(pages);
    return (page) => (depths[this.#nodeOf(page)] ?? NONE) !== NONE;
  }

  #add(visit: Visit | undefined): number {
    if (!visit) return NONE;
    const node = this.#nodes.add(visitKey(visit));
    this.#visits[node] ??= visit;
    return node;
  }

  #nodeOf(page: Visit | string): number {
    const visit = typeof page === "string" ? this.#find(page) : page;
    return visit ? this.#nodes.find(visitKey(visit)) : NONE;
  }

  /** Sees a node and all that stand for it. */
  #along(first: number, see: (node: number) => void): void {
    for (let node = first, hops = 0; node !== NONE && hops <= MAX_HOPS; node = this.#next.get(node) - 1, hops++) {
      see(node);
    }
  }

  /** A language menu is often a script or a form, and search engines find each language's home page by hreflang. */
  #findHomes(home: number): void {
    const homes = new Set<Visit>();
    const keep = (node: number): void => void (this.#visits[node] && homes.add(this.#visits[node]));
    this.#along(home, keep);
    for (const { href } of [...homes].flatMap(({ page }) => page?.alternates ?? [])) {
      this.#along(this.#nodeOf(spellUrl(href) ?? href), keep);
    }
    this.homes.push(...homes);
  }

  #eachTarget(source: Visit, see: (target: number) => void): void {
    this.#links.eachLinkOf(source, (link) => this.#along(this.#nodeOfLink[link] ?? NONE, see));
  }

  /** Sees each pair once, in the order of the sources. */
  #eachEdge(see: (source: number, target: number) => void): void {
    const lastSource = new Int32Array(this.#visits.length).fill(NONE);
    for (const [source, visit] of this.#visits.entries()) {
      if (NO_SOURCES.includes(visit.verdict.reason) && !this.homes.includes(visit)) continue;
      this.#along(source, (itself) => {
        lastSource[itself] = source;
      });
      this.#eachTarget(visit, (target) => {
        if (lastSource[target] !== source) see(source, target);
        lastSource[target] = source;
      });
    }
  }

  /**
   * Whether a page's links are a way on. An excluded page may well be indexable, and one with a canonical is a part of
   * that other page: many themes give each page of a list the first as its canonical.
   */
  #leadsOn(node: number): boolean {
    const { loc, reason } = this.#visits[node]?.verdict ?? {};
    if (reason === "not-canonical") return this.#visits[this.#next.get(node) - 1]?.verdict.loc !== undefined;
    return loc !== undefined || reason === "excluded";
  }

  #depthsFrom(roots: readonly Visit[]): Int32Array {
    const depths = new Int32Array(this.#visits.length).fill(NONE);
    const queue = roots.map((root) => this.#nodeOf(root));
    for (const node of queue) depths[node] = 0;
    for (const node of queue) {
      const [visit, depth = 0] = [this.#visits[node], depths[node]];
      if (!visit || (depth > 0 && !this.#leadsOn(node))) continue;
      this.#eachTarget(visit, (target) => {
        if (depths[target] !== NONE) return;
        depths[target] = depth + 1;
        queue.push(target);
      });
    }
    return depths;
  }
}
