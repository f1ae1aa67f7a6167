import { describePlace, type Finding } from "../../base/finding.js";
import { each } from "../../base/pieces.js";
import type { CheckResult } from "../../check/result.js";
import { describeCount, groupByRule, messageUnder, repeatsUrl, sharedHint } from "../groups.js";
import { type Block, code, prose } from "./document.js";

/** A heading, a list and the advice for each rule. */
export function findingBlocks(result: Pick<CheckResult, "findings" | "counts">): Block[] {
  return groupByRule(result).flatMap((group): Block[] => {
    const { rule, title, severity, count, findings } = group;
    const hint = sharedHint(findings);
    function item(finding: Finding): string {
      const place = finding.file === undefined && repeatsUrl(finding) ? "" : describePlace(finding);
      const text = prose([messageUnder(severity, finding), hint ? "" : finding.hint].join(" "));
      return place === "" ? text : `${text} (${code(place)})`;
    }
    return [
      `### ${prose(title)}: ${describeCount(group)} (${code(rule)})`,
      { items: each(findings, item), total: count },
      hint && `**What to do:** ${prose(hint)}`,
    ];
  });
}

export function noteBlocks(notes: readonly string[]): Block[] {
  return notes.length === 0 ? [] : ["### Notes", { items: notes.map(prose) }];
}
