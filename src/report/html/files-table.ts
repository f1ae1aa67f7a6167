import { countOf, describeShare, formatBytes, formatNumber } from "../../base/wording.js";
import type { CheckedFile } from "../../check/result.js";
import { MAX_BYTES, MAX_URLS } from "../../protocol/limits.js";
import { describeArrival } from "../arrivals.js";
import type { Report } from "../report.js";
import type { Names } from "./about.js";
import { card } from "./labels.js";
import { fileName } from "./links.js";
import { type Html, html } from "./markup.js";
import { barStyle, folded } from "./share.js";

const KINDS: Record<CheckedFile["format"], string> = {
  urlset: "Sitemap",
  index: "Index",
  text: "Text",
  rss: "RSS",
  atom: "Atom",
  unknown: "Not read",
};

/** The folder, with its closing slash, in or below which all the files are. Empty if there is none. */
export function commonFolder(files: CheckedFile[]): string {
  const folders = [...(files[0]?.file ?? "").matchAll(/[/\\]+/g)].map((slash) =>
    slash.input.slice(0, slash.index + slash[0].length),
  );
  return folders.findLast((folder) => files.every(({ file }) => file.startsWith(folder) && file !== folder)) ?? "";
}

export function filesCard({ files: checked, summary, outcomes }: Report["result"], names: Names): Html {
  const files = checked.map((row) => ({ ...row, file: fileName(row.file, names) }));
  const spare = outcomes ? Object.values(outcomes).reduce((left, count) => left - count, summary.urls) : 0;
  const surplus = `Of the ${formatNumber(summary.urls)} entries, ${countOf(spare, "is a repeat or has", "are repeats or have")} no valid URL.`;
  return card(
    "files",
    "Files",
    html`<p class="caption">${names.folder !== "" && `In ${names.folder}. `}A file may hold ${formatNumber(MAX_URLS)} entries and 50 MB before compression. ${spare > 0 && surplus}</p>
    ${folded(files, table, (count) => countOf(count, "more file"))}`,
  );
}

function table(files: CheckedFile[]): Html {
  return html`<table class="files">
    <thead><tr><th scope="col">File</th><th scope="col">Entries</th><th scope="col">Size</th></tr></thead>
    <tbody>${files.map(
      ({ file, format, urls, bytes, fetch, fetchAsGooglebot }) => html`<tr>
        <th scope="row">${file} <span class="kind">${KINDS[format]}</span>${arrival("Answered", fetch)}${arrival("As Googlebot", fetchAsGooglebot)}</th>
        ${fill(formatNumber(urls), urls, MAX_URLS)}${fill(formatBytes(bytes), bytes, MAX_BYTES)}
      </tr>`,
    )}</tbody>
  </table>`;
}

function arrival(label: string, fetch: CheckedFile["fetch"]): Html | undefined {
  return (
    fetch && html`<span class="arrival ${fetch.status >= 400 && "error"}">${label} ${describeArrival(fetch)}</span>`
  );
}

function fill(text: string, used: number, limit: number): Html {
  return html`<td class="${used > limit ? "error" : "info"}">
    ${text} <span class="caption">(${describeShare(used, limit)} full)</span>
    <span class="bar" style="${barStyle(used, limit)}"></span>
  </td>`;
}
