import { SitemapError } from "../../base/error.js";
import { formatNumber } from "../../base/wording.js";
import { Allocator, EVERY_EXTENSION, type Layout, nameFiles, SitemapFile } from "../../sitemap/index.js";
import { putRows, type Session } from "./database.js";
import type { EntryRow } from "./entry-table.js";

export interface FileRow {
  id: number;
  /** Its group. */
  kind: string;
  number: number;
  urls: number;
  /** Of its entries, without the XML around them. */
  bytes: number;
  lastmod: string | null;
  version: string;
}

const COLUMNS = "id integer, kind text, number integer, urls integer, bytes integer, lastmod text, version text";
/** Entries change one by one here, so each file keeps some room for that. */
const FILL = 0.9;

/** Every file with its row, emptied ones too. Which extensions a file uses is not stored, so room is kept for all. */
export async function readFiles(session: Session, layout: Layout): Promise<Map<SitemapFile, FileRow>> {
  const rows = await session.query<FileRow>("select * from sitemapsmith_files order by number");
  return new Map(
    rows.map((row) => {
      const load = { urls: row.urls, entryBytes: row.bytes, extensions: EVERY_EXTENSION };
      return [Object.assign(new SitemapFile(layout, row.kind, row.number), load), row];
    }),
  );
}

/** The files during one write. */
export class FileTable {
  readonly #layout: Layout;
  readonly #allocator: Allocator;
  readonly #byId = new Map<number, SitemapFile>();
  readonly #ids = new Map<SitemapFile, number>();
  readonly #changed = new Set<SitemapFile>();

  constructor(files: Map<SitemapFile, FileRow>, layout: Layout) {
    this.#layout = layout;
    this.#allocator = new Allocator(layout, FILL);
    this.#allocator.offer([...files.keys()]);
    for (const [file, { id }] of files) this.#register(file, id);
  }

  /** The ids of the files that are over the limits, which happens when those are lowered. */
  overfull(): number[] {
    return [...this.#byId].filter(([, file]) => file.fill > 1).map(([id]) => id);
  }

  /** Gives every file a new version. */
  touchAll(): void {
    for (const file of this.#ids.keys()) this.#changed.add(file);
  }

  release({ file: id, bytes }: EntryRow): void {
    const file = this.#byId.get(id);
    if (!file) return;
    file.urls--;
    file.entryBytes -= bytes;
    this.#changed.add(file);
  }

  /** Gives a row its new size, and keeps it in its file if that can hold it. */
  place(row: EntryRow, group: string, bytes: number): void {
    this.release(row);
    const own = this.#byId.get(row.file);
    const stays = own?.group === group && own.take(row.id, bytes, EVERY_EXTENSION);
    const file = stays ? own : this.#allocator.place(group, row.id, bytes, EVERY_EXTENSION);
    if (!file) {
      const room = formatNumber(Math.max(0, this.#layout.roomFor(EVERY_EXTENSION)));
      throw new SitemapError(
        "invalid-entry",
        `The entry for ${row.entry.loc} takes ${formatNumber(bytes)} bytes, and a file has room for ${room}.`,
        {
          hint: "Give it fewer media or translations, or raise --max-bytes.",
        },
      );
    }
    this.#changed.add(file);
    row.file = this.#ids.get(file) ?? this.#register(file, this.#ids.size + 1);
    row.bytes = bytes;
  }

  /** Call it after the entries are written. False if no file changed. */
  async save(session: Session, version: string): Promise<boolean> {
    if (this.#changed.size === 0) return false;
    if (this.#allocator.added.length > 0) nameFiles(this.#layout, [...this.#ids.keys()]);
    const rows = [...this.#changed].map((file) => [
      this.#ids.get(file) ?? 0,
      file.group,
      file.number,
      file.urls,
      file.entryBytes,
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

  #register(file: SitemapFile, id: number): number {
    this.#byId.set(id, file);
    this.#ids.set(file, id);
    return id;
  }
}
