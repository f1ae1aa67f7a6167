import type { Finding } from "../../base/finding.js";

/** Counts of distinct URLs. */
export interface WriteResult {
  added: number;
  changed: number;
  removed: number;
  /** Already as asked, or left out by `include` or `exclude`. */
  unchanged: number;
  /** Warnings, such as for a translation that is not stored yet. */
  findings: Finding[];
}

export interface RefreshResult extends WriteResult {
  /** The pages that should not be listed, and why. */
  leftOut: { url: string; reason: string; detail: string }[];
}
