import { isRemote } from "../base/address.js";
import { Column } from "../base/column.js";
import { SitemapError } from "../base/error.js";
import { isRecord } from "../base/json.js";
import { TextStore } from "../base/text-store.js";
import { UrlTable } from "../base/url-table.js";
import { toFinding } from "../findings/log.js";
import { DIFF, type DiffOptions } from "../options/read.js";
import { checkOptions } from "../options/schema.js";
import { dateTime } from "../protocol/date.js";
import { spellUrl, urlKey } from "../protocol/url.js";
import type { FoundEntry } from "../read/row.js";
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

/** Values in the order of their coming, as JSON outside the garbage-collected heap. */
class StoredList<Value> implements Iterable<Value> {
  length = 0;
  readonly #texts = new TextStore();

  push(value: Value): void {
    this.#texts.set(this.length++, JSON.stringify(value));
  }

  *[Symbol.iterator](): Generator<Value> {
    for (let at = 0; at < this.length; at++) yield JSON.parse(this.#texts.get(at));
  }
}

/** A result that can be printed without making an object of each of millions of changes at once. */
export interface Differences {
  added: StoredList<string>;
  removed: StoredList<string>;
  changed: StoredList<DiffResult["changed"][number]>;
  unchanged: number;
  /** How a list was read. */
  notes: string[];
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
  const { added, removed, changed, unchanged } = await compare(oldTarget, newTarget, options);
  return { added: [...added], removed: [...removed], changed: [...changed], unchanged };
}

export async function compare(
  oldTarget: string | URL,
  newTarget: string | URL,
  options: DiffOptions,
): Promise<Differences> {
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
  const [added, removed] = [new StoredList<string>(), new StoredList<string>()];
  const result: Omit<Differences, "notes"> = { added, removed, changed: new StoredList(), unchanged: 0 };
  const idOf = ({ loc }: FoundEntry): number => urls.add(urlKey((isRemote(loc) && spellUrl(loc)) || loc));

  const oldNotes = await eachEntry(oldTarget, checked, (entry) => {
    const id = idOf(entry);
    if (!oldEntries.has(id)) oldEntries.set(id, JSON.stringify(entry));
  });
  const oldCount = urls.size;
  const newNotes = await eachEntry(newTarget, checked, (entry) => {
    const id = idOf(entry);
    if (isInNew.get(id)) return;
    isInNew.set(id, 1);
    const old = oldEntries.get(id);
    const fields = old === "" || old === JSON.stringify(entry) ? {} : changesBetween(JSON.parse(old), entry);
    if (old === "") added.push(entry.loc);
    else if (Object.keys(fields).length > 0) result.changed.push({ loc: entry.loc, fields });
    else result.unchanged++;
  });
  for (let id = 0; id < oldCount; id++) if (!isInNew.get(id)) removed.push(JSON.parse(oldEntries.get(id)).loc);
  return { ...result, notes: [...oldNotes, ...newNotes] };
}

/** Gives the reader's notes. */
async function eachEntry(
  target: string | URL,
  options: DiffOptions,
  take: (entry: FoundEntry) => void,
): Promise<string[]> {
  const { EntryReader } = await import("../sources/entry-reader.js");
  const reader = new EntryReader(targetName(target), { ...options, follow: true });
  for await (const { entries } of reader.entryBatches()) for (const entry of entries()) take(entry);
  reader.assertWhole();
  return reader.notes;
}

function changesBetween(before: FoundEntry, after: FoundEntry): FieldChanges {
  const changes: Record<string, object> = {};
  for (const field of FIELDS) {
    const [old, now] = [before[field], after[field]];
    if (old !== now && meaningOf(old) !== meaningOf(now)) changes[field] = { old, new: now };
  }
  return changes;
}

/** One moment in two zones is one date, and the order of a list or of keys means nothing. */
function meaningOf(value: FoundEntry[Field]): string | number | undefined {
  if (typeof value === "string") return dateTime(value) || value.toLowerCase();
  if (typeof value !== "object") return value;
  const sortKeys = (_key: string, part: unknown): unknown =>
    isRecord(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part;
  return [value]
    .flat()
    .map((item) => JSON.stringify(item, sortKeys))
    .sort()
    .join();
}
