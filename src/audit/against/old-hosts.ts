import { isLoopback } from "../../base/address.js";
import type { HttpClient } from "../../http/client.js";
import { RequestError } from "../../http/failure.js";
import { crawlDelayAt } from "../../http/own-servers.js";
import { toPreview, toPublic } from "../../http/preview.js";
import { type FetchedRobots, fetchRobots } from "../../http/robots.js";
import type { Visit } from "../../page/visit.js";
import { SEARCH_AGENT } from "../../protocol/robots.js";
import { bareHost, originOf, withoutFragment } from "../../protocol/url.js";
import { ruleAgainst } from "../../site/crawl/access.js";
import { inOrder } from "../../site/crawl/in-order.js";
import { previewOf } from "../../site/crawl/start.js";
import type { AuditContext } from "../context.js";
import type { Abroad } from "../explore.js";

/** Whether the site under audit is the public one, so that the old hosts can already redirect to it. */
export function isLaunched({ subject, site }: AuditContext, oldUrl: string): boolean {
  if (subject.kind === "folder" || previewOf(subject.start, site) !== undefined) return false;
  return !isLoopback(site.base) || isLoopback(oldUrl);
}

/** Asks the hosts of these old URLs, and the site's own outside its path, for a status alone. No third host is asked. */
export function oldHostVisitor(urls: readonly string[], client: HttpClient, context: AuditContext): Abroad {
  const { site, subject, options } = context;
  const preview = previewOf(subject.start, site);
  const hosts = new Set([site.base, ...urls].map(bareHost));
  const robotsOf = new Map<string, Promise<FetchedRobots>>();

  async function readRobots(origin: string): Promise<FetchedRobots> {
    const fetched = await fetchRobots(client, origin);
    client.paceOf(origin).setCrawlDelay(crawlDelayAt(origin, fetched.robots.policyFor(client.userAgent)));
    return fetched;
  }

  async function visit(url: string): Promise<Visit | undefined> {
    const address = toPreview(url, site, preview);
    const origin = originOf(address);
    const fetching = robotsOf.get(origin) ?? readRobots(origin);
    robotsOf.set(origin, fetching);
    const { robots, error } = await fetching;
    if (error)
      return failure(url, error.kind === "status" ? `its robots.txt fails: ${error.reason}` : error.reason, error);
    const rule = ruleAgainst(robots.policyFor(SEARCH_AGENT), address);
    if (rule) {
      return { url, verdict: { reason: "blocked", detail: `${origin}/robots.txt disallows ${rule.pattern}` } };
    }
    if (ruleAgainst(robots.policyFor(client.userAgent), address)) return undefined;
    try {
      const { status, location } = await client.fetch(address, (response) => response, { follow: false });
      if (location === undefined) {
        return {
          url,
          status,
          verdict: status < 300 ? { loc: url } : { reason: "status", detail: `it answers ${status}` },
        };
      }
      const target = withoutFragment(toPublic(location, site, preview));
      return { url, status, verdict: { reason: "redirect", detail: `it redirects (${status}) to ${target}`, target } };
    } catch (cause) {
      if (!(cause instanceof RequestError)) throw cause;
      return failure(url, cause.reason, cause);
    }
  }

  return async (wanted) => {
    const known = wanted.filter((url) =>
      preview === undefined ? hosts.has(bareHost(url)) : originOf(url) === site.origin,
    );
    const visits: Visit[] = [];
    for await (const [, found] of inOrder(known, 0, client.concurrency, visit)) {
      options.signal?.throwIfAborted();
      if (found) visits.push(found);
      options.onProgress?.({ stage: "check", done: visits.length, queued: known.length - visits.length });
    }
    return visits;
  };
}

function failure(url: string, detail: string, { hint }: RequestError): Visit {
  return { url, verdict: { reason: "unreachable", detail, hint } };
}
