import { SitemapError } from "../../base/error.js";
import { groupBy } from "../../base/groups.js";
import type { IdList } from "../../base/id-list.js";
import { formatNumber } from "../../base/wording.js";
import type { Collection } from "../collection.js";
import { Allocator, nameFiles } from "./allocator.js";
import { Load, SitemapFile } from "./sitemap-file.js";

/** A file of the last build, with those of its entries that are still there, in their order. */
export interface FormerFile {
  group: string;
  number: number;
  ids: IdList;
}

export interface Plan {
  files: SitemapFile[];
  /** Whether the entry point is an index of the files, rather than the only file. */
  indexed: boolean;
  entryPoint: string;
  /** The addresses of other systems' sitemaps, which the index names too. */
  added?: readonly string[];
}

const emptiestFirst = (files: readonly SitemapFile[]): SitemapFile[] => files.toSorted((a, b) => a.fill - b.fill);

/** Decides which entries go into which file. An entry stays where it was, so that one change rewrites few files. */
export function planFiles(entries: Collection, former: readonly FormerFile[] = []): Plan {
  const { layout } = entries;
  const allocator = new Allocator(layout);
  function place(id: number): void {
    if (!allocator.place(entries.groupOf(id), id, entries.bytesOf(id), entries.extensionsOf(id)))
      throw entryTooLarge(entries, id);
  }
  const placed = new Uint8Array(entries.size);
  const kept = byGroup(former).flatMap((files) => {
    const evicted = new Load();
    const refilled = files.map((file) => refill(entries, file, placed, evicted)).filter(({ urls }) => urls > 0);
    // Entries pushed out of a file that overflowed move together, so that only one other file changes.
    if (!emptiestFirst(refilled)[0]?.takeAll([evicted])) evicted.ids.values.forEach(place);
    return refilled;
  });
  allocator.offer(emptiestFirst([...kept, ...allocator.added]));
  for (let id = 0; id < entries.size; id++) if (!placed[id]) place(id);

  const files = byGroup([...kept, ...allocator.added]).flatMap(mergeSmall);
  const [only] = files;
  if (!only || layout.needsIndex(files.length))
    return { files: nameFiles(layout, files), indexed: true, entryPoint: layout.indexName };
  only.number = 1;
  only.path = layout.singleName;
  return { files, indexed: false, entryPoint: only.path };
}

function byGroup<File extends { group: string }>(files: readonly File[]): File[][] {
  return [...groupBy(files, ({ group }) => group).values()];
}

function refill(
  entries: Collection,
  { group, number, ids }: FormerFile,
  placed: Uint8Array,
  evicted: Load,
): SitemapFile {
  const file = new SitemapFile(entries.layout, group, number);
  for (const id of ids.values) {
    if (entries.groupOf(id) !== group) continue;
    placed[id] = 1;
    const [bytes, extensions] = [entries.bytesOf(id), entries.extensionsOf(id)];
    if (!file.take(id, bytes, extensions)) evicted.add(id, bytes, extensions);
  }
  return file;
}

/** Files merge when together they are at most half full, so that they do not split again soon, or when one is enough. */
function mergeSmall(given: SitemapFile[]): SitemapFile[] {
  const [first, ...others] = given;
  if (first?.takeAll(others)) return [first];
  for (let files = given; ; ) {
    const [smallest, second] = emptiestFirst(files);
    if (!smallest || !second || smallest.fill + second.fill > 0.5 || !second.takeAll([smallest])) return files;
    files = files.filter((file) => file !== smallest);
  }
}

function entryTooLarge(entries: Collection, id: number): SitemapError {
  const size = entries.bytesOf(id) + entries.layout.frameBytes(entries.extensionsOf(id));
  return new SitemapError(
    "too-large",
    `A file with only ${entries.locOf(id)} would take ${formatNumber(size)} bytes.`,
    {
      hint: `Raise --max-bytes, which is ${formatNumber(entries.layout.maxBytes)}.`,
    },
  );
}
