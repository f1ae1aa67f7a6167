import { quote } from "../base/wording.js";
import type { Block } from "./lines.js";
import type { Reading } from "./shared-blocks.js";
import { type ListFile, loseRow, type Rows, type SourceContext } from "./source.js";
import { isAbsolute, isAddress, isBareWord, isCaption, isRemark, notAUrl, tidyCell } from "./table/cells.js";
import { chosenColumns, foldName, meaningOf } from "./table/names.js";
import type { Grid } from "./table/table.js";

const MAX_TITLE_LINES = 20;

interface Lines {
  rows: string[];
  lines: number[];
}

/** One URL or path on each line. Under a heading, it is a table of one column. */
export async function* readText({ name, blocks }: ListFile, context: SourceContext): AsyncGenerator<Rows> {
  let reading: Reading | undefined;
  const batches = linesOf(blocks.read(() => reading));
  try {
    const { done, value: first } = await batches.next();
    if (done) return;
    warnOfSpaces(first, name, context);
    if (hasHeading(first.rows, context)) {
      const { readTable } = await import("./table/table.js");
      yield* readTable(gridsOf(first, batches), { name, context });
      return;
    }
    const hasCaptions = first.rows.filter(isAbsolute).length * 2 > first.rows.length;
    reading = { kind: "text", hasCaptions };
    yield hasCaptions ? withoutCaptions(first, name, context) : first;
    for await (const batch of batches) yield hasCaptions ? withoutCaptions(batch, name, context) : batch;
  } finally {
    await batches.return(undefined);
  }
}

/** A later block of such a list, for a thread. */
export function readTextBlock(block: Block, file: string, hasCaptions: boolean, context: SourceContext): Rows {
  return hasCaptions ? withoutCaptions(linesIn(block), file, context) : linesIn(block);
}

async function* linesOf(blocks: AsyncIterable<Block>): AsyncGenerator<Lines, undefined> {
  for await (const block of blocks) {
    const batch = linesIn(block);
    if (batch.rows.length > 0) yield batch;
  }
}

function linesIn({ text, firstLine }: Block): Lines {
  const batch: Lines = { rows: [], lines: [] };
  let line = firstLine;
  for (const found of text.split("\n")) {
    const row = tidyCell(found);
    if (row !== "" && !isRemark(row)) {
      batch.rows.push(row);
      batch.lines.push(line);
    }
    line++;
  }
  return batch;
}

/** In a list of full URLs, a line such as "Blog" heads a section, and is no relative path. */
function withoutCaptions(batch: Lines, file: string, context: SourceContext): Lines {
  if (!batch.rows.some(isCaption)) return batch;
  const kept: Lines = { rows: [], lines: [] };
  for (const [at, row] of batch.rows.entries()) {
    const line = batch.lines[at] ?? 0;
    if (isCaption(row)) loseRow(context, { ...notAUrl(row), file, line });
    else {
      kept.rows.push(row);
      kept.lines.push(line);
    }
  }
  return kept;
}

async function* gridsOf(first: Lines, rest: AsyncIterable<Lines>): AsyncGenerator<Grid> {
  const asGrid = ({ rows, lines }: Lines): Grid => ({ rows: rows.map((row) => [row]), lines });
  yield asGrid(first);
  for await (const batch of rest) yield asGrid(batch);
}

/** A column saved from a spreadsheet starts with its name, which must not be listed as a relative path. */
function hasHeading(rows: string[], context: SourceContext): boolean {
  const firstUrl = rows.findIndex(isAddress);
  const top = rows.slice(0, firstUrl < 0 ? 1 : Math.min(firstUrl, MAX_TITLE_LINES));
  const chosen = chosenColumns(context.options.column).get("loc");
  if (top.some((row) => meaningOf(row)?.role === "loc" || (chosen && foldName(row) === foldName(chosen)))) return true;
  return firstUrl === 1 && isBareWord(rows[0]) && rows.slice(1).every(isAbsolute);
}

/** A URL may hold a space, but when most do, the file is more likely a table in columns. */
function warnOfSpaces({ rows, lines }: Lines, file: string, context: SourceContext): void {
  const isSpaced = (row: string): boolean => row.includes(" ") && isAddress(row);
  const count = rows.filter(isSpaced).length;
  if (count < 2 || count * 4 < rows.length * 3) return;
  const at = rows.findIndex(isSpaced);
  context.warn({
    rule: "loc-unescaped",
    message: `Most lines hold a space, as ${quote(rows[at])} does. Each whole line is taken as one URL.`,
    hint: "If they are columns, separate them with tabs or commas.",
    file,
    line: lines[at],
  });
}
