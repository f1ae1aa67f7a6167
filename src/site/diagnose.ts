import { countOf, formatNumber, quote } from "../base/wording.js";
import type { Fault } from "../findings/log.js";
import { samePage } from "../page/relations.js";
import type { Visit } from "../page/visit.js";
import type { Site } from "../protocol/site.js";
import { originOf } from "../protocol/url.js";
import { commonest, impliedSite } from "./implied-site.js";
import type { SurveyOptions } from "./survey.js";

/** Warns, once each, of faults that show only across a whole site. */
export function diagnose(visits: readonly Visit[], options: SurveyOptions, crawled: boolean): void {
  const listed = visits.filter(({ page, verdict }) => page && verdict.loc !== undefined);
  const warn = (problem: Fault | undefined, place?: Visit): void => {
    if (problem) options.log.warn({ ...problem, file: place?.file, url: place?.url });
  };
  warn(misplacedCanonicals(visits, listed.length, options.site));
  warn(homeOutOfScope(visits, options.site));
  warn(styleAgainstCanonicals(listed, options.site));

  const shells = listed.filter(({ page }) => page?.shell);
  if (shells.length > 0 && shells.length * 2 >= listed.length) warn(emptyShell(crawled), shells[0]);

  const unmatched = listed.filter(({ page }) => page?.contentMissing);
  if (unmatched.length > 0) warn(unmatchedContent(options.content, unmatched.length, listed.length), unmatched[0]);
}

function misplacedCanonicals(visits: readonly Visit[], listed: number, site: Site): Fault | undefined {
  const strays = visits.flatMap(({ url, verdict }) =>
    verdict.reason === "not-canonical" && verdict.target !== undefined ? [{ url, target: verdict.target }] : [],
  );
  const [example] = strays;
  if (!example || strays.length <= listed) return undefined;
  const problem = (target: string, named: string, hint: string): Fault => ({
    rule: "page-not-canonical",
    target,
    message:
      listed === 0
        ? `Every page names ${named}, so none is listed.`
        : `${countOf(strays.length, "page")} name ${named}, so they are left out.`,
    hint,
  });
  const mostly = (values: (string | undefined)[]): string | undefined =>
    [commonest(values)].find((top) => top !== undefined && top.count * 2 > strays.length)?.value;

  const implied = mostly(strays.map(({ url, target }) => impliedSite(site.pathOf(url), target)));
  if (implied !== undefined && implied !== site.base) {
    const hint = `If that is the site's address, use --site ${implied.slice(0, -1)}. If not, correct the canonicals.`;
    return problem(implied, `a canonical under ${implied} rather than ${site.base}`, hint);
  }
  const target = strays.length >= 3 && listed <= 1 ? mostly(strays.map((stray) => stray.target)) : undefined;
  if (target !== undefined && site.contains(target)) {
    const hint = "If a layout sets one canonical for all, make it each page's own address.";
    return problem(target, `${target} as canonical`, hint);
  }
  const origin = mostly(strays.map((stray) => originOf(stray.target))) ?? site.origin;
  if (origin === site.origin && listed > 0) return undefined;
  const named = `a canonical elsewhere (${example.url} names ${example.target})`;
  const [, folder, pathInFolder] = /^\/([^/]+)(\/.*)/.exec(site.pathOf(example.url)) ?? [];
  const folderSite = pathInFolder === undefined ? undefined : impliedSite(pathInFolder, example.target);
  return problem(
    origin,
    named,
    folderSite === undefined
      ? `These pages call themselves copies. If the site's address is ${origin}, give it with --site. If not, correct the canonicals.`
      : `The folders seem to be published at addresses of their own. Build each alone, such as ${folder} with --site ${folderSite.slice(0, -1)}.`,
  );
}

function homeOutOfScope(visits: readonly Visit[], { base, origin, basePath }: Site): Fault | undefined {
  const bare = base.slice(0, -1);
  if (!visits.some(({ url, verdict }) => url === base && verdict.reason === "redirect" && verdict.target === bare))
    return undefined;
  return {
    rule: "loc-out-of-scope",
    field: "loc",
    value: bare,
    message: `The home page is not listed: it answers at ${bare}, which is outside what a sitemap in ${base} may list.`,
    hint: `Let ${base} answer, or publish the sitemap at the root: --site ${origin} --include ${basePath.slice(0, -1)} --include "${basePath}**"`,
  };
}

function styleAgainstCanonicals(listed: readonly Visit[], site: Site): Fault | undefined {
  const odd = listed.filter(({ page, verdict: { loc = "" } }) => {
    return page?.canonical && page.canonical !== loc && samePage(site, loc, page.canonical);
  });
  const [first] = odd;
  if (!first || (site.options.urlStyle ?? "auto") === "auto") return undefined;
  const { verdict, page } = first;
  return {
    rule: "canonical-ignored",
    field: "urlStyle",
    value: site.options.urlStyle,
    message: `--url-style ${site.options.urlStyle} spells ${countOf(odd.length, "page")} unlike the canonical, such as ${verdict.loc} for ${page?.canonical}.`,
    hint: "Search engines want the two to agree. Use --url-style auto, or correct the canonicals.",
  };
}

function emptyShell(crawled: boolean): Fault {
  return {
    rule: "page-shell",
    message: "The page is empty until its scripts run, so the pages of this app cannot be found from its HTML.",
    hint: crawled
      ? "Crawl with --render, or give a list of its routes as a source."
      : "Prerender the routes, give a list of them as another source, or crawl the running app with --render.",
  };
}

function unmatchedContent(selector: string | undefined, count: number, listed: number): Fault {
  const where = count === listed ? "on any page" : `on ${formatNumber(count)} of ${countOf(listed, "page")}`;
  return {
    rule: "content-unmatched",
    field: "content",
    value: selector,
    message: `--content ${quote(selector)} matches nothing ${where}, so the main element, article or body is used there.`,
    hint: "Name an element that every page has, or several with commas between them.",
  };
}
