import { OUTCOMES, type PageOutcome, type PageRow } from "../../audit/pages/row.js";
import type { PageCounts } from "../../audit/pages/sections.js";
import { groupBy } from "../../base/groups.js";
import { countOf } from "../../base/wording.js";
import type { About } from "./about.js";
import { card, type Figure, legend, VERDICTS } from "./labels.js";
import { viewAddress } from "./links.js";
import { type Html, html } from "./markup.js";
import { type BarRow, barTable } from "./share.js";

const MEANINGS: Record<PageOutcome, string> = {
  indexable: "May appear in search",
  redirect: "Leads to another address",
  "not-canonical": "Names another page as the original",
  noindex: "Asks to stay out of search",
  blocked: "Closed to bots by robots.txt",
  "soft-404": "An error page that answers 200",
  "not-found": "There is no such page",
  failed: "Gave an error, or no answer",
  unchecked: "Was not compared with the site",
};

/** Two overlapping spans on one bar. Unlike two circles, it stays true to scale when they almost coincide. */
export function coverageChart({ listed, indexable, faulty, missing }: PageCounts, { complete }: About): Html {
  const unchecked = listed - indexable - faulty;
  const parts: Figure[] = [
    { count: unchecked, tone: "neutral", label: "Not checked", meaning: "Listed, and not compared with the site" },
    { count: faulty, tone: "error", label: "Faulty", meaning: "Listed, but cannot be indexed" },
    { count: indexable, tone: "good", label: "Indexable", meaning: "Listed, and can be indexed" },
    { count: missing, tone: "info", label: "Missing", meaning: "Can be indexed, but not listed" },
  ];
  const total = Math.max(1, listed + missing);
  const columns = parts.map(({ count }) =>
    count === 0 ? "0" : `minmax(8px,${((1000 * count) / total).toFixed(1)}fr)`,
  );
  const figures = parts.slice(unchecked > 0 ? 0 : 1).map((part) => {
    const filter =
      part.tone === "neutral" ? { show: "listed", verdict: "unchecked" } : { show: part.label.toLowerCase() };
    return { ...part, href: viewAddress("pages", filter) };
  });
  return card(
    "coverage",
    "Sitemap against site",
    html`${!complete && html`<p class="caption">Not all of the site was seen, so more pages may be missing.</p>`}
    <div class="overlap" style="grid-template-columns:${columns.join(" ")}">
      <p class="span in-sitemap">In the sitemap: ${countOf(listed, "URL")}</p>
      ${parts.map(({ tone }) => html`<span class="part ${tone}"></span>`)}
      <p class="span on-site">Can be indexed: ${countOf(indexable + missing, "page")}</p>
    </div>
    ${legend(figures)}`,
  );
}

export function outcomeChart(pages: readonly PageRow[], { sampled }: About): Html {
  const groups = groupBy(pages, ({ listed, verdict }) => listed && verdict);
  const rows = OUTCOMES.filter((verdict) => verdict === "indexable" || groups.has(verdict)).map(
    (verdict): BarRow => ({
      label: VERDICTS[verdict],
      meaning: MEANINGS[verdict],
      count: groups.get(verdict)?.length ?? 0,
      tone: verdict === "indexable" ? "good" : verdict === "unchecked" ? "neutral" : "error",
      href: viewAddress("pages", { show: "listed", verdict }),
    }),
  );
  return card("status", `Status of the ${sampled ? "sampled" : "listed"} URLs`, barTable(rows));
}
