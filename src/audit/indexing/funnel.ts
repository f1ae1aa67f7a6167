import { groupBy } from "../../base/groups.js";
import type { PageRow } from "../pages/row.js";
import { comparedRows, type IndexingContext } from "./input.js";
import type { Funnel, FunnelRow, Tally } from "./result.js";
import { type Answer, googleReason, isIndexed, type Story, wasFetched } from "./story.js";

/** Listed, then fetched, then indexed, for the URLs that the audit compared. The rows must have their stories. */
export function funnelOf(context: IndexingContext, hasLogs: boolean): Funnel {
  const { pages, listing, options } = context;
  const listed = comparedRows(context);
  const hasTraffic = pages.some(({ story }) => story?.traffic);
  const rowOf = (name: string, rows: PageRow[]): FunnelRow => ({
    name,
    listed: rows.length,
    fetched: tally(rows, wasFetched),
    ...(hasLogs && { fetchedByBing: tally(rows, (story) => wasFetched(story, "bingbot")) }),
    indexed: tally(rows, isIndexed),
    ...(hasTraffic && { clicks: rows.reduce((sum, { story }) => sum + (story?.traffic?.clicks ?? 0), 0) }),
  });
  const by = (nameOf: (row: PageRow) => string): FunnelRow[] =>
    Array.from(groupBy(listed, nameOf), ([name, rows]) => rowOf(name, rows)).sort((a, b) => b.listed - a.listed);
  return {
    sampled: options.sample !== undefined && options.sample < listing.size,
    total: rowOf("all", listed),
    sections: by(({ section }) => section),
    files: by(({ sitemap = "" }) => sitemap),
    reasons: reasonsOf(listed),
  };
}

function reasonsOf(rows: PageRow[]): Funnel["reasons"] {
  const excluded = rows.filter(({ indexed }) => indexed === false);
  const byReason = groupBy(excluded, ({ story }) => googleReason(story));
  return Array.from(byReason, ([reason, { length }]) => ({ reason, urls: length })).sort((a, b) => b.urls - a.urls);
}

function tally(rows: PageRow[], answer: (story: Story | undefined) => Answer): Tally {
  const counts = { yes: 0, no: 0, unknown: 0 };
  for (const { story } of rows) counts[answer(story)]++;
  return counts;
}
