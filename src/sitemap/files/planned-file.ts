import { IdList } from "../../base/id-list.js";
import { MAX_NEWS, MAX_URLS } from "../../protocol/limits.js";
import type { Collection } from "../collection.js";
import { NEWS } from "./groups.js";

/** A file of entries, and how full it is. */
export class PlannedFile {
  readonly group: string;
  /** Within its group. 0 until it has one. */
  number: number;
  path = "";
  extensions = 0;
  #entryBytes = 0;
  readonly #ids = new IdList();
  readonly #entries: Collection;
  readonly #maxUrls: number;

  constructor(entries: Collection, group: string, number = 0) {
    this.#entries = entries;
    this.group = group;
    this.number = number;
    this.#maxUrls = Math.min(entries.layout.maxUrls, group === NEWS ? MAX_NEWS : MAX_URLS);
  }

  get ids(): Uint32Array {
    return this.#ids.values;
  }

  /** Before compression. */
  get bytes(): number {
    return this.#entryBytes + this.#entries.layout.frameBytes(this.extensions);
  }

  /** The share of the nearer limit that is used. */
  get fill(): number {
    return Math.max(this.#ids.length / this.#maxUrls, this.bytes / this.#entries.layout.maxBytes);
  }

  /** Adds the entry if both limits allow it. */
  take(id: number): boolean {
    const { layout } = this.#entries;
    const extensions = this.extensions | this.#entries.extensionsOf(id);
    const entryBytes = this.#entryBytes + this.#entries.bytesOf(id);
    if (this.#ids.length >= this.#maxUrls || entryBytes + layout.frameBytes(extensions) > layout.maxBytes) return false;
    this.#ids.push(id);
    this.extensions = extensions;
    this.#entryBytes = entryBytes;
    return true;
  }

  /** A copy with these entries added, if they all fit. */
  plus(lists: readonly Uint32Array[]): PlannedFile | undefined {
    const all = [this.ids, ...lists];
    if (all.reduce((count, ids) => count + ids.length, 0) > this.#maxUrls) return undefined;
    const copy = new PlannedFile(this.#entries, this.group, this.number);
    return all.every((ids) => ids.every((id) => copy.take(id))) ? copy : undefined;
  }
}
