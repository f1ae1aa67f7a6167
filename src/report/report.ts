import type { AuditResult } from "../audit/result.js";
import { countOf, formatNumber } from "../base/wording.js";
import type { CheckResult } from "../check/result.js";
import { describeBaseline } from "./baseline.js";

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
function describeProblems({ errors, warnings }: CheckResult["summary"], kind: string): string {
  const parts = [errors > 0 && countOf(errors, `${kind}error`), warnings > 0 && countOf(warnings, `${kind}warning`)];
  return parts.filter(Boolean).join(" and ") || `No ${kind}problems`;
}

/** The run in one sentence. */
export function describeRun({ summary, baseline }: CheckResult): string {
  return `${describeProblems(summary, baseline ? "new " : "")} in ${countOf(summary.files, "file")} with ${countOf(summary.urls, "URL")}.`;
}

/** What an audit found on the site, in one sentence. */
export function describeSite({ outcomes, coverage }: Report["result"]): string | undefined {
  if (!outcomes) return undefined;
  const checked = Object.values(outcomes).reduce((sum, count) => sum + count, 0) - outcomes.unchecked;
  if (checked === 0) return "No listed URL was compared with the site.";
  const all = countOf(checked, outcomes.unchecked > 0 ? "checked URL" : "listed URL");
  const indexable = `${formatNumber(outcomes.indexable)} of ${all} can be indexed`;
  if (!coverage?.onlyLinked) return `${indexable}.`;
  return `${indexable}, and ${countOf(coverage.onlyLinked, "indexable page is", "indexable pages are")} not listed.`;
}

/** The run's own notes, a word on the findings that were not kept, and one on the baseline. */
export function notesOf(result: CheckResult): string[] {
  const { notes, omitted } = result;
  const counted = countOf(omitted, "more finding is", "more findings are");
  const cut = omitted > 0 && `${counted} counted but not shown. Raise --max-findings to see more of each rule.`;
  return [...notes, cut, describeBaseline(result)].filter((note) => typeof note === "string");
}
