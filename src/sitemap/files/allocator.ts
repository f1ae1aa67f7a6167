import { SitemapError } from "../../base/error.js";
import { countOf } from "../../base/wording.js";
import { MAX_URLS } from "../../protocol/limits.js";
import { groupFilePath } from "./groups.js";
import type { Layout } from "./layout.js";
import { SitemapFile } from "./sitemap-file.js";

/** Finds each new entry a file. It uses up the room in the files that it was offered before it adds one. */
export class Allocator {
  /** The files that it added. */
  readonly added: SitemapFile[] = [];
  readonly #layout: Layout;
  readonly #share: number;
  /** By group: the files that may still have room, the next to fill last. */
  readonly #open = new Map<string, SitemapFile[]>();

  /** New entries fill `share` of a file's bytes. The rest lets those in it grow without moving. */
  constructor(layout: Layout, share = 1) {
    this.#layout = layout;
    this.#share = share;
  }

  /** The files to fill from now on, in this order. */
  offer(files: readonly SitemapFile[]): void {
    this.#open.clear();
    for (const file of files.toReversed()) this.#openIn(file.group).push(file);
  }

  /** The file that took the entry. Undefined if it is too large for any. */
  place(group: string, id: number, bytes: number, extensions: number): SitemapFile | undefined {
    const open = this.#openIn(group);
    for (; open.length > 0; open.pop()) {
      const file = open[open.length - 1];
      if (file?.take(id, bytes, extensions, this.#share)) return file;
    }
    const file = new SitemapFile(this.#layout, group);
    if (!file.take(id, bytes, extensions)) return undefined;
    this.added.push(file);
    open.push(file);
    return file;
  }

  #openIn(group: string): SitemapFile[] {
    let open = this.#open.get(group);
    if (!open) {
      open = [];
      this.#open.set(group, open);
    }
    return open;
  }
}

/** Gives each file its number and its path under the index, and gives the files in the index's order. */
export function nameFiles(layout: Layout, files: readonly SitemapFile[]): SitemapFile[] {
  if (files.length > MAX_URLS) {
    throw new SitemapError(
      "too-large",
      `The sitemap needs ${countOf(files.length, "file")}, and an index holds 50,000.`,
      {
        hint: "Raise --max-urls or --max-bytes, or split into fewer groups.",
      },
    );
  }
  // In lower case, because names that differ only in case are one file on macOS and Windows.
  const taken = new Set<string>();
  const nextNumbers = new Map<string, number>();
  const byGroup = (a: SitemapFile, b: SitemapFile): number => Number(a.group > b.group) - Number(a.group < b.group);
  for (const file of files.toSorted((a, b) => Number(a.number === 0) - Number(b.number === 0) || byGroup(a, b))) {
    const isNew = file.number === 0;
    if (isNew) file.number = nextNumbers.get(file.group) ?? 1;
    while (taken.has(groupFilePath(file.group, file.number, layout).toLowerCase())) file.number++;
    if (isNew) nextNumbers.set(file.group, file.number + 1);
    file.path = groupFilePath(file.group, file.number, layout);
    taken.add(file.path.toLowerCase());
  }
  return files.toSorted((a, b) => byGroup(a, b) || a.number - b.number);
}
