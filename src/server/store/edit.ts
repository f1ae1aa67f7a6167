import { randomBytes } from "node:crypto";
import { now } from "../../base/clock.js";
import { hashNumber } from "../../base/hash.js";
import type { Site } from "../../protocol/site.js";
import { Layout } from "../../sitemap/files/layout.js";
import { ENTRY_END, entryXml } from "../../sitemap/xml/entry-xml.js";
import { utf8Length } from "../../sitemap/xml/escape.js";
import type { Session } from "./database.js";
import {
  deleteEntries,
  type EntryRow,
  entriesAt,
  type Listing,
  lastEntryId,
  markRemoved,
  newsExpiry,
  putEntries,
} from "./entry-table.js";
import { FileTable, readFiles } from "./file-table.js";
import type { WriteResult } from "./options.js";
import { enqueue } from "./outbox.js";
import { pair, relativesOf, replaceTies } from "./relatives.js";
import { readStoreRow, type StoreRow } from "./schema.js";

/** Gives what a URL's listing becomes, from what it is. Undefined on either side means that there is none. */
export type Revision = (stored: Listing | undefined) => Listing | undefined;

/** A row before and after. Either may be missing. */
interface Change {
  before?: EntryRow;
  after?: EntryRow;
}

/** Bounds the size of one statement. */
const ROWS_AT_ONCE = 20_000;

/** One write transaction. It keeps the entries, their links, the files and the outbox in step. */
export class Edit {
  readonly result: WriteResult = { added: 0, changed: 0, removed: 0, unchanged: 0, findings: [] };
  readonly session: Session;
  readonly files: FileTable;
  /** Whether changes go to the outbox. */
  announces: boolean;
  readonly #site: Site;
  readonly #xDefault: string | undefined;
  /** Random, since a counter would repeat itself after a backup is restored, and so would the ETags. */
  readonly #version = randomBytes(8).toString("hex");
  #lastId: number;

