import { buffer } from "node:stream/consumers";
import { unzipSync } from "fflate";
import { Decoder } from "../base/decode.js";
import { describeCause, SitemapError } from "../base/error.js";
import { formatBytes, printable } from "../base/wording.js";
import { openFile } from "../read/bytes.js";
import { gridsOf } from "./csv.js";
import { unixLines } from "./lines.js";
import { type Cell, isEmptyRow } from "./table/cells.js";
import { sniffDialect } from "./table/delimiter.js";
import type { Grid } from "./table/table.js";

const MAX_BYTES = 25 * 1024 * 1024;
const HEAD_SIZE = 64 * 1024;
/** Not the hidden twins that macOS packs beside each file. */
export const CSV_FILE = /(?:^|\/)[^/.][^/]*\.csv$/i;

/** A small table, whole, with no meaning given to its columns. */
export interface Sheet {
  /** For messages. */
  name: string;
  rows: { cells: Cell[]; line: number }[];
}

/** The tables of a CSV file, a workbook, or a zip of CSV files. `packed` is false for the first. */
export async function readSheets(path: string, encoding?: string): Promise<{ sheets: Sheet[]; packed: boolean }> {
  const bytes = await buffer((await openFile(path, { maxBytes: MAX_BYTES })).chunks as AsyncIterable<Buffer>);
  if (bytes.toString("latin1", 0, 4) !== "PK\x03\x04") {
    return { sheets: [await csvSheet(bytes, path, encoding)], packed: false };
  }
  const { files, isWorkbook } = unpack(bytes, path);
  const sheets = isWorkbook
    ? (await (await import("./xlsx/workbook.js")).sheetsOf(bytes, path)).map(({ sheet, cells }) =>
        toSheet(cells.grids(), `${path} (${printable(sheet)})`),
      )
    : Object.entries(files).map(([name, file]) => csvSheet(file, `${path} (${printable(name)})`, encoding));
  return { sheets: await Promise.all(sheets), packed: true };
}

function unpack(zip: Buffer, path: string): { files: Record<string, Uint8Array>; isWorkbook: boolean } {
  let size = 0;
  let isWorkbook = false;
  try {
    const files = unzipSync(zip, {
      filter(file) {
        isWorkbook ||= file.name === "xl/workbook.xml";
        if (!CSV_FILE.test(file.name)) return false;
        size += Math.max(file.size, file.originalSize);
        if (size > MAX_BYTES) throw new Error(`it holds more than ${formatBytes(MAX_BYTES)}`);
        return true;
      },
    });
    return { files, isWorkbook };
  } catch (cause) {
    throw new SitemapError("unreadable", `Cannot unpack ${path}: ${printable(describeCause(cause))}.`, {
      hint: "It may be damaged or cut short. Download it again.",
      cause,
    });
  }
}

async function csvSheet(bytes: Uint8Array, name: string, encoding: string | undefined): Promise<Sheet> {
  const text = unixLines(await new Decoder(encoding).end(bytes));
  const dialect = sniffDialect(text.slice(0, HEAD_SIZE), new Map());
  async function* pieces(): AsyncGenerator<string> {
    yield text;
  }
  return toSheet(gridsOf(pieces(), dialect, name), name);
}

async function toSheet(grids: Iterable<Grid> | AsyncIterable<Grid>, name: string): Promise<Sheet> {
  const sheet: Sheet = { name, rows: [] };
  for await (const { rows, lines } of grids) {
    for (const [at, cells] of rows.entries()) if (!isEmptyRow(cells)) sheet.rows.push({ cells, line: lines[at] ?? 0 });
  }
  return sheet;
}
