import { countOf, formatNumber } from "../../base/wording.js";
import { describeCount, type RuleGroup } from "../groups.js";
import { describeRun, describeSite, type Report } from "../report.js";
import { type Html, html } from "./markup.js";

const PRIORITIES = 4;

const VERDICTS = {
  error: { sign: "✕", headline: "The sitemap needs fixing" },
  warning: { sign: "!", headline: "The sitemap works, and could be better" },
  good: { sign: "✓", headline: "The sitemap is in good order" },
};

export function verdictSection({ result }: Report, groups: RuleGroup[]): Html {
  const { errors, warnings, urls, files } = result.summary;
  const tone = errors > 0 ? "error" : warnings > 0 ? "warning" : "good";
  const figures: [label: string, value: number, tone: string][] = [
    ["Errors", errors, errors > 0 ? "error" : "plain"],
    ["Warnings", warnings, warnings > 0 ? "warning" : "plain"],
    ["URLs", urls, "plain"],
    ["Files", files, "plain"],
  ];
  return html`<section id="verdict" class="card ${tone}" aria-labelledby="verdict-title">
    <div class="headline">
      <span class="sign" aria-hidden="true">${VERDICTS[tone].sign}</span>
      <div><h2 id="verdict-title">${VERDICTS[tone].headline}</h2><p>${describeSite(result) ?? describeRun(result)}</p></div>
    </div>
    <div class="verdict-body">
      <dl class="figures">
        ${figures.map(
          ([label, value, colour]) =>
            html`<div class="${colour}"><dt>${label}</dt><dd class="figure">${formatNumber(value)}</dd></div>`,
        )}
      </dl>
      ${groups.length > 0 && priorities(groups)}
    </div>
    ${result.notes.length > 0 && html`<ul class="notes">${result.notes.map((note) => html`<li>${note}</li>`)}</ul>`}
  </section>`;
}

function priorities(groups: RuleGroup[]): Html {
  const more = groups.length - PRIORITIES;
  return html`<nav class="priorities" aria-labelledby="priorities-title">
    <h3 id="priorities-title">Start here</h3>
    <ol>${groups.slice(0, PRIORITIES).map(
      (group) => html`<li class="${group.severity}">
        <a href="#${group.rule}">${group.title}</a> <span class="caption">${describeCount(group)}</span>
      </li>`,
    )}</ol>
    ${more > 0 && html`<a class="caption" href="#findings">and ${countOf(more, "more kind")} of finding</a>`}
  </nav>`;
}
