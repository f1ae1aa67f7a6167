import type { Finding } from "../../base/finding.js";
import type { Log } from "../../findings/log.js";
import { gatherEntries } from "../../generate/gather/gather-entries.js";
import type { BuildOptions } from "../../options/build.js";
import { lastId, pathKey, type Revision, removedAmong } from "../store/entry-table.js";
import { storedPage } from "../store/page-look.js";
import type { SitemapStore } from "../store/sitemap-store.js";

export interface Loaded {
  added: number;
  /** URLs that the store has, or had until they were removed. */
  known: number;
  log: Log;
}

/**
 * Adds the URLs of sources that the store has never had. So a restart with the same command undoes no write.
 * The first load into an empty store is a move and no change, and stays out of the outbox.
 */
export async function loadSources(store: SitemapStore, options: BuildOptions): Promise<Loaded> {
  const { site } = store;
  const isMove = (await lastId(store.database)) === 0;
  const findings: Finding[] = [];
  let [added, total] = [0, 0];
  // The store applies the transform itself.
  const log = await gatherEntries({ ...options, site: site.base, transform: undefined }, async (entries) => {
    const revisions = new Map<string, Revision>();
    for (const { entry, memory } of entries) {
      const page = memory && storedPage(memory, entry, options.content);
      revisions.set(pathKey(site, entry.loc), (stored) => stored ?? { entry, page });
    }
    const result = await store.edit(async (edit) => {
      if (isMove) edit.announces = false;
      for (const path of await removedAmong(edit.session, [...revisions.keys()])) revisions.delete(path);
      await edit.revise(revisions);
    });
    added += result.added;
    total += entries.length;
    // A translation that is missing now may be in the next batch.
    findings.push(...result.findings.filter(({ rule }) => rule !== "hreflang-return"));
  });
  for (const finding of findings) log.relay(finding);
  return { added, known: total - added, log };
}
