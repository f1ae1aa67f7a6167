import type { AuditResult } from "../audit/result.js";
import { byStake, type Finding, type Severity, type Stake } from "../base/finding.js";
import { groupBy } from "../base/groups.js";
import { countOf } from "../base/wording.js";
import type { CheckResult } from "../check/result.js";
import { type Harm, harmOf } from "../findings/harm.js";
import { isRuleId, RULES } from "../findings/rules.js";

export interface RuleGroup {
  rule: string;
  title: string;
  /** The graver one, where a rule has findings of both. */
  severity: Severity;
  harm: Harm;
  /** Of all its findings, kept or not. Empty without logs or Search Console. */
  stake: Stake;
  /** Exact, so at least `findings.length`. */
  count: number;
  findings: Finding[];
}

/** Lost URLs that had clicks, then faults of a whole file, then of pages, then details. */
function tierOf({ rule, harm, stake }: RuleGroup): number {
  if (rule === "url-lost" && stake.clicks) return 3;
  return harm === 3 ? 2 : Math.min(harm, 1);
}

/** The findings by rule: by tier, by what is at stake, by harm, then errors, then the more frequent. */
export function groupByRule({
  findings,
  counts,
  indexing,
}: Pick<CheckResult, "findings" | "counts"> & Pick<AuditResult, "indexing">): RuleGroup[] {
  const groups = Array.from(
    groupBy(findings, ({ rule }) => rule),
    ([rule, own]): RuleGroup => {
      const severity = own.some((finding) => finding.severity === "error") ? "error" : "warning";
      return {
        rule,
        title: isRuleId(rule) ? RULES[rule].title : rule,
        severity,
        harm: harmOf(rule, severity),
        stake: indexing?.atStake[rule] ?? {},
        count: counts[rule] ?? 0,
        findings: own,
      };
    },
  );
  return groups.sort(
    (a, b) =>
      tierOf(b) - tierOf(a) ||
      byStake(a.stake, b.stake) ||
      b.harm - a.harm ||
      a.severity.localeCompare(b.severity) ||
      b.count - a.count ||
      a.rule.localeCompare(b.rule),
  );
}

/** `3 errors`, or `3 findings` if some of them are warnings. */
export function describeCount({ count, severity, findings }: RuleGroup): string {
  return countOf(count, findings.every((finding) => finding.severity === severity) ? severity : "finding");
}

/** The finding's message, marked if it is milder than the heading under which it stands. */
export function messageUnder(severity: Severity, finding: Finding): string {
  return finding.severity === severity ? finding.message : `${finding.message} (${finding.severity})`;
}

/** Whether the URL would be shown twice if it were put beside the message. That holds however the message is worded. */
export function repeatsUrl({ message, url = "" }: Finding): boolean {
  return message.includes(url);
}

/** The hint that all these findings have, if they have the same. */
export function sharedHint(findings: readonly Finding[]): string | undefined {
  const hint = findings[0]?.hint;
  return findings.every((finding) => finding.hint === hint) ? hint : undefined;
}
