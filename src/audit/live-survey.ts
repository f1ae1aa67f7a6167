import { countOf } from "../base/wording.js";
import { toPreview } from "../page/preview.js";
import type { RobotsPolicy } from "../protocol/robots.js";
import { urlKey } from "../protocol/url.js";
import { ruleAgainst } from "../site/crawl/access.js";
import { crawlPages, previewOf, verifyPages } from "../site/crawl/crawl.js";
import type { SessionOptions } from "../site/crawl/session.js";
import { allVisits, type Visit } from "../site/visit.js";
import type { Survey } from "./survey.js";

interface LiveOptions extends SessionOptions {
  /** The listed URLs of the site. Each is fetched, linked or not. */
  seeds: string[];
  /** What robots.txt allows our own user agent. */
  ownPolicy: RobotsPolicy | undefined;
}

/** Fetches the seeds, and with `links` all that the start leads to. */
export async function surveyLive(start: string, options: LiveOptions): Promise<Survey> {
  const { site, seeds, ownPolicy, exclude = [], note } = options;
  const crawled = options.links ? crawlPages(start, options) : undefined;
  const pages = crawled ?? verifyPages(seeds, { ...options, start });
  const preview = previewOf(start, site);
  const isBarred = ({ url, verdict }: Visit): boolean =>
    verdict.reason === "unreachable" && !!ownPolicy && !!ruleAgainst(ownPolicy, toPreview(url, site, preview));

  const all = await allVisits(pages);
  // That a page is closed to us alone says nothing against it.
  const visits = all.filter((visit) => !isBarred(visit));
  const barred = all.length - visits.length;
  const byUrl = new Map(visits.map((visit) => [urlKey(site.clean(visit.url)), visit]));

  let partial = pages.cutShort()?.reason;
  if (barred > 0) partial ??= `robots.txt keeps this crawler, though not Googlebot, from ${countOf(barred, "page")}`;
  if (exclude.length > 0 && visits.some(({ verdict }) => verdict.reason === "excluded")) {
    partial ??= "the pages that --exclude names were not read";
  }
  if (partial !== undefined && !options.links) note(`Part of the sample was not fetched: ${partial}.`);
  const failed = visits.filter(({ verdict }) => verdict.reason === "unreachable").length;
  const blindSpots = failed > 0 ? [`${countOf(failed, "page")} that failed`] : [];
  if (crawled?.trapped()) blindSpots.push("the unvisited part of an endless section");
  const find = (url: string): Visit | undefined => byUrl.get(urlKey(site.clean(url)));
  const { linkedFrom } = pages;
  return { site, offline: false, visits, find, linkedFrom, nearTrap: crawled?.nearTrap, partial, blindSpots };
}
