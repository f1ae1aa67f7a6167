import { printable } from "../base/wording.js";
import type { Report } from "./report.js";

export function render({ result }: Report): string {
  const { summary, counts, omitted, notes, site, outcomes, coverage } = result;
  const findings = result.findings.map(({ excerpt, ...finding }) => finding);
  return toJson({ summary, findings, counts, omitted, notes, site, outcomes, coverage });
}

/** JSON that is also safe to print: `JSON.stringify` leaves C1 controls and direction overrides as they are. */
export function toJson(value: unknown): string {
  const json = JSON.stringify(value, null, 2).replace(/[^\n -~]+/g, printable);
  return `${json.replaceAll("##[", "#\\u0023[")}\n`;
}
