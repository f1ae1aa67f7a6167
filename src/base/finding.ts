export type Severity = "error" | "warning";

/** Where something stands. Lines and columns count from 1. */
export interface Place {
  file?: string;
  line?: number;
  column?: number;
  url?: string;
}

/** What is wrong and what to do about it, before it has a place. */
export interface Problem {
  rule: string;
  message: string;
  hint?: string;
}

export interface Finding extends Problem, Place {
  severity: Severity;
  /** A short piece of the file around the place, and the column of the place within that piece. */
  excerpt?: { text: string; column: number };
}

/** A page or row that was not listed. */
export interface LeftOut extends Place {
  reason: string;
  detail: string;
}

const DEFAULT_MAX_FINDINGS = 100;

/** Counts every finding and keeps the first of each rule, so that a fault on a million rows costs no memory. */
export class FindingLog {
  readonly findings: Finding[] = [];
  /** Exact counts by rule. */
  readonly counts: Record<string, number> = {};
  errors = 0;
  warnings = 0;
  readonly #maxPerRule: number;

  constructor(maxPerRule: number = DEFAULT_MAX_FINDINGS) {
    this.#maxPerRule = maxPerRule;
  }

  /** Whether the next finding of this rule will be kept. If not, `count` spares building it. */
  keeps(rule: string): boolean {
    return (this.counts[rule] ?? 0) < this.#maxPerRule;
  }

  count(rule: string, severity: Severity): void {
    this.counts[rule] = (this.counts[rule] ?? 0) + 1;
    if (severity === "error") this.errors++;
    else this.warnings++;
  }

  add(finding: Finding): void {
    if (this.keeps(finding.rule)) this.findings.push(finding);
    this.count(finding.rule, finding.severity);
  }
}

/** `file:line:column` as far as known, else the URL. */
export function describePlace({ file, line, column, url }: Place): string {
  if (file === undefined) return url ?? "";
  return [file, line, line === undefined ? undefined : column].filter((part) => part !== undefined).join(":");
}
