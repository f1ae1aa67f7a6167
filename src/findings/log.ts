import { SitemapError } from "../base/error.js";
import { FindingLog, type Severity } from "../base/finding.js";
import { didYouMean, quote } from "../base/wording.js";
import { defaultSeverity, type Fault, toFinding } from "../read/fault.js";
import { isRuleId, RULES, type RuleId } from "./rules.js";

export type RuleLevel = Severity | "off";

const LEVELS: readonly RuleLevel[] = ["off", "warning", "error"];

/** Counts and keeps findings under the user's settings for each rule. */
export class RuleLog {
  readonly kept: FindingLog;
  readonly #levels = new Map<RuleId, RuleLevel>();

  constructor(rules: Readonly<Record<string, string | undefined>> = {}, maxFindings?: number) {
    if (maxFindings !== undefined && !(maxFindings >= 0)) {
      throw new SitemapError("usage", `maxFindings cannot be ${quote(maxFindings)}.`, { hint: "Give 0 or more." });
    }
    this.kept = new FindingLog(maxFindings);
    for (const [id, wanted] of Object.entries(rules)) {
      if (!isRuleId(id)) {
        const hint = didYouMean(id, Object.keys(RULES)) ?? `The rules are ${Object.keys(RULES).join(", ")}.`;
        throw new SitemapError("usage", `There is no rule ${quote(id)}.`, { hint });
      }
      if (wanted === undefined) continue;
      const level = LEVELS.find((known) => known === wanted);
      if (!level) {
        const hint = "A rule is off, warning or error.";
        throw new SitemapError("usage", `The rule ${id} cannot be set to ${quote(wanted)}.`, { hint });
      }
      this.#levels.set(id, level);
    }
  }

  isOn(rule: RuleId): boolean {
    return this.#levels.get(rule) !== "off";
  }

  /** Whether the next finding of this rule will be kept. If not, `count` spares building it. */
  keeps(rule: RuleId): boolean {
    return this.isOn(rule) && this.kept.keeps(rule);
  }

  count(rule: RuleId, tolerated?: boolean): void {
    const level = this.#levelOf(rule, tolerated);
    if (level !== "off") this.kept.count(rule, level);
  }

  add(fault: Fault): void {
    const level = this.#levelOf(fault.rule, fault.tolerated);
    if (level !== "off" && this.kept.keeps(fault.rule)) this.kept.add(toFinding(fault, level));
    else this.count(fault.rule, fault.tolerated);
  }

  #levelOf(rule: RuleId, tolerated: boolean | undefined): RuleLevel {
    return this.#levels.get(rule) ?? defaultSeverity(rule, tolerated);
  }
}
