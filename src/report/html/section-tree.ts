import type { PageRow } from "../../audit/pages/row.js";
import { bySection, countPages, countSections, type PageCounts } from "../../audit/pages/sections.js";
import { groupBy } from "../../base/groups.js";
import { countOf, formatNumber } from "../../base/wording.js";
import type { About } from "./about.js";
import { card } from "./labels.js";
import { readable, viewAddress } from "./links.js";
import { type Html, html } from "./markup.js";
import { stackedBar } from "./share.js";

const FIRST_BRANCHES = 10;
const MORE_BRANCHES = 100;
const COUNTS = { listed: "Listed", indexable: "Indexable", faulty: "Faulty", missing: "Missing" } as const;

/** A place in the tree. The root's path is empty, and `/shop/.` holds the pages that are directly in `/shop/`. */
export interface Branch {
  path: string;
  rows: readonly PageRow[];
  level: number;
}

/** The branches below one, by path. */
function split({ path, rows }: Branch, site: string): Map<string, PageRow[]> {
  if (path === "") return groupBy(rows, ({ section }) => section);
  if (!/^\/.+\/$/.test(path)) return new Map();
  const below = [...bySection(rows, site + path.slice(1))];
  return new Map(below.map(([name, own]) => [name === "/" ? `${path}.` : path + name.slice(1), own]));
}

export function branchAt(path: string, pages: readonly PageRow[], site: string): Branch {
  let branch: Branch = { path: "", rows: pages, level: 0 };
  while (branch.path !== path) {
    const below = split(branch, site);
    const next = below.has(path) ? path : [...below.keys()].find((own) => own !== "/" && path.startsWith(own));
    branch = { path: next ?? path, rows: below.get(next ?? path) ?? [], level: branch.level + 1 };
  }
  return branch;
}

export function branchName(path: string): string {
  if (path === "/") return "Top-level pages";
  return path.endsWith("/.") ? `Directly in ${readable(path.slice(0, -1))}` : readable(path);
}

export function sectionsCard(pages: readonly PageRow[], about: About): Html {
  const total = countPages(pages);
  const heads = Object.values(COUNTS).map((label) => html`<th scope="col">${label}</th>`);
  return card(
    "sections",
    "Sections of the site",
    html`<p class="caption">The worst come first. A faulty URL is listed and cannot be indexed. A missing page can be indexed and is not listed.</p>
    <table class="grid tree">
      <thead><tr><th scope="col">Section</th><td class="track"></td>${heads}</tr></thead>
      <tbody>${branchRows({ path: "", rows: pages, level: 0 }, about)}</tbody>
      <tfoot><tr><th scope="row">${about.sampled ? "Whole sample" : "Whole site"}</th>${countCells(total, "", about)}</tr></tfoot>
    </table>`,
  );
}

/** The rows below a branch, from one of them on, and a button for the next ones. */
export function branchRows(parent: Branch, about: About, from = 0): Html {
  const { site = "" } = about;
  const below = split(parent, site);
  const sections = countSections(below);
  // A button is not worth hiding two rows.
  const step = from === 0 ? FIRST_BRANCHES : MORE_BRANCHES;
  const to = from + step + 2 >= sections.length ? sections.length : from + step;
  const level = parent.level + 1;
  const rows = sections.slice(from, to).map(({ section: path, ...counts }) => {
    const inner = countSections(split({ path, rows: below.get(path) ?? [], level }, site));
    const name = html`<bdi>${branchName(path)}</bdi>`;
    const opener = html`<button type="button" aria-expanded="false" data-path="${path}">${name}</button>`;
    return html`<tr data-level="${level}" style="--level:${level}">
      <th scope="row">${inner.some(({ section }) => section !== `${path}.`) ? opener : name}</th>${countCells(counts, path, about)}
    </tr>`;
  });
  const more = html`<tr data-level="${level}" style="--level:${level}"><td colspan="6">
    <button type="button" data-path="${parent.path}" data-from="${to}">${countOf(sections.length - to, "more section")}</button>
  </td></tr>`;
  return html`${rows}${sections.length > to && more}`;
}

function countCells(counts: PageCounts, section: string, { compared }: About): Html {
  const { listed, indexable, faulty, missing } = counts;
  const cells = (Object.keys(COUNTS) as (keyof PageCounts)[]).map((show) => {
    if (show === "missing" && !compared) return html`<td class="nil" data-label="Missing">Unknown</td>`;
    if (counts[show] === 0) return html`<td class="nil" data-label="${COUNTS[show]}">0</td>`;
    const link = html`<a href="${viewAddress("pages", { section, show })}">${formatNumber(counts[show])}</a>`;
    return html`<td class="${show}" data-label="${COUNTS[show]}">${link}</td>`;
  });
  const bar = stackedBar({ error: faulty, good: indexable, neutral: listed - indexable - faulty, info: missing });
  return html`<td class="track">${bar}</td>${cells}`;
}
