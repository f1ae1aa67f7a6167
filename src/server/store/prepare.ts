import { SitemapError } from "../../base/error.js";
import type { StoreOptions } from "../../options/live.js";
import type { Site } from "../../protocol/site.js";
import type { Database } from "./database.js";
import { Edit } from "./edit.js";
import { migrate, readStoreRow } from "./schema.js";
import { requireFunctions, type Settings, saveSettings, storedSettings } from "./settings.js";

/** Creates the tables, claims them for the site, and brings all entries in line with settings that changed. */
export function prepareStore(
  database: Database,
  site: Site,
  options: StoreOptions,
  given: Settings,
): Promise<Settings> {
  return database.write(async (session) => {
    await migrate(session, 1);
    const row = await readStoreRow(session);
    if (row.site !== "" && row.site !== site.base) {
      throw new SitemapError("usage", `${database.name} holds the sitemap of ${row.site}, not of ${site.base}.`, {
        hint: "Correct --site, or give this site a store of its own with --store.",
      });
    }
    if (row.site === "") await session.query("update sitemapsmith_store set site = ?", site.base);
    const stored = storedSettings(row);
    const wanted = { ...stored, ...given };
    requireFunctions(wanted, options);
    const changed = (...keys: string[]): boolean =>
      Object.entries(given).some(
        ([key, value]) => keys.includes(key) && JSON.stringify(value) !== JSON.stringify(stored[key as keyof Settings]),
      );
    if (!changed(...Object.keys(given))) return wanted;
    await saveSettings(session, wanted);
    await Edit.run(session, site, options, async (edit) => {
      if (changed("stylesheet", "splitBy")) edit.files.touchAll();
      if (changed("languages")) await session.query("delete from sitemapsmith_ties");
      if (changed("languages", "splitBy")) await edit.renew("true");
      else if (changed("xDefault")) await edit.renew("cluster is not null");
      if (changed("transform")) await edit.transformAll(stored.transform === undefined);
      for (const file of edit.files.overfull()) await edit.evictFrom(file);
    });
    return wanted;
  });
}
