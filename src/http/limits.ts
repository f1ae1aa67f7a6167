import { CRAWLING, type CrawlOptions } from "../options/common.js";
import { checkOptions } from "../options/schema.js";

/** A day. Timers overflow not far beyond it. */
const MAX_TIMEOUT = 86_400;

/** The limits on requests, with their defaults. They are checked here too, since a queue's job carries its own. */
export function requestLimits(given: CrawlOptions): { concurrency: number; timeout: number } {
  const { concurrency = 8, timeout = 30 } = checkOptions(CRAWLING, given).checked;
  return { concurrency, timeout: Math.min(timeout, MAX_TIMEOUT) };
}
