import { SitemapError } from "../../base/error.js";
import { openOutput } from "../../base/output-file.js";
import { each, joined } from "../../base/pieces.js";
import { quote } from "../../base/wording.js";
import type { AuditResult } from "../result.js";
import type { PageRow } from "./row.js";
import { pagesCsv } from "./table.js";

const jsonLines = (rows: readonly PageRow[]): Generator<string> => each(rows, (row) => `${JSON.stringify(row)}\n`);

/** Makes sure before the audit that the file can be written, and gives the function that writes it. */
export async function openPagesFile(file?: string): Promise<((result: AuditResult) => Promise<void>) | undefined> {
  if (file === undefined) return undefined;
  const format = /\.csv$/i.test(file) ? pagesCsv : /\.(?:jsonl|ndjson)$/i.test(file) ? jsonLines : undefined;
  if (!format) throw new SitemapError("usage", `--pages ${quote(file)} must end in .csv or .jsonl.`);
  const save = await openOutput(file, { flag: "--pages", what: "the pages" });
  return ({ pages, files }) => save(joined(format(pages)), files);
}
