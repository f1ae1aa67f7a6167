import { isFaulty, type PageRow } from "../../audit/pages/row.js";
import { countOf, formatNumber } from "../../base/wording.js";
import { badge, headline, VERDICTS } from "../html/labels.js";
import { fileName, lookupLink, viewAddress, withLinks } from "../html/links.js";
import { type Html, html } from "../html/markup.js";
import { branchName } from "../html/section-tree.js";
import type { Data } from "./data.js";
import { aside, type Fact, lines } from "./facts.js";
import { toneOf } from "./pages-table.js";

/** The answer to "is this URL all right?". */
export function pageHeadline(row: PageRow, findings: number, data: Data): Html {
  const { listed, missing, verdict, reason = "" } = row;
  const why = withLinks(
    `${reason.replace(/^(?:it|its|the|there)\b/, (word) => word.replace(/./, (first) => first.toUpperCase()))}.`,
    data,
  );
  if (isFaulty(row)) return headline("error", "Listed, but it cannot be indexed", why);
  if (verdict === "unchecked") return headline("neutral", `${listed ? "Listed, but not" : "Not"} checked`, why, "?");
  if (missing) return headline("info", "Missing from the sitemap", "This page can be indexed, and is not listed.");
  if (listed && findings > 0) {
    return headline("warning", "Listed and indexable, with findings", `See the ${countOf(findings, "finding")} below.`);
  }
  if (listed) return headline("good", "Listed and indexable", "It is in the sitemap, and search engines may index it.");
  if (verdict === "not-found" || verdict === "failed") return headline("warning", "Not listed, and leads nowhere", why);
  if (verdict !== "indexable") return headline("neutral", "Not listed, and need not be", why);
  return data.compared
    ? headline("neutral", "Not listed under this address", "The same page is counted under another spelling.")
    : headline(
        "neutral",
        "Indexable, and perhaps not listed",
        "It is not in the part of the sitemap that was read.",
        "?",
      );
}

export function pageFacts(row: PageRow, data: Data): Fact[] {
  const { url, sitemap, line, status, title, canonical, redirects, lastmod, translations, section } = row;
  const hops = redirects?.map(
    (hop) => html`${lookupLink(hop.url, data)} ${hop.status !== undefined && aside(`answers ${hop.status}`)}`,
  );
  const absent = data.compared ? "Not listed" : "Not in the part that was read";
  const wasRead = title !== undefined || row.verdict === "indexable";
  return [
    ["Title", title && html`<bdi>${title}</bdi>`],
    ["Sitemap", sitemap === undefined ? absent : `Listed in ${fileName(sitemap, data, line)}`],
    [
      "Verdict",
      html`${badge(VERDICTS[row.verdict], toneOf(row))} ${status !== undefined && aside(`answers ${status}`)}`,
    ],
    ["Redirects to", hops && lines(hops)],
    ["Canonical", canonical === url ? "Itself" : canonical ? lookupLink(canonical, data) : wasRead && "None"],
    ["Modified", lastmod],
    [
      "Translations",
      translations &&
        lines(translations.map(({ hreflang, href }) => html`${aside(hreflang)} ${lookupLink(href, data)}`)),
    ],
    ["Section", html`<a href="${viewAddress("pages", { section })}">${branchName(section)}</a>`],
    ...linkFacts(row, data),
  ];
}

function linkFacts({ depth, inlinks, linkedFrom = [] }: PageRow, data: Data): Fact[] {
  if (inlinks === undefined) return [];
  const among = data.complete ? "" : " that was read";
  const clicks = depth === 0 ? "A home page" : `${countOf(depth ?? 0, "click")} from the home page`;
  const sources = linkedFrom.map((source) => lookupLink(source, data));
  if (inlinks > sources.length) sources.push(aside(`and ${formatNumber(inlinks - sources.length)} more`));
  return [
    ["Depth", depth === undefined ? `No path${among} leads to it from the home page` : clicks],
    ["Linked from", inlinks === 0 ? `No page${among}` : lines(sources)],
  ];
}
