import type { Fault } from "../findings/log.js";
import type { Page } from "../page/page.js";
import { DAY_MS } from "../protocol/date.js";
import type { Alternate } from "../protocol/entry.js";
import { spellHreflang, X_DEFAULT } from "../protocol/language.js";
import type { Site } from "../protocol/site.js";
import { spellUrl } from "../protocol/url.js";
import type { Listed, Listing } from "./listing.js";

/** Covers a date given in another time zone, or without its time. */
const TOLERANCE_MS = DAY_MS;
const NAMED_DIFFERENCES = 3;

export function lastmodProblem({ url, lastmod }: Listed, { modified }: Page): Fault | undefined {
  if (lastmod === undefined || modified === undefined || modified.startsWith(lastmod.slice(0, 10))) return undefined;
  const gap = Math.abs(Date.parse(lastmod) - Date.parse(modified));
  if (!/^\d{4}(?:-|$)/.test(lastmod) || Number.isNaN(gap) || gap < TOLERANCE_MS) return undefined;
  return {
    rule: "page-lastmod",
    field: "lastmod",
    value: lastmod,
    message: `${url} has the lastmod ${lastmod}, but the page says that it was changed on ${modified}.`,
    hint: "Take both from the same source. Search engines ignore lastmod on a site where it proves wrong.",
  };
}

/** Either place is enough for hreflang, so the two are compared only when both have it. */
export function hreflangProblem(
  { url, alternates = [] }: Listed,
  page: Page,
  site: Site,
  listing: Listing,
): Fault | undefined {
  const inSitemap = byLanguage(alternates, site);
  const onPage = byLanguage(page.alternates, site);
  if (inSitemap.size === 0 || onPage.size === 0) return undefined;
  const differences = new Map<string, string>();
  for (const code of new Set([...inSitemap.keys(), ...onPage.keys()])) {
    const [listed, declared] = [inSitemap.get(code), onPage.get(code)];
    const only = listed ?? declared ?? "";
    if (listed !== undefined && declared !== undefined) {
      if (site.pageKey(listed) === site.pageKey(declared)) continue;
      differences.set(code, `${code} is ${listed} in the sitemap and ${declared} on the page`);
    } else if (code !== X_DEFAULT && site.pageKey(only) !== site.pageKey(url)) {
      if (listed !== undefined) differences.set(code, `${code} is only in the sitemap`);
      // A sitemap rightly leaves out a translation that it does not list.
      else if (!site.contains(only) || listing.has(only)) differences.set(code, `${code} is only on the page`);
    }
  }
  if (differences.size === 0) return undefined;
  const more = differences.size - NAMED_DIFFERENCES;
  const named = [...[...differences.values()].slice(0, NAMED_DIFFERENCES), ...(more > 0 ? [`and ${more} more`] : [])];
  return {
    rule: "page-hreflang",
    field: "hreflang",
    value: [...differences.keys()].sort().join(" "),
    message: `${url} has other translations in the sitemap than on the page: ${named.join("; ")}.`,
    hint: "Make the two agree, or keep hreflang in only one of them.",
  };
}

function byLanguage(alternates: readonly Alternate[], site: Site): Map<string, string> {
  const targets = new Map<string, string>();
  for (const { hreflang, href } of alternates) {
    const [code, url] = [spellHreflang(hreflang ?? ""), spellUrl(href)];
    if (code !== undefined && url !== undefined && !targets.has(code)) targets.set(code, site.clean(url));
  }
  return targets;
}
