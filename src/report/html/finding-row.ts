import type { Finding } from "../../base/finding.js";
import { formatNumber } from "../../base/wording.js";
import { messageUnder, type RuleGroup, repeatsUrl } from "../groups.js";
import { type Html, html } from "./markup.js";

// The report's script imports this file, so that the rows it adds are like those the file came with.

/** The rows of a rule that are there from the start, and so also where scripts do not run. */
export const FIRST_ROWS = 10;

/** The findings of one rule, as the report carries them for its script. */
export interface EmbeddedGroup extends RuleGroup {
  /** The hint that all the findings share. It is shown once, above them. */
  hint?: string;
  /** Where all the files are, and so left out of their names. */
  folder: string;
}

export function findingRow(finding: Finding, group: EmbeddedGroup): Html {
  const { hint, file, line, url, excerpt } = finding;
  const name = file?.startsWith(group.folder) ? file.slice(group.folder.length) : file;
  return html`<li>
    <p class="message">${messageUnder(group.severity, finding)}</p>
    ${excerpt && codeFrame(excerpt)}
    ${hint !== group.hint && hint && html`<p class="own-hint">${hint}</p>`}
    <p class="place">${name && html`<span>${name}${line !== undefined && `, line ${line}`}</span>`}${url !== undefined && pageLink(url, repeatsUrl(finding))}</p>
  </li>`;
}

function pageLink(url: string, isNamedAbove: boolean): Html | undefined {
  if (!/^https?:\/\//i.test(url)) return undefined;
  const label = isNamedAbove ? html`<span class="open-page">Open page<span class="unseen"> ${url}</span></span>` : url;
  return html`<a href="${url}" target="_blank" rel="noopener noreferrer">${label}</a>`;
}

function codeFrame({ text, column }: NonNullable<Finding["excerpt"]>): Html {
  const spaced = text.replaceAll("\t", " ");
  const [marked = " ", ...after] = spaced.slice(column - 1);
  return html`<pre><code>${spaced.slice(0, column - 1).trimStart()}<mark>${marked}</mark>${after.join("")}</code></pre>`;
}

export function describeShown(shown: number, total: number): string {
  return shown < total ? `Showing ${formatNumber(shown)} of ${formatNumber(total)}` : "";
}
