import { SitemapError } from "../base/error.js";
import type { CheckResult } from "./result.js";

/** A firewall or a login kept a run from its target. What it found out about that is still worth a report. */
export class UnreadError extends SitemapError {
  readonly result: CheckResult;

  constructor({ code, message, hint }: SitemapError, result: CheckResult) {
    super(code, message, { hint, findings: result.findings });
    this.result = result;
  }
}
