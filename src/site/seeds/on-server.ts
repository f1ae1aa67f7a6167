import { SitemapError } from "../../base/error.js";
import { type Failure, RequestError } from "../../http/failure.js";
import { toPreview } from "../../http/preview.js";
import { originOf } from "../../protocol/url.js";
import type { ReadFault } from "../../read/fault.js";
import { RemoteTarget } from "../../read/remote.js";
import { deadEnd, type Lead } from "../../read/target.js";
import type { Connection } from "../crawl/connect.js";
import type { SurveyOptions } from "../survey.js";
import type { Seeds } from "./seeds.js";

const ELSEWHERE: Failure = { kind: "address", reason: "it is on another host than the one being crawled", hint: "" };
const DISALLOWED: Failure = { kind: "address", reason: "robots.txt disallows it", hint: "" };
/** A blog's home page may name a feed for each category. */
const MAX_FEEDS = 4;
const MAX_FEED_PAGES = 1000;

/** The sitemaps and feeds of a server that is being crawled. It keeps to that server, its pace and its robots.txt. */
export class SeedServer extends RemoteTarget {
  /** The address that stands for the site's there. */
  readonly #home: string;
  readonly #served: (url: string) => string;
  readonly #refusal: (url: string) => Failure | undefined;

  /** `start` may hold credentials. */
  constructor(
    start: string,
    { settings, access, pace }: Connection,
    { site, crawl, signal, onProgress }: SurveyOptions,
  ) {
    const home = settings.preview ?? site.base;
    const refusal = (url: string): Failure | undefined => {
      if (originOf(url) !== originOf(home)) return ELSEWHERE;
      return access.disallows(url) ? DISALLOWED : undefined;
    };
    const target = Object.assign(new URL(start), { pathname: new URL(home).pathname, search: "" }).href;
    super(target, { site: site.base, crawl, signal, onProgress, pace, refusal });
    this.#home = home;
    this.#served = (url) => toPreview(url, site, settings.preview);
    this.#refusal = refusal;
  }

  /** Another system's pages are left to its own sitemap. */
  override get hasAdded(): boolean {
    return false;
  }

  /** Reads its sitemaps and these feeds, which are public addresses, and closes the connection. */
  async readInto(seeds: Seeds, feeds: readonly string[]): Promise<void> {
    try {
      const open = feeds.map(this.#served).filter((url) => !this.#refusal(url));
      const leads = open.slice(0, MAX_FEEDS).map((loc) => this.follow({ loc, place: {} }, this.#home));
      await seeds.read(this, [...(await unlessAbsent(this.search(this.#home, false))), ...leads], this.#home);
      const atom = seeds.lackDates ? open.map(atomOfWordPress).find(Boolean) : undefined;
      for (let page = 1; atom !== undefined && page <= MAX_FEED_PAGES; page++) {
        const found = await unlessAbsent(this.leadsIfSitemap(`${atom}paged=${page}`));
        if ((await seeds.read(this, found, this.#home)) === 0) break;
      }
    } finally {
      await this.close();
    }
  }
}

/**
 * Before version 6.5, WordPress has no dates in its sitemap, and names only its RSS feed, which has none of change.
 * The Atom twin has them, and its pages go back to the first post.
 */
function atomOfWordPress(feed: string): string | undefined {
  if (feed.endsWith("/feed/")) return `${feed}atom/?`;
  return feed.endsWith("?feed=rss2") ? feed.replace(/rss2$/, "atom&") : undefined;
}

/** A site need not have what was only guessed at, but a failure to find out is said. */
function unlessAbsent(search: Promise<(Lead | ReadFault)[]>): Promise<(Lead | ReadFault)[]> {
  return search.catch((error) => {
    if (!(error instanceof SitemapError)) throw error;
    const isAbsent = !(error instanceof RequestError) || error.reason === DISALLOWED.reason;
    return isAbsent ? [] : [deadEnd(undefined, { message: error.message, loses: true })];
  });
}
