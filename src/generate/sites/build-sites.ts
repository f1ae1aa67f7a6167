import { SitemapError } from "../../base/error.js";
import { Log } from "../../findings/log.js";
import { checkOptions } from "../../options/schema.js";
import { BUILD_COMMAND, type SitesOptions } from "../../options/sites.js";
import { buildChecked } from "../build.js";
import type { BuildResult } from "../result.js";
import { Company } from "./company.js";
import { siteBuilds } from "./site-options.js";

/** A site that was built, or why it was not. */
type SiteOutcome = (BuildResult & { error?: undefined }) | { site: string; error: SitemapError };

export interface SitesResult {
  /** In the order in which they were given. */
  sites: SiteOutcome[];
}

/**
 * Builds several sites from shared sources, each with its own output and state, and with hreflang links across them.
 * A site that fails keeps its old files and has an `error`, and the others are still built.
 *
 * @example
 * const { sites } = await buildSites({
 *   sources: ["products.csv"],
 *   sites: [{ site: "https://example.com" }, { site: "https://example.de" }],
 * });
 */
export async function buildSites(options: SitesOptions): Promise<SitesResult> {
  const { checked, warnings } = checkOptions(BUILD_COMMAND, options);
  if (!checked.sites) throw new SitemapError("usage", 'There are no "sites" to build.');
  const builds = siteBuilds(checked);
  const company = new Company(builds);
  const runs: { site: string; ended: Promise<BuildResult | { thrown: unknown }>; waits: boolean }[] = [];
  const sites: SiteOutcome[] = [];
  const unexpected: unknown[] = [];
  try {
    for (const build of builds) {
      const log = new Log(build.options, warnings);
      const ended = buildChecked(build.options, log, { company }).catch((thrown: unknown) => ({ thrown }));
      const waits = await company.arrives(ended);
      runs.push({ site: build.site.base, ended, waits });
      if (!waits && !checked.signal?.aborted) await company.standIn(build);
    }
  } finally {
    // Each waiting build holds a lock.
    for (const { site, ended, waits } of runs) {
      if (waits) company.release();
      const outcome = await ended;
      if (!("thrown" in outcome)) sites.push(outcome);
      else if (outcome.thrown instanceof SitemapError) sites.push({ site, error: outcome.thrown });
      else unexpected.push(outcome.thrown);
    }
  }
  if (unexpected.length > 0) throw unexpected[0];
  return { sites };
}
