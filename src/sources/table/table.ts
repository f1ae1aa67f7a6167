import type { Place } from "../../base/finding.js";
import { countOf, quote } from "../../base/wording.js";
import { loseRow, type Rows, type SourceContext } from "../source.js";
import {
  type Cell,
  hasValue,
  imagesIn,
  isAddress,
  isCaption,
  isEmpty,
  isEmptyRow,
  notAUrl,
  plainNumber,
} from "./cells.js";
import { crawlerRefusal } from "./crawler-export.js";
import { withColumnDates } from "./dates.js";
import { findHeader } from "./header.js";
import { describeLayout, layOut, type TableLayout, unusedDates } from "./layout.js";
import { type Check, chosenColumns, type Field } from "./names.js";

/** Some rows of a table, and the line or row number of each. */
export interface Grid {
  /** A sheet's rows may have holes. */
  rows: Cell[][];
  lines: number[];
  /** The names of the columns, where the source knows them. */
  header?: string[];
  /** Whether the file ends with the last of these rows, and without a line end. */
  isOpenEnded?: boolean;
}

export interface TableOptions {
  name: string;
  context: SourceContext;
  /** What separates cells in a text file, where a missing pair of quotes makes a row too long. */
  delimiter?: string;
}

export const SAMPLE_ROWS = 200;

/** The entries of a table from any source. */
export function readTable(grids: AsyncIterable<Grid> | Iterable<Grid>, options: TableOptions): AsyncIterable<Rows> {
  return withColumnDates(entriesOf(grids, options), options.name, options.context);
}

async function* entriesOf(grids: AsyncIterable<Grid> | Iterable<Grid>, options: TableOptions): AsyncGenerator<Rows> {
  const top: Grid = { rows: [], lines: [] };
  let reader: RowReader | undefined;
  for await (const grid of grids) {
    if (reader) {
      yield reader.read(grid);
      continue;
    }
    top.header = grid.header;
    top.isOpenEnded = grid.isOpenEnded;
    for (const [at, row] of grid.rows.entries()) {
      if (!grid.header && isEmptyRow(row)) continue;
      top.rows.push(row);
      top.lines.push(grid.lines[at] ?? 0);
    }
    if (top.rows.length < SAMPLE_ROWS) continue;
    reader = readerFor(top, options);
    yield reader.read(top);
  }
  if (!reader && top.rows.length > 0) yield readerFor(top, options).read(top);
}

/** Takes the titles and the header off the first rows, and learns the columns from what is left. */
function readerFor(top: Grid, options: TableOptions): RowReader {
  const { name, context } = options;
  const chosen = chosenColumns(context.options.column);
  const headerAt = top.header ? -1 : findHeader(top.rows.slice(0, SAMPLE_ROWS), chosen);
  const header = top.header ?? Array.from(top.rows[headerAt] ?? [], (cell) => String(cell ?? ""));
  top.rows.splice(0, headerAt + 1);
  top.lines.splice(0, headerAt + 1);
  const sample = top.rows.slice(0, SAMPLE_ROWS);
  const layout = layOut(header, sample, chosen, name);
  context.note(describeLayout(layout, name));
  const unused = unusedDates(layout, sample);
  if (unused) context.warn({ ...unused, file: name });
  return new RowReader(layout, sample, options, top.header !== undefined);
}

