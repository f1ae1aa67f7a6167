import { countOf } from "../base/wording.js";
import type { Visit } from "../page/visit.js";
import type { Site } from "../protocol/site.js";
import { withSingleSlashes } from "../protocol/suspect-url.js";
import { urlKey } from "../protocol/url.js";
import { surveyFolder } from "../site/folder.js";
import type { Finder } from "../site/journey.js";
import type { Survey, SurveyOptions } from "../site/survey.js";
import { finderInFolder } from "./folder-files.js";
import { LinkGraph } from "./link-graph.js";
import type { Subject } from "./subject.js";

/** A survey, ready to be asked about each listed URL. */
export interface AuditedSite extends Survey {
  site: Site;
  /** A folder cannot show how its host will treat `/a`, `/a/` and `/a.html`. */
  offline: boolean;
  /** What is at a spelt URL, or undefined if that is not known. */
  find(url: string): Visit | undefined;
  /** Why some of the site's links were not seen, if so. */
  partial?: string;
  /** Absent where no link was followed. */
  graph?: LinkGraph;
}

/** Reads the folder. Of a running site, it fetches the listed URLs, and with `links` all that the start leads to. */
export async function surveySubject(subject: Subject, urls: string[], options: SurveyOptions): Promise<AuditedSite> {
  const survey = await visitSubject(subject, urls, options);
  const { visits, links, find, site, offline } = survey;
  if (!options.links || !links) return survey;
  // Servers of files read `//` in a path as `/`.
  const findLinked: Finder = offline ? (url) => find(withSingleSlashes(url)) : find;
  return { ...survey, graph: new LinkGraph(visits, links, findLinked, site) };
}

async function visitSubject({ kind, start }: Subject, urls: string[], options: SurveyOptions): Promise<AuditedSite> {
  const { site, links, log } = options;
  if (kind === "folder") {
    const survey = await surveyFolder(start, options);
    return { ...survey, site, offline: true, find: finderInFolder(start, site, survey) };
  }
  const { surveyByLinks, surveyUrls } = await import("../site/crawl/crawl.js");
  const survey = await (links ? surveyByLinks(start, urls, options) : surveyUrls(urls, options, start));
  // That a page is closed to us alone says nothing against it.
  const visits = survey.visits.filter(({ verdict }) => !(verdict.reason && verdict.barred));
  const barred = survey.visits.length - visits.length;
  let partial = survey.cutShort?.reason;
  if (barred > 0) partial ??= `robots.txt keeps this crawler, though not Googlebot, from ${countOf(barred, "page")}`;
  if (partial !== undefined && !links) log.note(`Part of the sample was not fetched: ${partial}.`);
  const byUrl = new Map(visits.map((visit) => [urlKey(site.clean(visit.url)), visit]));
  return { ...survey, visits, site, offline: false, partial, find: (url) => byUrl.get(urlKey(site.clean(url))) };
}
