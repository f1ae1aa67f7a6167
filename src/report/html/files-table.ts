import { countOf, formatBytes, formatNumber } from "../../base/wording.js";
import type { CheckedFile } from "../../check/result.js";
import { MAX_BYTES, MAX_URLS } from "../../protocol/limits.js";
import { type Html, html } from "./markup.js";
import { barStyle, describeShare } from "./share.js";

const FIRST_FILES = 8;
const KINDS: Record<CheckedFile["format"], string> = {
  urlset: "Sitemap",
  index: "Index",
  text: "Text",
  rss: "RSS",
  atom: "Atom",
  unknown: "Unknown",
};

/** The folder, with its closing slash, in or below which all the files are. Empty if there is none. */
export function commonFolder(files: CheckedFile[]): string {
  const folders = [...(files[0]?.file ?? "").matchAll(/[/\\]+/g)].map((slash) =>
    slash.input.slice(0, slash.index + slash[0].length),
  );
  return folders.findLast((folder) => files.every(({ file }) => file.startsWith(folder) && file !== folder)) ?? "";
}

export function filesSection(checked: CheckedFile[], folder: string): Html {
  const files = checked.map((row) => ({ ...row, file: row.file.slice(folder.length) }));
  const rest = files.slice(FIRST_FILES);
  return html`<section id="files" class="card" aria-labelledby="files-title">
    <h2 id="files-title">Files</h2>
    <p class="caption">${folder !== "" && `In ${folder}. `}A file may hold ${formatNumber(MAX_URLS)} entries and 50 MB before compression.</p>
    ${table(files.slice(0, FIRST_FILES))}
    ${rest.length > 0 && html`<details><summary>${countOf(rest.length, "more file")}</summary>${table(rest)}</details>`}
  </section>`;
}

function table(files: CheckedFile[]): Html {
  return html`<table class="files">
    <thead><tr><th scope="col">File</th><th scope="col">Entries</th><th scope="col">Size</th></tr></thead>
    <tbody>${files.map(
      ({ file, format, urls, bytes }) => html`<tr>
        <th scope="row">${file} <span class="kind">${KINDS[format]}</span></th>
        ${fill(formatNumber(urls), urls, MAX_URLS)}${fill(formatBytes(bytes), bytes, MAX_BYTES)}
      </tr>`,
    )}</tbody>
  </table>`;
}

function fill(text: string, used: number, limit: number): Html {
  return html`<td class="${used > limit ? "error" : "info"}">
    ${text} <span class="caption">${describeShare(used, limit)}</span>
    <span class="bar" style="${barStyle(used, limit)}"></span>
  </td>`;
}
