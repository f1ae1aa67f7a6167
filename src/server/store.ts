import { Log } from "../findings/log.js";
import { STORE, type StoreOptions } from "../options/live.js";
import { checkOptions } from "../options/schema.js";
import type { EntrySource } from "../protocol/entry.js";
import type { SitemapHandler } from "./respond.js";
import type { RefreshResult, WriteResult } from "./store/result.js";
import { SitemapStore } from "./store/sitemap-store.js";

export type { RefreshResult, StoreOptions, WriteResult };

/** A sitemap in a database. Each write is all or nothing, and is on disk when it resolves. */
export interface StoredSitemap {
  /** Adds entries, or replaces those with the same URL. A bad row or field rejects with the code `invalid-entry`. */
  upsert(entries: EntrySource): Promise<WriteResult>;
  /** Removes URLs. One that is not there counts as unchanged. */
  remove(urls: Iterable<string | URL>): Promise<WriteResult>;
  /** Fetches these pages of the site, and adds, redates or removes each as a build would. */
  refresh(urls: Iterable<string | URL>): Promise<RefreshResult>;
  /** Serves the sitemap's files. It takes no writes. */
  handler: SitemapHandler;
  /** Lets running writes end, then closes the database. */
  close(): Promise<void>;
}

/**
 * Opens the sitemap in an SQLite file or in PostgreSQL, and creates or migrates its tables.
 *
 * @example
 * const sitemap = await openSitemap({ site: "https://example.com", store: "sitemap.db" });
 * await sitemap.upsert([{ loc: "/news/launch", lastmod: new Date() }]);
 */
export async function openSitemap(options: StoreOptions): Promise<StoredSitemap> {
  const { checked, warnings } = checkOptions(STORE, options);
  const store = await SitemapStore.open(checked, new Log(checked, warnings).findings);
  return {
    upsert: (entries) => store.upsert(entries),
    remove: (urls) => store.remove(urls),
    refresh: (urls) => store.refresh(urls),
    handler: store.handler,
    close: () => store.close(),
  };
}
