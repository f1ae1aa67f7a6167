import type { CheckOptions } from "../check/check.js";
import type { ParameterOptions } from "../protocol/parameters.js";

export interface AuditOptions extends Omit<CheckOptions, "fix">, ParameterOptions {
  /** The sitemap to audit, as a file, a URL or a path below the target. Default: the one that `check` finds. */
  sitemap?: string;
  /** Look at only this many of the listed URLs, and follow no links. */
  sample?: number;
  /** Chooses the sample. Default: 1. */
  seed?: number;
  /** Compare only the paths below the site that match one of these globs. */
  include?: readonly string[];
  /** Do not compare the paths below the site that match one of these globs. */
  exclude?: readonly string[];
  /** Expect PDFs and office documents to be listed too. */
  documents?: boolean;
  /** Also request the images and videos that are on other hosts. */
  externalMedia?: boolean;
}
