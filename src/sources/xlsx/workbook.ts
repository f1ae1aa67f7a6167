import { unzipSync, zipSync } from "fflate";
import readWorkbook from "read-excel-file/node";
import type { Chunks } from "../../base/decode.js";
import { describeCause, SitemapError } from "../../base/error.js";
import { didYouMean, formatBytes, printable, quote } from "../../base/wording.js";
import type { ListFile, ListSource, Rows, SourceContext } from "../source.js";
import { isAddress } from "../table/cells.js";
import { readTable, SAMPLE_ROWS } from "../table/table.js";
import { SheetCells } from "./cells.js";
import { linksOf, type Parts, sheetPaths, textOf } from "./parts.js";

/** A workbook is held in memory whole, at several times its unpacked size. */
const MAX_FILE_BYTES = 25 * 1024 * 1024;
const MAX_UNPACKED_BYTES = 100 * 1024 * 1024;
const SAVE_AS_CSV = "Save the sheet as CSV, which has no size limit.";
/** The library takes quadratic time over a tag, and no program writes one this long in the parts that it parses. */
const ENDLESS_TAG = /(?:^|>)[^<>]*<[^>]{16384}/;
const PARSED_PART = /^xl\/(?:[^/]+|_rels\/[^/]+)$/;

interface Sheet {
  sheet: string;
  cells: SheetCells;
}

/** One sheet of an Excel workbook. */
export function xlsxSource({ bytes, name }: ListFile, context: SourceContext): ListSource {
  return { name, batches: readXlsx(bytes.chunks, name, context) };
}

async function* readXlsx(chunks: Chunks, name: string, context: SourceContext): AsyncGenerator<Rows> {
  const sheets = await sheetsOf(await wholeFile(chunks, name), name);
  const { cells } = pickSheet(sheets, name, context);
  yield* readTable(cells.grids(), { name, context });
}

async function wholeFile(chunks: Chunks, name: string): Promise<Buffer> {
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > MAX_FILE_BYTES) throw tooLarge(`${name} is larger than`, MAX_FILE_BYTES);
    parts.push(chunk);
  }
  return Buffer.concat(parts);
}

function tooLarge(subject: string, limit: number): SitemapError {
  return new SitemapError("limit", `${subject} ${formatBytes(limit)}, the limit for a workbook.`, {
    hint: SAVE_AS_CSV,
  });
}

/** The workbook's XML, unpacked here because the library that reads it sets no limit. */
function unpack(zip: Buffer, name: string): Parts {
  let size = 0;
  const parts = unzipSync(zip, {
    filter(part) {
      if (!/^xl\/.*\.(?:xml|rels)$/.test(part.name)) return false;
      size += Math.max(part.size, part.originalSize);
      if (size > MAX_UNPACKED_BYTES) throw tooLarge(`${name} unpacks to more than`, MAX_UNPACKED_BYTES);
      return true;
    },
  });
  if (!parts["xl/workbook.xml"]) {
    throw new SitemapError("unreadable", `${name} is a zip archive, but not an xlsx workbook.`, {
      hint: "Unpack it. If it is a spreadsheet of another kind, save it as xlsx or CSV.",
    });
  }
  return parts;
}

export async function sheetsOf(zip: Buffer, name: string): Promise<Sheet[]> {
  try {
    const parts = unpack(zip, name);
    const paths = sheetPaths(parts);
    const sheets = Array.from(paths, ([sheet, path]) => {
      const xml = textOf(parts, path);
      const cells = new SheetCells(linksOf(xml, path, parts));
      if (parts[path]) parts[path] = cells.inOneRow(xml);
      return { sheet, cells };
    });
    const parsed = [...paths.values(), ...Object.keys(parts).filter((path) => PARSED_PART.test(path))];
    const damaged = parsed.find((path) => ENDLESS_TAG.test(textOf(parts, path)));
    if (damaged) throw new Error(`a tag in ${damaged} is longer than 16 KB`);
    const stored = zipSync(parts, { level: 0 });
    const read = await readWorkbook(Buffer.from(stored.buffer, stored.byteOffset, stored.length));
    return read.map(({ sheet, data: [values = []] }) => {
      const found = sheets.find((it) => it.sheet === sheet);
      if (!found) throw new Error(`the sheet ${quote(sheet)} is missing`);
      found.cells.values = values;
      return found;
    });
  } catch (cause) {
    if (cause instanceof SitemapError) throw cause;
    throw new SitemapError("unreadable", `Cannot read the workbook ${name}: ${printable(describeCause(cause))}.`, {
      hint: "It may be damaged or cut short. Save it again, as xlsx or CSV.",
      cause,
    });
  }
}

/** The sheet that the user named, else the first that holds URLs. */
function pickSheet(sheets: Sheet[], name: string, context: SourceContext): Sheet {
  const wanted = context.options.sheet === undefined ? undefined : String(context.options.sheet);
  const names = sheets.map(({ sheet }) => sheet);
  const urlCount = ({ cells }: Sheet): number => {
    const [top] = cells.grids(SAMPLE_ROWS);
    return top?.rows.filter((row) => row.some(isAddress)).length ?? 0;
  };
  // A cover sheet may name the site once.
  const withUrls = [2, 1]
    .map((least) => sheets.filter((it) => urlCount(it) >= least))
    .find((found) => found.length > 0);
  const picked =
    wanted === undefined
      ? (withUrls ?? sheets)[0]
      : (sheets.find(({ sheet }) => sheet.trim().toLowerCase() === wanted.toLowerCase()) ?? sheets[Number(wanted) - 1]);
  if (!picked) {
    throw new SitemapError("usage", `${name} has no sheet ${quote(wanted ?? 1)}.`, {
      hint: printable(didYouMean(wanted ?? "", names) ?? `Its sheets are ${names.map((it) => quote(it)).join(", ")}.`),
    });
  }
  const others = wanted === undefined ? (withUrls?.slice(1) ?? []) : [];
  if (others.length > 0) {
    context.warn({
      rule: "sheet-unread",
      message: `Only the sheet ${quote(picked.sheet)} is read. URLs are also in ${others.map((it) => quote(it.sheet)).join(", ")}.`,
      hint: "Pick a sheet with --sheet NAME.",
      file: name,
    });
  } else if (sheets.length > 1) context.note(`Sheet of ${name}: ${quote(picked.sheet)}.`);
  return picked;
}
