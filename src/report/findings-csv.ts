import { csvLine } from "../base/csv.js";
import type { Finding } from "../base/finding.js";

const COLUMNS = ["rule", "severity", "message", "hint", "file", "line", "column", "url"] as const;

/** RFC 4180, one line a finding. */
export function* findingsCsv(findings: readonly Finding[]): Generator<string> {
  yield csvLine(COLUMNS);
  for (const finding of findings) yield csvLine(COLUMNS.map((column) => finding[column]));
}
