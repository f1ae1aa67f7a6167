import { wasFetched } from "../../audit/indexing/story.js";
import { isFaulty, type PageRow } from "../../audit/pages/row.js";
import type { About } from "./about.js";
import { listView, menu, searchField } from "./controls.js";
import { VERDICTS } from "./labels.js";
import { type Html, html } from "./markup.js";

type Choices = Record<string, { label: string; passes(row: PageRow): boolean }>;

/** The kinds of row that the overview counts. Each count there is a link to the table with one of these. */
export const PAGE_FILTERS: Choices = {
  listed: { label: "Listed", passes: ({ listed }) => listed },
  indexable: { label: "Listed and indexable", passes: ({ listed, verdict }) => listed && verdict === "indexable" },
  faulty: { label: "Listed and faulty", passes: isFaulty },
  missing: { label: "Missing from the sitemap", passes: ({ missing }) => missing === true },
  other: { label: "Neither listed nor missing", passes: ({ listed, missing }) => !listed && !missing },
};

export const ENGINE_FILTERS: Choices = {
  "fetched-yes": { label: "Fetched by Googlebot", passes: ({ story }) => wasFetched(story) === "yes" },
  "fetched-no": { label: "Not fetched by Googlebot", passes: ({ story }) => wasFetched(story) === "no" },
  "fetchedByBing-no": { label: "Not fetched by Bingbot", passes: ({ story }) => wasFetched(story, "bingbot") === "no" },
  "indexed-yes": { label: "Indexed", passes: ({ indexed }) => indexed === true },
  "indexed-no": { label: "Not indexed", passes: ({ indexed }) => indexed === false },
  "indexed-unknown": { label: "Unknown whether indexed", passes: ({ indexed }) => indexed === undefined },
};

const labelsOf = (choices: Choices): Record<string, string> =>
  Object.fromEntries(Object.entries(choices).map(([name, { label }]) => [name, label]));

export function pagesView(pages: readonly PageRow[], { hasStories }: About): Html {
  const present = new Set<string>(pages.map(({ verdict }) => verdict));
  const verdicts = Object.entries(VERDICTS).filter(([verdict]) => present.has(verdict));
  const controls = html`${searchField("Search by URL or title")}
    ${menu("show", "Kind of page", { "": "All pages", ...labelsOf(PAGE_FILTERS) })}
    ${menu("verdict", "Verdict", { "": "Any verdict", ...Object.fromEntries(verdicts) })}
    ${hasStories && menu("engines", "Search engines", { "": "Fetched or not", ...labelsOf(ENGINE_FILTERS) })}`;
  return listView("pages", "Pages", controls);
}
