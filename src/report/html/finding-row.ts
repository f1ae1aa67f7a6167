import type { Finding, Severity } from "../../base/finding.js";
import { formatNumber } from "../../base/wording.js";
import { messageUnder, repeatsUrl } from "../groups.js";
import { describeStake } from "../indexing-text.js";
import type { Names, ShownGroup } from "./about.js";
import { fileName, lookupLink, outLink, readable, withLinks } from "./links.js";
import { type Html, html } from "./markup.js";

const NAMED_PAGES = 5;

export const whatToDo = (hint: string): Html => html`<p class="hint"><strong>What to do.</strong> ${hint}</p>`;

/** Where a rule's findings have several hints, each stands once, above the rows that share it. */
export function findingRows(findings: Finding[], group: Pick<ShownGroup, "severity" | "hint">, names: Names): Html[] {
  return findings.map((finding, at) => {
    const { hint } = finding;
    const isSaid = hint === undefined || hint === group.hint || hint === findings[at - 1]?.hint;
    const opensRun = !isSaid && hint === findings[at + 1]?.hint;
    const row = findingRow(finding, group.severity, isSaid || opensRun ? undefined : hint, names);
    return html`<li>${opensRun && whatToDo(hint)}${row}</li>`;
  });
}

function findingRow(finding: Finding, severity: Severity, hint: string | undefined, names: Names): Html {
  const { rule, file, line, url, pages = [], pageCount = pages.length } = finding;
  // Nothing is wrong with the XML of a blocked URL.
  const excerpt = rule === "loc-blocked" ? undefined : finding.excerpt;
  const message = messageUnder(severity, finding);
  const subject = url !== undefined && !repeatsUrl(finding) && (names.site ? lookupLink(url, names) : readable(url));
  const stake = describeStake(finding);
  return html`<p class="message">${excerpt ? message : withLinks(message, names)}</p>
    ${excerpt && codeFrame(excerpt)}
    ${pageCount > 1 && html`<p class="aside">Linked from ${linkList(pages.slice(0, NAMED_PAGES), pageCount, names)}</p>`}
    ${hint && html`<p class="aside">${hint}</p>`}
    <p class="place">${stake && html`<strong>${stake}</strong>`}${subject && html`<span>${subject}</span>`}${file && html`<span>${fileName(file, names, line)}</span>`}${url && outLink(url)}</p>`;
}

function linkList(urls: string[], total: number, names: Names): Html {
  const links = urls.map((url, at) => html`${at > 0 && ", "}${lookupLink(url, names)}`);
  return html`${links}${total > urls.length && ` and ${formatNumber(total - urls.length)} more`}`;
}

function codeFrame({ text, column }: NonNullable<Finding["excerpt"]>): Html {
  const spaced = text.replaceAll("\t", " ");
  const [marked = " ", ...after] = spaced.slice(column - 1);
  return html`<pre><code>${spaced.slice(0, column - 1).trimStart()}<mark>${marked}</mark>${after.join("")}</code></pre>`;
}
