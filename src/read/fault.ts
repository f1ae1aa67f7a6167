import type { Finding, Severity } from "../base/finding.js";
import { RULES, type RuleId } from "../findings/rules.js";

/** Replaces the text from `start` to `end`, which are offsets in a file's decoded text. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** What is wrong, what to do about it, and what follows from it. */
export interface Detail {
  message: string;
  hint?: string;
  /** The repair, where there is only one way to make it. */
  edit?: Edit;
  /** Entries may be missing because of it. */
  loses?: boolean;
  /** This case of the rule is only a warning, unless the user says otherwise. */
  tolerated?: boolean;
}

/** A finding before the user's settings have given it a severity. */
export interface Fault extends Detail, Omit<Finding, "rule" | "severity"> {
  rule: RuleId;
}

/** Reports broken XML at an offset. */
export type Complain = (at: number, detail: Detail) => void;

export function replacing(start: number, end: number, text = ""): Edit {
  return { start, end, text };
}

export function defaultSeverity(rule: RuleId, tolerated = false): Severity {
  return tolerated ? "warning" : RULES[rule].severity;
}

export function toFinding(fault: Fault, severity: Severity = defaultSeverity(fault.rule, fault.tolerated)): Finding {
  const { rule, message, hint, file, line, column, url, excerpt } = fault;
  const known = Object.entries({ hint, file, line, column, url, excerpt }).filter(([, value]) => value !== undefined);
  return { rule, severity, message, ...Object.fromEntries(known) };
}
