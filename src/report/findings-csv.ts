import { csvLine } from "../base/csv.js";
import type { Finding } from "../base/finding.js";

const COLUMNS = ["rule", "severity", "message", "hint", "file", "line", "column", "url"] as const;

type CsvRow = Partial<Finding> & { baseline?: string };

/** RFC 4180, one line a finding. */
export function* findingsCsv(findings: readonly CsvRow[], more: "baseline"[] = []): Generator<string> {
  const columns = [...COLUMNS, ...more];
  yield csvLine(columns);
  for (const finding of findings) yield csvLine(columns.map((column) => finding[column]));
}
