import type { AuditResult } from "../audit/result.js";
import type { CheckResult } from "../check/result.js";
import type { Finding, Severity } from "../protocol/finding.js";
import { isRuleId, RULES } from "../protocol/rules.js";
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

export interface RuleGroup {
  rule: string;
  title: string;
  severity: Severity;
  /** Exact, so at least `findings.length`. */
  count: number;
  findings: Finding[];
}

/** The findings by rule: errors first, then the more frequent. */
export function groupByRule({ findings, counts }: CheckResult): RuleGroup[] {
  const groups = new Map<string, RuleGroup>();
  for (const finding of findings) {
    const { rule, severity } = finding;
    const title = isRuleId(rule) ? RULES[rule].title : rule;
    const group = groups.get(rule) ?? { rule, title, severity, count: counts[rule] ?? 0, findings: [] };
    if (severity === "error") group.severity = severity;
    group.findings.push(finding);
    groups.set(rule, group);
  }
  return [...groups.values()].sort(
    (a, b) => a.severity.localeCompare(b.severity) || b.count - a.count || a.rule.localeCompare(b.rule),
  );
}

/** The hint that all these findings have, if they have the same. */
export function sharedHint(findings: readonly Finding[]): string | undefined {
  const hint = findings[0]?.hint;
  return findings.every((finding) => finding.hint === hint) ? hint : undefined;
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
