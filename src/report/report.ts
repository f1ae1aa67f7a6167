import type { AuditResult } from "../audit/result.js";
import type { CheckResult } from "../check/result.js";
import { countOf } from "../protocol/wording.js";

/** A finished run, as every format receives it. */
export interface Report {
  command: "check" | "audit";
  /** As the user named them, without secrets. */
  targets: string[];
  result: CheckResult & Partial<AuditResult>;
  /** Of sitemapsmith. */
  version: string;
  /** Whether the run ends with exit code 1. */
  failed: boolean;
  /** Set when the report goes to a terminal. */
  screen?: { width: number; colour: boolean };
}

/** `2 errors and 1 warning`, or `No problems`. */
function describeProblems({ errors, warnings }: CheckResult["summary"]): string {
  const parts = [errors > 0 && countOf(errors, "error"), warnings > 0 && countOf(warnings, "warning")];
  return parts.filter(Boolean).join(" and ") || "No problems";
}

/** The run in one sentence. */
export function describeRun({ summary }: CheckResult): string {
  return `${describeProblems(summary)} in ${countOf(summary.files, "file")} with ${countOf(summary.urls, "URL")}.`;
}

/** The run's own notes, and a word on the findings that were not kept. */
export function notesOf({ notes, omitted }: CheckResult): string[] {
  if (omitted === 0) return notes;
  const counted = countOf(omitted, "more finding is", "more findings are");
  return [...notes, `${counted} counted but not shown. Raise --max-findings to see more of each rule.`];
}
