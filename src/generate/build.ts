import { Log } from "../findings/log.js";
import { BUILD, type BuildOptions } from "../options/build.js";
import { checkOptions } from "../options/schema.js";
import { outOf, outputAt, STDOUT } from "../publish/location.js";
import { Publication } from "../publish/publication.js";
import { BuildRun } from "./build-run.js";
import type { Guide } from "./gather/guide.js";
import { sourcesOf, withSources } from "./gather/open-sources.js";
import { namingOutage } from "./refusals.js";
import type { BuildResult } from "./result.js";
import type { Company } from "./sites/company.js";

/**
 * Builds sitemap files from folders, crawls, lists and databases. On any failure the old files stay as they were.
 *
 * @example
 * const { urls, files } = await build({ site: "https://example.com", sources: ["dist"] });
 */
export function build(options: BuildOptions): Promise<BuildResult> {
  return guidedBuild(options);
}

/** @internal */
export async function guidedBuild(options: BuildOptions, guide?: Guide): Promise<BuildResult> {
  const { checked, warnings } = checkOptions(BUILD, options);
  return buildChecked(checked, new Log(checked, warnings), { guide });
}

/** @internal */
export async function buildChecked(
  checked: BuildOptions,
  log: Log,
  { guide, company }: { guide?: Guide; company?: Company },
): Promise<BuildResult> {
  sourcesOf(checked);
  checked.signal?.throwIfAborted();
  const out = outOf(checked);
  const publication =
    out === STDOUT
      ? undefined
      : new Publication(await outputAt(out, checked), checked.dryRun ?? false, checked.gzipLevel);
  try {
    // The lock comes before the sources, since the output may be one of them.
    await publication?.open();
    return await withSources(checked, log, (sources) =>
      new BuildRun({ ...sources, guide }, checked, { out, publication, log, company }).run(),
    );
  } catch (error) {
    throw namingOutage(error, log);
  } finally {
    await publication?.output.close();
  }
}
