import { once } from "node:events";
import type { Connection, FieldPacket } from "mysql2";
import {
  CONNECT_TIMEOUT_MS,
  checkDatabaseUrl,
  connectionError,
  databaseCause,
  databaseName,
} from "../../base/database-url.js";
import { importOptional, SitemapError, systemCode } from "../../base/error.js";
import { type MysqlTarget, mysqlTarget } from "./mysql-tls.js";
import { BATCH_SIZE, type ResultBatch } from "./query.js";

const TIMESTAMP_TYPE = 7;

const TLS_HINTS: Record<string, string> = {
  HANDSHAKE_NO_SSL_SUPPORT: "The URL asks for TLS. Turn it on at the server, or use ssl-mode=DISABLED.",
  HANDSHAKE_SSL_ERROR: "Give the host by the name in its certificate, and a private authority's file as ssl-ca=PATH.",
};

async function connect(url: string, { uri, ssl, mayFallBack }: MysqlTarget): Promise<Connection> {
  const { default: mysql } = await importOptional("mysql2", "A MySQL source", () => import("mysql2"));
  let connection: Connection | undefined;
  try {
    connection = mysql.createConnection({
      uri,
      ssl,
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
    const code = systemCode(error) ?? "";
    if (mayFallBack && code === "HANDSHAKE_NO_SSL_SUPPORT") return connect(url, { uri });
    const hint = TLS_HINTS[code];
    if (hint)
      throw new SitemapError(
        "network",
        `Cannot connect to ${databaseName(url)} over TLS: ${databaseCause(error, url)}.`,
        { hint },
      );
    throw connectionError(error, url, "MYSQL_PWD");
  }
}

export async function* queryMysql(url: string, sql: string, signal?: AbortSignal): AsyncGenerator<ResultBatch> {
  checkDatabaseUrl(url);
  const connection = await connect(url, mysqlTarget(url));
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
