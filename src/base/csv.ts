import { printable } from "./wording.js";

type Cell = string | number | boolean | undefined;

export function csvCell(value: Cell): string {
  // A spreadsheet runs a cell that starts like a formula, quoted or not. Some also split cells at a semicolon.
  const text = printable(String(value ?? "")).replace(/(^|;)(?=[\s"]*[=+\-@])/g, "$1'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** As RFC 4180 has it. */
export function csvLine(cells: readonly Cell[]): string {
  return `${cells.map(csvCell).join(",")}\r\n`;
}
