import type { FunnelRow, Indexing, Tally } from "../../audit/indexing/result.js";
import { countOf, describeShare, formatNumber } from "../../base/wording.js";
import type { Names } from "./about.js";
import { card } from "./labels.js";
import { fileName, viewAddress } from "./links.js";
import { type Html, html } from "./markup.js";
import { branchName } from "./section-tree.js";
import { folded, stackedBar } from "./share.js";

const STEPS = [
  { key: "fetched", label: "Fetched by Googlebot", not: "not fetched" },
  { key: "fetchedByBing", label: "Fetched by Bingbot", not: "not fetched" },
  { key: "indexed", label: "Indexed by Google", not: "not indexed" },
] as const;

type Step = (typeof STEPS)[number];
/** The settings of the table of pages that choose a row's URLs. */
type Scope = Record<string, string>;

/** What the figures rest on. */
function basis({ funnel: { sampled }, logs, google }: Indexing): Html {
  const captions = [
    sampled && "These figures count only the sample.",
    logs && `The logs show only the fetches from ${logs.from.slice(0, 10)} to ${logs.to.slice(0, 10)}.`,
    google?.unanswered &&
      `Google's answers are a sample: ${countOf(google.unanswered, "URL has", "URLs have")} none yet.`,
    "A URL that counts as unknown may well be indexed.",
  ];
  return html`<p class="caption">${captions.filter(Boolean).join(" ")}</p>`;
}

/** Listed, then fetched, then indexed. */
export function funnelCard(indexing: Indexing): Html {
  const { total, sampled } = indexing.funnel;
  const steps = STEPS.filter(({ key }) => key !== "fetchedByBing").map(
    (step) => html`<div><dt>${step.label}</dt><dd>${tallyOf(total[step.key], step, {})}</dd></div>`,
  );
  const bar = stackedBar({ info: total.listed });
  return card(
    "funnel",
    "From the sitemap into the index",
    html`${basis(indexing)}
    <dl class="steps">
      <div><dt>${sampled ? "In the sample" : "Listed"}</dt><dd><span class="yes">${formatNumber(total.listed)}</span>${bar}</dd></div>
      ${steps}
    </dl>`,
  );
}

export function funnelTables(indexing: Indexing, names: Names): Html {
  const { total, sections, files, sampled } = indexing.funnel;
  const steps = STEPS.filter(({ key }) => total[key] !== undefined);
  const table = (kind: "section" | "file", all: FunnelRow[], nameOf: (name: string) => string): Html => {
    const draw = (rows: FunnelRow[]): Html => html`<table class="grid funnel">
      <thead><tr><th scope="col">${kind === "file" ? "File" : "Section"}</th><th scope="col">${sampled ? "Sampled" : "Listed"}</th>
        ${steps.map(({ label }) => html`<th scope="col">${label}</th>`)}${total.clicks !== undefined && html`<th scope="col">Clicks</th>`}
      </tr></thead>
      <tbody>${rows.map(
        (row) => html`<tr>
          <th scope="row"><bdi>${nameOf(row.name)}</bdi></th>
          <td data-label="${sampled ? "Sampled" : "Listed"}">${formatNumber(row.listed)}</td>
          ${steps.map((step) => html`<td class="step" data-label="${step.label}">${tallyOf(row[step.key], step, { [kind]: row.name })}</td>`)}
          ${row.clicks !== undefined && html`<td class="${row.clicks === 0 && "nil"}" data-label="Clicks">${row.clicks > 0 ? formatNumber(row.clicks) : "None known"}</td>`}
        </tr>`,
      )}</tbody>
    </table>`;
    return folded(all, draw, (count) => countOf(count, `more ${kind}`));
  };
  return html`${card("funnel-sections", "By section", html`${basis(indexing)}${table("section", sections, branchName)}`)}
    ${card(
      "funnel-files",
      "By sitemap file",
      table("file", files, (name) => fileName(name, names)),
    )}`;
}

/** A share is given only where every answer is known, since the known ones are seldom a fair sample. */
function tallyOf(tally: Tally | undefined, { key, not }: Step, scope: Scope): Html {
  const { yes = 0, no = 0, unknown = 0 } = tally ?? {};
  const bar = stackedBar({ good: yes, error: no, unknown });
  if (yes + no === 0) return html`<span class="yes nil">Unknown</span>${bar}`;
  const address = viewAddress("pages", { ...scope, show: "listed", engines: `${key}-no` });
  return html`<span class="yes">${formatNumber(yes)}${unknown === 0 && html` <span class="caption">(${describeShare(yes, yes + no)})</span>`}</span>${bar}
    <span class="caption">${no > 0 && html`<a href="${address}">${formatNumber(no)} ${not}</a>`}${no > 0 && unknown > 0 && ", "}${unknown > 0 && `${formatNumber(unknown)} unknown`}</span>`;
}
