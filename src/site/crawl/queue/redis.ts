import { CONNECT_TIMEOUT_MS, connectionError } from "../../../base/database-url.js";
import { importOptional } from "../../../base/error.js";
import type { QueueServer } from "./server.js";

const PREFIX = "sitemapsmith:";
const TAKE = `
  local left = redis.call("PTTL", KEYS[1])
  if left >= 0 then return left + 1 end
  if ARGV[1] ~= "0" then redis.call("SET", KEYS[1], "", "PX", ARGV[1]) end
  return 0`;
const HOLD = `
  if redis.call("PTTL", KEYS[1]) < tonumber(ARGV[1]) then redis.call("SET", KEYS[1], "", "PX", ARGV[1]) end`;

export async function openRedis(url: string): Promise<QueueServer> {
  const [bullmq, { Redis }] = await importOptional("bullmq ioredis", "A Redis queue", () =>
    Promise.all([import("bullmq"), import("ioredis")]),
  );
  const options = { password: process.env.REDIS_PASSWORD, connectTimeout: CONNECT_TIMEOUT_MS };
  const redis = new Redis(url, { ...options, lazyConnect: true, commandTimeout: CONNECT_TIMEOUT_MS });
  // A failed `connect` says only that the connection closed. The cause comes as an event.
  let cause: unknown;
  redis.on("error", (error) => {
    cause ??= error;
  });
  try {
    await redis.connect();
    await redis.ping();
  } catch (error) {
    redis.disconnect();
    throw connectionError(cause ?? error, url, "REDIS_PASSWORD");
  }
  return {
    bullmq,
    connection: { ...options, url },
    backend: bullmq.createRedisBackend as QueueServer["backend"],
    put: async (key, text, milliseconds) => void (await redis.set(PREFIX + key, text, "PX", milliseconds)),
    get: async (key) => (await redis.get(PREFIX + key)) ?? undefined,
    take: async (key, milliseconds) => Number(await redis.eval(TAKE, 1, PREFIX + key, milliseconds)),
    hold: async (key, milliseconds) => void (await redis.eval(HOLD, 1, PREFIX + key, milliseconds)),
    close: async () => redis.disconnect(),
  };
}
