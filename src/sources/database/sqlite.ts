import { setImmediate as nextTurn } from "node:timers/promises";
import { SitemapError } from "../../base/error.js";
import { openSqlite } from "../drivers/sqlite.js";
import type { ListFile, ListSource, SourceContext } from "../source.js";
import { BATCH_SIZE, querySource, type ResultBatch } from "./query.js";

const QUOTED_OR_COMMENT = /(['"`]).*?\1|\[[^\]]*\]|--[^\n]*|\/\*.*?\*\//gs;

export async function sqliteSource({ path, name, bytes }: ListFile, context: SourceContext): Promise<ListSource> {
  if (path === "-" || bytes.gzipLayers > 0) {
    throw new SitemapError("usage", `${name} holds an SQLite database, which can be read only as a plain file.`, {
      hint: "Unpack or save it, and give its path.",
    });
  }
  await bytes.close();
  return querySource(querySqlite, path, name, context);
}

async function* querySqlite(path: string, sql: string, signal?: AbortSignal): AsyncGenerator<ResultBatch> {
  const database = await openSqlite(path, { readOnly: true });
  try {
    database.exec("PRAGMA query_only = ON");
    const statement = database.prepare(sql);
    // The driver would pass over a second statement, and its URLs would be missing.
    if (/;\s*[^\s;]/.test(sql.replace(QUOTED_OR_COMMENT, ""))) throw new Error("it holds more than one statement");
    statement.setReadBigInts(true);
    // As an object, a row keeps only the last of two columns with one name.
    statement.setReturnArrays?.(true);
    let header = statement.setReturnArrays && statement.columns?.().map(({ name }) => name);
    let rows: unknown[][] = [];
    for (const row of statement.iterate()) {
      header ??= Object.keys(row);
      if (rows.push(Object.values(row)) < BATCH_SIZE) continue;
      yield { header, rows };
      rows = [];
      // The driver never waits, so nothing else would get a turn, not even Ctrl-C.
      await nextTurn(undefined, { signal });
    }
    if (header && rows.length > 0) yield { header, rows };
    // Keeps the statement alive, which the iterator of early versions does not: github.com/nodejs/node/issues/57493
    statement.setReadBigInts(false);
  } finally {
    database.close();
  }
}
