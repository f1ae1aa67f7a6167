import { UrlTable } from "../../base/url-table.js";
import { Log } from "../../findings/log.js";
import type { BuildOptions } from "../../options/build.js";
import type { GroupedEntry } from "../../protocol/entry.js";
import type { Site } from "../../protocol/site.js";
import { urlKey } from "../../protocol/url.js";
import type { EntrySink } from "../../sitemap/index.js";
import { Past } from "../../state/past.js";
import type { PageMemory } from "../../state/state-format.js";
import { Gatherer } from "./gather.js";
import { withSources } from "./open-sources.js";

export interface GatheredEntry {
  entry: GroupedEntry;
  /** Present for pages. */
  memory: PageMemory | undefined;
}

/** Reads sources as a first build does, and hands over their distinct entries in batches instead of writing them. */
export function gatherEntries(
  options: BuildOptions,
  onEntries: (entries: GatheredEntry[]) => Promise<void>,
): Promise<Log> {
  const log = new Log({ rules: options.rules });
  return withSources(options, log, async (sources) => {
    const batch: GatheredEntry[] = [];
    await new Gatherer(sources, options, {
      sink: distinctUrls(sources.site),
      log,
      past: new Past(sources.site),
      remembers: true,
      onListed: (entry, page) => void batch.push({ entry, memory: page?.memory }),
      onBatch: () => (batch.length > 0 ? onEntries(batch.splice(0)) : Promise.resolve()),
    }).run();
    return log;
  });
}

function distinctUrls(site: Site): EntrySink {
  const urls = new UrlTable();
  return { site, add: ({ loc }) => urls.size === urls.add(urlKey(loc)) };
}
