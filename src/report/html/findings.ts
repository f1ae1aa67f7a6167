import { countOf, formatNumber } from "../../base/wording.js";
import { describeShown, type EmbeddedGroup, FIRST_ROWS, findingRow } from "./finding-row.js";
import { type Html, html } from "./markup.js";

/** With more rules than this, only the first starts open, and the list reads as an overview. */
const MAX_OPEN_RULES = 3;

export function findingsSection(groups: EmbeddedGroup[]): Html {
  return html`<section id="findings" aria-labelledby="findings-title">
    <h2 id="findings-title">Findings</h2>
    ${toolbar(groups)}
    <p id="matches" role="status"></p>
    ${groups.map((group, index) => ruleDetails(group, index === 0 || groups.length <= MAX_OPEN_RULES))}
  </section>`;
}

/** Hidden until the script has loaded the findings. */
function toolbar(groups: EmbeddedGroup[]): Html {
  const choices = { "": "All", error: "Errors", warning: "Warnings" };
  return html`<form id="filters" role="search" hidden>
    <input id="search" type="search" placeholder="Search URLs and messages" aria-label="Search the findings"
      aria-keyshortcuts="/" autocomplete="off" spellcheck="false">
    <fieldset>
      <legend class="unseen">Severity</legend>
      ${Object.entries(choices).map(
        ([value, label]) =>
          html`<label><input type="radio" name="severity" value="${value}" ${value === "" && "checked"}>${label}</label>`,
      )}
    </fieldset>
    <select name="rule" aria-label="Rule">
      <option value="">All rules</option>
      ${groups.map(({ rule }) => html`<option>${rule}</option>`)}
    </select>
    <button id="export" type="button">Export CSV</button>
  </form>`;
}

function ruleDetails(group: EmbeddedGroup, open: boolean): Html {
  const { rule, title, severity, count, findings, hint } = group;
  const first = findings.slice(0, FIRST_ROWS);
  const capped = `Of ${countOf(count, "finding")}, this report holds the first ${formatNumber(findings.length)}.`;
  return html`<details id="${rule}" class="rule ${severity}" ${open && "open"}>
    <summary>
      <span class="badge">${severity}</span>
      <h3>${title} <code>${rule}</code></h3>
      <span class="count">${formatNumber(count)}</span>
    </summary>
    ${hint && html`<p class="hint"><strong>What to do.</strong> ${hint}</p>`}
    <ol class="rows">${first.map((finding) => findingRow(finding, group))}</ol>
    <p class="more">
      <button type="button" hidden>Show more</button>
      <span class="shown">${describeShown(first.length, findings.length)}</span>
      ${count > findings.length && html`<span>${capped}</span>`}
    </p>
  </details>`;
}
