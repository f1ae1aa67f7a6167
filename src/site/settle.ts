import { notCanonical, withoutIndexFile } from "../page/verdict.js";
import type { Site } from "../protocol/site.js";
import { urlKey } from "../protocol/url.js";
import { diagnose } from "./diagnose.js";
import { dropLayoutImages } from "./layout-images.js";
import type { Inspected, Visit, VisitOptions } from "./visit.js";

interface Origin {
  crawled?: boolean;
  /** A preview server may lack the rewrites of production, so its answers do not overrule a canonical. */
  preview?: string;
}

/**
 * Makes the judgements that need all of a site's pages, and reports the problems of those that stay listed.
 * The visits are in the order of their addresses, so that a folder and its crawl give the same file.
 */
export function settle(pages: readonly Inspected[], options: VisitOptions, { crawled, preview }: Origin = {}): Visit[] {
  const { site } = options;
  if (!crawled) separateFiles(pages);
  else if (preview === undefined && (site.options.urlStyle ?? "auto") === "auto") checkRespellings(pages);
  leaveOutMobilePages(pages, site);
  if (options.images) dropLayoutImages(pages, options);
  diagnose(pages, options, crawled === true);
  const addressOf = ({ url, inspection }: Inspected): string => inspection.verdict.loc ?? url;
  const sorted = pages.toSorted((a, b) => Number(addressOf(a) > addressOf(b)) - Number(addressOf(a) < addressOf(b)));
  return sorted.map(({ url, file, status, inspection: { verdict, page, problems } }) => {
    if (verdict.loc !== undefined || verdict.reason === "duplicate" || verdict.reason === "invalid") {
      for (const problem of problems) options.report({ ...problem, file, url });
    }
    return { url, file, status, verdict, page };
  });
}

/** `a.html` and `a/index.html` can spell to one URL. It belongs to the file that a server would find there. */
function separateFiles(pages: readonly Inspected[]): void {
  const owners = new Map<string, Inspected>();
  for (const page of pages) {
    const address = urlKey(withoutIndexFile(page.url));
    if (!owners.has(address) || page.url.endsWith("/index.html")) owners.set(address, page);
  }
  for (const page of pages) {
    const { inspection } = page;
    const { loc } = inspection.verdict;
    if (loc === undefined) continue;
    const owner = owners.get(urlKey(loc));
    if (owner === undefined || owner.inspection.verdict.target === loc) {
      owners.set(urlKey(loc), page);
    } else if (owner !== page && inspection.page?.canonical === loc) {
      inspection.verdict = notCanonical(loc);
    } else if (owner !== page) {
      inspection.verdict = { reason: "duplicate", detail: `${loc} is also the address of ${owner.file}`, target: loc };
      inspection.problems.push({
        rule: "loc-duplicate",
        message: `It has the same address as ${owner.file}, ${loc}, and is left out.`,
        hint: "A server can show only one of them there. Remove or rename the other.",
      });
    }
  }
}

/** A page is listed in another spelling only if that spelling, where it was fetched too, can be listed. */
function checkRespellings(pages: readonly Inspected[]): void {
  const answers = new Map(pages.map(({ url, status, inspection }) => [url, { status, ...inspection.verdict }]));
  const isDead = (url: string): boolean => ["redirect", "status"].includes(answers.get(url)?.reason ?? "");
  for (const { url, inspection } of pages) {
    const { loc } = inspection.verdict;
    if (loc === undefined || loc === url) continue;
    const isCanonical = loc === inspection.page?.canonical;
    if (isCanonical && answers.get(loc)?.reason === "noindex") inspection.verdict = notCanonical(loc);
    if (!isDead(loc)) continue;
    inspection.verdict = { loc: isDead(withoutIndexFile(url)) ? url : withoutIndexFile(url) };
    if (!isCanonical) continue;
    inspection.problems.push({
      rule: "canonical-ignored",
      message: `The canonical ${loc} answers ${answers.get(loc)?.status}, so the page is listed at its own address.`,
      hint: "Make the canonical the address that answers 200.",
    });
  }
}

function leaveOutMobilePages(pages: readonly Inspected[], site: Site): void {
  const desktops = new Map<string, string>();
  for (const { verdict, page } of pages.map(({ inspection }) => inspection)) {
    for (const { media, href } of page?.alternates ?? []) {
      if (media !== undefined && verdict.loc !== undefined) desktops.set(site.pageKey(href), verdict.loc);
    }
  }
  if (desktops.size === 0) return;
  for (const { url, inspection } of pages) {
    const desktop = desktops.get(site.pageKey(url));
    const { reason } = inspection.verdict;
    if (desktop === undefined || (reason !== undefined && reason !== "not-canonical")) continue;
    // Two pages that name each other would both be lost.
    if (reason === undefined && desktops.has(site.pageKey(desktop))) continue;
    inspection.verdict = { reason: "mobile", detail: `it is the mobile version of ${desktop}`, target: desktop };
  }
}
