import type { PageOutcome } from "../../audit/pages/row.js";
import type { Coverage } from "../../audit/result.js";
import { countOf, formatNumber } from "../../base/wording.js";
import { type Html, html } from "./markup.js";
import { barStyle, describeShare } from "./share.js";

const OUTCOMES: [outcome: PageOutcome, label: string, tone: string][] = [
  ["indexable", "Indexable", "good"],
  ["redirect", "Redirects", "error"],
  ["not-canonical", "Not canonical", "error"],
  ["noindex", "Noindex", "error"],
  ["blocked", "Blocked", "error"],
  ["not-found", "Not found", "error"],
  ["failed", "Failed", "error"],
  ["soft-404", "Soft 404", "warning"],
  ["unchecked", "Not checked", "neutral"],
];

/** Two overlapping spans on one bar. Unlike two circles, it stays true to scale when they almost coincide. */
export function coverageChart({ both, onlyListed, onlyLinked, complete }: Coverage): Html {
  const parts = [
    {
      count: onlyListed,
      tone: "error",
      label: "Only listed",
      meaning: "In the sitemap, but not indexable or not linked",
    },
    { count: both, tone: "good", label: "In both", meaning: `Listed${complete ? ", linked" : ""} and indexable` },
    { count: onlyLinked, tone: "info", label: "Only linked", meaning: "Indexable, but missing from the sitemap" },
  ];
  const total = Math.max(1, onlyListed + both + onlyLinked);
  const columns = parts.map(({ count }) =>
    count === 0 ? "0" : `minmax(8px,${((1000 * count) / total).toFixed(1)}fr)`,
  );
  return html`<section id="coverage" class="card" aria-labelledby="coverage-title">
    <h2 id="coverage-title">Sitemap against site</h2>
    ${!complete && html`<p class="caption">Only the pages that were reached are counted.</p>`}
    <div class="overlap" style="grid-template-columns:${columns.join(" ")}">
      <p class="span listed">Sitemap: ${countOf(onlyListed + both, "URL")}</p>
      ${parts.map(({ tone }) => html`<span class="part ${tone}"></span>`)}
      <p class="span linked">Site: ${countOf(both + onlyLinked, "page")}</p>
    </div>
    <dl class="legend">
      ${parts.map(
        ({ count, tone, label, meaning }) => html`<div class="${tone}">
          <dt>${label}</dt><dd class="figure">${formatNumber(count)}</dd><dd class="caption">${meaning}</dd>
        </div>`,
      )}
    </dl>
  </section>`;
}

export function outcomeChart(outcomes: Record<PageOutcome, number>): Html {
  const total = Object.values(outcomes).reduce((sum, count) => sum + count, 0);
  const rows = OUTCOMES.filter(([outcome]) => outcome === "indexable" || outcomes[outcome] > 0);
  return html`<section id="status" class="card" aria-labelledby="status-title">
    <h2 id="status-title">Status of the listed URLs</h2>
    <table class="bars">
      ${rows.map(
        ([outcome, label, tone]) => html`<tr class="${tone}">
          <th scope="row">${label}</th>
          <td class="track"><span class="bar" style="${barStyle(outcomes[outcome], total)}"></span></td>
          <td>${formatNumber(outcomes[outcome])}</td>
          <td class="caption">${describeShare(outcomes[outcome], total)}</td>
        </tr>`,
      )}
    </table>
  </section>`;
}