  /** Runs `work` inside a write of the database, with the settings that the store has at that moment. */
  static async run(session: Session, site: Site, work: (edit: Edit) => Promise<void>): Promise<WriteResult> {
    const store = await readStoreRow(session);
    const layout = new Layout(site, { maxUrls: store.max_urls ?? undefined, maxBytes: store.max_bytes ?? undefined });
    const files = new FileTable(await readFiles(session), layout);
    const edit = new Edit(session, site, store, files, await lastEntryId(session));
    await work(edit);
    if (await files.save(session, edit.#version)) {
      const nextExpiry = "select min(expires) from sitemapsmith_entries where expires is not null";
      await session.query(`update sitemapsmith_store set version = ?, next_expiry = (${nextExpiry})`, edit.#version);
    }
    return edit.result;
  }

  private constructor(session: Session, site: Site, store: StoreRow, files: FileTable, lastId: number) {
    this.session = session;
    this.files = files;
    this.announces = store.keeps_outbox === 1;
    this.#site = site;
    this.#xDefault = store.x_default ?? undefined;
    this.#lastId = lastId;
  }

  /** Applies revisions, which are given by path. */
  async revise(revisions: ReadonlyMap<string, Revision>): Promise<void> {
    for (const paths of inParts([...revisions.keys()])) {
      const stored = new Map((await entriesAt(this.session, paths)).map((row) => [row.path, row]));
      const changes: Change[] = [];
      const changedUrls: string[] = [];
      for (const path of paths) {
        const before = stored.get(path);
        const after = this.#rowFor(path, before, revisions.get(path)?.(before));
        const outcome = outcomeOf(before, after);
        this.result[outcome]++;
        if (outcome !== "unchanged") changedUrls.push((after ?? before)?.entry.loc ?? "");
        if (outcome !== "unchanged" || !isSame(before?.page, after?.page)) changes.push({ before, after });
      }
      await this.#apply(changes, false);
      const removed = changes.flatMap(({ before, after }) => (before && !after ? before.path : []));
      await markRemoved(this.session, removed);
      if (this.announces) await enqueue(this.session, changedUrls, this.#version);
    }
  }

  /** Lays out again the entries that meet an SQL condition, after the settings changed or their news grew old. */
  async renew(condition: string, ...values: number[]): Promise<void> {
    const sql = `select id, path from sitemapsmith_entries where ${condition}`;
    const found = await this.session.query<{ id: number; path: string }>(sql, ...values);
    // The newest first, so that they are the ones to leave a file that is too full.
    const newestFirst = (a: { id: number }, b: { id: number }): number => b.id - a.id;
    for (const paths of inParts(found.sort(newestFirst).map(({ path }) => path))) {
      const rows = (await entriesAt(this.session, paths)).sort(newestFirst);
      const changes = rows.map((before) => ({ before, after: this.#rowFor(before.path, before, before) }));
      await this.#apply(changes, true);
    }
  }

  #rowFor(path: string, before: EntryRow | undefined, listing: Listing | undefined): EntryRow | undefined {
    if (!listing) return undefined;
    const expiry = newsExpiry(listing.entry);
    const entry = expiry !== null && expiry < now() ? { ...listing.entry, news: undefined } : listing.entry;
    const { id = ++this.#lastId, file = 0, bytes = 0, cluster = null } = before ?? {};
    return { id, path, file, bytes, cluster, entry, page: listing.page };
  }

  async #apply(given: Change[], placeAll: boolean): Promise<void> {
    const { session, files } = this;
    const involved = given.flatMap(({ before, after }) => [before ?? [], after ?? []].flat());
    const relatives = await relativesOf(session, this.#site, involved);
    const changes = [...given, ...relatives.map((before) => ({ before, after: { ...before } }))];
    const gone = given.flatMap(({ before, after }) => (before && !after ? before : []));
    for (const row of gone) files.release(row);

    const staying = changes.flatMap(({ before, after }) => (after ? { before, after } : []));
    const rows = staying.map(({ after }) => after);
    const { links, findings } = pair(this.#site, rows, this.#xDefault);
    const replaced = [...gone];
    const rendered: [EntryRow, string][] = [];
    for (const [index, { before, after }] of staying.entries()) {
      const ownLinks = links[index] ?? "";
      after.cluster = ownLinks === "" ? null : hashNumber(ownLinks);
      const isRelative = index >= staying.length - relatives.length;
      if (isRelative && after.cluster === before?.cluster) continue;
      const xml = render(after, ownLinks);
      const looksSame = after.cluster === before?.cluster && isSame(before.entry, after.entry);
      if (placeAll || !looksSame) files.place(after, utf8Length(xml));
      if (before) replaced.push(before);
      rendered.push([after, xml]);
    }
    await deleteEntries(session, gone);
    await putEntries(session, rendered);
    const written = rendered.map(([row]) => row);
    await replaceTies(session, this.#site, replaced, written);

    const urls = new Set(findings.length > 0 ? given.map(({ after }) => after?.entry.loc) : []);
    this.result.findings.push(...findings.filter(({ url }) => urls.has(url)));
  }
}

function render({ entry }: EntryRow, links: string): string {
  const own = entry.alternates ? { ...entry, alternates: entry.alternates.filter((link) => link.media) } : entry;
  const xml = entryXml(own);
  return links === "" ? xml : xml.slice(0, -ENTRY_END.length) + links + ENTRY_END;
}

function outcomeOf(before?: EntryRow, after?: EntryRow): "added" | "changed" | "removed" | "unchanged" {
  if (before && after) return isSame(before.entry, after.entry) ? "unchanged" : "changed";
  if (after) return "added";
  return before ? "removed" : "unchanged";
}

/** Field by field, as stored: their order and those that are undefined make no difference. */
function isSame(a: object = {}, b: object = {}): boolean {
  const text = (fields: object): string => {
    const given = Object.entries(fields).filter(([, value]) => value !== undefined);
    return JSON.stringify(given.sort(([first], [second]) => (first < second ? -1 : 1)));
  };
  return a === b || text(a) === text(b);
}

function* inParts<T>(items: T[]): Generator<T[]> {
  for (let at = 0; at < items.length; at += ROWS_AT_ONCE) yield items.slice(at, at + ROWS_AT_ONCE);
}
