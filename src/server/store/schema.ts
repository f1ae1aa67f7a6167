import { SitemapError } from "../../base/error.js";
import type { Session } from "./database.js";

/** Item N takes the tables from version N to N + 1. Users have data in them: add an item, and never edit one. */
const MIGRATIONS: string[][] = [
  [
    `create table sitemapsmith_store (
      schema_version integer not null,
      site text not null default '',
      version text not null default '',
      max_urls integer,
      max_bytes integer,
      x_default text,
      next_expiry bigint,
      keeps_outbox integer not null default 0,
      outbox_lease bigint not null default 0
    )`,
    "insert into sitemapsmith_store (schema_version) values (0)",
    `create table sitemapsmith_files (
      id integer primary key,
      kind text not null,
      number integer not null,
      urls integer not null,
      bytes integer not null,
      lastmod text,
      version text not null
    )`,
    `create table sitemapsmith_entries (
      id integer primary key,
      path text not null unique,
      file integer not null,
      bytes integer not null,
      date_rank bigint not null,
      expires bigint,
      cluster bigint,
      entry text not null,
      page text,
      xml text not null
    )`,
    "create index sitemapsmith_entries_file on sitemapsmith_entries (file, date_rank)",
    "create index sitemapsmith_entries_expires on sitemapsmith_entries (expires) where expires is not null",
    "create table sitemapsmith_ties (tie bigint not null, entry integer not null, primary key (tie, entry))",
    "create table sitemapsmith_removed (path text primary key)",
    "create table sitemapsmith_outbox (url text primary key, version text not null)",
  ],
  [
    "alter table sitemapsmith_store add column settings text",
    `create table sitemapsmith_originals (
      path text primary key,
      id integer not null unique,
      listed_as text,
      entry text not null,
      page text,
      result text
    )`,
    "create index sitemapsmith_originals_listed_as on sitemapsmith_originals (listed_as)",
  ],
];

/** The one row of `sitemapsmith_store`. */
export interface StoreRow {
  schema_version: number;
  site: string;
  /** Changes with every write that changes a file. */
  version: string;
  max_urls: number | null;
  max_bytes: number | null;
  x_default: string | null;
  /** When the first news block becomes too old. */
  next_expiry: number | null;
  keeps_outbox: number;
  outbox_lease: number;
  /** JSON, from version 2 on. */
  settings?: string | null;
}

const FIND_TABLE = {
  sqlite: "select name from sqlite_master where name = 'sitemapsmith_store'",
  postgres: "select 1 where to_regclass('sitemapsmith_store') is not null",
};

/** Creates the tables, or brings them up to at least this version, and gives the one they have. Call it in a write. */
export async function migrate(session: Session, version: number): Promise<number> {
  const exists = (await session.query(FIND_TABLE[session.dialect])).length > 0;
  const from = exists ? (await readStoreRow(session)).schema_version : 0;
  if (from >= version) return from;
  for (const statement of MIGRATIONS.slice(from, version).flat()) await session.query(statement);
  await session.query("update sitemapsmith_store set schema_version = ?", version);
  return version;
}

/** Every use starts here, so that a process notices when a newer one has migrated the tables under it. */
export async function readStoreRow(session: Session): Promise<StoreRow> {
  const read = async (): Promise<StoreRow | undefined> =>
    (await session.query<StoreRow>("select * from sitemapsmith_store"))[0];
  const first = await read();
  // node:sqlite counts the columns before it learns that another connection has added one.
  const row = first && first.schema_version >= 2 && first.settings === undefined ? await read() : first;
  if (!row) {
    throw new SitemapError("state", "The store is damaged: the table sitemapsmith_store is empty.", {
      hint: "Restore the database from a backup, or start a new store.",
    });
  }
  if (row.schema_version <= MIGRATIONS.length) return row;
  const versions = `version ${row.schema_version}, and this release reads up to ${MIGRATIONS.length}`;
  throw new SitemapError("state", `The store's tables have ${versions}.`, { hint: "Upgrade sitemapsmith." });
}
