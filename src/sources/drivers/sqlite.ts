import { cannot, importOptional } from "../../base/error.js";

type SqliteValue = string | number | bigint | Uint8Array | null;
type SqliteRow = Record<string, SqliteValue>;

/** The part of the API that `node:sqlite` and @photostructure/sqlite share. */
export interface SqliteStatement {
  run(...values: SqliteValue[]): { changes: number | bigint; lastInsertRowid: number | bigint };
  get(...values: SqliteValue[]): SqliteRow | undefined;
  all(...values: SqliteValue[]): SqliteRow[];
  iterate(...values: SqliteValue[]): IterableIterator<SqliteRow>;
  setReadBigInts(enabled: boolean): void;
  /** These two came with Node 22.16. */
  setReturnArrays?(enabled: boolean): void;
  columns?(): { name: string }[];
}

export interface SqliteDatabase {
  exec(sql: string): void;
  prepare(sql: string): SqliteStatement;
  close(): void;
}

interface SqliteModule {
  DatabaseSync: new (path: string, options: { readOnly: boolean }) => SqliteDatabase;
}

const BUSY_TIMEOUT_MS = 10_000;

/** Node 22.13 and later have the module. Some of them announce it as experimental, which a user cannot act on. */
function builtIn(): SqliteModule | undefined {
  const { emitWarning } = process;
  process.emitWarning = (): void => {};
  try {
    const module = process.getBuiltinModule("node:sqlite") as
      | (SqliteModule & { StatementSync: () => void })
      | undefined;
    return module && "iterate" in module.StatementSync.prototype ? module : undefined;
  } finally {
    process.emitWarning = emitWarning;
  }
}

/** Opens an SQLite file, or creates it unless `readOnly`. The caller closes it. */
export async function openSqlite(path: string, { readOnly = false } = {}): Promise<SqliteDatabase> {
  const { DatabaseSync }: SqliteModule =
    builtIn() ??
    (await importOptional(
      "@photostructure/sqlite@1.2",
      "Before Node 22.13, SQLite",
      () => import("@photostructure/sqlite"),
    ));
  try {
    const database = new DatabaseSync(path, { readOnly });
    database.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    return database;
  } catch (cause) {
    throw cannot(
      readOnly ? "unreadable" : "unwritable",
      `open ${path}`,
      cause,
      "Check that its folder exists, and the permissions of both.",
    );
  }
}
