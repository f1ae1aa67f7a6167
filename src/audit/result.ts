import type { CheckResult } from "../check/result.js";
import type { OldUrl } from "./against/old-url.js";
import type { Indexing } from "./indexing/result.js";
import type { PageOutcome, PageRow } from "./pages/row.js";
import type { Section } from "./pages/sections.js";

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
  /** With `against`: where each old URL leads now, in their order. */
  against?: OldUrl[];
  /** A row for each URL that was seen: the listed ones, then the others. With a sample, only its own. */
  pages: PageRow[];
  /** Counts for each top-level path, the worst first. */
  sections: Section[];
  /** With logs or Search Console: what the engines did. The findings with the most at stake then come first. */
  indexing?: Indexing;
}
