import { CsvError, parse } from "csv-parse";
import { SitemapError } from "../protocol/error.js";
import type { Chunks } from "../read/bytes.js";
import { blocksOf, countLineEnds, MAX_ROW_LENGTH } from "./lines.js";
import type { Rows, SourceContext } from "./source.js";
import { isAddress, isImage, tidyCell } from "./table/cells.js";
import { CSV_OPTIONS, type Dialect, isRemarkRow, SEPARATOR_LINE, unwrap } from "./table/delimiter.js";
import { type Grid, readTable } from "./table/table.js";

/** A table whose cells are separated by commas, semicolons, tabs or what `sep=` names. */
export function readCsv(chunks: Chunks, dialect: Dialect, name: string, context: SourceContext): AsyncIterable<Rows> {
  return readTable(gridsOf(chunks, dialect, name), { name, context, delimiter: dialect.delimiter });
}

async function* gridsOf(chunks: Chunks, dialect: Dialect, name: string): AsyncGenerator<Grid> {
  const { delimiter, width } = dialect;
  const parser = parse({ ...CSV_OPTIONS, delimiter, max_record_size: MAX_ROW_LENGTH });
  let grid: Grid = { rows: [], lines: [] };
  let line = 0;
  let strayQuoteLine: number | undefined;
  parser.on("error", () => {});
  parser.on("data", (record: string[]) => {
    const start = line++;
    for (const cell of record) {
      if (!cell.includes("\n")) continue;
      line += countLineEnds(cell);
      if (holdsRows(cell, dialect)) strayQuoteLine ??= start;
    }
    const cells = record.map(tidyCell);
    if (isRemarkRow(cells) || (start === 1 && SEPARATOR_LINE.test(record.join(delimiter)))) return;
    grid.rows.push(cells);
    grid.lines.push(start);
  });
  async function step(text?: string): Promise<Grid> {
    const error = await new Promise((resolve) =>
      text === undefined ? parser.end(resolve) : parser.write(text, resolve),
    );
    if (text === undefined && !error && !parser.readableEnded) await new Promise((ended) => parser.once("end", ended));
    if (error instanceof CsvError || strayQuoteLine) throw unclosedQuote(name, strayQuoteLine ?? line);
    if (error) throw error;
    const done = grid;
    grid = { rows: [], lines: [] };
    return done;
  }
  // The parser builds an error, slowly, for each row whose length differs from the first's. So a title must not be first.
  await step(`${delimiter.repeat(Math.max(width - 1, 0))}\n`);
  for await (const { text } of blocksOf(chunks, name)) {
    yield await step(`${dialect.wrapped ? text.split("\n").map(unwrap).join("\n") : text}\n`);
  }
  yield await step();
}

/** Whether a cell of several lines is really rows, caught between two stray quotes. */
function holdsRows(cell: string, { delimiter, width }: Dialect): boolean {
  const rows = cell.split("\n").map((line) => line.split(delimiter));
  return rows
    .slice(1)
    .some((row) => row.length >= Math.max(width, 2) && row.some((it) => isAddress(it) && !isImage(it)));
}

function unclosedQuote(name: string, line: number): SitemapError {
  return new SitemapError("unreadable", `${name}:${line}: a cell opens a double quote and does not close it.`, {
    hint: 'Close the quote or remove it. Inside a quoted cell, a quote is written twice: "". If the file is cut short, export it again.',
  });
}
