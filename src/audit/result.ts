import type { CheckResult } from "../check/result.js";

/** What can become of a listed URL. `unchecked` ones lay outside the sample, the site or the part that was crawled. */
export const OUTCOMES = [
  "indexable",
  "redirect",
  "not-canonical",
  "noindex",
  "blocked",
  "soft-404",
  "not-found",
  "failed",
  "unchecked",
] as const;

export type PageOutcome = (typeof OUTCOMES)[number];

/** The sitemap against the site's indexable pages. */
export interface Coverage {
  /** Listed, indexable and linked. */
  both: number;
  /** Listed, but not indexable or not linked. */
  onlyListed: number;
  /** Indexable, but not listed. */
  onlyLinked: number;
  /** False if some pages were not reached. Then `both` also holds the listed pages to which no link was seen. */
  complete: boolean;
}

export interface AuditResult extends CheckResult {
  /** The public address of the site. */
  site: string;
  /** The distinct listed URLs, by what became of them. */
  outcomes: Record<PageOutcome, number>;
  /** Absent for a sample, which follows no links. */
  coverage?: Coverage;
}
