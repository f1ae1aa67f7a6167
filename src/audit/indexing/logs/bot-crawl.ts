import { withoutQuery } from "../../../base/address.js";
import { detached } from "../../../page/detach.js";
import { formatTime } from "../../../protocol/date.js";
import { originOf } from "../../../protocol/url.js";
import { ASSET } from "../../../sources/access-log/assets.js";
import type { LoggedRequest } from "../../../sources/access-log/request.js";
import { type BotActivity, CRAWL_KINDS, type CrawlKind } from "../result.js";
import type { BotVisits } from "../story.js";
import { Frequent } from "./frequent.js";

const TOP_UNLISTED = 20;

/** The URLs whose visits are remembered, by their `storyKey`. Millions of others are only counted. */
export interface Watched {
  isListed(key: string): boolean;
  /** The sitemap's files, and robots.txt. */
  files: ReadonlySet<string>;
  /** Each page that the audit knows, and whether it may be indexable. */
  pages: ReadonlyMap<string, boolean>;
}

interface Track {
  visits: number;
  time: number;
  status: number;
  /** The answer may have been for another address, so any other answer takes its place. */
  isDoubtful: boolean;
}

export const isRedirect = (status: number): boolean => status >= 300 && status < 400 && status !== 304;

/** CloudFront logs 0 where the client gave up. */
export const isFailure = (status: number): boolean => status >= 400 || status === 0;

/** A query may hold a token, and its first name is enough to show which kind of link draws the bot. */
function withQueryHidden(url: string): string {
  return url.includes("?") ? url.replace(/\?(\w{1,30}=)?.*/, "?$1…") : url;
}

/** What one bot asked of the site. */
export class BotCrawl {
  requests = 0;
  forged = 0;
  #serverErrors = 0;
  readonly #byKind = Object.fromEntries(CRAWL_KINDS.map((kind) => [kind, 0])) as Record<CrawlKind, number>;
  readonly #unlisted = new Frequent();
  readonly #tracks = new Map<string, Track>();
  readonly #watched: Watched;

  constructor(watched: Watched) {
    this.#watched = watched;
  }

  /** `forMedia` is a bot such as Googlebot-Image, which indexes no pages. */
  add(key: string, request: LoggedRequest, forMedia: boolean): void {
    const { method, status, time } = request;
    this.requests++;
    if (status >= 500 || status === 429) this.#serverErrors++;
    const address = withoutQuery(key);
    const isAsset = ASSET.test(address.slice(originOf(address).length));
    const kind = forMedia && !isAsset ? "assets" : this.#kindOf(key, status, isAsset);
    this.#byKind[kind]++;
    if (kind !== "listed" && kind !== "sitemaps" && kind !== "assets") this.#unlisted.add(withQueryHidden(key));

    const isWell = this.#watched.files.has(key) || this.#watched.pages.get(key);
    if (isWell === undefined || method !== "GET" || (forMedia && !isAsset)) return;
    // Most logs do not tell a request for http:// or for the host without www from one for the page itself.
    const isDoubtful = isWell && isRedirect(status) && !key.startsWith(`${request.scheme}://${request.host}/`);
    const track = this.#tracks.get(key);
    const visits = (track?.visits ?? 0) + 1;
    if (!track) this.#tracks.set(detached(key), { visits, time, status, isDoubtful });
    else if (isDoubtful === track.isDoubtful ? time < track.time : isDoubtful) track.visits = visits;
    // In place, since a new object for each visit would live long enough to swell the heap.
    else Object.assign(track, { visits, time, status, isDoubtful });
  }

  visitsOf(key: string): BotVisits | null {
    const track = this.#tracks.get(key);
    return track ? { visits: track.visits, lastFetch: formatTime(track.time), lastStatus: track.status } : null;
  }

  activity(verified: boolean): BotActivity {
    return {
      requests: this.requests,
      byKind: this.#byKind,
      serverErrors: this.#serverErrors,
      topUnlisted: this.#unlisted.top(TOP_UNLISTED).map(([url, requests]) => ({ url, requests })),
      verified,
      forged: this.forged,
    };
  }

  #kindOf(key: string, status: number, isAsset: boolean): CrawlKind {
    if (this.#watched.isListed(key)) return "listed";
    if (this.#watched.files.has(key)) return "sitemaps";
    if (isAsset) return "assets";
    if (isRedirect(status)) return "redirects";
    if (isFailure(status)) return "errors";
    return key.includes("?") ? "parameters" : "other";
  }
}
