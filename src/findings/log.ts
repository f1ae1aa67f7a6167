import { type ErrorCode, SitemapError } from "../base/error.js";
import type { Finding, LeftOut, Place, Severity } from "../base/finding.js";
import { groupBy } from "../base/groups.js";
import { compact } from "../base/json.js";
import { asText } from "../base/wording.js";
import type { Baseline } from "./baseline.js";
import { isRuleId, RULES, type RuleId, type RuleLevel, type RuleLevels } from "./rules.js";

/** A finding before it has a severity. */
export interface Fault extends Omit<Finding, "rule" | "severity" | "value"> {
  rule: RuleId;
  /** As the input had it. The finding holds it as text. */
  value?: unknown;
  /** This case of the rule is only a warning, unless the user says otherwise. */
  tolerated?: boolean;
}

interface LogOptions {
  rules?: RuleLevels;
  /** How many findings of each rule to keep. */
  maxFindings?: number;
  /** Makes each loss an error. */
  strict?: boolean;
  /** Keeps what was left out. */
  explain?: boolean;
}

export const DEFAULT_MAX_FINDINGS = 100;
const MAX_VALUE_LENGTH = 2048;

export function toFinding(fault: Fault, severity: Severity): Finding {
  const { rule, message, hint, file, line, column, url, field, target, excerpt, pages, pageCount } = fault;
  const value = fault.value === undefined ? undefined : asText(fault.value).slice(0, MAX_VALUE_LENGTH);
  return compact({
    rule,
    severity,
    message,
    hint,
    file,
    line,
    column,
    url,
    field,
    value,
    target,
    excerpt,
    pages,
    pageCount,
  });
}

/**
 * All that a run has to say, under the user's levels. It counts every finding and keeps the first of each rule, so that
 * a fault on a million rows costs no memory. Its arrow functions may be passed around alone.
 */
export class Log {
  readonly findings: Finding[] = [];
  /** Exact, by rule. */
  readonly counts: Record<string, number> = {};
  errors = 0;
  warnings = 0;
  readonly notes: string[] = [];
  /** Pages and rows left out, by reason. */
  readonly skipped: Record<string, number> = {};
  readonly leftOut: LeftOut[] | undefined;
  /** Rows and fields that were lost to bad input, and count as errors. */
  refusedLosses = 0;
  /** The findings that it knows are neither kept nor counted. */
  baseline: Baseline | undefined;
  readonly #levels: RuleLevels;
  readonly #maxFindings: number;
  readonly #strict: boolean;
  #holdsAll = false;

  constructor(
    { rules = {}, maxFindings = DEFAULT_MAX_FINDINGS, strict = false, explain = false }: LogOptions = {},
    warnings: readonly Fault[] = [],
  ) {
    this.#levels = rules;
    this.#maxFindings = maxFindings;
    this.#strict = strict;
    this.leftOut = explain ? [] : undefined;
    for (const fault of warnings) this.warn(fault);
  }

  isOn(rule: RuleId): boolean {
    return this.#levels[rule] !== "off";
  }

  /** Whether the next finding of this rule is needed whole. If not, `count` spares building it. */
  keeps(rule: RuleId): boolean {
    return this.baseline ? this.isOn(rule) : this.#hasRoomFor(rule);
  }

  /** How many findings of one rule it may need whole. */
  get mostKept(): number {
    return this.baseline || this.#holdsAll ? Number.POSITIVE_INFINITY : this.#maxFindings;
  }

  #hasRoomFor(rule: RuleId): boolean {
    return this.isOn(rule) && (this.#holdsAll || (this.counts[rule] ?? 0) < this.#maxFindings);
  }

  /** Adds the fault, if there is one, at the place where a URL is listed. */
  addAt({ file, line, column, url }: Place, fault: Fault | undefined): void {
    if (fault) this.add({ ...fault, file, line, column, url });
  }

  /** Keeps every finding until `keepFirst`, for a run that learns only at its end which of them matter most. */
  holdAll(): void {
    this.#holdsAll = true;
  }

  keepFirst(order: (a: Finding, b: Finding) => number): void {
    for (const ofRule of groupBy(this.findings.splice(0), ({ rule }) => rule).values()) {
      for (const finding of ofRule.sort(order).slice(0, this.#maxFindings)) this.findings.push(finding);
    }
    this.#holdsAll = false;
  }

  /** `severity` holds where the user has set no level. */
  count(rule: RuleId, severity: Severity = RULES[rule].severity): RuleLevel {
    const level = this.#levels[rule] ?? severity;
    if (level === "off") return level;
    this.counts[rule] = (this.counts[rule] ?? 0) + 1;
    if (level === "error") this.errors++;
    else this.warnings++;
    return level;
  }

  add(fault: Fault, severity: Severity | undefined = fault.tolerated ? "warning" : undefined): RuleLevel {
    const given = this.#levels[fault.rule] ?? severity ?? RULES[fault.rule].severity;
    if (given === "off" || this.baseline?.takes(toFinding(fault, given))) return "off";
    const isKept = this.#hasRoomFor(fault.rule);
    const level = this.count(fault.rule, severity);
    if (isKept && level !== "off") this.findings.push(toFinding(fault, level));
    return level;
  }

  /** Takes over a finding of another run. */
  readonly relay = ({ rule, severity, ...finding }: Finding): void => {
    if (isRuleId(rule)) this.add({ rule, ...finding }, severity);
  };

  /** Something that was repaired, or that lost nothing. */
  readonly warn = (fault: Fault): void => void this.add(fault, "warning");

  /** A row or field was dropped. */
  readonly lose = (fault: Fault): void => {
    if (this.add(fault, this.#strict ? "error" : "warning") === "error") this.refusedLosses++;
  };

  /** Counts a page or row as left out, for a kebab-case reason. */
  readonly skip = (reason: string, detail: string, place: Place): void => {
    this.skipped[reason] = (this.skipped[reason] ?? 0) + 1;
    this.leftOut?.push({ ...place, reason, detail });
  };

  /** A sentence for the closing summary. */
  readonly note = (text: string): void => {
    if (!this.notes.includes(text)) this.notes.push(text);
  };

  /** The error for a run that declines to go on, with all that it found on the way. */
  refusal(code: ErrorCode, message: string, hint?: string): SitemapError {
    return new SitemapError(code, message, { hint, findings: this.findings, leftOut: this.leftOut });
  }
}
