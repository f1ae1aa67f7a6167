import { dateTime } from "../../protocol/date.js";
import type { GroupedEntry } from "../../protocol/entry.js";
import { MAX_NEWS_AGE_MS } from "../../protocol/limits.js";
import type { Site } from "../../protocol/site.js";
import { urlKey } from "../../protocol/url.js";
import { dateRank, type MovedEntry } from "../../sitemap/index.js";
import type { PageMemory } from "../../state/state-format.js";
import { givenRows, putRows, queryGiven, type Session, type SqlValue } from "./database.js";

/** What the last look at a URL's page found. */
export interface StoredPage extends PageMemory {
  /** How the fingerprint was taken. Fingerprints of two methods cannot be compared. */
  method: string;
  /** The fields of the entry that came from the page. The next look replaces them, and keeps the others. */
  fields: string[];
}

/** What is known of a URL. */
export interface StoredEntry {
  entry: MovedEntry;
  page?: StoredPage;
}

/** Gives what is stored for a URL, from what was. Undefined on either side means that nothing is. */
export type Revision = (stored: StoredEntry | undefined) => StoredEntry | undefined;

export interface EntryRow extends StoredEntry {
  id: number;
  path: string;
  /** The id of its file. 0 until it has one. */
  file: number;
  bytes: number;
  /** A hash of its hreflang links, which all its translations share. */
  cluster: number | null;
}

const COLUMNS = `id integer, path text, file integer, bytes integer, date_rank bigint, expires bigint, cluster bigint,
  entry text, page text, xml text`;

/** What identifies a URL of the site in the store. */
export function pathKey(site: Site, loc: string): string {
  return urlKey(loc.slice(site.base.length - 1));
}

/** When an entry's news block becomes too old to list. */
export function newsExpiry({ news }: GroupedEntry): number | null {
  return news ? dateTime(news.publicationDate) + MAX_NEWS_AGE_MS : null;
}

/** The rows that have one of these values in a column, which is given with its type. Their JSON is parsed. */
export async function rowsBy<Row extends StoredEntry>(
  session: Session,
  table: string,
  columns: string,
  key: string,
  values: SqlValue[],
): Promise<Row[]> {
  const [column, type] = key.split(" ");
  const sql = `select ${columns} from ${table} where ${column} in (select wanted from ${givenRows(session, `wanted ${type}`)})`;
  const rows = await queryGiven<Row & { entry: string; page: string | null }>(
    session,
    sql,
    values.map((value) => [value]),
  );
  return rows.map((row) => ({
    ...row,
    entry: JSON.parse(row.entry),
    page: row.page === null ? undefined : JSON.parse(row.page),
  }));
}

const READ = "id, path, file, bytes, cluster, entry, page";

export function entriesAt(session: Session, paths: string[]): Promise<EntryRow[]> {
  return rowsBy(session, "sitemapsmith_entries", READ, "path text", paths);
}

export function entriesWithIds(session: Session, ids: number[]): Promise<EntryRow[]> {
  return rowsBy(session, "sitemapsmith_entries", READ, "id integer", ids);
}

export async function lastId(session: Session, table = "sitemapsmith_entries"): Promise<number> {
  const [last] = await session.query<{ id: number | null }>(`select max(id) as id from ${table}`);
  return last?.id ?? 0;
}

export function putEntries(session: Session, rendered: [row: EntryRow, xml: string][]): Promise<void> {
  const rows = rendered.map(([{ id, path, file, bytes, cluster, entry, page }, xml]) => {
    const texts = [JSON.stringify(entry), page ? JSON.stringify(page) : null, xml];
    return [id, path, file, bytes, dateRank(entry.lastmod), newsExpiry(entry), cluster, ...texts];
  });
  return putRows(session, "sitemapsmith_entries", COLUMNS, rows);
}

export async function deleteEntries(session: Session, rows: EntryRow[]): Promise<void> {
  const sql = `delete from sitemapsmith_entries where id in (select id from ${givenRows(session, "id integer")})`;
  const ids = rows.map(({ id }) => [id]);
  await queryGiven(session, sql, ids);
}

/** Remembers that these paths were removed on purpose, so that loading a source again does not bring them back. */
export function markRemoved(session: Session, paths: string[]): Promise<void> {
  const rows = paths.map((path) => [path]);
  return putRows(session, "sitemapsmith_removed", "path text", rows);
}

export async function removedAmong(session: Session, paths: string[]): Promise<Set<string>> {
  const sql = `select path from sitemapsmith_removed where path in (select path from ${givenRows(session, "path text")})`;
  const wanted = paths.map((path) => [path]);
  return new Set((await queryGiven<{ path: string }>(session, sql, wanted)).map(({ path }) => path));
}
