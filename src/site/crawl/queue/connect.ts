import { checkDatabaseUrl, databaseName } from "../../../base/database-url.js";
import { SitemapError } from "../../../base/error.js";
import { quote } from "../../../base/wording.js";
import type { QueueServer } from "./server.js";

export async function connectQueue(url: string): Promise<QueueServer> {
  const scheme = /^(redis|postgres)(?:s|ql)?:\/\//.exec(url)?.[1];
  if (scheme === undefined) {
    const message = `--queue ${quote(databaseName(url))} is neither a Redis nor a PostgreSQL address.`;
    const hint = "Give one such as redis://localhost:6379 or postgres://user@localhost/database";
    throw new SitemapError("usage", message, { hint });
  }
  checkDatabaseUrl(url);
  return scheme === "redis"
    ? (await import("./redis.js")).openRedis(url)
    : (await import("./postgres.js")).openPostgres(url);
}
