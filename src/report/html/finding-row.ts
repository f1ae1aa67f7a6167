import type { Finding } from "../../base/finding.js";
import { formatNumber } from "../../base/wording.js";
import { messageUnder, repeatsUrl } from "../groups.js";
import { describeStake } from "../indexing-text.js";
import type { Names, ShownGroup } from "./about.js";
import { fileName, lookupLink, outLink, readable, withLinks } from "./links.js";
import { type Html, html } from "./markup.js";

const NAMED_PAGES = 5;

export function findingRow(finding: Finding, group: Pick<ShownGroup, "severity" | "hint">, names: Names): Html {
  const { hint, file, line, url, excerpt, pages = [], pageCount = pages.length } = finding;
  const message = messageUnder(group.severity, finding);
  const subject = url !== undefined && !repeatsUrl(finding) && (names.site ? lookupLink(url, names) : readable(url));
  const stake = describeStake(finding);
  return html`<li>
    <p class="message">${excerpt ? message : withLinks(message, names)}</p>
    ${excerpt && codeFrame(excerpt)}
    ${pageCount > 1 && html`<p class="aside">Linked from ${linkList(pages.slice(0, NAMED_PAGES), pageCount, names)}</p>`}
    ${hint !== group.hint && hint && html`<p class="aside">${hint}</p>`}
    <p class="place">${stake && html`<strong>${stake}</strong>`}${subject && html`<span>${subject}</span>`}${file && html`<span>${fileName(file, names, line)}</span>`}${url && outLink(url)}</p>
  </li>`;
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
