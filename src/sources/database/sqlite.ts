import { setImmediate as nextTurn } from "node:timers/promises";
import { openSqlite } from "../drivers/sqlite.js";
import { BATCH_SIZE, type ResultBatch } from "./query.js";

export async function* querySqlite(path: string, sql: string, signal?: AbortSignal): AsyncGenerator<ResultBatch> {
  const database = await openSqlite(path, { readOnly: true });
  try {
    database.exec("PRAGMA query_only = ON");
    const statement = database.prepare(sql);
    statement.setReadBigInts(true);
    let header: string[] | undefined;
    let rows: unknown[][] = [];
    for (const row of statement.iterate()) {
      header ??= Object.keys(row);
      if (rows.push(Object.values(row)) < BATCH_SIZE) continue;
      yield { header, rows };
      rows = [];
      // The driver never waits, so nothing else would get a turn, not even Ctrl-C.
      await nextTurn(undefined, { signal });
    }
    if (header) yield { header, rows };
    // Keeps the statement alive, which the iterator of early versions does not: github.com/nodejs/node/issues/57493
    statement.setReadBigInts(false);
  } finally {
    database.close();
  }
}
