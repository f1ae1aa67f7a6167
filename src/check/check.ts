import { SitemapError } from "../base/error.js";
import type { RuleLevel } from "../findings/log.js";
import type { RuleId } from "../findings/rules.js";
import { type TargetOptions, targetName } from "../read/target.js";
import type { CheckResult } from "./result.js";

export interface CheckOptions extends TargetOptions {
  /** Turns rules off, or changes their severity. */
  rules?: Readonly<Partial<Record<RuleId, RuleLevel>>>;
  /** How many findings of each rule to keep. All are counted. Default: 100. */
  maxFindings?: number;
  /** Repair local files in place first, and report what remains. */
  fix?: boolean;
}

/**
 * Validates sitemaps. A target is a file, a folder, `-` for stdin, a sitemap's URL or a site's. Indexes are followed.
 * What is wrong with a sitemap is a finding: it throws only when a target cannot be read at all.
 *
 * @example
 * const { summary, findings } = await check("dist", { site: "https://example.com" });
 */
export async function check(
  targets: string | URL | readonly (string | URL)[],
  options: CheckOptions = {},
): Promise<CheckResult> {
  const names = [targets].flat().map(targetName);
  if (names.length === 0) {
    throw new SitemapError("usage", "There is nothing to check.", { hint: "Name a file, a folder or a URL." });
  }
  const { CheckRun } = await import("./run.js");
  const run = new CheckRun(options);
  await run.read(names);
  return run.result();
}
