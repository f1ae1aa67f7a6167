import { Column } from "../../base/column.js";
import { UrlTable } from "../../base/url-table.js";
import { MAX_REDIRECTS } from "../../http/client.js";
import type { CrawlOptions } from "../../options/common.js";
import type { Verdict, Visit } from "../../page/visit.js";
import type { Site } from "../../protocol/site.js";
import { urlKey } from "../../protocol/url.js";
import { LinkIndex } from "../link-index.js";
import type { Access } from "./access.js";
import type { Job } from "./job.js";
import { FIRST_TRAIL, SEED_TRAIL, type Trail, Traps } from "./traps.js";

/** Bounds a crawl of a site that is endless in some way that no rule foresaw. */
export const DEFAULT_MAX_PAGES = 1_000_000;

const State = { unknown: 0, tooDeep: 1, tooMany: 2, trapped: 3, passedOver: 4, taken: 5 } as const;

interface Step extends Job {
  depth: number;
  /** Redirects in a row that led here. */
  hops: number;
  trail: Trail;
}

/** Stands in for each step that has been committed, which frees its memory. */
const VISITED: Step = { url: "", depth: 0, hops: 0, trail: FIRST_TRAIL };

/**
 * The addresses to visit, breadth first. Visits must be committed in the order of `steps`, and only then do their
 * links count: so every decision, a limit's too, is the same however the replies were timed.
 */
export class Frontier {
  readonly steps: Step[] = [];
  /** What was judged without a request, by the address's id. */
  readonly unfetched = new Map<number, Visit>();
  readonly links: LinkIndex;
  readonly traps: Traps;
  /** The sitemaps and feeds that the first page to name any names. */
  feeds: string[] | undefined;
  /** The seeds that no link had led to, and what was found from them. */
  seeded: Set<string> | undefined;
  readonly #access: Access;
  readonly #maxPages: number;
  readonly #maxDepth: number | undefined;
  readonly #ids = new UrlTable();
  readonly #states = new Column(Uint8Array);
  /** An address's place in `steps`, plus one. */
  readonly #places = new Column(Uint32Array);

  constructor(site: Site, access: Access, { maxPages = DEFAULT_MAX_PAGES, maxDepth }: CrawlOptions) {
    this.links = new LinkIndex(site);
    this.traps = new Traps(site, maxDepth !== undefined);
    this.#access = access;
    this.#maxPages = maxPages;
    this.#maxDepth = maxDepth;
  }

  /** The start is fetched even if it is excluded, since all else is found from it. */
  addStart(url: string): void {
    this.#enqueue(this.#idOf(url), { url, depth: 0, hops: 0, trail: FIRST_TRAIL });
  }

  /** Adds an address that was listed before, unless links have led to it. */
  addKnown(url: string): void {
    const id = this.#idOf(url);
    if (this.#states.get(id) === State.taken) return;
    this.unfetched.delete(id);
    if (this.#passOver(id, url, this.#access.refusal(url))) return;
    this.#enqueue(id, { url, depth: this.#maxDepth ?? 0, hops: 0, trail: SEED_TRAIL });
  }

  /** Adds the addresses of the site's own sitemap and feeds on the terms of links, and gives the first one's place. */
  addSeeds(urls: readonly string[]): number {
    const first = this.steps.length;
    this.seeded = new Set();
    // No number of links leads to them, so they lie beyond any depth.
    for (const url of this.#maxDepth === undefined ? urls : []) {
      if (this.#isOpen(url)) this.#enqueue(this.#idOf(url), { url, depth: 0, hops: 0, trail: SEED_TRAIL });
    }
    return first;
  }

  /** Drops the links that would change nothing, which are most. Whenever it is done, the crawl goes the same way. */
  trim(visit: Visit): void {
    visit.links = visit.links && this.links.unsettled(visit.links);
  }

  commit(step: Step, { verdict, links = [], related = [], feeds, sketch }: Visit): void {
    this.steps[this.#places.get(this.#idOf(step.url)) - 1] = VISITED;
    if (links.length > 0) this.links.add(step.url, links);
    this.feeds ??= feeds;
    const redirect =
      verdict.reason === "redirect" && related.includes(verdict.target ?? "") ? verdict.target : undefined;
    if (redirect !== undefined && step.hops < MAX_REDIRECTS) {
      this.#offer(redirect, step.depth, step.hops + 1, () => step.trail);
    }
    const onward = [...new Set([...related, ...links])].filter((url) => url !== redirect);
    const fresh = onward.filter((url) => this.#isOpen(url));
    const trailOf = this.traps.leave(step.url, step.trail, sketch?.wording, fresh);
    for (const url of onward) this.#offer(url, step.depth + (url === verdict.target ? 0 : 1), 0, trailOf);
    // Under a depth limit, a later link may still be a shorter way.
    if (this.#maxDepth !== undefined) return;
    for (const url of links) {
      const isDecided = this.#states.get(this.#idOf(url)) >= State.passedOver;
      if (isDecided) this.links.settle(url);
    }
  }

  /** A link to an address that redirects, or names another as canonical, is a link to that other one. */
  creditTargets(visits: readonly Visit[]): void {
    for (const { url, verdict } of visits) {
      if (verdict.reason === undefined || verdict.target === undefined) continue;
      const from = this.links.linkedFrom(url);
      if (from !== undefined) this.links.add(from, [verdict.target]);
    }
  }

  /** How many known addresses a limit has kept out. */
  keptOut(limit: "tooDeep" | "tooMany" | "trapped"): number {
    let count = 0;
    for (let id = 0; id < this.#ids.size; id++) if (this.#states.get(id) === State[limit]) count++;
    return count;
  }

  #idOf(url: string): number {
    return this.#ids.add(urlKey(url));
  }

  /** Whether an address is still to be decided on. A new one that needs no request is decided here. */
  #isOpen(url: string): boolean {
    const id = this.#idOf(url);
    const state = this.#states.get(id);
    if (state !== State.unknown) return state < State.passedOver;
    return !this.#passOver(id, url, this.#access.refusal(url) ?? this.#access.byName(url));
  }

  #passOver(id: number, url: string, verdict: Verdict | undefined): boolean {
    if (verdict === undefined) return false;
    this.#states.set(id, State.passedOver);
    this.unfetched.set(id, { url, verdict });
    return true;
  }

  #offer(url: string, depth: number, hops: number, trailOf: (url: string) => Trail | undefined): void {
    const id = this.#idOf(url);
    const queued = this.steps[this.#places.get(id) - 1];
    if (queued) queued.depth = Math.min(queued.depth, depth);
    else if (!this.#isOpen(url)) return;
    else if (depth > (this.#maxDepth ?? depth)) this.#states.set(id, State.tooDeep);
    else {
      const trail = trailOf(url);
      if (trail) this.#enqueue(id, { url, depth, hops, trail });
      else this.#states.set(id, State.trapped);
    }
  }

  #enqueue(id: number, step: Step): void {
    const hasRoom = this.steps.length < this.#maxPages;
    this.#states.set(id, hasRoom ? State.taken : State.tooMany);
    if (!hasRoom) return;
    this.seeded?.add(step.url);
    step.suspect = this.traps.suspects(step.url, step.trail);
    this.#places.set(id, this.steps.push(step));
  }
}
