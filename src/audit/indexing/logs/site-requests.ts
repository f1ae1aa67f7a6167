import { isIP } from "node:net";
import type { Site } from "../../../protocol/site.js";
import { hostName, type LoggedRequest, requestedUrl } from "../../../sources/access-log/request.js";
import { type Bot, storyKey } from "../story.js";
import { BotCrawl, type Watched } from "./bot-crawl.js";
import { Days } from "./days.js";
import { Frequent } from "./frequent.js";
import type { Ranges } from "./ranges.js";

/** With the version, because other agents mention these names. Google's test tools and AdsBot do not feed the index. */
const BOT = /Googlebot(-Image|-Video)?\/\d|[Bb]ingbot\/\d/;

const withoutWww = (host: string): string => host.replace(/^www\./, "");

/** Sorts the logs' requests by host, and the site's own by bot. */
export class SiteRequests {
  readonly days = new Days();
  readonly crawls: Record<Bot, BotCrawl>;
  readonly otherHosts = new Frequent();
  own = 0;
  foreign = 0;
  /** Of `own`, those whose line names no host. */
  hostless = 0;
  readonly #site: Site;
  readonly #host: string;
  readonly #ranges: Partial<Record<Bot, Ranges>>;

  constructor(site: Site, logHost: string | undefined, watched: Watched, ranges: Partial<Record<Bot, Ranges>>) {
    this.#site = site;
    this.#host = hostName(logHost ?? new URL(site.origin).hostname);
    this.#ranges = ranges;
    this.crawls = { googlebot: new BotCrawl(watched), bingbot: new BotCrawl(watched) };
  }

  readonly add = (request: LoggedRequest): void => {
    if (!this.#isOwn(request)) return;
    this.own++;
    this.days.add(request.time);
    const match = BOT.exec(request.agent ?? "");
    if (!match) return;
    const { origin, base } = this.#site;
    const key = storyKey(requestedUrl(request.target, origin));
    // A site in a folder shares its host's robots.txt, and no more.
    if (!this.#site.contains(key) && `${key}/` !== base && key !== `${origin}/robots.txt`) return;
    const bot = match[0].startsWith("G") ? "googlebot" : "bingbot";
    if (this.#ranges[bot]?.sent(request) === false) this.crawls[bot].forged++;
    else this.crawls[bot].add(key, request, match[1] !== undefined);
  };

  #isOwn({ host, server }: LoggedRequest): boolean {
    const named = host ?? server;
    if (named === undefined) this.hostless++;
    if (named === undefined || named === this.#host) return true;
    const name = hostName(named);
    // One virtual host mostly serves a site both with and without www, and logs one name for both.
    if (host === undefined ? withoutWww(name) === withoutWww(this.#host) : name === this.#host) return true;
    this.foreign++;
    this.otherHosts.add(isIP(name.replace(/[[\]]/g, "")) ? "an IP address" : name);
    return false;
  }
}
