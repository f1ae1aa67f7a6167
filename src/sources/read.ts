import { quote } from "../base/wording.js";
import { LIST, type ReadOptions } from "../options/read.js";
import { checkOptions } from "../options/schema.js";
import type { Entry } from "../protocol/entry.js";
import { spellChangefreq, spellPriority } from "../protocol/fields.js";
import { targetName } from "../read/target.js";

/**
 * The entries of a sitemap, an index, a feed, or any list that `build` reads. The target is a file, a folder, `-` for
 * stdin, a sitemap's URL or a site's. A sitemap's values are unescaped and trimmed, but not validated: `check` does that.
 *
 * When entries may be missing, as from a truncated file or a sitemap that fails, it gives all that it can read and
 * then throws a `SitemapError` whose `findings` say why.
 *
 * @example
 * for await (const entry of read("https://example.com/sitemap.xml")) console.log(entry.loc);
 */
export async function* read(target: string | URL, options: ReadOptions = {}): AsyncGenerator<Entry, void, undefined> {
  const { checked, warnings } = checkOptions(LIST, options);
  const { EntryReader } = await import("./entry-reader.js");
  const reader = new EntryReader(targetName(target), checked);
  for (const fault of warnings) reader.report(fault);
  for await (const { rows, entries, placeOf } of reader.entryBatches()) {
    for (const [at, entry] of entries().entries()) {
      for (const [field, spell] of TYPED_FIELDS) {
        if (entry[field] === undefined) continue;
        const value = spell(entry[field]);
        Object.assign(entry, { [field]: value });
        if (value !== undefined) continue;
        delete entry[field];
        const found = rows[at]?.[field];
        const message = `The ${field} ${quote(found)} is not valid, and was left out.`;
        reader.report({ rule: `${field}-invalid`, field, value: found, message, ...placeOf(at), url: entry.loc });
      }
      yield entry as Entry;
    }
  }
  reader.assertWhole();
}

/** The fields whose type in an `Entry` cannot hold every value that a file can. */
const TYPED_FIELDS = [
  ["changefreq", spellChangefreq],
  ["priority", spellPriority],
] as const;
