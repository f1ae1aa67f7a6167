import { decodePath } from "../base/address.js";
import { countOf } from "../base/wording.js";
import { follow, MAX_HOPS } from "../hosting/follow.js";
import type { Host } from "../hosting/host.js";
import { notCanonical, withoutIndexFile } from "../page/verdict.js";
import type { Verdict, Visit } from "../page/visit.js";
import type { Site } from "../protocol/site.js";
import { urlKey } from "../protocol/url.js";
import type { SurveyOptions } from "./survey.js";

/** Where a request for an address ends: at a page's visit, with what is said of a missing one, or nobody knows. */
type Ending = (url: string) => Visit | string | undefined;

const NAMES_A_PAGE_FILE = /\.[sx]?html?$/i;
const NAMES_ANOTHER_FILE = /\?|\.[a-z]\w{1,4}$/i;

const isDead = (verdict: Verdict | undefined): boolean =>
  verdict?.reason === "redirect" || verdict?.reason === "status";

function overrule(visit: Visit, loc: string, canonical: string, clause: string): void {
  visit.verdict = { loc };
  visit.problems = (visit.problems ?? []).concat({
    rule: "canonical-ignored",
    field: "canonical",
    value: canonical,
    message: `The canonical ${canonical} ${clause}, so the page is listed at its own address.`,
    hint: "Make the canonical the address that answers 200.",
  });
}

function throughRedirects(endingOf: Ending): Ending {
  return (url) => {
    let end = endingOf(url);
    for (let hops = 0; hops < MAX_HOPS && typeof end === "object"; hops++) {
      const { reason, target } = end.verdict;
      if (reason !== "redirect" || target === undefined) break;
      end = endingOf(target);
    }
    return end;
  };
}

const copiesIn = (visits: readonly Visit[]): Visit[] =>
  visits.filter(({ verdict }) => verdict.reason === "not-canonical" && verdict.ownLoc !== undefined);

/** Lists the pages that call themselves copies of a page that is not there, or that leads back to them. */
function restoreCopies(visits: readonly Visit[], endingOf: Ending): void {
  const ends = copiesIn(visits).map((visit) => [visit, endingOf(visit.verdict.target ?? "")] as const);
  // Where most canonicals lead nowhere, it is the site's address that is wrong, and `diagnose` says so.
  const missing = ends.filter(([, end]) => typeof end === "string").length;
  const areExceptions = missing < visits.filter(({ verdict }) => verdict.loc !== undefined).length;
  for (const [visit, end] of ends) {
    const clause = end === visit ? "redirects back to the page" : areExceptions && end;
    if (typeof clause !== "string" || !visit.verdict.reason) continue;
    overrule(visit, visit.verdict.ownLoc ?? visit.url, visit.verdict.target ?? "", clause);
  }
}

/** No canonical counts that the folder cannot serve. A known host has already had its say on a page's own spellings. */
export function overruleUnserved(visits: readonly Visit[], site: Site, host: Host | undefined): void {
  const respelt = visits.filter(({ url, page, verdict: { loc } }) => {
    return !host && loc !== undefined && loc !== url && loc === page?.canonical && NAMES_A_PAGE_FILE.test(loc);
  });
  if (respelt.length + copiesIn(visits).length === 0) return;
  const endingOf = host ? endingOnHost(visits, host) : endingInFolder(visits, site);
  for (const visit of respelt) {
    const canonical = visit.page?.canonical ?? "";
    const end = endingOf(canonical);
    if (typeof end === "string") overrule(visit, withoutIndexFile(visit.url), canonical, end);
  }
  restoreCopies(visits, throughRedirects(endingOf));
}

/** Any host may find `a.html` for `/a` and `/a/`, but none finds a file that is named in full and is not there. */
function endingInFolder(visits: readonly Visit[], site: Site): Ending {
  const plain = (url: string): string => decodePath(url).normalize();
  const byName = new Map(visits.map((visit) => [plain(visit.url), visit]));
  const byPage = new Map(visits.map((visit) => [plain(site.pageKey(visit.url)), visit]));
  return (url) => {
    const isNamed = NAMES_A_PAGE_FILE.test(url);
    if (!site.contains(url) || (!isNamed && NAMES_ANOTHER_FILE.test(url))) return undefined;
    return (isNamed ? byName.get(plain(url)) : byPage.get(plain(site.pageKey(url)))) ?? "has no file";
  };
}

function endingOnHost(visits: readonly Visit[], host: Host): Ending {
  const byFile = new Map(visits.map((visit) => [visit.file, visit]));
  return (url) => {
    const { end, hops } = follow(host, url);
    if (end?.kind === "error") return `answers ${end.status} on ${host.title}`;
    // A rewrite shows the file at the canonical too, which is then the better address.
    return end?.kind === "file" && (hops.length > 0 || !end.rewritten) ? byFile.get(end.file) : undefined;
  };
}

/** A page is listed under another address than the one that answered only if that, where it was fetched too, answers. */
export function overruleUnanswered(visits: readonly Visit[], site: Site): void {
  // With the verdicts as they were, since the loop changes them.
  const answers = new Map(visits.map((visit) => [urlKey(visit.url), { visit, verdict: visit.verdict }]));
  for (const visit of visits) {
    const [url, loc] = [visit.url, visit.verdict.loc];
    if (loc === undefined || loc === url) continue;
    const answer = answers.get(urlKey(loc));
    const isCanonical = loc === visit.page?.canonical;
    if (isCanonical && answer?.verdict.reason === "noindex") visit.verdict = notCanonical(loc);
    if (!isDead(answer?.verdict)) continue;
    const own = isDead(answers.get(urlKey(withoutIndexFile(url)))?.verdict) ? url : withoutIndexFile(url);
    const clause = answer?.visit.status === 200 ? "redirects" : `answers ${answer?.visit.status}`;
    if (isCanonical) {
      overrule(visit, own, loc, clause);
      continue;
    }
    visit.verdict = { loc: own };
    if (loc === withoutIndexFile(url)) continue;
    visit.problems = (visit.problems ?? []).concat({
      rule: "hosting-conflict",
      field: "urlStyle",
      value: site.options.urlStyle,
      message: `--url-style ${site.options.urlStyle} spells the page ${loc}, which ${clause}, so it is listed as ${own}.`,
      hint: "Leave --url-style out: a crawl lists the addresses that answer.",
    });
  }
  const endingOf: Ending = (url) => {
    const visit = answers.get(urlKey(url))?.visit;
    return visit?.status === 404 || visit?.status === 410 ? `answers ${visit.status}` : visit;
  };
  restoreCopies(visits, throughRedirects(endingOf));
}

/** A preview server may lack the rewrites of production. So only a redirect from another page overrules a canonical. */
export function doubtUnanswered(visits: readonly Visit[], log: SurveyOptions["log"]): void {
  const answers = new Map(visits.map((visit) => [urlKey(visit.url), visit]));
  const doubtful = visits.flatMap(({ verdict: { loc } }) =>
    loc && isDead(answers.get(urlKey(loc))?.verdict) ? [loc] : [],
  );
  if (doubtful.length > 0) {
    const some = `${countOf(doubtful.length, "listed address", "listed addresses")}, such as ${doubtful[0]}`;
    log.note(`The preview redirects or lacks ${some}. Make sure that the real site answers there.`);
  }
  restoreCopies(
    visits,
    throughRedirects((url) => answers.get(urlKey(url))),
  );
}
