import { groupBy } from "../../base/groups.js";
import { countOf, formatNumber } from "../../base/wording.js";
import { describeCount, type RuleGroup } from "../groups.js";
import { describeRun, describeSite, notesOf, type Report } from "../report.js";
import type { About } from "./about.js";
import { describeHarm, figureOf, headline } from "./labels.js";
import { readable, viewAddress } from "./links.js";
import { type Html, html } from "./markup.js";
import { FATES } from "./old-urls.js";

const PRIORITIES = 5;
const OPEN_NOTES = 2;
const MIN_CLUSTER = 2;

const HEADLINES = {
  error: ["The sitemap needs fixing", "There are new errors"],
  warning: ["The sitemap works, and could be better", "There are new warnings"],
  good: ["The sitemap is in good order", "There is nothing new since the baseline"],
} as const;

export function verdictSection({ result }: Report, { groups, sampled, compared, complete }: About): Html {
  const { errors, warnings, urls, files } = result.summary;
  const tone = errors > 0 ? "error" : warnings > 0 ? "warning" : "good";
  const listed = result.outcomes && Object.values(result.outcomes).reduce((sum, count) => sum + count, 0);
  const figures: [label: string, value: number, tone: string, href?: string][] = [
    [result.baseline ? "New errors" : "Errors", errors, "error", viewAddress("findings", { severity: "error" })],
    [
      result.baseline ? "New warnings" : "Warnings",
      warnings,
      "warning",
      viewAddress("findings", { severity: "warning" }),
    ],
    listed === undefined
      ? ["URLs", urls, "plain"]
      : ["Listed URLs", listed, "plain", sampled ? undefined : viewAddress("pages", { show: "listed" })],
    ["Files", files, "plain"],
  ];
  const broken = result.counts["link-broken"];
  if (broken) figures.splice(2, 0, ["Broken links", broken, "plain", viewAddress("findings", { rule: "link-broken" })]);
  const lost = result.against?.filter(({ outcome }) => outcome === "lost").length;
  if (lost !== undefined)
    figures.splice(2, 0, ["Lost URLs", lost, "error", viewAddress("old-urls", { outcome: "lost" })]);
  const isPartial = result.outcomes !== undefined && (sampled || !compared || !complete);
  return html`<section id="verdict" class="card">
    ${headline(tone, titleOf(result, tone, groups), describeSite(result) ?? describeRun(result))}
    ${isPartial && html`<p class="caveat">Only a part of the sitemap or the site was checked, so there may be more to find.</p>`}
    <dl class="figures">${figures.map(
      ([label, value, colour, href]) =>
        html`<div class="${value > 0 ? colour : "plain"}"><dt>${label}</dt>${figureOf(value, href)}</div>`,
    )}</dl>
    ${groups.length > 0 && priorities(groups, result)}
    ${noteList(notesOf(result), isPartial)}
  </section>`;
}

function titleOf({ summary, baseline }: Report["result"], tone: keyof typeof HEADLINES, groups: RuleGroup[]): string {
  if (summary.files === 0) return "No sitemap could be read";
  if (baseline?.known) return HEADLINES[tone][1];
  const gravest = groups.filter(({ severity }) => severity === tone);
  // After a move, the sitemap may well be faultless.
  const isOfMove = gravest.length > 0 && gravest.every(({ rule }) => rule === "url-lost" || rule in FATES);
  return isOfMove ? "Old URLs need attention" : HEADLINES[tone][0];
}

/** Many notes would push the results off the screen. After a partial audit, they say what was left out. */
function noteList(notes: string[], isPartial: boolean): Html | undefined {
  if (notes.length === 0) return undefined;
  return html`<details id="notes" ${(isPartial || notes.length <= OPEN_NOTES) && "open"}>
    <summary>${countOf(notes.length, "note")} on what was checked</summary>
    <ul class="notes">${notes.map((note) => html`<li>${note}</li>`)}</ul>
  </details>`;
}

/** `24 in /tag/`, where most of a rule's findings lie in a small part of the site, and so may have one cause. */
function describeCluster(
  { count, findings }: RuleGroup,
  { pages = [], sections = [] }: Report["result"],
): string | undefined {
  if (count < MIN_CLUSTER || findings.length < count) return undefined;
  const urls = new Set(findings.map(({ url }) => url));
  const hit = groupBy(
    pages.filter(({ url }) => urls.has(url)),
    ({ section }) => section,
  );
  const [name, rows] = [...hit].find(([, own]) => own.length * 2 > count) ?? [];
  const all = sections.reduce((sum, { listed }) => sum + listed, 0);
  const listed = sections.find(({ section }) => section === name)?.listed ?? 0;
  if (!name || !rows || name === "/" || listed * 2 > all) return undefined;
  return `${rows.length === count ? "all" : formatNumber(rows.length)} in ${readable(name)}`;
}

function priorities(groups: RuleGroup[], result: Report["result"]): Html {
  const more = groups.length - PRIORITIES;
  return html`<nav class="priorities" aria-labelledby="priorities-title">
    <h3 id="priorities-title">Start here</h3>
    <ol>${groups.slice(0, PRIORITIES).map(
      (group) => html`<li class="${group.severity}">
        <a href="#${group.rule}">${group.title}</a>
        <span class="caption">${[describeHarm(group), describeCluster(group, result)].filter(Boolean).join(" · ")}</span>
        <span class="caption">${describeCount(group)}</span>
      </li>`,
    )}</ol>
    ${more > 0 && html`<a class="caption rest" href="#findings">and ${countOf(more, "more kind")} of finding</a>`}
  </nav>`;
}
