import { once } from "node:events";
import { databaseCause, databaseName } from "../../../base/database-url.js";
import { SitemapError } from "../../../base/error.js";
import { HttpClient } from "../../../http/client.js";
import { targetHeaders } from "../../../http/headers.js";
import { requestLimits } from "../../../http/limits.js";
import type { CrawlOptions } from "../../../options/common.js";
import { Site } from "../../../protocol/site.js";
import { originOf } from "../../../protocol/url.js";
import type { Visitor } from "../job.js";
import { openVisitor } from "../visitor.js";
import { connectQueue } from "./connect.js";
import {
  type JobResult,
  QUEUE_NAME,
  QUEUE_VERSION,
  type QueuedJob,
  type SharedCrawl,
  unlessStuck,
} from "./messages.js";
import type { QueueServer } from "./server.js";
import { sharedPace } from "./shared-pace.js";

export interface WorkerOptions {
  /** The only server that is sent `crawl.header`. */
  site?: string;
  crawl?: Pick<CrawlOptions, "concurrency" | "header" | "browser">;
  /** The worker runs until this aborts, and then finishes the pages that it has begun. */
  signal: AbortSignal;
  /** Takes a sentence for the operator. */
  log(text: string): void;
}

/** A worker that has been silent for this long has died, and its pages go to the others. */
const LOCK_MS = 8000;
const STALL_CHECK_MS = 1000;
/** A crawl's connections and browser are closed after this long without a job. */
const IDLE_MS = 30_000;

/** One outage raises an error for each connection and job, and is told of this often. */
const TROUBLE_INTERVAL_MS = 30_000;

interface OpenCrawl {
  visitor: Promise<Visitor>;
  running: number;
  idle?: NodeJS.Timeout;
}

/** Takes the jobs of any crawl from a queue. Gives the number of pages visited. */
export async function runWorker(url: string, options: WorkerOptions): Promise<number> {
  const { site, crawl: own = {}, signal, log } = options;
  const { concurrency } = requestLimits(own);
  if (own.header?.length && site === undefined) {
    throw new SitemapError("usage", "A worker takes the jobs of any site, so --header needs --site.", {
      hint: "Name the server that is to get the headers, as in --site https://staging.example.com",
    });
  }
  if (site !== undefined) targetHeaders(new URL(new Site(site).base), own.header ?? []);
  const server = await connectQueue(url);
  const crawls = new Map<string, OpenCrawl>();
  let visited = 0;

  async function leave(key: string): Promise<void> {
    const crawl = crawls.get(key);
    crawls.delete(key);
    clearTimeout(crawl?.idle);
    await (await crawl?.visitor.catch(() => undefined))?.close();
  }

  async function work({ data: { crawl: key, ...job } }: { data: QueuedJob }): Promise<JobResult> {
    const crawl = crawls.get(key) ?? { visitor: join(key, server, options), running: 0 };
    crawls.set(key, crawl);
    clearTimeout(crawl.idle);
    crawl.running++;
    try {
      const visitor = await crawl.visitor.catch((error) => {
        crawls.delete(key);
        throw error;
      });
      const visit = await visitor.visit(job);
      visited++;
      return { visit };
    } catch (error) {
      if (!(error instanceof SitemapError)) throw new Error(databaseCause(error, url));
      log(`Refused a job: ${error.message}`);
      return { error: { code: error.code, message: `A worker cannot take part: ${error.message}`, hint: error.hint } };
    } finally {
      if (--crawl.running === 0 && crawls.get(key) === crawl) crawl.idle = setTimeout(() => leave(key), IDLE_MS);
    }
  }

  const { bullmq, connection, backend } = server;
  const timing = { lockDuration: LOCK_MS, lockRenewTime: LOCK_MS / 4, stalledInterval: STALL_CHECK_MS };
  const worker = new bullmq.Worker(QUEUE_NAME, work, { connection, concurrency, ...timing }, backend);
  let quietUntil = 0;
  worker.on("error", (error) => {
    if (performance.now() < quietUntil) return;
    quietUntil = performance.now() + TROUBLE_INTERVAL_MS;
    log(`Trouble with ${databaseName(url)}: ${databaseCause(error, url)}. The worker keeps trying.`);
  });
  try {
    await worker.waitUntilReady();
    log(`Taking crawl jobs from ${databaseName(url)}, ${concurrency} at a time.`);
    if (!signal.aborted) await once(signal, "abort");
  } finally {
    await unlessStuck(worker.close());
    await Promise.all([...crawls.keys()].map(leave));
    await unlessStuck(server.close());
  }
  return visited;
}

async function join(key: string, server: QueueServer, { site, crawl: own = {}, log }: WorkerOptions): Promise<Visitor> {
  const text = await server.get(key);
  if (!text) throw new Error("its crawl has ended");
  const { version, settings, concurrency, intervalMs, headerNames }: SharedCrawl & { version: string } =
    JSON.parse(text);
  if (version !== QUEUE_VERSION) {
    throw new SitemapError("usage", `It runs ${QUEUE_VERSION}, and the crawl ${version}.`, {
      hint: "Install the same version everywhere.",
    });
  }
  const target = settings.preview ?? settings.site;
  const origin = originOf(target);
  // Headers that the crawl does not send would make this worker see other pages than the rest.
  const header = (site !== undefined && new Site(site).origin === origin ? (own.header ?? []) : []).filter((line) =>
    headerNames.includes(line.slice(0, line.indexOf(":")).trim().toLowerCase()),
  );
  const held = targetHeaders(new URL(target), header);
  const missing = headerNames.find((name) => !Object.hasOwn(held, name));
  if (missing !== undefined) {
    throw new SitemapError("usage", `It lacks the header "${missing}" for ${origin}.`, {
      hint: `Header values never enter the queue. Start each worker with --site ${origin} --header "${missing}: ..."`,
    });
  }
  const { userAgent, timeout } = settings;
  const client = new HttpClient(target, {
    userAgent,
    timeout,
    concurrency,
    header,
    pace: (host, local) => sharedPace(local, server, host, host === origin ? intervalMs : 0),
  });
  const visitor = await openVisitor(settings, client, own.browser);
  log(`Joined a crawl of ${target}`);
  return visitor;
}
