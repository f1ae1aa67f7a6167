import type { ErrorCode } from "../../../base/error.js";
import { Deadline } from "../../../http/deadline.js";
import { defaultUserAgent } from "../../../http/headers.js";
import { VISIT_FORMAT } from "../../../page/visit.js";
import type { CrawlSettings, FetchedVisit, Job } from "../job.js";

export const QUEUE_NAME = "sitemapsmith";

/** Another version might judge or fingerprint a page differently, or misread a visit. */
export const QUEUE_VERSION = `${defaultUserAgent()} (queue format ${VISIT_FORMAT})`;

/** What workers need to know of a crawl. It is stored once, for as long as the crawl's coordinator lives. */
export interface SharedCrawl {
  settings: CrawlSettings;
  concurrency: number;
  /** Between requests to the crawled server, by `--rate` and Crawl-delay. */
  intervalMs: number;
  /** The headers that the site needs. Their values are secrets, which each worker is given itself. */
  headerNames: string[];
}

export interface QueuedJob extends Job {
  /** The key of its `SharedCrawl`. */
  crawl: string;
}

/** An `error` is a fault of the worker's set-up, which would spoil every page and so ends the crawl. */
export type JobResult = { visit: FetchedVisit } | { error: { code: ErrorCode; message: string; hint?: string } };

/** How long a server gets to confirm a goodbye. One that has gone would otherwise be awaited for ever. */
const CLOSE_TIMEOUT_MS = 3000;

export async function unlessStuck(closing: Promise<unknown>): Promise<void> {
  await new Deadline(CLOSE_TIMEOUT_MS, () => new Error("No goodbye.")).within(closing).catch(() => {});
}
