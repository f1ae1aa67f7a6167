import type { Finding } from "../../base/finding.js";
import { countOf, formatNumber } from "../../base/wording.js";
import type { Names, ShownGroup } from "./about.js";
import { listView, menu, searchField, segments } from "./controls.js";
import { findingRows, whatToDo } from "./finding-row.js";
import { badge, describeHarm } from "./labels.js";
import { type Html, html } from "./markup.js";

/** The rows of a rule that are there from the start, and so also where scripts do not run. */
export const FIRST_ROWS = 10;
/** With more rules than this, only the first starts open, and the list reads as an overview. */
const MAX_OPEN_RULES = 3;

export const startsOpen = (index: number, rules: number): boolean => index === 0 || rules <= MAX_OPEN_RULES;

export function findingControls(groups: ShownGroup[]): Html {
  const rules = Object.fromEntries(groups.map(({ rule, title }) => [rule, title]));
  return html`${searchField("Search by URL, path or words")}
    ${segments("severity", "Severity", { "": "All", error: "Errors", warning: "Warnings" })}
    ${menu("rule", "Rule", { "": "All rules", ...rules })}`;
}

export function findingsView(groups: ShownGroup[], names: Names): Html {
  const list = groups.map((group, at) =>
    ruleDetails(group, names, { matches: group.findings, rows: FIRST_ROWS, open: startsOpen(at, groups.length) }),
  );
  return listView("findings", "Findings", findingControls(groups), html`${list}`);
}

interface RuleState {
  matches: Finding[];
  /** How many of them to draw. */
  rows: number;
  open: boolean;
}

export function ruleDetails(group: ShownGroup, names: Names, { matches, rows, open }: RuleState): Html {
  const { id, rule, title, severity, count, findings, hint } = group;
  const isFiltered = matches.length < findings.length;
  const held = `Of ${countOf(count, "finding")}, this report holds ${formatNumber(findings.length)}.`;
  const rest =
    matches.length > rows &&
    html`<button class="scripted" type="button">Show more</button>
      <span>Showing ${formatNumber(rows)} of ${formatNumber(matches.length)}.</span>`;
  return html`<details id="${id}" class="rule ${severity}" ${open && "open"}>
    <summary>
      ${group.known ? badge("Known", "neutral") : badge(severity === "error" ? "Error" : "Warning", severity)}
      <h3>${title} <span class="caption">${describeHarm(group)} · <code>${rule}</code></span></h3>
      <span class="count">${isFiltered && `${formatNumber(matches.length)} of `}${formatNumber(count)}</span>
    </summary>
    ${hint && whatToDo(hint)}
    <ol class="rows">${findingRows(matches.slice(0, rows), group, names)}</ol>
    ${(rest || count > findings.length) && html`<p class="more">${rest}${count > findings.length && html`<span>${held}</span>`}</p>`}
  </details>`;
}
