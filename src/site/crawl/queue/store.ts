import type { BackendFactory, IQueueBackend } from "bullmq";
import { checkDatabaseUrl, databaseName } from "../../../base/database-url.js";
import { SitemapError } from "../../../base/error.js";
import { quote } from "../../../base/wording.js";

/** The server behind a queue: how BullMQ reaches it, and the little that a crawl keeps there besides its jobs. */
export interface Store {
  bullmq: typeof import("bullmq");
  connection: unknown;
  backend: BackendFactory<IQueueBackend, unknown>;
  /** Keeps a text for a while. */
  put(key: string, text: string, milliseconds: number): Promise<void>;
  get(key: string): Promise<string | undefined>;
  /** If the key is free, holds it for a while and gives 0. If not, gives the milliseconds until it is. Atomic. */
  take(key: string, milliseconds: number): Promise<number>;
  /** Holds a key for at least this long from now. */
  hold(key: string, milliseconds: number): Promise<void>;
  close(): Promise<void>;
}

export async function openStore(url: string): Promise<Store> {
  const scheme = /^(redis|postgres)(?:s|ql)?:\/\//.exec(url)?.[1];
  if (scheme === undefined) {
    throw new SitemapError(
      "usage",
      `--queue ${quote(databaseName(url))} is neither a Redis nor a PostgreSQL address.`,
      {
        hint: "Give one such as redis://localhost:6379 or postgres://user@localhost/database",
      },
    );
  }
  checkDatabaseUrl(url);
  return scheme === "redis"
    ? (await import("./redis.js")).openRedis(url)
    : (await import("./postgres.js")).openPostgres(url);
}