export function commonestLength(rows: Cell[][]): number {
  const counts = new Map<number, number>();
  for (const { length } of rows) counts.set(length, (counts.get(length) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 0;
}

const PLAIN_FIELDS = ["lastmod", "changefreq", "priority", "lang", "group"] as const;

class RowReader {
  readonly #layout: TableLayout;
  readonly #options: TableOptions;
  /** The result of a query has no empty rows, headings or totals to pass over. */
  readonly #isQuery: boolean;
  readonly #loc: number;
  readonly #fields: [Field, number][];
  readonly #width: number;
  /** Whether the URL column holds whole addresses, among which a caption is no relative path. */
  readonly #holdsAddresses: boolean;
  readonly #isCrawl: boolean;
  /** People who type a table leave out the empty cells at the end of a row. Programs do not. */
  #shortRows = 0;
  #fullRows = 0;

  constructor(layout: TableLayout, sample: Cell[][], options: TableOptions, isQuery: boolean) {
    this.#isQuery = isQuery;
    this.#layout = layout;
    this.#isCrawl = layout.columns.has("status") || layout.columns.has("indexability");
    this.#options = options;
    this.#loc = this.#column("loc");
    this.#fields = PLAIN_FIELDS.flatMap((field) => (this.#column(field) < 0 ? [] : [[field, this.#column(field)]]));
    const lastUsed = Math.max(...[...layout.columns.values()].flat());
    this.#width = layout.header.length || Math.max(commonestLength(sample), lastUsed + 1);
    const urls = sample.map((row) => row[this.#loc]);
    this.#holdsAddresses = !isQuery && urls.filter(isAddress).length > urls.filter(isCaption).length;
  }

  read(grid: Grid): Rows {
    const rows: unknown[] = [];
    const lines: number[] = [];
    for (const [at, cells] of grid.rows.entries()) {
      const place = { file: this.#options.name, line: grid.lines[at] ?? 0 };
      if (!this.#isPage(cells, place)) continue;
      if (cells.length >= this.#width) this.#fullRows++;
      else if (++this.#shortRows === 1 && grid.isOpenEnded && at === grid.rows.length - 1)
        this.#warnOfCut(cells, place);
      rows.push(this.#entryOf(cells));
      lines.push(place.line);
    }
    return { rows, lines };
  }

  #warnOfCut(cells: Cell[], place: Place): void {
    if (this.#fullRows === 0) return;
    this.#options.context.warn({
      rule: "row-invalid",
      message: `The last row, of ${quote(cells[this.#loc])}, has ${cells.length} of ${this.#width} cells and no line end, so the file may be cut short.`,
      hint: "Export it again. If the row is whole, end it with a line break.",
      ...place,
    });
  }

  #column(role: Field | Check): number {
    return this.#layout.columns.get(role)?.[0] ?? -1;
  }

  #entryOf(cells: Cell[]): object {
    const entry: Partial<Record<Field, unknown>> = { loc: cells[this.#loc] };
    for (const [field, column] of this.#fields) {
      const cell = cells[column];
      if (hasValue(cell)) entry[field] = field === "priority" ? plainNumber(cell) : cell;
    }
    const images = this.#layout.columns.get("images")?.map((column) => cells[column]);
    if (images) entry.images = images.filter(hasValue).flatMap(imagesIn);
    return entry;
  }

  #isPage(cells: Cell[], place: Place): boolean {
    const { context } = this.#options;
    const loc = cells[this.#loc];
    // Exports that were joined repeat their header.
    const isFiller = isEmpty(loc) ? isEmptyRow(cells) : loc === this.#layout.header[this.#loc];
    if (isFiller && !this.#isQuery) return false;
    if (this.#overflows(cells)) {
      loseRow(context, {
        rule: "row-invalid",
        message: `The row of ${quote(loc)} has ${countOf(cells.length, "cell")}, and the table has ${countOf(this.#width, "column")}.`,
        hint: `Put double quotes around a cell that holds ${quote(this.#options.delimiter)}.`,
        ...place,
      });
      return false;
    }
    if (isEmpty(loc) || (this.#holdsAddresses && isCaption(loc))) {
      loseRow(context, { ...notAUrl(loc), ...place });
      return false;
    }
    const refusal = this.#isCrawl ? crawlerRefusal((check) => cells[this.#column(check)]) : undefined;
    if (refusal) context.skip(...refusal, { ...place, url: String(loc) });
    return !refusal;
  }

  /** Whether the row has more cells than the table. A priority such as `0,8` that was cut in two is joined first. */
  #overflows(cells: Cell[]): boolean {
    if (cells.length <= this.#width || this.#options.delimiter === undefined) return false;
    const at = this.#column("priority");
    const priority = `${cells[at]}${this.#options.delimiter}${cells[at + 1]}`;
    if (/^[01],\d+$/.test(priority)) cells.splice(at, 2, priority);
    return !cells.slice(this.#width).every(isEmpty);
  }
}
