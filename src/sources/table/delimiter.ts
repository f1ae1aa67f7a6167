import { parse } from "csv-parse/sync";
import { CONTENT_TESTS, isAddress, isEmpty, isRemark, tidyCell } from "./cells.js";
import { findHeader } from "./header.js";
import { type Field, meaningOf } from "./names.js";
import { CSV_OPTIONS } from "./records.js";
import { commonestLength, SAMPLE_ROWS } from "./table.js";

const DELIMITERS = ["\t", ";", ",", "|"];

/** Excel's own way to name the delimiter, on the first line. */
export const SEPARATOR_LINE = /^"?sep=(.)"?[\t,; ]*(?:\n|$)/i;

export interface Dialect {
  delimiter: string;
  /** The commonest number of cells in a row. */
  width: number;
  /** `doubtful` when the delimiter could as well be part of each URL, and `unlikely` when it surely is. */
  confidence: "sure" | "doubtful" | "unlikely";
  /** Whether each line needs `unwrap` first. */
  wrapped?: boolean;
}

function sampleRows(head: string, delimiter: string): string[][] {
  const rows = parse(head, { ...CSV_OPTIONS, delimiter, to: SAMPLE_ROWS * 2, skip_records_with_error: true });
  return rows.map((row) => row.map(tidyCell)).filter((row) => !row.every(isEmpty) && !isRemarkRow(row));
}

/** The header of a numbered table starts with `#` too. */
export function isRemarkRow(row: string[]): boolean {
  const first = row.find((cell) => cell !== "") ?? "";
  if (!isRemark(first)) return false;
  const isCommentedOut = /^#\s*(?:https?:)?\//.test(first);
  return isCommentedOut || !row.some((cell) => isAddress(cell) || meaningOf(cell));
}

/** Whether the row cannot be one URL that was cut: it starts with something else, or a later cell is a value. */
function showsCells([first, ...rest]: string[], delimiter: string): boolean {
  if (rest.length === 0) return false;
  if (!isAddress(first) && rest.some(isAddress)) return true;
  if (delimiter === "\t") return !rest.every(isEmpty);
  const { lastmod, changefreq, priority } = CONTENT_TESTS;
  const isValue = (cell: string): boolean =>
    /^$|\s|^https?:\/\//.test(cell) || lastmod(cell) || changefreq(cell) || (cell.length > 1 && priority(cell));
  // In `?days=2024-01-01,2024-01-31` or `/at/51.5,0.12`, the URL holds a pair.
  const isPair =
    rest.length === 1 && /[=/@](?:-?\d+\.\d+|\d{4}-\d\d-\d\d)$/.test(first ?? "") && /^\d/.test(rest[0] ?? "");
  return rest.some(isValue) && !(isPair && lastmod(rest[0]) === /\d-\d\d$/.test(first ?? ""));
}

function judge(
  head: string,
  delimiter: string,
  chosen: Map<Field, string>,
): Dialect & { score: number; hasHeader?: boolean } {
  const all = sampleRows(head, delimiter);
  const headerAt = findHeader(all, chosen);
  const header = all[headerAt] ?? [];
  const rows = all.slice(headerAt + 1);
  const width = commonestLength(rows);
  const known = header.filter((name) => meaningOf(name) !== undefined).length;
  const cut = rows.filter((row) => row.length > 1);
  const telling = cut.filter((row) => showsCells(row, delimiter)).length;
  const fits =
    header.length > 1 && (header.length === width || known > 1 || (known > 0 && cut.length * 2 > rows.length));
  const quoted = head.includes(`"${delimiter}`) && cut.length * 2 > rows.length;
  const score = (fits ? 2 + known : 0) + telling / (rows.length || 1);
  if (fits || quoted || telling * 2 > rows.length || (delimiter === "\t" && telling > 0)) {
    return { delimiter, width, confidence: "sure", score: score + 1, hasHeader: fits };
  }
  const even = rows.length > 1 && width > 1 && rows.every((row) => row.length === width);
  const doubtful = header.length === 0 && (even || (telling > 0 && telling === cut.length));
  return { delimiter, width, confidence: doubtful ? "doubtful" : "unlikely", score: cut.length / (rows.length + 1) };
}

function bestDialect(head: string, chosen: Map<Field, string>): Dialect & { hasHeader?: boolean } {
  const present = DELIMITERS.filter((delimiter) => head.includes(delimiter));
  const [best] = present.map((delimiter) => judge(head, delimiter, chosen)).sort((a, b) => b.score - a.score);
  return best ?? { delimiter: ",", width: 1, confidence: "unlikely" };
}

/**
 * Excel opens a CSV from another country with each row in one cell. Saved again, the row is in quotes or has
 * semicolons after it.
 */
export function unwrap(line: string): string {
  const bare = line.endsWith(";") ? line.replace(/(?<!;);+$/, "") : line;
  return /^"[^"]*(?:""[^"]*)*"$/.test(bare) ? tidyCell(bare) : bare;
}

/** The delimiter that makes the best table of a file's first lines. */
export function sniffDialect(head: string, chosen: Map<Field, string>): Dialect {
  const named = SEPARATOR_LINE.exec(head);
  if (named?.[1]) return { ...judge(head.slice(named[0].length), named[1], chosen), confidence: "sure" };
  const lines = head.split("\n");
  if (lines.every((line) => line === "" || unwrap(line) !== line)) {
    const inner = bestDialect(lines.map(unwrap).join("\n"), chosen);
    if (inner.hasHeader) return { ...inner, wrapped: true };
  }
  return bestDialect(head, chosen);
}
