/** How requests are made. Every call that uses the network takes these under `crawl`. */
export interface CrawlOptions {
  /** Requests in flight at once. */
  concurrency?: number;
  /** Most requests a second to one host. */
  rate?: number;
  maxPages?: number;
  /** Most links between the start page and a crawled page. */
  maxDepth?: number;
  /** Lines such as `Cookie: a=b`. They go only to the target's own origin. */
  header?: readonly string[];
  userAgent?: string;
  /** Seconds that one request may take, body included. */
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
