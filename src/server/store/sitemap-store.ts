import { now } from "../../base/clock.js";
import { databaseName } from "../../base/database-url.js";
import { invalidOption, SitemapError } from "../../base/error.js";
import type { Finding } from "../../base/finding.js";
import { formatNumber } from "../../base/wording.js";
import type { StoreOptions } from "../../options/live.js";
import type { EntrySource } from "../../protocol/entry.js";
import { type Site, spellFolderUrl } from "../../protocol/site.js";
import { type Layout, siteAt } from "../../sitemap/index.js";
import { sequenceSource } from "../../sources/sequence.js";
import { fileHandler, type SitemapHandler } from "../respond.js";
import { Batch, spellUrls } from "./batch.js";
import type { Database } from "./database.js";
import { Edit } from "./edit.js";
import { pathKey, type Revision } from "./entry-table.js";
import { prepareStore } from "./prepare.js";
import type { RefreshResult, WriteResult } from "./result.js";
import { givenSettings, layoutOf, storedSettings } from "./settings.js";
import { StoredFiles } from "./stored-files.js";

const DEFAULT_STORE = "sitemapsmith.db";
const DEFAULT_TTL = 60;
const MAX_REFRESH_URLS = 1000;

/** A sitemap in a database. `StoredSitemap` is its public face. */
export class SitemapStore {
  readonly site: Site;
  readonly layout: Layout;
  readonly database: Database;
  readonly handler: SitemapHandler;
  readonly #options: StoreOptions;
  readonly #warnings: Finding[];
  /** By URL: the last refresh that has it. */
  readonly #refreshes = new Map<string, Promise<unknown>>();
  readonly #running = new Set<Promise<unknown>>();
  #closed = false;

  /** Checks the options before it creates anything. `warnings` about them go out with the first write. */
  static async open(options: StoreOptions, warnings: Finding[] = []): Promise<SitemapStore> {
    const { name, fetchFrom, store = DEFAULT_STORE } = options;
    const site = siteAt(options.site, options);
    const given = givenSettings(site, options);
    if (layoutOf(site, options, given).format !== "xml") throw invalidOption("--name", name, "the name of an XML file");
    if (fetchFrom !== undefined) spellFolderUrl(fetchFrom, "--fetch-from");
    new Batch(site, options, { strict: true }).check();
    const database = await openDatabase(store);
    try {
      const settings = await prepareStore(database, site, options, given);
      return new SitemapStore(site, layoutOf(site, options, settings), database, options, warnings);
    } catch (error) {
      await database.close();
      throw error;
    }
  }

  private constructor(site: Site, layout: Layout, database: Database, options: StoreOptions, warnings: Finding[]) {
    this.site = site;
    this.layout = layout;
    this.database = database;
    this.#options = options;
    this.#warnings = warnings;
    const expireNews = (): Promise<unknown> => this.edit((edit) => edit.renew("expires < ?", now()));
    const files = new StoredFiles(database, layout, {
      ...options,
      expireNews,
      layoutFor: (row) => layoutOf(site, options, storedSettings(row)),
    });
    this.handler = fileHandler(() => files.layout, { ...options, ttl: options.ttl ?? DEFAULT_TTL }, files.find);
  }

  edit(work: (edit: Edit) => Promise<void>): Promise<WriteResult> {
    return this.database.write((session) => Edit.run(session, this.site, this.#options, work));
  }

  upsert(entries: EntrySource): Promise<WriteResult> {
    return this.#track(async () => {
      const batch = new Batch(this.site, this.#options, { strict: true });
      const revisions = new Map<string, Revision>();
      for await (const { rows } of sequenceSource(entries, "entries").batches) {
        for (const row of rows) {
          const entry = batch.spell(row);
          if (!entry) continue;
          // The fingerprint stays, so that a later refresh can still tell whether the page changed.
          const replace: Revision = (stored) => ({ entry, page: stored?.page && { ...stored.page, fields: [] } });
          revisions.set(pathKey(this.site, entry.loc), batch.admit(entry) ? replace : (stored) => stored);
        }
      }
      batch.check();
      const result = await this.edit((edit) => edit.revise(revisions));
      return { ...result, findings: [...batch.log.findings, ...result.findings] };
    });
  }

  async remove(urls: Iterable<unknown>): Promise<WriteResult> {
    const paths = spellUrls(this.site, urls).map((loc) => pathKey(this.site, loc));
    return this.#track(() => this.edit((edit) => edit.revise(new Map(paths.map((path) => [path, () => undefined])))));
  }

  async refresh(given: Iterable<unknown>): Promise<RefreshResult> {
    const urls = spellUrls(this.site, given);
    if (urls.length > MAX_REFRESH_URLS) {
      const counts = `${formatNumber(MAX_REFRESH_URLS)} URLs, not ${formatNumber(urls.length)}`;
      throw new SitemapError("too-large", `One refresh takes at most ${counts}.`, { hint: "Send them in parts." });
    }
    // Otherwise a slow, earlier look at a page could overwrite a later one.
    const earlier = Promise.allSettled(urls.map((url) => this.#refreshes.get(url)));
    const refresh = this.#track(async () => {
      await earlier;
      const { judgePages } = await import("./refresh.js");
      const { revisions, leftOut, findings } = await judgePages(urls, this.site, this.#options);
      const result = await this.edit((edit) => edit.revise(revisions));
      return { ...result, leftOut, findings: [...findings, ...result.findings] };
    });
    for (const url of urls) this.#refreshes.set(url, refresh);
    return refresh.finally(() => {
      for (const url of urls) if (this.#refreshes.get(url) === refresh) this.#refreshes.delete(url);
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.allSettled(this.#running);
    await this.database.close();
  }

  /** A write may have work to do before it reaches the database, which `close` must wait for. */
  #track<T extends WriteResult>(write: () => Promise<T>): Promise<T> {
    if (this.#closed) {
      const hint = "Call close() after the last write, or open the sitemap again.";
      return Promise.reject(new SitemapError("usage", "The sitemap was closed, so nothing was written.", { hint }));
    }
    const running = write()
      .then((result) => ({ ...result, findings: [...this.#warnings.splice(0), ...result.findings] }))
      .finally(() => this.#running.delete(running));
    this.#running.add(running);
    return running;
  }
}

async function openDatabase(store: string): Promise<Database> {
  if (store.trim() === "") {
    throw new SitemapError("usage", "--store must be the path of an SQLite file, or a postgres:// URL.");
  }
  if (/^postgres(?:ql)?:\/\//i.test(store)) return (await import("./postgres.js")).openPostgresStore(store);
  const path = store.replace(/^sqlite:(?:\/\/)?/i, "");
  if (!/^[a-z][a-z\d+.-]+:\/\//i.test(path)) return (await import("./sqlite.js")).openSqliteStore(path);
  throw new SitemapError("usage", `A sitemap cannot be kept in ${databaseName(store)}.`, {
    hint: "Give --store the path of an SQLite file, or a postgres:// URL.",
  });
}
