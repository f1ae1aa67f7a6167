import type { PoolClient } from "pg";
import { connectionError, databaseCause, databaseName } from "../../base/database-url.js";
import { SitemapError } from "../../base/error.js";
import { loadPostgres, postgresSettings } from "../../sources/drivers/postgres.js";
import { type Database, type Session, type SqlValue, Turns } from "./database.js";

const BIGINT = 20;
/** For the small queries outside transactions, so that a server that hangs does not hold up the last good copy. */
const QUICK_MS = 5000;

// The planner would scan the table for a file that holds a few percent of it. With scans discouraged, its estimates
// would start the compiler, which takes longer than the queries. The timeout frees the lock of a host that vanished.
const BEGIN = `begin isolation level read committed; set local enable_seqscan = off; set local jit = off;
  set local idle_in_transaction_session_timeout = '60s'`;
// An advisory lock, since the first writers find no table to lock. Each schema has its own.
const BEGIN_WRITE = `${BEGIN}; select pg_advisory_xact_lock(hashtext('sitemapsmith'), hashtext(current_schema()))`;

export async function openPostgresStore(url: string): Promise<Database> {
  const pg = await loadPostgres("A store in PostgreSQL");
  const name = databaseName(url);
  const types = new pg.TypeOverrides();
  types.setTypeParser(BIGINT, Number);
  const pool = new pg.Pool({ ...postgresSettings(url), types, allowExitOnIdle: true });
  // A lost connection also fails its query. Without these listeners it would end the process.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  /** Writers that waited for the lock in the database would take all the connections from readers. */
  const writers = new Turns();

  function sessionOn(client: PoolClient, timeout: number | undefined): Session {
    return {
      dialect: "postgres",
      async query<Row>(sql: string, ...values: SqlValue[]): Promise<Row[]> {
        let count = 0;
        const query = { text: sql.replaceAll("?", () => `$${++count}`), values, query_timeout: timeout };
        try {
          return (await client.query(query)).rows;
        } catch (error) {
          throw new SitemapError("network", `Cannot use the store ${name}: ${databaseCause(error, url)}.`);
        }
      },
    };
  }

  async function withSession<T>(work: (session: Session) => Promise<T>, timeout?: number): Promise<T> {
    const client = await pool.connect().catch((error) => {
      throw connectionError(error, url, "PGPASSWORD");
    });
    let failed = true;
    try {
      const result = await work(sessionOn(client, timeout));
      failed = false;
      return result;
    } finally {
      // Closing the connection rolls back, whatever state it is in.
      client.release(failed);
    }
  }

  function transaction<T>(begin: string, work: (session: Session) => Promise<T>): Promise<T> {
    return withSession(async (session) => {
      await session.query(begin);
      const result = await work(session);
      await session.query("commit");
      return result;
    });
  }

  return {
    dialect: "postgres",
    name,
    query: (sql, ...values) => withSession((session) => session.query(sql, ...values), QUICK_MS),
    read: (work) => transaction(BEGIN, work),
    write: (work) => writers.take(() => transaction(BEGIN_WRITE, work)),
    close: () => writers.take(async () => (pool.ending ? undefined : pool.end())),
  };
}
