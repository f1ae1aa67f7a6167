import { setTimeout as sleep } from "node:timers/promises";
import type { Pace } from "../../../http/pace.js";
import type { QueueServer } from "./server.js";

/** A worker slows down by its own experience. This tells the others that the host is struggling. */
const OVERLOAD_HOLD_MS = 250;
const MAX_SLEEP_MS = 60_000;

/** A worker's own pace for an origin, joined to that of every other worker: each request takes a turn in the server. */
export function sharedPace(local: Pace, server: QueueServer, origin: string, intervalMs: number): Pace {
  const key = `turn:${origin}`;
  // If the server has gone, the next turn fails in its place.
  const hold = (milliseconds: number): void => void server.hold(key, Math.ceil(milliseconds)).catch(() => {});
  return {
    async enter(signal): Promise<void> {
      await local.enter(signal);
      try {
        for (;;) {
          const wait = await server.take(key, Math.ceil(intervalMs));
          if (wait === 0) return;
          await sleep(Math.min(wait, MAX_SLEEP_MS), undefined, { signal });
        }
      } catch (error) {
        local.leave();
        throw error;
      }
    },
    leave: () => local.leave(),
    slowDown(): void {
      local.slowDown();
      hold(OVERLOAD_HOLD_MS);
    },
    recover: () => local.recover(),
    forgive: () => local.forgive(),
    pause(milliseconds): void {
      local.pause(milliseconds);
      hold(milliseconds);
    },
    setCrawlDelay: (seconds) => local.setCrawlDelay(seconds),
  };
}
