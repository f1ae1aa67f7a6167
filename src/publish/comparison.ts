import { countOf, formatNumber } from "../base/wording.js";
import type { Log } from "../findings/log.js";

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

  /** Refuses a build that loses more than the allowed percentage of the last one's URLs. */
  guard(urls: number, log: Log, maxShrink: number | string = "50%"): void {
    const maxShare = Number.parseFloat(String(maxShrink)) / 100;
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
