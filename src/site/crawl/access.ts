import { SitemapError } from "../../base/error.js";
import { globTest } from "../../base/path-filter.js";
import type { RunOptions } from "../../base/progress.js";
import { countOf } from "../../base/wording.js";
import type { HttpClient } from "../../http/client.js";
import { RequestError } from "../../http/failure.js";
import { crawlDelayAt } from "../../http/own-servers.js";
import { toPreview } from "../../http/preview.js";
import { fetchRobots } from "../../http/robots.js";
import { kindOfName } from "../../page/kind.js";
import { judgeFor, notAPage } from "../../page/verdict.js";
import type { Verdict } from "../../page/visit.js";
import type { RobotsPolicy, RobotsRule } from "../../protocol/robots.js";
import type { Site } from "../../protocol/site.js";
import { originOf } from "../../protocol/url.js";
import type { CrawlSettings } from "./job.js";

/** A name with a colon is a wiki's page about a file. Endings such as `.js` are also the names of tags and topics. */
const FILE_NAME =
  /\/[^/:]*\.(?:jpe?g|png|gif|webp|avif|svg|ico|bmp|tiff?|mp[34]|m4[av]|webm|mov|avi|mkv|og[gv]|wav|flac|zip|t?gz|bz2|xz|7z|rar|tar|exe|msi|dmg|deb|rpm|iso|apk|woff2?|[ot]tf)$/i;

/** Fetches an origin's robots.txt, and holds the client to the Crawl-delay of our own policy. Throws if it cannot be had. */
export async function obeyRobots(
  client: HttpClient,
  origin: string,
  { onProgress }: RunOptions,
): Promise<{ text: string; policy: RobotsPolicy }> {
  const { url, robots, text, error } = await fetchRobots(client, origin);
  if (error) throw error.kind === "status" ? new RequestError(url, { ...error, isOutage: true }, error) : error;
  const policy = robots.policyFor(client.userAgent);
  const crawlDelay = crawlDelayAt(origin, policy);
  client.paceOf(origin).setCrawlDelay(crawlDelay);
  if (crawlDelay >= 1) {
    const detail = `${countOf(crawlDelay, "second")} between requests, as the Crawl-delay in robots.txt asks.`;
    onProgress?.({ stage: "wait", done: 0, detail });
  }
  return { text, policy };
}

/** The rule that keeps us from an address on the server that is being crawled. */
export function ruleAgainst(policy: RobotsPolicy, address: string): RobotsRule | undefined {
  return policy.blockedBy(address.slice(originOf(address).length));
}

const LET_US_IN = 'If the site is yours, add "User-agent: sitemapsmith" and "Allow: /" to its robots.txt.';
const CLOSED_STAGING =
  "Pages that Googlebot may not fetch still count as blocked, so close a staging server with a password instead.";

/** Decides which addresses are judged without a request. */
export class Access {
  readonly #site: Site;
  readonly #settings: CrawlSettings;
  readonly #policy: RobotsPolicy;
  readonly #judge: (url: string) => Verdict;
  readonly #isExcluded: ((path: string) => boolean) | undefined;

  constructor(site: Site, settings: CrawlSettings, policy: RobotsPolicy) {
    this.#site = site;
    this.#settings = settings;
    this.#policy = policy;
    const judge = judgeFor(site, settings);
    this.#judge = (url) => judge({ url, kind: "html" });
    this.#isExcluded = settings.exclude?.length ? globTest(settings.exclude) : undefined;
  }

  /** Gives the start's address on the server that is being crawled. Throws if robots.txt keeps us from it. */
  admitStart(url: string): string {
    const address = toPreview(url, this.#site, this.#settings.preview);
    const rule = ruleAgainst(this.#policy, address);
    if (!rule) return address;
    const cause = `line ${rule.line} of ${originOf(address)}/robots.txt disallows ${rule.pattern}`;
    throw new SitemapError("unreadable", `Cannot crawl from ${address}: ${cause}`, {
      hint: `${LET_US_IN} ${CLOSED_STAGING}`,
    });
  }

  /** Whether robots.txt keeps us from an address on the server that is being crawled. */
  disallows(address: string): boolean {
    return ruleAgainst(this.#policy, address) !== undefined;
  }

  /** The verdict on an address that must not be fetched. */
  refusal(url: string): Verdict | undefined {
    const site = this.#site;
    const problem = site.problemWith(url);
    if (problem) return { reason: "invalid", detail: problem.clause };
    if (this.#isExcluded?.(site.below(url))) return this.#judge(url);
    const rule = ruleAgainst(this.#policy, toPreview(url, site, this.#settings.preview));
    if (!rule) return undefined;
    const verdict = this.#judge(url);
    if (verdict.reason !== undefined) return verdict;
    const detail = `robots.txt line ${rule.line} keeps this crawler out, though not Googlebot`;
    return { reason: "unreachable", detail, hint: LET_US_IN, barred: true };
  }

  /** The verdict on a link whose name shows that it is not worth a request. */
  byName(url: string): Verdict | undefined {
    if (url.includes("?")) return undefined;
    if (FILE_NAME.test(url)) return notAPage("other");
    return this.#settings.documents || kindOfName(url) !== "document" ? undefined : notAPage("document");
  }
}
