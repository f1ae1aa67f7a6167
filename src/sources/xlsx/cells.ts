import { Column } from "../../base/column.js";
import { type Cell, isAddress, tidyCell } from "../table/cells.js";
import { wallClock } from "../table/dates.js";
import type { Grid } from "../table/table.js";

const BATCH_SIZE = 1000;
const MAX_COLUMNS = 16_384;
const PIECE_LENGTH = 1 << 16;
const GRID_TAG = /<(\/?)(\w+:|)(row|c)(\s[^<>]*|\/|)>/g;
const DATA_TAG = /<\/?(?:\w+:)?sheetData(?:\s[^<>]*|\/|)>/;
const SHEET_END = /<\/(?:\w+:)?\w*sheet\s*>/;
const REFERENCE = /\sr=["']([A-Z]*)(\d+)["']/;
const UNCALCULATED = /<c (?![^<>]*t="str")(r="\w+")[^<>]*>(<f>[^<]*<\/f>)(?:<v ?\/>|<v><\/v>)?<\/c>/g;

function lettersOf(column: number): string {
  return column === 0 ? "" : lettersOf(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26));
}

function columnOf(letters: string): number {
  return [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
}

/**
 * The cells of one sheet. The library that reads their values fills the whole rectangle up to the farthest one, which
 * for one stray cell in the corner is 17 billion. So it is given the cells in one row, and their places are kept here.
 */
export class SheetCells {
  /** What the library read from the row. */
  values: Cell[] = [];
  readonly #rows = new Column(Float64Array);
  readonly #columns = new Column(Uint32Array);
  readonly #links: Map<string, string>;

  /** `links` are by the cells' references, such as `B2`. */
  constructor(links: Map<string, string>) {
    this.#links = links;
  }

  /**
   * The sheet's cells alone, in one row. The cells that the library gets wrong become text: it reads ISO dates in
   * the machine's zone, and silently drops formulas that failed, or that a script wrote without a result.
   */
  inOneRow(sheet: string): Buffer {
    const [, data = "", rest] = sheet.split(DATA_TAG, 3);
    if (!SHEET_END.test(sheet.slice(-200))) throw new Error("a sheet has no end");
    const xml = (rest === undefined ? "" : data).replace(UNCALCULATED, '<c $1 t="str">$2<v>#UNCALCULATED!</v></c>');
    const pieces: Buffer[] = [];
    let [text, done, count, row, column] = ['<worksheet><sheetData><row r="1">', 0, 0, 0, 0];
    for (const { 0: tag, 1: slash, 2: prefix, 3: name, 4: attributes = "", index } of xml.matchAll(GRID_TAG)) {
      if (slash && name === "c") continue;
      text += xml.slice(done, index);
      done = index + tag.length;
      const [reference = "", letters, number] = REFERENCE.exec(attributes) ?? [];
      const isEmpty = attributes.endsWith("/");
      if (name === "row" && !slash) [row, column] = [Number(number ?? row + 1), 0];
      if (name !== "c") continue;
      column = letters ? columnOf(letters) : column + 1;
      if (column > MAX_COLUMNS) throw new Error(`row ${row} has a cell beyond column XFD`);
      if (isEmpty) continue;
      this.#rows.set(count, Number(number ?? row));
      this.#columns.set(count++, column);
      text += `<${prefix}c r="${lettersOf(count)}1"${attributes.replace(reference, "").replace(/ t="[de]"/, ' t="str"')}>`;
      if (text.length < PIECE_LENGTH) continue;
      pieces.push(Buffer.from(text));
      text = "";
    }
    return Buffer.concat([...pieces, Buffer.from(`${text}${xml.slice(done)}</row></sheetData></worksheet>`)]);
  }

  /** The rows that have a value. They have holes in place of empty cells. */
  *grids(size = BATCH_SIZE): Generator<Grid> {
    let grid: Grid = { rows: [], lines: [] };
    let cells: Cell[] = [];
    for (const [at, value] of this.values.entries()) {
      if (value === null) continue;
      const [row, column] = [this.#rows.get(at), this.#columns.get(at)];
      if (row !== grid.lines.at(-1)) {
        if (grid.rows.length === size) {
          yield grid;
          grid = { rows: [], lines: [] };
        }
        cells = [];
        grid.rows.push(cells);
        grid.lines.push(row);
      }
      // Editing or filling down changes a cell's text and not its link, so an address that can be seen is the true one.
      const isTitle = this.#links.size > 0 && typeof value === "string" && !isAddress(value);
      cells[column - 1] = plainCell((isTitle && this.#links.get(lettersOf(column) + row)) || value);
    }
    yield grid;
  }
}

function plainCell(cell: Cell): Cell {
  if (typeof cell === "string") return tidyCell(cell);
  if (!(cell instanceof Date)) return cell;
  return Number.isNaN(cell.getTime()) ? String(cell) : wallClock(cell.getTime());
}
