import { SitemapError } from "../base/error.js";
import { quote } from "../base/wording.js";

/** How requests are made. Every call that uses the network takes these under `crawl`. */
export interface CrawlOptions {
  /** Requests in flight at once to one host. Default: 8. */
  concurrency?: number;
  /** Most requests a second to one host. */
  rate?: number;
  maxPages?: number;
  /** Most links between the start page and a crawled page. */
  maxDepth?: number;
  /** Lines such as `Cookie: a=b`. They go only to the target's own origin. */
  header?: readonly string[];
  userAgent?: string;
  /** Seconds that one request may take, body included. Default: 30. */
  timeout?: number;
  /** Run each page's scripts in Chromium before reading it. */
  render?: boolean;
  /** The Chromium program for `render`. Default: found on PATH. */
  browser?: string;
  /** Continue an interrupted crawl. */
  resume?: boolean;
  /** A `redis://` or `postgres://` address through which `sitemapsmith worker` processes share the crawl. */
  queue?: string;
}

/** A day. Timers overflow not far beyond it. */
const MAX_TIMEOUT = 86_400;

/** The limits on requests, checked and with their defaults. */
export function requestLimits({ concurrency = 8, timeout = 30, rate }: CrawlOptions): {
  concurrency: number;
  timeout: number;
} {
  const refuse = (flag: string, value: unknown, wanted: string): SitemapError =>
    new SitemapError("usage", `${flag} cannot be ${quote(value)}.`, { hint: `Give ${wanted}, or leave it out.` });
  if (!Number.isInteger(concurrency) || concurrency < 1)
    throw refuse("--concurrency", concurrency, "a whole number, 1 or more");
  if (!(timeout > 0)) throw refuse("--timeout", timeout, "a number of seconds above 0");
  if (rate !== undefined && !(rate > 0)) throw refuse("--rate", rate, "a number of requests a second above 0");
  return { concurrency, timeout: Math.min(timeout, MAX_TIMEOUT) };
}
