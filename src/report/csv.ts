import { findingsCsv } from "./findings-csv.js";
import type { Report } from "./report.js";

export function render({ result: { findings, baseline } }: Report): Generator<string> {
  if (!baseline) return findingsCsv(findings);
  const lists = { new: findings, known: baseline.knownFindings, gone: baseline.goneFindings };
  const rows = Object.entries(lists).flatMap(([state, list]) => list.map((row) => ({ ...row, baseline: state })));
  return findingsCsv(rows, ["baseline"]);
}
