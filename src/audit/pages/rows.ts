import { compact } from "../../base/json.js";
import { UrlTable } from "../../base/url-table.js";
import { PAGE_KINDS } from "../../options/page-kinds.js";
import { notAPage } from "../../page/verdict.js";
import type { Visit } from "../../page/visit.js";
import { urlKey } from "../../protocol/url.js";
import { Unlisting } from "../../site/kinds/unlisting.js";
import type { AuditedSite } from "../audited-site.js";
import type { AuditContext } from "../context.js";
import { translationsIn } from "../hreflang-targets.js";
import { addressOf } from "../link-graph.js";
import { judgeListed, redirectsFrom } from "../listed-page.js";
import type { Listed } from "../listing.js";
import { EXEMPTIONS, type PageRow } from "./row.js";
import { bySection, countSections, type Section } from "./sections.js";

/** Each row names this many of the pages that link to it. */
const NAMED_SOURCES = 5;

interface Seen {
  /** Also those that were not compared with the site. */
  entries: Listed[];
  survey: AuditedSite;
  /** The indexable pages that the sitemap should have. */
  missing: ReadonlySet<Visit>;
}

/** A row for each listed URL in the sitemap's order, then for each other address that the survey met. */
export function tabulatePages(
  { entries, survey, missing }: Seen,
  { site, wanted, options }: AuditContext,
): { pages: PageRow[]; sections: Section[] } {
  const compared = new Set(wanted);
  const used = new Set<Visit | undefined>();
  const pages = entries.map((entry) => {
    const visit = compared.has(entry) ? survey.find(entry.url) : undefined;
    used.add(visit);
    const row = rowOf(entry.url, visit, survey, entry);
    if (!site.contains(site.clean(entry.url))) row.reason = `it is not under ${site.base}`;
    else if (!compared.has(entry)) row.reason = "--include or --exclude leaves it out";
    return row;
  });

  // Beside a sample, it is not known which other pages are listed.
  const seen = options.sample === undefined ? (survey.graph?.visits ?? survey.visits) : [];
  const others = seen.filter((visit) => !used.has(visit));
  const urls = new UrlTable();
  for (const { url } of entries) urls.add(urlKey(url));
  const unlisting = new Unlisting(survey.visits, site, options);
  for (const visit of [...missing, ...others]) {
    const url = survey.offline || missing.has(visit) ? addressOf(visit) : visit.url;
    const known = urls.size;
    if (urls.add(urlKey(url)) < known) continue;
    const row = rowOf(url, visit, survey);
    const isSpareDocument = visit.verdict.loc !== undefined && !visit.page && !options.documents;
    const verdict = isSpareDocument ? notAPage("document") : (unlisting.verdictOn(visit, PAGE_KINDS) ?? visit.verdict);
    const exemption = EXEMPTIONS.find((reason) => reason === verdict.reason);
    if (exemption && verdict.reason) Object.assign(row, { verdict: exemption, reason: verdict.detail });
    if (missing.has(visit)) row.missing = true;
    pages.push(row);
  }

  const groups = bySection(pages, site.base);
  for (const [section, rows] of groups) for (const row of rows) row.section = section;
  return { pages, sections: countSections(groups) };
}

function rowOf(url: string, visit: Visit | undefined, survey: AuditedSite, entry?: Listed): PageRow {
  const { outcome, problem } = judgeListed(url, visit, survey);
  const redirects = visit && outcome === "redirect" ? redirectsFrom(visit, survey).hops : undefined;
  const translations = translationsIn(entry?.alternates?.length ? entry.alternates : (visit?.page?.alternates ?? []));
  const detail = visit?.verdict.reason ? visit.verdict.detail : problem && `its canonical is ${problem.target}`;
  const sources = visit && survey.graph?.sourcesOf(visit).slice(0, NAMED_SOURCES).map(addressOf);
  return compact({
    url,
    listed: entry !== undefined,
    verdict: outcome,
    reason: outcome === "indexable" ? undefined : (detail ?? "the audit did not reach it"),
    status: visit?.status,
    finalUrl: redirects?.at(-1)?.url,
    hops: redirects?.length,
    redirects,
    canonical: visit?.page?.canonical,
    title: visit?.page?.title,
    section: "/",
    depth: visit && survey.graph?.depth(visit),
    inlinks: visit && survey.graph?.inlinks(visit),
    linkedFrom: sources?.length ? sources : undefined,
    lastmod: entry?.lastmod,
    sitemap: entry?.file,
    line: entry?.line,
    translations: translations.length > 0 ? translations : undefined,
  });
}
