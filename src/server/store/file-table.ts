import { SitemapError } from "../../base/error.js";
import { formatNumber } from "../../base/wording.js";
import { MAX_NEWS, MAX_URLS } from "../../protocol/limits.js";
import { NEWS, REST } from "../../sitemap/files/groups.js";
import type { Layout } from "../../sitemap/files/layout.js";
import { EXTENSIONS } from "../../sitemap/xml/entry-xml.js";
import { putRows, type Session } from "./database.js";
import type { EntryRow } from "./entry-table.js";

export interface FileRow {
  id: number;
  /** `REST` or `NEWS`. */
  kind: string;
  number: number;
  urls: number;
  /** Of its entries, without the XML around them. */
  bytes: number;
  lastmod: string | null;
  version: string;
}

const COLUMNS = "id integer, kind text, number integer, urls integer, bytes integer, lastmod text, version text";
const EVERY_EXTENSION = Object.values(EXTENSIONS).reduce<number>((all, bit) => all | bit, 0);
/** New entries leave the rest of a file's bytes free, so that those in it can grow without moving. */
const FILL = 0.9;

export function readFiles(session: Session): Promise<FileRow[]> {
  return session.query<FileRow>("select * from sitemapsmith_files order by kind, number");
}

/** The files during one write: which entry goes where, within both limits. */
export class FileTable {
  readonly #files: Map<number, FileRow>;
  readonly #changed = new Set<FileRow>();
  /** By kind: the files that may still have room, the lowest number last. */
  readonly #open = new Map<string, FileRow[]>();
  readonly #counts = new Map<string, number>();
  readonly #maxUrls: number;
  readonly #room: number;

  constructor(files: FileRow[], layout: Layout) {
    this.#files = new Map(files.map((file) => [file.id, file]));
    this.#maxUrls = layout.maxUrls;
    this.#room = layout.maxBytes - layout.frameBytes(EVERY_EXTENSION);
    for (const kind of [REST, NEWS]) {
      const ofKind = files.filter((file) => file.kind === kind);
      this.#open.set(kind, ofKind.reverse());
      this.#counts.set(kind, ofKind.length);
    }
  }

  /** The ids of the files that are over the limits, which happens when those are lowered. */
  overfull(): number[] {
    const files = [...this.#files.values()];
    return files.filter((file) => file.urls > this.#capacity(file) || file.bytes > this.#room).map(({ id }) => id);
  }

  release({ file: id, bytes }: EntryRow): void {
    const file = this.#files.get(id);
    if (file) this.#count(file, -1, -bytes);
  }

  /** Gives a row its new size, and keeps it in its file if that can hold it. */
  place(row: EntryRow, bytes: number): void {
    if (bytes > this.#room) {
      const sizes = `takes ${formatNumber(bytes)} bytes, and a file has room for ${formatNumber(Math.max(0, this.#room))}`;
      throw new SitemapError("invalid-entry", `The entry for ${row.entry.loc} ${sizes}.`, {
        hint: "Give it fewer media or translations, or raise --max-bytes.",
      });
    }
    this.release(row);
    const kind = row.entry.news ? NEWS : REST;
    const own = this.#files.get(row.file);
    const file = own?.kind === kind && this.#fits(own, bytes, this.#room) ? own : this.#withRoom(kind, bytes);
    this.#count(file, 1, bytes);
    row.file = file.id;
    row.bytes = bytes;
  }

  /** Call it after the entries are written. False if no file changed. */
  async save(session: Session, version: string): Promise<boolean> {
    if (this.#changed.size === 0) return false;
    const rows = [...this.#changed].map(({ id, kind, number, urls, bytes }) => [
      id,
      kind,
      number,
      urls,
      bytes,
      null,
      version,
    ]);
    await putRows(session, "sitemapsmith_files", COLUMNS, rows);
    const lastmod = session.dialect === "sqlite" ? "entry ->> 'lastmod'" : "cast(entry as json) ->> 'lastmod'";
    await session.query(
      `update sitemapsmith_files set lastmod = (
        select ${lastmod} from sitemapsmith_entries where file = sitemapsmith_files.id order by date_rank desc limit 1
      ) where version = ?`,
      version,
    );
    return true;
  }

  #capacity({ kind }: FileRow): number {
    return kind === NEWS ? Math.min(this.#maxUrls, MAX_NEWS) : this.#maxUrls;
  }

  #fits(file: FileRow, bytes: number, room: number): boolean {
    return file.urls < this.#capacity(file) && (file.urls === 0 || file.bytes + bytes <= room);
  }

  #count(file: FileRow, urls: number, bytes: number): void {
    file.urls += urls;
    file.bytes += bytes;
    this.#changed.add(file);
  }

  #withRoom(kind: string, bytes: number): FileRow {
    const open = this.#open.get(kind) ?? [];
    for (let file = open.at(-1); file; file = open.at(-1)) {
      if (this.#fits(file, bytes, this.#room * FILL)) return file;
      open.pop();
    }
    if (this.#files.size >= MAX_URLS) {
      throw new SitemapError("too-large", "The sitemap needs more than the 50,000 files that an index holds.", {
        hint: "Raise --max-urls or --max-bytes.",
      });
    }
    const number = (this.#counts.get(kind) ?? 0) + 1;
    const file = { id: this.#files.size + 1, kind, number, urls: 0, bytes: 0, lastmod: null, version: "" };
    this.#counts.set(kind, number);
    this.#files.set(file.id, file);
    open.push(file);
    return file;
  }
}
