import { findingsCsv } from "./findings-csv.js";
import type { Report } from "./report.js";

export function render({ result }: Report): Generator<string> {
  return findingsCsv(result.findings);
}
