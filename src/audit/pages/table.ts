import { csvLine } from "../../base/csv.js";
import type { PageRow } from "./row.js";

const COLUMNS = [
  "url",
  "listed",
  "verdict",
  "status",
  "finalUrl",
  "hops",
  "canonical",
  "title",
  "section",
  "depth",
  "inlinks",
  "lastmod",
  "missing",
  "reason",
  "sitemap",
] as const;

/** Only an audit with logs or Google has these. */
const ENGINE_COLUMNS = ["lastCrawled", "indexed"] as const;

/** Excel reads UTF-8 only after a byte order mark. An empty cell is not known, or does not apply. */
export function* pagesCsv(rows: readonly PageRow[]): Generator<string> {
  const hasEngines = rows.some((row) => ENGINE_COLUMNS.some((column) => row[column] !== undefined));
  const columns = hasEngines ? [...COLUMNS, ...ENGINE_COLUMNS] : COLUMNS;
  yield `\ufeff${csvLine(columns)}`;
  for (const row of rows) yield csvLine(columns.map((column) => row[column]));
}
