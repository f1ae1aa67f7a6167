import type { Finding } from "../base/finding.js";
import { printable } from "../base/wording.js";

const COLUMNS = ["rule", "severity", "message", "hint", "file", "line", "column", "url"] as const;

/** RFC 4180, one line a finding. */
export function* findingsCsv(findings: readonly Finding[]): Generator<string> {
  yield `${COLUMNS.join(",")}\r\n`;
  for (const finding of findings) yield `${COLUMNS.map((column) => csvCell(finding[column])).join(",")}\r\n`;
}

export function csvCell(value: string | number | undefined): string {
  // A spreadsheet runs a cell that starts like a formula, quoted or not. Some also split cells at a semicolon.
  const text = printable(String(value ?? "")).replace(/(^|;)(?=[\s"]*[=+\-@])/g, "$1'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
