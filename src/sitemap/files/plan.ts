import { SitemapError } from "../../base/error.js";
import { IdList } from "../../base/id-list.js";
import { countOf, formatNumber } from "../../base/wording.js";
import { MAX_URLS } from "../../protocol/limits.js";
import type { Collection } from "../collection.js";
import { groupFilePath } from "./groups.js";
import { PlannedFile } from "./planned-file.js";

/** A file of the last build, with those of its entries that are still there, in their order. */
export interface FormerFile {
  group: string;
  number: number;
  ids: IdList;
}

export interface Plan {
  files: PlannedFile[];
  /** Whether the entry point is an index of the files, rather than the only file. */
  indexed: boolean;
  entryPoint: string;
}

/** Decides which entries go into which file. An entry stays where it was, so that one change rewrites few files. */
export function planFiles(entries: Collection, former: readonly FormerFile[] = []): Plan {
  const groups = new Map<string, GroupPlan>();
  let last: GroupPlan | undefined;
  function groupOf(key: string): GroupPlan {
    if (last?.key === key) return last;
    last = groups.get(key) ?? new GroupPlan(entries, key);
    groups.set(key, last);
    return last;
  }
  const placed = new Uint8Array(entries.size);
  for (const file of former) groupOf(file.group).keep(file, placed);
  for (const group of groups.values()) group.rehouse();
  for (let id = 0; id < entries.size; id++) if (!placed[id]) groupOf(entries.groupOf(id)).add(id);
  const inOrder = [...groups.values()].sort((a, b) => (a.key < b.key ? -1 : 1));
  return named(
    entries,
    inOrder.flatMap((group) => mergeSmall(group.files)),
  );
}

const emptiestFirst = (files: PlannedFile[]): PlannedFile[] => files.toSorted((a, b) => a.fill - b.fill);

/** The files of one group. Call `keep` for each former file, then `rehouse`, then `add` for each new entry. */
class GroupPlan {
  readonly key: string;
  readonly files: PlannedFile[] = [];
  readonly #entries: Collection;
  readonly #evicted = new IdList();
  /** The files that may still have room, the next to fill last. */
  #open: PlannedFile[] = [];

  constructor(entries: Collection, key: string) {
    this.#entries = entries;
    this.key = key;
  }

  keep({ number, ids }: FormerFile, placed: Uint8Array): void {
    const file = new PlannedFile(this.#entries, this.key, number);
    for (const id of ids.values) {
      if (this.#entries.groupOf(id) !== this.key) continue;
      placed[id] = 1;
      if (!file.take(id)) this.#evicted.push(id);
    }
    if (file.ids.length > 0) this.files.push(file);
  }

  /** Entries pushed out of a file that overflowed move together, so that only one other file changes. */
  rehouse(): void {
    const evicted = this.#evicted.values;
    const [emptiest] = emptiestFirst(this.files);
    const grown = evicted.length > 0 ? emptiest?.plus([evicted]) : undefined;
    if (emptiest && grown) this.files[this.files.indexOf(emptiest)] = grown;
    else for (const id of evicted) this.add(id);
    this.#open = emptiestFirst(this.files).reverse();
  }

  /** Uses up the room in existing files before a file is added. */
  add(id: number): void {
    for (const open = this.#open; open.length > 0; open.pop()) if (open[open.length - 1]?.take(id)) return;
    const file = new PlannedFile(this.#entries, this.key);
    if (!file.take(id)) throw entryTooLarge(this.#entries, id);
    this.files.push(file);
    this.#open.push(file);
  }
}

/** Files merge when together they are at most half full, so that they do not split again soon, or when one is enough. */
function mergeSmall(given: PlannedFile[]): PlannedFile[] {
  const [first, ...others] = given;
  if (!first || others.length === 0) return given;
  const whole = first.plus(others.map((file) => file.ids));
  if (whole) return [whole];
  for (let files = given; ; ) {
    const [smallest, second] = emptiestFirst(files);
    const merged = smallest && second && smallest.fill + second.fill <= 0.5 ? second.plus([smallest.ids]) : undefined;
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
