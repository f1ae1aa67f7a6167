import { googleReason, isIndexed, wasFetched } from "../../audit/indexing/story.js";
import { isFaulty, type PageRow } from "../../audit/pages/row.js";
import { pagesCsv } from "../../audit/pages/table.js";
import { badge, type Tone, VERDICTS } from "../html/labels.js";
import { fileName, lookupLink } from "../html/links.js";
import { html } from "../html/markup.js";
import { ENGINE_FILTERS, PAGE_FILTERS } from "../html/page-filters.js";
import { branchAt, branchName } from "../html/section-tree.js";
import type { Data } from "./data.js";
import { answerBadge } from "./story.js";
import type { Table, TableColumn } from "./table-view.js";

export function toneOf(row: PageRow): Tone {
  return isFaulty(row) ? "error" : row.verdict === "indexable" ? "good" : "neutral";
}

const listing = ({ listed, missing }: PageRow): string => (listed ? "Listed" : missing ? "Missing" : "Not listed");

/** Until a column is chosen, the pages that need work come first. */
const urgency = (row: PageRow): number => (isFaulty(row) ? 3 : row.missing ? 2 : Number(row.listed));
const clicksOf = ({ story }: PageRow): number => story?.traffic?.clicks ?? 0;

export function pagesTable(data: Data): Table<PageRow> {
  const { site = "" } = data;
  const pages = data.pages.toSorted((a, b) => urgency(b) - urgency(a) || clicksOf(b) - clicksOf(a));
  const columns: TableColumn<PageRow>[] = [
    {
      key: "url",
      label: "Page",
      value: ({ url }) => url,
      cell: ({ url, title }) => html`${lookupLink(url, data)}${title && html`<bdi class="caption">${title}</bdi>`}`,
    },
    {
      key: "listed",
      label: "Sitemap",
      value: listing,
      cell: (row) => (row.missing ? badge("Missing", "info") : listing(row)),
    },
    {
      key: "verdict",
      label: "Verdict",
      value: ({ verdict }) => VERDICTS[verdict],
      cell: (row) => badge(VERDICTS[row.verdict], toneOf(row)),
    },
    { key: "status", label: "Status", value: ({ status }) => status },
    { key: "depth", label: "Depth", value: ({ depth }) => depth },
    { key: "inlinks", label: "Links in", value: ({ inlinks }) => inlinks },
    {
      key: "lastmod",
      label: "Modified",
      value: ({ lastmod }) => lastmod,
      cell: ({ lastmod }) => lastmod?.slice(0, 10),
    },
  ];
  return {
    rows: pages,
    noun: "page",
    columns: [...columns, ...engineColumns()],
    addresses: ({ url }) => [url],
    texts: ({ title }) => [title],
    csv: pagesCsv,
    filter: ({ section = "", file, show = "", engines = "", verdict, reason }) => {
      const choices = [PAGE_FILTERS[show], ENGINE_FILTERS[engines]];
      const rows = branchAt(section, pages, site).rows.filter(
        (row) =>
          choices.every((choice) => choice?.passes?.(row) ?? true) &&
          (!verdict || row.verdict === verdict) &&
          (!reason || (row.indexed === false && googleReason(row.story) === reason)) &&
          (!file || row.sitemap === file),
      );
      return { rows, other: reason ?? (file ? fileName(file, data) : section && branchName(section)) };
    },
  };
}

function engineColumns(): TableColumn<PageRow>[] {
  return [
    { key: "crawled", label: "Googlebot", value: ({ lastCrawled }) => lastCrawled, cell: crawledCell },
    {
      key: "indexed",
      label: "Indexed",
      value: ({ indexed }) => (indexed === undefined ? undefined : Number(indexed)),
      cell: ({ story }) => answerBadge(isIndexed(story)),
    },
    { key: "clicks", label: "Clicks", value: ({ story }) => story?.traffic?.clicks },
  ];
}

function crawledCell({ lastCrawled, story }: PageRow): string {
  return lastCrawled?.slice(0, 10) ?? { yes: "Fetched", no: "Not fetched", unknown: "Unknown" }[wasFetched(story)];
}
