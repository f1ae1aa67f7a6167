import { CONNECT_TIMEOUT_MS, connectionError } from "../../../base/database-url.js";
import { importOptional } from "../../../base/error.js";
import type { QueueServer } from "./server.js";

const SCHEMA = "sitemapsmith_queue";
const TABLE = `${SCHEMA}.shared`;
const POOL_SIZE = 4;
const LATER = "clock_timestamp() + $2 * interval '1 millisecond'";
// The lock keeps two processes that start together from both creating the table.
const SET_UP = `
  select pg_advisory_xact_lock(hashtext('${TABLE}'));
  create unlogged table if not exists ${TABLE} (key text primary key, until timestamptz not null, value text);
  delete from ${TABLE} where until < now()`;
const UPSERT = `insert into ${TABLE} as old values ($1, ${LATER}, $3) on conflict (key) do update set`;
const PUT = `${UPSERT} until = excluded.until, value = excluded.value`;
const HOLD = `${UPSERT} until = greatest(old.until, excluded.until)`;
const TAKE = `${UPSERT} until = ${LATER} where old.until <= clock_timestamp()`;
const GET = `
  select value, extract(epoch from until - clock_timestamp())::float * 1000 as "left"
  from ${TABLE} where key = $1 and until > clock_timestamp()`;

export async function openPostgres(url: string): Promise<QueueServer> {
  const [bullmq, { default: pg }] = await importOptional("bullmq pg", "A PostgreSQL queue", () =>
    Promise.all([import("bullmq"), import("pg")]),
  );
  const settings = { connectionString: url, connectionTimeoutMillis: CONNECT_TIMEOUT_MS, max: POOL_SIZE };
  // An idle connection that is lost is replaced. Without a listener it would end the process.
  const pool = new pg.Pool(settings).on("error", () => {});
  try {
    const client = await pool.connect();
    try {
      await bullmq.runMigrations(client, SCHEMA);
      await client.query(SET_UP);
    } finally {
      client.release();
    }
  } catch (error) {
    await pool.end();
    throw connectionError(error, url, "PGPASSWORD");
  }
  const find = async (key: string): Promise<{ value: string; left: number } | undefined> =>
    (await pool.query(GET, [key])).rows[0];
  return {
    bullmq,
    connection: { ...settings, schema: SCHEMA },
    backend: bullmq.createPostgresBackend as QueueServer["backend"],
    put: async (key, text, milliseconds) => void (await pool.query(PUT, [key, milliseconds, text])),
    get: async (key) => (await find(key))?.value,
    async take(key, milliseconds): Promise<number> {
      const { rowCount } = await pool.query(TAKE, [key, milliseconds, null]);
      return rowCount === 1 ? 0 : Math.ceil((await find(key))?.left ?? 1);
    },
    hold: async (key, milliseconds) => void (await pool.query(HOLD, [key, milliseconds, null])),
    close: () => pool.end(),
  };
}
