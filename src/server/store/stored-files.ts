import { now } from "../../base/clock.js";
import type { FileRole } from "../../protocol/own-mark.js";
import { indexXml, type Layout, nameFiles, urlsetXml } from "../../sitemap/index.js";
import { FileBody, type FindFile, type FoundFile } from "../respond.js";
import type { Database } from "./database.js";
import { type FileRow, readFiles } from "./file-table.js";
import { readStoreRow, type StoreRow } from "./schema.js";

/** The files that one version of the store has, by path. */
interface Manifest {
  version: string;
  files: Promise<Map<string, FoundFile>>;
}

interface CachedBody {
  version: string;
  bytes: number;
  body: Promise<FileBody | undefined>;
}

interface Hooks {
  /** Moves news that has grown too old out of the news files. */
  expireNews(): Promise<unknown>;
  layoutFor(store: StoreRow): Layout;
  onError?(error: unknown): void;
}

const CACHE_BYTES = 128 * 1024 * 1024;

// One statement, so that the version and the entries are of the same moment.
const FILE_CONTENT = `select version,
    (select string_agg(xml, '' order by id) from sitemapsmith_entries where file = sitemapsmith_files.id) as xml
  from sitemapsmith_files where id = ?`;

/** The store as files to serve. A request reads one row to learn whether anything changed, and then one file at most. */
export class StoredFiles {
  /** By the settings that were last seen. */
  layout: Layout;
  readonly #database: Database;
  readonly #hooks: Hooks;
  #manifest: Manifest | undefined;
  #lastGood: Map<string, FoundFile> | undefined;
  #expiring: Promise<unknown> | undefined;
  /** The least recently used first. */
  readonly #cache = new Map<string, CachedBody>();
  #cachedBytes = 0;

  constructor(database: Database, layout: Layout, hooks: Hooks) {
    this.#database = database;
    this.layout = layout;
    this.#hooks = hooks;
  }

  /** While the database fails, the files are those that were last seen. */
  readonly find: FindFile = async (path) => {
    try {
      this.#lastGood = await this.#currentFiles();
    } catch (error) {
      this.#manifest = undefined;
      this.#hooks.onError?.(error);
    }
    return this.#lastGood?.size ? this.#lastGood.get(path) : "unavailable";
  };

  async #currentFiles(): Promise<Map<string, FoundFile>> {
    let store = await readStoreRow(this.#database);
    if (store.next_expiry !== null && store.next_expiry < now()) {
      this.#expiring ??= this.#hooks
        .expireNews()
        .catch((error) => this.#hooks.onError?.(error))
        .finally(() => {
          this.#expiring = undefined;
        });
      await this.#expiring;
      store = await readStoreRow(this.#database);
    }
    if (this.#manifest?.version !== store.version)
      this.#manifest = { version: store.version, files: this.#listFiles(store) };
    return this.#manifest.files;
  }

  async #listFiles(store: StoreRow): Promise<Map<string, FoundFile>> {
    const layout = this.#hooks.layoutFor(store);
    this.layout = layout;
    const all = await readFiles(this.#database, layout);
    const rows = nameFiles(layout, [...all.keys()]).flatMap((file) =>
      file.urls > 0 ? { ...(all.get(file) as FileRow), path: file.path } : [],
    );
    const found = (row: FileRow, role: FileRole): FoundFile => ({
      version: row.version,
      read: () => this.#read(row, role),
    });
    // A lone file keeps its numbered address too, for crawlers that learnt it from an earlier index.
    const files = new Map(rows.map((row) => [row.path, found(row, "part")]));
    const [first] = rows;
    if (!first) return files;
    if (!layout.needsIndex(rows.length)) return files.set(layout.indexName, found(first, "main"));
    const index = indexXml(
      rows.map(({ path, lastmod }) => ({ loc: layout.urlOf(path), lastmod: lastmod ?? undefined })),
      layout.document,
    );
    const body = await FileBody.of(new TextEncoder().encode(index));
    return files.set(layout.indexName, { version: body.version, read: () => body });
  }

  #read({ id, version, bytes }: FileRow, role: FileRole): Promise<FileBody | undefined> {
    const key = `${role} ${id}`;
    const known = this.#cache.get(key);
    const cached = known?.version === version ? known : { version, bytes, body: this.#render(id, role) };
    if (cached !== known) cached.body.catch(() => this.#forget(key));
    this.#forget(key);
    for (const oldest of this.#cache.keys()) {
      if (this.#cachedBytes + bytes <= CACHE_BYTES) break;
      this.#forget(oldest);
    }
    this.#cache.set(key, cached);
    this.#cachedBytes += bytes;
    return cached.body;
  }

  #forget(key: string): void {
    this.#cachedBytes -= this.#cache.get(key)?.bytes ?? 0;
    this.#cache.delete(key);
  }

  async #render(id: number, role: FileRole): Promise<FileBody | undefined> {
    const [{ version = "", xml = null } = {}] = await this.#database.read((session) =>
      session.query<{ version?: string; xml?: string | null }>(FILE_CONTENT, id),
    );
    if (xml === null) return undefined;
    return new FileBody(new TextEncoder().encode(urlsetXml(xml, role, this.layout.document)), version);
  }
}
