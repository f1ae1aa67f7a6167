import type { Host } from "../hosting/host.js";
import { notCanonical, withoutIndexFile } from "../page/verdict.js";
import type { Visit } from "../page/visit.js";
import type { Site } from "../protocol/site.js";
import { urlKey } from "../protocol/url.js";
import { doubtUnanswered, overruleUnanswered, overruleUnserved } from "./dead-canonicals.js";
import { diagnose } from "./diagnose.js";
import { leaveOutFragments } from "./fragments.js";
import { dropLayoutImages } from "./layout-images.js";
import type { LinkIndex } from "./link-index.js";
import type { SurveyOptions } from "./survey.js";
import { leaveOutTwins } from "./twins.js";

/** How the visits were made, and what else that showed. */
interface Circumstances {
  from: "folder" | "site" | "preview";
  /** Absent if links were not read. */
  links?: LinkIndex;
  host?: Host;
  /** The address at which a crawl began. */
  start?: string;
}

/**
 * Makes the judgements that need all of a site's pages, and reports the problems of those that stay listed.
 * It sorts the visits by their addresses, so that a folder and its crawl give the same file.
 */
export function settle(visits: Visit[], options: SurveyOptions, { from, links, host, start }: Circumstances): Visit[] {
  const { site, log } = options;
  if (from === "folder") {
    overruleUnserved(visits, site, host);
    separateFiles(visits);
  }
  if (from === "site") overruleUnanswered(visits, site);
  if (from === "preview") doubtUnanswered(visits, log);
  if (links) leaveOutFragments(visits, site, links, start);
  leaveOutTwins(visits, site, links);
  leaveOutMobilePages(visits, site);
  if (options.images) dropLayoutImages(visits, options);
  diagnose(visits, options, from !== "folder");
  const addressOf = ({ url, verdict }: Visit): string => verdict.loc ?? url;
  visits.sort((a, b) => Number(addressOf(a) > addressOf(b)) - Number(addressOf(a) < addressOf(b)));
  for (const { url, file, verdict, problems = [] } of visits) {
    if (verdict.loc === undefined && verdict.reason !== "duplicate" && verdict.reason !== "invalid") continue;
    for (const problem of problems) log.warn({ ...problem, file, url });
  }
  return visits;
}

/** `a.html` and `a/index.html` can spell to one URL. It belongs to the file that a server would find there. */
function separateFiles(visits: readonly Visit[]): void {
  const owners = new Map<string, Visit>();
  for (const visit of visits) {
    const address = urlKey(withoutIndexFile(visit.url));
    if (!owners.has(address) || visit.url.endsWith("/index.html")) owners.set(address, visit);
  }
  for (const visit of visits) {
    const { loc } = visit.verdict;
    if (loc === undefined) continue;
    const owner = owners.get(urlKey(loc));
    if (owner === undefined || owner.verdict.target === loc) {
      owners.set(urlKey(loc), visit);
    } else if (owner !== visit && visit.page?.canonical === loc) {
      visit.verdict = notCanonical(loc);
    } else if (owner !== visit) {
      visit.verdict = { reason: "duplicate", detail: `${loc} is also the address of ${owner.file}`, target: loc };
      visit.problems = (visit.problems ?? []).concat({
        rule: "loc-duplicate",
        target: loc,
        message: `It has the same address as ${owner.file}, ${loc}, and is left out.`,
        hint: "A server can show only one of them there. Remove or rename the other.",
      });
    }
  }
}

function leaveOutMobilePages(visits: readonly Visit[], site: Site): void {
  const desktops = new Map<string, string>();
  for (const { verdict, page } of visits) {
    for (const { media, href } of page?.alternates ?? []) {
      if (media !== undefined && verdict.loc !== undefined) desktops.set(site.pageKey(href), verdict.loc);
    }
  }
  if (desktops.size === 0) return;
  for (const visit of visits) {
    const desktop = desktops.get(site.pageKey(visit.url));
    const { reason } = visit.verdict;
    if (desktop === undefined || (reason !== undefined && reason !== "not-canonical")) continue;
    // Two pages that name each other would both be lost.
    if (reason === undefined && desktops.has(site.pageKey(desktop))) continue;
    visit.verdict = { reason: "mobile", detail: `it is the mobile version of ${desktop}`, target: desktop };
  }
}
