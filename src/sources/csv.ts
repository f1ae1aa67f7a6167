import { CsvError } from "csv-parse";
import { SitemapError } from "../base/error.js";
import { quote } from "../base/wording.js";
import { blocksOf, countLineEnds, type Text } from "./lines.js";
import type { ListFile, ListSource, SourceContext } from "./source.js";
import { isPageAddress, tidyCell } from "./table/cells.js";
import { type Dialect, isRemarkRow, SEPARATOR_LINE, sniffDialect, unwrap } from "./table/delimiter.js";
import { chosenColumns } from "./table/names.js";
import { recordsOf } from "./table/records.js";
import { type Grid, readTable } from "./table/table.js";

/** A table whose cells are separated by commas, semicolons, tabs or what `sep=` names. */
export function csvSource(file: ListFile, context: SourceContext, dialect = dialectOf(file, context)): ListSource {
  const { text, name } = file;
  const { delimiter } = dialect;
  return { name, batches: readTable(gridsOf(text, dialect, name), { name, context, delimiter }) };
}

/** For lines that may as well be one URL each. */
export function csvSourceIfTable(file: ListFile, context: SourceContext): ListSource | undefined {
  const dialect = dialectOf(file, context);
  return isTable(dialect, file.name, context) ? csvSource(file, context, dialect) : undefined;
}

function dialectOf({ head }: ListFile, context: SourceContext): Dialect {
  return sniffDialect(head, chosenColumns(context.options.column));
}

/** Where the bytes leave a doubt, URLs stay whole. Only a name that promises a table makes that worth a question. */
function isTable({ delimiter, confidence }: Dialect, name: string, context: SourceContext): boolean {
  if (confidence !== "doubtful") return confidence === "sure";
  if (Object.keys(context.options.column ?? {}).length > 0) return true;
  if (!/\.[ct]sv(?:\.gz)?$/i.test(name)) {
    context.note(`Each line of ${name} is read as one URL, ${quote(delimiter)} included. For a table, add --from csv.`);
    return false;
  }
  throw new SitemapError(
    "ambiguous",
    `${name} has no header, and ${quote(delimiter)} could separate its cells or be part of its URLs.`,
    { hint: "Add --from csv if it is a table, or --from text if each line is one URL." },
  );
}

export async function* gridsOf(input: Text, dialect: Dialect, name: string): AsyncGenerator<Grid> {
  const { delimiter, width, wrapped } = dialect;
  let line = 1;
  let openLine = 0;
  async function* pieces(): AsyncGenerator<string> {
    for await (const { text, firstLine, isOpenEnded } of blocksOf(input, name)) {
      if (isOpenEnded) openLine = firstLine;
      yield `${wrapped ? text.split("\n").map(unwrap).join("\n") : text}\n`;
    }
  }
  try {
    for await (const records of recordsOf(pieces(), delimiter, width)) {
      const grid: Grid = { rows: [], lines: [] };
      for (const record of records) {
        const start = line++;
        for (const cell of record) {
          if (!cell.includes("\n")) continue;
          if (holdsRows(cell, record, dialect)) throw unclosedQuote(name, start);
          line += countLineEnds(cell);
        }
        const cells = record.map(tidyCell);
        if (isRemarkRow(cells) || (start === 1 && SEPARATOR_LINE.test(record.join(delimiter)))) continue;
        grid.rows.push(cells);
        grid.lines.push(start);
        grid.isOpenEnded = line === openLine + 1;
      }
      if (grid.rows.length > 0) yield grid;
    }
  } catch (error) {
    throw error instanceof CsvError ? unclosedQuote(name, line) : error;
  }
}

/** Whether a cell of several lines is really rows, caught between two stray quotes. */
function holdsRows(cell: string, record: string[], { delimiter, width }: Dialect): boolean {
  const [first = [], ...later] = cell.split("\n").map((line) => line.split(delimiter));
  const isRow = (cells: string[]): boolean => cells.length >= Math.max(width, 2) && cells.some(isPageAddress);
  if (later.some(isRow)) return true;
  // With quotes in two rows that follow each other, the cell holds the end of one and the start of the other.
  const column = record.indexOf(cell);
  const last = later.at(-1) ?? [];
  const endsAndStarts = column + first.length === width && last.length + record.length - column - 1 === width;
  return width > 1 && endsAndStarts && [...first.slice(1), ...last.slice(0, -1)].some(isPageAddress);
}

function unclosedQuote(name: string, line: number): SitemapError {
  return new SitemapError("unreadable", `${name}:${line}: a cell opens a double quote and does not close it.`, {
    hint: 'Close the quote or remove it. Inside a quoted cell, a quote is written twice: "". If the file is cut short, export it again.',
  });
}
