import { once } from "node:events";
import type { Connection, FieldPacket } from "mysql2";
import { CONNECT_TIMEOUT_MS, checkDatabaseUrl, connectionError } from "../../base/database-url.js";
import { importOptional } from "../../base/error.js";
import { BATCH_SIZE, type ResultBatch } from "./query.js";

const TIMESTAMP_TYPE = 7;

async function connect(url: string): Promise<Connection> {
  const { default: mysql } = await importOptional("mysql2", "A MySQL source", () => import("mysql2"));
  checkDatabaseUrl(url);
  let connection: Connection | undefined;
  try {
    connection = mysql.createConnection({
      uri: url,
      password: URL.parse(url)?.password ? undefined : process.env.MYSQL_PWD,
      connectTimeout: CONNECT_TIMEOUT_MS,
      // The driver would read dates in the machine's zone, and round long ids.
      dateStrings: true,
      supportBigNumbers: true,
      flags: ["-LOCAL_FILES"],
    });
    await once(connection, "connect");
    return connection;
  } catch (error) {
    connection?.destroy();
    throw connectionError(error, url, "MYSQL_PWD");
  }
}

export async function* queryMysql(url: string, sql: string, signal?: AbortSignal): AsyncGenerator<ResultBatch> {
  const connection = await connect(url);
  let fail = (_: Error): void => {};
  connection.on("error", (error) => fail(error));
  const abort = (): void => fail(new Error("aborted"));
  signal?.addEventListener("abort", abort);
  try {
    await connection.promise().query("SET SESSION TRANSACTION READ ONLY");
    // A TIMESTAMP is a moment, which the server shows in the session's zone without naming it.
    await connection.promise().query("SET time_zone = '+00:00', net_write_timeout = 3600");
    signal?.throwIfAborted();
    const stream = connection.query({ sql, rowsAsArray: true }).stream({ highWaterMark: BATCH_SIZE });
    // The driver tells the connection that it is lost, and would leave the stream waiting.
    fail = (error): void => void stream.destroy(error);
    let header: string[] = [];
    let moments: number[] = [];
    stream.on("fields", (fields: FieldPacket[] = []) => {
      header = fields.map((field) => field.name);
      moments = fields.flatMap((field, column) => (field.columnType === TIMESTAMP_TYPE ? [column] : []));
    });
    for await (const first of stream) {
      const rows: unknown[][] = [];
      for (let row = first; Array.isArray(row); row = rows.length < BATCH_SIZE ? stream.read() : null) {
        for (const column of moments) row[column] = /^[1-9]/.test(row[column]) ? `${row[column]}Z` : null;
        rows.push(row);
      }
      yield { header, rows };
    }
  } finally {
    signal?.removeEventListener("abort", abort);
    connection.destroy();
  }
}
