import { Column } from "../base/column.js";
import { SitemapError } from "../base/error.js";
import { compact } from "../base/json.js";
import { TextStore } from "../base/text-store.js";
import { UrlTable } from "../base/url-table.js";
import { toFinding } from "../findings/log.js";
import { DIFF, type DiffOptions } from "../options/read.js";
import { checkOptions } from "../options/schema.js";
import { dateTime } from "../protocol/date.js";
import { spellUrl, urlKey } from "../protocol/url.js";
import { type FoundEntry, foundEntry } from "../read/row.js";
import { targetName } from "../read/target.js";

type Field = Exclude<keyof FoundEntry, "loc">;

/** `old` or `new` is absent where that side lacks the field. */
export type FieldChanges = { [Name in Field]?: { old?: FoundEntry[Name]; new?: FoundEntry[Name] } };

export interface DiffResult {
  /** In the order of the new sitemap. */
  added: string[];
  /** In the order of the old sitemap. */
  removed: string[];
  changed: { loc: string; fields: FieldChanges }[];
  /** How many URLs are the same in both. */
  unchanged: number;
}

const FIELDS: readonly Field[] = ["lastmod", "changefreq", "priority", "images", "videos", "news", "alternates"];

/**
 * The URLs added, removed and changed between two targets, however their entries are ordered or cut into files.
 * It throws if either cannot be read whole, since missing entries would pass for changes.
 *
 * @example
 * const { added, removed } = await diff("https://example.com", "dist");
 */
export async function diff(
  oldTarget: string | URL,
  newTarget: string | URL,
  options: DiffOptions = {},
): Promise<DiffResult> {
  const { checked, warnings } = checkOptions(DIFF, options);
  for (const fault of warnings) checked.onFinding?.(toFinding(fault, "warning"));
  if (oldTarget === "-" && newTarget === "-") {
    throw new SitemapError("usage", "Only one side can come from stdin.", {
      hint: "Name a file or URL for the other.",
    });
  }
  const urls = new UrlTable();
  const oldEntries = new TextStore();
  const isInNew = new Column(Uint8Array);
  const result: DiffResult = { added: [], removed: [], changed: [], unchanged: 0 };
  const idOf = ({ loc }: FoundEntry): number => urls.add(urlKey((/^https?:\/\//i.test(loc) && spellUrl(loc)) || loc));

  await eachEntry(oldTarget, checked, (entry) => {
    const id = idOf(entry);
    if (!oldEntries.has(id)) oldEntries.set(id, JSON.stringify(entry));
  });
  const oldCount = urls.size;
  await eachEntry(newTarget, checked, (entry) => {
    const id = idOf(entry);
    if (isInNew.get(id)) return;
    isInNew.set(id, 1);
    const old = oldEntries.get(id);
    const fields = old === "" || old === JSON.stringify(entry) ? {} : changesBetween(JSON.parse(old), entry);
    if (old === "") result.added.push(entry.loc);
    else if (Object.keys(fields).length > 0) result.changed.push({ loc: entry.loc, fields });
    else result.unchanged++;
  });
  for (let id = 0; id < oldCount; id++) if (!isInNew.get(id)) result.removed.push(JSON.parse(oldEntries.get(id)).loc);
  return result;
}

async function eachEntry(target: string | URL, options: DiffOptions, take: (entry: FoundEntry) => void): Promise<void> {
  const { SitemapReader } = await import("../read/reader.js");
  const reader = new SitemapReader(targetName(target), { ...options, follow: true });
  for await (const { rows } of reader.batches()) for (const row of rows) take(foundEntry(row));
  reader.assertWhole();
}

function changesBetween(before: FoundEntry, after: FoundEntry): FieldChanges {
  const changed = FIELDS.filter((field) => meaningOf(before[field]) !== meaningOf(after[field]));
  return Object.fromEntries(changed.map((field) => [field, compact({ old: before[field], new: after[field] })]));
}

/** One moment in two zones is one date, and the order of a list means nothing. */
function meaningOf(value: FoundEntry[Field]): string | number | undefined {
  if (typeof value === "string") return dateTime(value) || value.toLowerCase();
  if (typeof value !== "object") return value;
  return [value]
    .flat()
    .map((item) => JSON.stringify(item))
    .sort()
    .join();
}
