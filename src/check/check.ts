import { SitemapError } from "../base/error.js";
import { Log } from "../findings/log.js";
import { CHECK, type CheckOptions } from "../options/check.js";
import { callback } from "../options/kinds.js";
import { checkOptions } from "../options/schema.js";
import { targetName } from "../read/target.js";
import { withBaseline } from "./gate.js";
import type { CheckResult } from "./result.js";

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
  // Tests put their own DNS in.
  const { checked, warnings } = checkOptions({ ...CHECK, resolver: callback() }, options);
  const names = [targets].flat().map(targetName);
  if (names.length === 0) {
    throw new SitemapError("usage", "There is nothing to check.", { hint: "Name a file, a folder or a URL." });
  }
  const { CheckRun } = await import("./run.js");
  const run = new CheckRun(checked, new Log(checked, warnings));
  return withBaseline(names, checked, run.log, async () => {
    await run.read(names);
    return run.result();
  });
}
