import type { Finding } from "../base/finding.js";
import type { BaselineResult } from "../findings/baseline.js";
import type { Arrival } from "../read/arrival.js";

/** One file that was read, or whose address answered with a failure. */
export interface CheckedFile {
  file: string;
  format: "urlset" | "index" | "text" | "rss" | "atom" | "unknown";
  /** Its entries, or an index's rows. */
  urls: number;
  /** Before compression. */
  bytes: number;
  /** How a remote file arrived. */
  fetch?: Arrival;
  /** The same with `asGooglebot`, for the first five files, if the server answered. */
  fetchAsGooglebot?: Arrival;
}

/** One file that `fix` rewrote. */
export interface FixedFile {
  file: string;
  /** How many edits were made for each rule. */
  repairs: Record<string, number>;
}

export interface CheckResult {
  /** Exact, however many findings were kept. */
  summary: { files: number; urls: number; errors: number; warnings: number };
  /** At most `maxFindings` of each rule. */
  findings: Finding[];
  /** The exact number of findings of each rule. */
  counts: Record<string, number>;
  /** How many findings were counted and not kept. */
  omitted: number;
  files: CheckedFile[];
  /** URLs by the month of their lastmod (`2026-03`). Those without a valid date are under `none`. */
  lastmodByMonth: Record<string, number>;
  /** What a reader should know about the run, such as rules that could not apply. */
  notes: string[];
  /** With `fix`. The findings are then those that remain. */
  fixed?: FixedFile[];
  /** With `baseline`. The findings, counts and summary are then those of the new findings alone. */
  baseline?: BaselineResult;
}
