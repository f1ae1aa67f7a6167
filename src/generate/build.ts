import { outOf, outputAt, STDOUT } from "../publish/location.js";
import { Publication } from "../publish/publication.js";
import { BuildLog } from "./build-log.js";
import { BuildRun } from "./build-run.js";
import { sourcesOf, withSources } from "./gather/open-sources.js";
import type { BuildOptions, BuildResult } from "./options.js";

/**
 * Builds sitemap files from folders, crawls, lists and databases. On any failure the old files stay as they were.
 *
 * @example
 * const { urls, files } = await build({ site: "https://example.com", sources: ["dist"] });
 */
export async function build(options: BuildOptions): Promise<BuildResult> {
  sourcesOf(options);
  options.signal?.throwIfAborted();
  const log = new BuildLog(options);
  const out = outOf(options);
  const publication =
    out === STDOUT ? undefined : new Publication(await outputAt(out, options), options.dryRun ?? false);
  try {
    // The lock comes before the sources, since the output may be one of them.
    await publication?.open();
    return await withSources(options, log, (sources) =>
      new BuildRun(sources, options, { out, publication, log }).run(),
    );
  } finally {
    await publication?.output.close();
  }
}
