import { type ErrorCode, SitemapError } from "../base/error.js";
import { type Finding, FindingLog, type LeftOut, type Place } from "../base/finding.js";

type Warning = Omit<Finding, "severity">;

/** All that a build has to say. Its methods may be passed around alone. */
export class BuildLog {
  readonly findings = new FindingLog();
  readonly skipped: Record<string, number> = {};
  readonly notes: string[] = [];
  /** Kept only when an explanation was asked for. */
  readonly leftOut: LeftOut[] | undefined;
  /** Rows and fields that were lost to bad input. */
  losses = 0;
  readonly #strict: boolean;

  constructor({ strict = false, explain = false }: { strict?: boolean; explain?: boolean }) {
    this.#strict = strict;
    this.leftOut = explain ? [] : undefined;
  }

  readonly report = (finding: Finding): void => this.findings.add(finding);

  readonly warn = (warning: Warning): void => this.report({ severity: "warning", ...warning });

  readonly lose = (warning: Warning): void => {
    this.losses++;
    this.report({ severity: this.#strict ? "error" : "warning", ...warning });
  };

  readonly skip = (reason: string, detail: string, place: Place): void => {
    this.skipped[reason] = (this.skipped[reason] ?? 0) + 1;
    this.leftOut?.push({ ...place, reason, detail });
  };

  /** The error for a build that declines to publish, with all that it found on the way. */
  refusal(code: ErrorCode, message: string, hint?: string): SitemapError {
    return new SitemapError(code, message, { hint, findings: this.findings.findings, leftOut: this.leftOut });
  }

  readonly note = (text: string): void => {
    if (!this.notes.includes(text)) this.notes.push(text);
  };
}
