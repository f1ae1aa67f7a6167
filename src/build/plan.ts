import { SitemapError } from "../protocol/error.js";
import { MAX_NEWS, MAX_URLS } from "../protocol/limits.js";
import { countOf, formatNumber } from "../protocol/wording.js";
import type { Collection } from "./collection.js";
import { groupFilePath, NEWS } from "./groups.js";

/** A file of the last build, with those of its entries that are still there, in their order. */
export interface FormerFile {
  group: string;
  number: number;
  ids: number[];
}

/** A file of entries, and how full it is. */
export class PlannedFile implements FormerFile {
  readonly group: string;
  /** Within its group. 0 until it has one. */
  number: number;
  path = "";
  readonly ids: number[] = [];
  extensions = 0;
  #entryBytes = 0;
  readonly #entries: Collection;
  readonly #maxUrls: number;

  constructor(entries: Collection, group: string, number = 0) {
    this.#entries = entries;
    this.group = group;
    this.number = number;
    this.#maxUrls = Math.min(entries.layout.maxUrls, group === NEWS ? MAX_NEWS : MAX_URLS);
  }

  /** Before compression. */
  get bytes(): number {
    return this.#entryBytes + this.#entries.layout.frameBytes(this.extensions);
  }

  /** The share of the nearer limit that is used. */
  get fill(): number {
    return Math.max(this.ids.length / this.#maxUrls, this.bytes / this.#entries.layout.maxBytes);
  }

  /** Adds the entry if both limits allow it. */
  take(id: number): boolean {
    const { layout } = this.#entries;
    const extensions = this.extensions | this.#entries.extensionsOf(id);
    const entryBytes = this.#entryBytes + this.#entries.bytesOf(id);
    if (this.ids.length >= this.#maxUrls || entryBytes + layout.frameBytes(extensions) > layout.maxBytes) return false;
    this.ids.push(id);
    this.extensions = extensions;
    this.#entryBytes = entryBytes;
    return true;
  }

  /** A copy with these entries added, if they all fit. */
  plus(ids: readonly number[]): PlannedFile | undefined {
    if (this.ids.length + ids.length > this.#maxUrls) return undefined;
    const copy = new PlannedFile(this.#entries, this.group, this.number);
    return [this.ids, ids].every((list) => list.every((id) => copy.take(id))) ? copy : undefined;
  }
}

export interface Plan {
  files: PlannedFile[];
  /** Whether the entry point is an index of the files, rather than the only file. */
  indexed: boolean;
  entryPoint: string;
}

interface Group {
  kept: PlannedFile[];
  evicted: number[];
  arrivals: number[];
}

/** Decides which entries go into which file. An entry stays where it was, so that one change rewrites few files. */
export function planFiles(entries: Collection, former: readonly FormerFile[] = []): Plan {
  const groups = new Map<string, Group>();
  function groupOf(key: string): Group {
    let group = groups.get(key);
    if (!group) {
      group = { kept: [], evicted: [], arrivals: [] };
      groups.set(key, group);
    }
    return group;
  }
  const placed = new Uint8Array(entries.size);
  for (const { group: key, number, ids } of former) {
    const file = new PlannedFile(entries, key, number);
    for (const id of ids) {
      if (entries.groupOf(id) !== key) continue;
      placed[id] = 1;
      if (!file.take(id)) groupOf(key).evicted.push(id);
    }
    if (file.ids.length > 0) groupOf(key).kept.push(file);
  }
  for (let id = 0; id < entries.size; id++) if (!placed[id]) groupOf(entries.groupOf(id)).arrivals.push(id);

  const files = [...groups]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .flatMap(([key, { kept, arrivals, evicted }]) => {
      const grown = fill(entries, key, rehouse(entries, key, kept, evicted), arrivals);
      return mergeSmall(grown);
    });
  return named(entries, files);
}

const emptiestFirst = (files: PlannedFile[]): PlannedFile[] => files.toSorted((a, b) => a.fill - b.fill);

/** Entries pushed out of a file that overflowed move together, so that only one other file changes. */
function rehouse(entries: Collection, key: string, files: PlannedFile[], evicted: number[]): PlannedFile[] {
  if (evicted.length === 0) return files;
  const [emptiest] = emptiestFirst(files);
  const grown = emptiest?.plus(evicted);
  return grown
    ? files.map((file) => (file === emptiest ? grown : file))
    : [...files, ...fill(entries, key, [], evicted)];
}

/** New entries use up the room in existing files before a file is added. */
function fill(entries: Collection, key: string, existing: PlannedFile[], ids: number[]): PlannedFile[] {
  const files = emptiestFirst(existing);
  let current = 0;
  for (const id of ids) {
    while (current < files.length && !files[current]?.take(id)) current++;
    if (current < files.length) continue;
    const file = new PlannedFile(entries, key);
    if (!file.take(id)) throw entryTooLarge(entries, id);
    files.push(file);
  }
  return [...existing, ...files.slice(existing.length)];
}

/** Files merge when together they are at most half full, so that they do not split again soon, or when one is enough. */
function mergeSmall(given: PlannedFile[]): PlannedFile[] {
  const [first, ...others] = given;
  if (!first || others.length === 0) return given;
  const count = given.reduce((sum, file) => sum + file.ids.length, 0);
  const whole = count <= MAX_URLS ? first.plus(others.flatMap((file) => file.ids)) : undefined;
  if (whole) return [whole];
  let files = given;
  for (;;) {
    const [smallest, second] = emptiestFirst(files);
    const merged = smallest && second && smallest.fill + second.fill <= 0.5 ? second.plus(smallest.ids) : undefined;
    if (!merged) return files;
    files = files.filter((file) => file !== smallest).map((file) => (file === second ? merged : file));
  }
}

function named(entries: Collection, files: PlannedFile[]): Plan {
  const { layout } = entries;
  if (files.length > MAX_URLS) {
    throw new SitemapError(
      "too-large",
      `The sitemap needs ${countOf(files.length, "file")}, and an index holds 50,000.`,
      {
        hint: "Raise --max-urls or --max-bytes, or split into fewer groups.",
      },
    );
  }
  const [only] = files;
  if (only && files.length === 1 && !layout.alwaysIndexed) {
    only.number = 1;
    only.path = layout.singleName;
    return { files, indexed: false, entryPoint: only.path };
  }
  // In lower case, because names that differ only in case are one file on macOS and Windows.
  const taken = new Set<string>();
  const nextNumbers = new Map<string, number>();
  for (const file of files.toSorted((a, b) => Number(a.number === 0) - Number(b.number === 0))) {
    const isNew = file.number === 0;
    if (isNew) file.number = nextNumbers.get(file.group) ?? 1;
    while (taken.has(groupFilePath(file.group, file.number, layout).toLowerCase())) file.number++;
    if (isNew) nextNumbers.set(file.group, file.number + 1);
    file.path = groupFilePath(file.group, file.number, layout);
    taken.add(file.path.toLowerCase());
  }
  const inOrder = files.toSorted((a, b) => (a.group === b.group ? a.number - b.number : a.group < b.group ? -1 : 1));
  return { files: inOrder, indexed: true, entryPoint: layout.indexName };
}

function entryTooLarge(entries: Collection, id: number): SitemapError {
  const size = entries.bytesOf(id) + entries.layout.frameBytes(entries.extensionsOf(id));
  const url = /https?:[^<\n]*/.exec(entries.spool.textOf(id))?.[0];
  return new SitemapError("too-large", `A file with only ${url} would take ${formatNumber(size)} bytes.`, {
    hint: `Raise --max-bytes, which is ${formatNumber(entries.layout.maxBytes)}.`,
  });
}
