import { SitemapError } from "../../base/error.js";
import { type Failure, RequestError } from "../../http/failure.js";
import { toPreview } from "../../http/preview.js";
import { originOf } from "../../protocol/url.js";
import type { ReadFault } from "../../read/fault.js";
import { RemoteTarget } from "../../read/remote.js";
import { deadEnd, type Lead } from "../../read/target.js";
import type { Connection } from "../crawl/connect.js";
import type { SurveyOptions } from "../survey.js";

const ELSEWHERE: Failure = { kind: "address", reason: "it is on another host than the one being crawled", hint: "" };
const DISALLOWED: Failure = { kind: "address", reason: "robots.txt disallows it", hint: "" };
/** A blog's home page may name a feed for each category. */
const MAX_FEEDS = 4;

/** The sitemaps and feeds of a server that is being crawled. It keeps to that server, its pace and its robots.txt. */
export class SeedsOnServer extends RemoteTarget {
  readonly #home: string;
  readonly #feeds: string[];

  /** `start` may hold credentials. `feeds` are public addresses. */
  constructor(start: string, feeds: readonly string[], { settings, access, pace }: Connection, options: SurveyOptions) {
    const { site, crawl, signal, onProgress } = options;
    const home = settings.preview ?? site.base;
    const refusal = (url: string): Failure | undefined => {
      if (originOf(url) !== originOf(home)) return ELSEWHERE;
      return access.disallows(url) ? DISALLOWED : undefined;
    };
    const target = Object.assign(new URL(start), { pathname: new URL(home).pathname, search: "" }).href;
    super(target, { site: site.base, crawl, signal, onProgress, pace, refusal });
    this.#home = home;
    this.#feeds = feeds.filter((url) => !refusal(toPreview(url, site, settings.preview))).slice(0, MAX_FEEDS);
  }

  override async start(): Promise<(Lead | ReadFault)[]> {
    const sitemaps = await this.search(this.#home, false).catch((error): ReadFault[] => {
      if (!(error instanceof SitemapError)) throw error;
      const isAbsent = !(error instanceof RequestError) || error.reason === DISALLOWED.reason;
      return isAbsent ? [] : [deadEnd(undefined, { message: error.message, loses: true })];
    });
    const feeds = this.#feeds.map((loc) => this.follow({ loc, place: {} }, this.#home));
    return [...sitemaps, ...feeds];
  }
}
