import { pathFilter } from "../base/path-filter.js";
import type { Examined } from "../findings/baseline.js";
import { lastingAddress } from "../findings/identity.js";
import { isSitemapRule } from "../findings/rules.js";
import { hasLogs } from "../options/indexing.js";
import type { AuditedSite } from "./audited-site.js";
import type { AuditContext } from "./context.js";
import { judgeListed } from "./listed-page.js";
import type { Listing } from "./listing.js";
import type { AuditResult } from "./result.js";

/** What an audit has looked at besides the sitemap, so that a sample or a cut crawl calls no other finding gone. */
export function examinedByAudit(
  { run, site, options, wanted }: AuditContext,
  listing: Listing,
  survey: AuditedSite,
  { coverage, pages, against }: Pick<AuditResult, "coverage" | "pages" | "against">,
): Examined {
  const passes = pathFilter(options);
  const compared = new Set(wanted.map(({ url }) => url));
  const isCrawledWhole = coverage?.complete === true;
  const sawAll = isCrawledWhole && !passes;
  const lastingRoot = `${lastingAddress(site.origin)}/`;
  const here = (url = ""): string =>
    url.startsWith(lastingRoot) ? `${site.origin}/${url.slice(lastingRoot.length)}` : url;
  const isDelisted = (url: string): boolean => !run.incomplete && !listing.has(url);
  const outcomeOf = (url: string): string =>
    compared.has(url) ? judgeListed(url, survey.find(url), survey).outcome : "unchecked";
  const wasRead = (url: string): boolean => !["unchecked", "blocked", "failed"].includes(outcomeOf(url));
  const rows = new Map(pages.map((row) => [row.url, row]));
  const isInScope = (url: string): boolean => site.contains(url) && (!passes || passes(site.below(url)));
  const oldOutcomes = new Map(against?.map(({ url, outcome }) => [lastingAddress(url), outcome]));

  return ({ rule, ...facts }) => {
    const url = here(facts.url);
    switch (rule) {
      case "page-status":
      case "page-redirect":
      case "page-noindex":
      case "page-not-canonical":
      case "page-soft-404":
      case "page-hreflang":
      case "page-lastmod":
      case "loc-duplicate":
        return isDelisted(url) || wasRead(url) || (rule === "page-status" && outcomeOf(url) === "failed");
      case "page-orphan":
        return isDelisted(url) || (isCrawledWhole && wasRead(url));
      case "page-unlisted": {
        const visit = survey.find(url);
        const isSettled = visit ? visit.verdict.reason !== "unreachable" : isCrawledWhole;
        return listing.has(url) || (coverage !== undefined && isInScope(url) && isSettled);
      }
      case "bot-never-fetched":
      case "bot-stale":
      case "bot-error":
        return hasLogs(options) && (sawAll || compared.has(url));
      case "url-lost":
      case "redirect-temporary":
      case "redirect-chain":
      case "redirect-to-home":
      case "redirect-broken": {
        const outcome = oldOutcomes.get(facts.url ?? "");
        return outcome === undefined ? against !== undefined && !passes : outcome !== "unchecked";
      }
      case "google-not-indexed":
        return isDelisted(url) || rows.get(url)?.indexed !== undefined;
      case "google-canonical":
        return isDelisted(url) || rows.get(url)?.story?.status?.source === "inspection";
      case "media-unreachable":
        return sawAll && (options.externalMedia === true || site.contains(here(facts.target)));
      default:
        return sawAll && !isSitemapRule(rule);
    }
  };
}
