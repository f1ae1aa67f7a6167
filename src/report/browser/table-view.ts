import { countOf, formatNumber } from "../../base/wording.js";
import { type Html, type HtmlValue, html } from "../html/markup.js";
import { draw, find, focusOn, onClick } from "./dom.js";
import { Filters } from "./filters.js";
import type { Adjust, Draw, Settings } from "./route.js";
import { type Searchable, searchFor } from "./search.js";

const PAGE_SIZE = 50;
const PRINTED_ROWS = 2000;

export interface TableColumn<Row> {
  /** Its name in the address, and its cells' class. */
  key: string;
  label: string;
  /** What it is sorted by. Rows without come last. */
  value(row: Row): string | number | undefined;
  /** Default: the value. */
  cell?(row: Row): HtmlValue;
}

export interface Table<Row> extends Searchable<Row> {
  rows: readonly Row[];
  /** What one row is. */
  noun: string;
  /** One in which no row has a value is left out. */
  columns: TableColumn<Row>[];
  /** Applies all settings but the search. */
  filter(settings: Settings): { rows: readonly Row[]; other?: string };
  csv(rows: readonly Row[]): Iterable<string>;
}

/** A table with search, filters, sorting, pages and export. */
export function tableView<Row>(view: HTMLElement, table: Table<Row>, site: string | undefined, adjust: Adjust): Draw {
  const list = find(".list", HTMLElement, view);
  let matches: Row[] = [];
  const name = `sitemap-${view.id}.csv`;
  const filters = new Filters(view, site, adjust, () => ({ name, lines: table.csv(matches) }));
  const sorted = sorter(table);
  const columns = table.columns.filter(({ value }) => table.rows.some((row) => value(row) !== undefined));
  onClick(list, "[data-sort]", ({ dataset: { sort, key } }) => {
    adjust({ sort, page: "" });
    find(`[data-key="${key}"]`, HTMLElement, list).focus();
  });
  onClick(list, "[data-page]", ({ dataset: { page } }) => {
    adjust({ page });
    focusOn(list.querySelector("tbody tr"));
  });

  return (settings, forPrint) => {
    const { rows, other } = table.filter(settings);
    matches = sorted(rows, settings.sort).filter(searchFor(settings.q ?? "", site, table));
    const count = matches.length;
    const pages = Math.ceil(count / PAGE_SIZE);
    const page = Math.max(1, Math.min(pages, Math.floor(Number(settings.page)) || 1));
    const [from, to] = forPrint ? [0, PRINTED_ROWS] : [(page - 1) * PAGE_SIZE, page * PAGE_SIZE];
    const turn = (label: string, next: number): Html =>
      html`<button type="button" data-page="${next}" ${(next < 1 || next > pages) && "disabled"}>${label}</button>`;
    const range = `Showing ${formatNumber(from + 1)} to ${formatNumber(Math.min(to, count))} of ${formatNumber(count)}.`;
    const pager = html`<p class="more">${turn("Previous", page - 1)}${turn("Next", page + 1)}<span>${range}</span></p>`;
    const body = grid(columns, matches.slice(from, to), settings.sort);
    draw(list, html`${count > 0 && html`<div class="sheet">${body}${count > to - from && pager}</div>`}`);
    const share = count < table.rows.length ? `${formatNumber(count)} of ` : "";
    filters.show(settings, { count, tally: share + countOf(table.rows.length, table.noun), other });
  };
}

/** `sort` is a column's key, with a minus for the reverse. The last order is kept, as each key press asks for it. */
function sorter<Row>({ rows: all, columns }: Table<Row>): (rows: readonly Row[], sort?: string) => readonly Row[] {
  let last: { sort?: string; rows: readonly Row[] } = { rows: all };
  return (rows, sort) => {
    const column = columns.find(({ key }) => key === sort?.replace(/^-/, ""));
    if (!column) return rows;
    if (sort !== last.sort) {
      const sign = sort === column.key ? 1 : -1;
      const keyed = all.map((row) => ({ row, value: column.value(row) }));
      keyed.sort(({ value: a }, { value: b }) => {
        if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
        return sign * (a < b ? -1 : Number(a > b));
      });
      last = { sort, rows: keyed.map(({ row }) => row) };
    }
    if (rows.length === all.length) return last.rows;
    const wanted = new Set(rows);
    return last.rows.filter((row) => wanted.has(row));
  };
}

const plain = (value: string | number | undefined): HtmlValue =>
  typeof value === "number" ? formatNumber(value) : value;

function grid<Row>(columns: TableColumn<Row>[], rows: Row[], sort: string | undefined): Html {
  const heads = columns.map(({ key, label }) => {
    const order = sort === key ? "ascending" : sort === `-${key}` && "descending";
    return html`<th scope="col" class="by-${key}" ${order && html`aria-sort="${order}"`}>
      <button type="button" data-key="${key}" data-sort="${sort === key && "-"}${key}">${label}</button>
    </th>`;
  });
  const cells = (row: Row): Html[] =>
    columns.map(
      ({ key, label, value, cell = (own: Row): HtmlValue => plain(value(own)) }) =>
        html`<td class="by-${key}" data-label="${label}">${cell(row)}</td>`,
    );
  return html`<table class="grid records">
    <thead><tr>${heads}</tr></thead><tbody>${rows.map((row) => html`<tr>${cells(row)}</tr>`)}</tbody>
  </table>`;
}
