import { invalidOption } from "../base/option-check.js";
import { countOf, formatNumber } from "../base/wording.js";
import type { BuildLog } from "../generate/build-log.js";

export interface Changes {
  added: number;
  changed: number;
  removed: number;
}

const SHOWN_LOSSES = 5;
/** Smaller sites change by large shares in the normal course of things. */
const MIN_GUARDED_URLS = 20;

/** This build's URLs held against the last build's. */
export class Comparison {
  kept = 0;
  changed = 0;
  removed = 0;
  readonly #lost: string[] = [];

  lose(loc: string): void {
    if (this.removed++ < SHOWN_LOSSES) this.#lost.push(loc);
  }

  changes(urls: number): Changes {
    return { added: urls - this.kept, changed: this.changed, removed: this.removed };
  }

  /** Refuses a build that loses more than `maxShare` of the last one's URLs. */
  guard(maxShare: number, urls: number, log: BuildLog): void {
    const before = this.kept + this.removed;
    if (before < MIN_GUARDED_URLS || this.removed <= before * maxShare + 1e-9) return;
    const share = `${Math.round((this.removed / before) * 100)}%`;
    const rest = this.removed > SHOWN_LOSSES ? [`… and ${formatNumber(this.removed - SHOWN_LOSSES)} more`] : [];
    const summary = `This build lists ${countOf(urls, "URL")} and loses ${formatNumber(this.removed)} of the last build's ${formatNumber(before)} (${share}). The old files were kept. Lost:`;
    throw log.refusal(
      "shrink",
      [summary, ...this.#lost, ...rest].join("\n"),
      `If that is meant, run it once with --force, or raise --max-shrink from ${Number((maxShare * 100).toFixed(2))}%.`,
    );
  }
}

/** `50%`, or a share from 0 to 1. A bare number above 1 is a percentage. */
export function parseMaxShrink(given: number | string = "50%"): number {
  const [, digits, percent] = /^(\d+(?:\.\d+)?|\.\d+) ?(%?)$/.exec(String(given).trim()) ?? [];
  const share = percent || Number(digits) > 1 ? Number(digits) / 100 : Number(digits);
  // A bare 1 could be 1% or all.
  if (share < 1 || (share === 1 && digits !== "1")) return share;
  throw invalidOption("--max-shrink", given, "a percentage from 0% to 100%");
}
