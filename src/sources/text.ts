import { quote } from "../protocol/wording.js";
import type { Chunks } from "../read/bytes.js";
import { blocksOf } from "./lines.js";
import type { Rows, SourceContext } from "./source.js";
import { isAbsolute, isAddress, isBareWord, tidyCell } from "./table/cells.js";
import { chosenColumns, foldName, meaningOf } from "./table/names.js";

const MAX_TITLE_LINES = 20;

/** One URL or path on each line. Empty lines and `#` comments are passed over. */
export async function* readText(chunks: Chunks, name: string, context: SourceContext): AsyncGenerator<Rows> {
  let started = false;
  for await (const { text, firstLine } of blocksOf(chunks, name)) {
    const rows: string[] = [];
    const lines: number[] = [];
    let line = firstLine;
    for (const found of text.split("\n")) {
      const row = tidyCell(found);
      if (row !== "" && !isComment(row)) {
        rows.push(row);
        lines.push(line);
      }
      line++;
    }
    const headings = started ? 0 : countHeadings(rows, lines, name, context);
    started ||= rows.length > 0;
    yield headings === 0 ? { rows, lines } : { rows: rows.slice(headings), lines: lines.slice(headings) };
  }
}

/** A spreadsheet's failed formula, such as `#REF!`, stands where a URL should be, so it is a bad row. */
function isComment(row: string): boolean {
  return row.startsWith("#") && !/^#(?:N\/A|[A-Z/0]+[!?])$/.test(row);
}

/** A column saved from a spreadsheet starts with its name, which must not be listed as a relative path. */
function countHeadings(rows: string[], lines: number[], name: string, context: SourceContext): number {
  const firstUrl = rows.findIndex(isAddress);
  const top = rows.slice(0, firstUrl < 0 ? 1 : Math.min(firstUrl, MAX_TITLE_LINES));
  const chosen = chosenColumns(context.options.column).get("loc");
  const header = top.findLastIndex(
    (row) => meaningOf(row)?.role === "loc" || (chosen !== undefined && foldName(row) === foldName(chosen)),
  );
  if (header >= 0) {
    context.note(`Columns of ${name}: ${quote(rows[header])} as loc.`);
    return header + 1;
  }
  if (firstUrl !== 1 || !isBareWord(rows[0]) || !rows.slice(1).every(isAbsolute)) return 0;
  context.note(`${quote(rows[0])} (${name}:${lines[0]}) is taken as a heading. Start it with a slash if it is a path.`);
  return 1;
}
