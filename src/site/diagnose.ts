import type { Problem } from "../protocol/finding.js";
import type { Site } from "../protocol/site.js";
import { originOf } from "../protocol/url.js";
import { countOf, formatNumber, quote } from "../protocol/wording.js";
import { commonest, impliedSite } from "./implied-site.js";
import type { Inspected } from "./settle.js";
import type { VisitOptions } from "./visit.js";

/** Warns, once each, of faults that show only across a whole site. */
export function diagnose(pages: readonly Inspected[], options: VisitOptions, crawled: boolean): void {
  const listed = pages.filter(({ inspection }) => inspection.page && inspection.verdict.loc !== undefined);
  const warn = (problem: Problem | undefined, place?: Inspected): void => {
    if (problem) options.report({ ...problem, severity: "warning", file: place?.file, url: place?.url });
  };
  warn(misplacedCanonicals(pages, listed.length, options.site));

  const shells = listed.filter(({ inspection }) => inspection.shell);
  if (shells.length > 0 && shells.length * 2 >= listed.length) warn(emptyShell(crawled), shells[0]);

  const unmatched = listed.filter(({ inspection }) => inspection.contentMissing);
  if (unmatched.length > 0) warn(unmatchedContent(options.content, unmatched.length, listed.length), unmatched[0]);
}

function misplacedCanonicals(pages: readonly Inspected[], listed: number, site: Site): Problem | undefined {
  const strays = pages.flatMap(({ url, inspection: { verdict } }) =>
    verdict.reason === "not-canonical" && verdict.target !== undefined ? [{ url, target: verdict.target }] : [],
  );
  if (strays.length <= listed) return undefined;
  const rule = "page-not-canonical";
  const subject = listed === 0 ? "Every page names" : `${countOf(strays.length, "page")} name`;
  const outcome = listed === 0 ? "so none is listed" : "so they are left out";
  const implied = commonest(strays.map(({ url, target }) => impliedSite(site, url, target)));
  if (implied && implied.count * 2 > strays.length) {
    return {
      rule,
      message: `${subject} a canonical under ${implied.value} rather than ${site.base}, ${outcome}.`,
      hint: `If that is the site's address, use --site ${implied.value.slice(0, -1)}. If not, correct the canonicals.`,
    };
  }
  const origin = commonest(strays.map(({ target }) => originOf(target)));
  if (origin && origin.value !== site.origin && origin.count * 2 > strays.length) {
    const example = strays.find(({ target }) => originOf(target) === origin.value);
    return {
      rule,
      message: `${subject} a canonical on ${origin.value}, ${outcome}: ${example?.url} names ${example?.target}.`,
      hint: `These pages call themselves copies. Correct their canonicals, or build the folder that is published there with --site ${origin.value} and its path.`,
    };
  }
  const target = commonest(strays.map((stray) => stray.target));
  if (!target || target.count < 3 || target.count < strays.length || listed > 1) return undefined;
  return {
    rule,
    message: `${countOf(target.count, "page")} name ${target.value} as their canonical, so they are left out.`,
    hint: "If a layout sets one canonical for the whole site, make it each page's own address.",
  };
}

function emptyShell(crawled: boolean): Problem {
  return {
    rule: "page-shell",
    message: "The page is empty until its scripts run, so the pages of this app cannot be found from its HTML.",
    hint: crawled
      ? "Crawl with --render, or give a list of its routes as a source."
      : "Prerender the routes, give a list of them as another source, or crawl the running app with --render.",
  };
}

function unmatchedContent(selector: string | undefined, count: number, listed: number): Problem {
  const where = count === listed ? "on any page" : `on ${formatNumber(count)} of ${countOf(listed, "page")}`;
  return {
    rule: "content-unmatched",
    message: `--content ${quote(selector)} matches nothing ${where}, so the main element, article or body is used there.`,
    hint: "Name an element that every page has, or several with commas between them.",
  };
}
