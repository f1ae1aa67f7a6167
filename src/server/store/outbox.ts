import { type Database, givenRows, putRows, queryGiven, type Session } from "./database.js";
import { readStoreRow } from "./schema.js";

/** How long one process may take over a batch before another may send it. */
export const LEASE_MS = 60_000;

/** Records changed URLs in the transaction that changes them. A URL waits there once, however often it changes. */
export function enqueue(session: Session, urls: string[], version: string): Promise<void> {
  const rows = urls.map((url) => [url, version]);
  return putRows(session, "sitemapsmith_outbox", "url text, version text", rows);
}

/** From now on, every process that writes to this store records its changes. */
export async function keepOutbox(database: Database): Promise<void> {
  await database.write((session) => session.query("update sitemapsmith_store set keeps_outbox = 1"));
}

/**
 * Hands up to `limit` waiting URLs to `send`, and forgets them once it resolves, unless they changed again meanwhile.
 * Gives their number, which is 0 also while another process is sending.
 */
export async function sendFromOutbox(
  database: Database,
  limit: number,
  send: (urls: string[]) => Promise<unknown>,
): Promise<number> {
  if ((await database.query("select url from sitemapsmith_outbox limit 1")).length === 0) return 0;
  const batch = await database.write(async (session) => {
    if ((await readStoreRow(session)).outbox_lease > Date.now()) return [];
    const sql = `select url, version from sitemapsmith_outbox order by url limit ${limit}`;
    const waiting = await session.query<{ url: string; version: string }>(sql);
    if (waiting.length > 0)
      await session.query("update sitemapsmith_store set outbox_lease = ?", Date.now() + LEASE_MS);
    return waiting;
  });
  if (batch.length === 0) return 0;
  let sent: string[][] = [];
  try {
    await send(batch.map(({ url }) => url));
    sent = batch.map(({ url, version }) => [url, version]);
  } finally {
    await database.write(async (session) => {
      const given = givenRows(session, "url text, version text");
      const sql = `delete from sitemapsmith_outbox where (url, version) in (select url, version from ${given})`;
      await queryGiven(session, sql, sent);
      await session.query("update sitemapsmith_store set outbox_lease = 0");
    });
  }
  return batch.length;
}
