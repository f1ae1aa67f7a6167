import { countOf, formatNumber, quote } from "../base/wording.js";
import type { CheckResult } from "../check/result.js";
import type { AcceptedFinding } from "../findings/baseline.js";

/** How the run compares with its baseline, if it has one. */
export function describeBaseline({ baseline }: CheckResult): string | undefined {
  if (!baseline) return undefined;
  const { file, known, gone, unchecked, added } = baseline;
  const unseen = unchecked > 0 ? [`${formatNumber(unchecked)} not looked at in this run`] : [];
  if (added !== undefined) {
    const changes = [`${formatNumber(added)} added`, `${formatNumber(gone)} gone`, ...unseen].join(", ");
    return `Wrote ${countOf(known + unchecked, "finding")} to the baseline ${file}: ${changes}.`;
  }
  const counts = [countOf(known, "known finding"), `${formatNumber(gone)} gone`, ...unseen].join(", ");
  const advice = gone > 0 ? " Run with --update-baseline, so that what is gone cannot come back unnoticed." : "";
  return `Against the baseline ${file}: ${counts}.${advice}`;
}

/** A baseline holds no message, so its facts stand for one. */
function describeGone({ rule, url, file, field, value, target, count }: AcceptedFinding): string {
  const facts = [url ?? file, field, value && quote(value), target && (url ? `→ ${target}` : target)];
  return [rule, ...facts, count > 1 && `(${formatNumber(count)} times)`].filter(Boolean).join(" ");
}

/** A line for each gone finding that was kept, and one for the rest. */
export function goneLines({ baseline }: CheckResult): string[] {
  const { gone = 0, goneFindings = [] } = baseline ?? {};
  const more = goneFindings.reduce((rest, { count }) => rest - count, gone);
  return [...goneFindings.map(describeGone), ...(more > 0 ? [`… and ${formatNumber(more)} more`] : [])];
}
