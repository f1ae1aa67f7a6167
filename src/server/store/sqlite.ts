import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { describeCause, SitemapError } from "../../base/error.js";
import { openSqlite, type SqliteStatement } from "../../sources/drivers/sqlite.js";
import { type Database, type Session, type SqlValue, Turns } from "./database.js";

/**
 * Shared by all connections of the process. The driver is synchronous, so one that waited for the lock of another
 * would keep that other from ever releasing it.
 */
const turns = new Turns();

export async function openSqliteStore(path: string): Promise<Database> {
  // If the folder cannot be made, opening the file says so.
  await mkdir(dirname(path), { recursive: true }).catch(() => {});
  const connection = await openSqlite(path);
  const statements = new Map<string, SqliteStatement>();

  const session: Session = {
    dialect: "sqlite",
    async query<Row>(sql: string, ...values: SqlValue[]): Promise<Row[]> {
      try {
        const statement = statements.get(sql) ?? connection.prepare(sql);
        statements.set(sql, statement);
        return statement.all(...values) as Row[];
      } catch (cause) {
        throw failure(path, cause);
      }
    },
  };

  async function write<T>(work: (session: Session) => Promise<T>): Promise<T> {
    await session.query("begin immediate");
    try {
      const result = await work(session);
      await session.query("commit");
      return result;
    } catch (error) {
      // After some failures, such as a full disk, SQLite has rolled back already.
      await session.query("rollback").catch(() => {});
      throw error;
    }
  }

  let open = true;
  async function close(): Promise<void> {
    if (!open) return;
    open = false;
    // The driver for Node 20 closes the file only once its statements are collected, and would leave writes in the log.
    await session.query("pragma wal_checkpoint(passive)").catch(() => {});
    statements.clear();
    connection.close();
  }

  const database: Database = {
    dialect: "sqlite",
    name: path,
    query: (sql, ...values) => turns.take(() => session.query(sql, ...values)),
    read: (work) => turns.take(() => work(session)),
    write: (work) => turns.take(() => write(work)),
    close: () => turns.take(close),
  };
  try {
    for (const setting of ["journal_mode = wal", "synchronous = full", "cache_size = -65536"]) {
      await database.query(`pragma ${setting}`);
    }
  } catch (error) {
    await database.close();
    throw error;
  }
  return database;
}

function failure(path: string, cause: unknown): SitemapError {
  const reason = describeCause(cause);
  const message = `Cannot use the store ${path}: ${reason}.`;
  if (/locked|busy/.test(reason)) {
    return new SitemapError("locked", message, { hint: "Another process is in a long write. Try again.", cause });
  }
  const hint = /not a database/.test(reason)
    ? "--store names the file that the sitemap is kept in. To load a list, give it as a source."
    : "Check the free space, and the permissions of the file and its folder.";
  return new SitemapError("unwritable", message, { hint, cause });
}
