import { SitemapError } from "../../base/error.js";
import type { Site } from "../../protocol/site.js";
import type { Layout } from "../../sitemap/files/layout.js";
import { languageCode } from "../../sitemap/translations/language-folders.js";
import type { Database } from "./database.js";
import { Edit } from "./edit.js";
import type { StoreOptions } from "./options.js";
import { migrate, readStoreRow, type StoreRow } from "./schema.js";

/** What shapes the stored files. It lives in the store, so that all processes that share one write it alike. */
type Settings = Partial<Pick<StoreRow, "max_urls" | "max_bytes" | "x_default">>;

/** Only those that the options name: the others stay as the store has them. */
export function givenSettings({ maxUrls, maxBytes, xDefault }: StoreOptions, layout: Layout): Settings {
  const settings: Settings = {};
  if (maxUrls !== undefined) settings.max_urls = layout.maxUrls;
  if (maxBytes !== undefined) settings.max_bytes = layout.maxBytes;
  if (xDefault !== undefined) settings.x_default = xDefault === "none" ? null : languageCode("--x-default", xDefault);
  return settings;
}

/** Migrates the tables, claims them for the site, and brings the entries in line with settings that changed. */
export function prepareStore(database: Database, site: Site, given: Settings): Promise<void> {
  return database.write(async (session) => {
    await migrate(session);
    const stored = await readStoreRow(session);
    if (stored.site !== "" && stored.site !== site.base) {
      throw new SitemapError("usage", `${database.name} holds the sitemap of ${stored.site}, not of ${site.base}.`, {
        hint: "Correct --site, or give this site a store of its own with --store.",
      });
    }
    const wanted = { ...stored, ...given, site: site.base };
    if (JSON.stringify(wanted) === JSON.stringify(stored)) return;
    const sql = "update sitemapsmith_store set site = ?, max_urls = ?, max_bytes = ?, x_default = ?";
    await session.query(sql, wanted.site, wanted.max_urls, wanted.max_bytes, wanted.x_default);
    await Edit.run(session, site, async (edit) => {
      for (const file of edit.files.overfull()) await edit.renew("file = ?", file);
      if (wanted.x_default !== stored.x_default) await edit.renew("cluster is not null");
    });
  });
}
