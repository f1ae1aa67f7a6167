import { randomUUID } from "node:crypto";
import { setMaxListeners } from "node:events";
import type { IQueueBackend, Queue, QueueEvents } from "bullmq";
import { databaseCause, databaseName } from "../../../base/database-url.js";
import { SitemapError } from "../../../base/error.js";
import type { RunOptions } from "../../../base/progress.js";
import { countOf, printable } from "../../../base/wording.js";
import { requestLimits } from "../../../http/limits.js";
import { HostPace } from "../../../http/pace.js";
import type { Visit } from "../../../page/visit.js";
import { type Job, unreachable, type Visitor } from "../job.js";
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

type JobQueue = Queue<QueuedJob, JobResult, string, QueuedJob, JobResult, string, IQueueBackend, unknown>;
/** A result, or why the job gave none. */
type Ending = JobResult | { lost: string };

const CHECK_INTERVAL_MS = 1000;
/** A crawl's settings outlive its coordinator by this long. After that, workers drop the jobs that it left. */
const LEASE_MS = 60_000;
/** A page that kills this many workers is given up. */
const MAX_ATTEMPTS = 3;
/** With no worker or no server for this many request timeouts, the crawl ends. */
const PATIENCE = 10;
/** Results are removed once read. This clears those of a coordinator that was killed. */
const KEEP = { age: 600 };

/** Hands visits to `sitemapsmith worker` processes. All that decides the result stays with the caller. */
export class Dispatcher implements Visitor {
  readonly #url: string;
  readonly #server: QueueServer;
  readonly #crawl: SharedCrawl;
  readonly #options: RunOptions;
  readonly #queue: JobQueue;
  readonly #events: QueueEvents<JobResult, IQueueBackend, unknown>;
  readonly #key = `crawl-${randomUUID()}`;
  /** A job has one request in flight, so limiting the jobs holds `--concurrency` across all workers. */
  readonly #slots: HostPace;
  readonly #waiting = new Map<string, { since: number; end(ending: Ending): void }>();
  readonly #stopped = new AbortController();
  #timer: NodeJS.Timeout | undefined;
  #jobs = 0;
  #checking = false;
  #lastRenewed = 0;
  #lastServed = performance.now();
  #lacksWorkers = false;

  static async open(url: string, crawl: SharedCrawl, options: RunOptions): Promise<Dispatcher> {
    const dispatcher = new Dispatcher(url, await connectQueue(url), crawl, options);
    try {
      await Promise.all([dispatcher.#queue.waitUntilReady(), dispatcher.#events.waitUntilReady(), dispatcher.#renew()]);
    } catch (error) {
      await dispatcher.close();
      throw dispatcher.#failure(databaseCause(error, url));
    }
    dispatcher.#timer = setInterval(() => dispatcher.#watch(), CHECK_INTERVAL_MS);
    return dispatcher;
  }

  private constructor(url: string, server: QueueServer, crawl: SharedCrawl, options: RunOptions) {
    this.#url = url;
    this.#server = server;
    this.#crawl = crawl;
    this.#options = options;
    this.#slots = new HostPace(crawl.concurrency);
    const { bullmq, connection, backend } = server;
    const defaultJobOptions = { removeOnComplete: KEEP, removeOnFail: KEEP };
    const streams = { events: { maxLen: 1000 } };
    this.#queue = new bullmq.Queue(QUEUE_NAME, { connection, defaultJobOptions, streams }, backend);
    this.#events = new bullmq.QueueEvents(QUEUE_NAME, { connection }, backend);
    // Connections mend themselves, and `#watch` notices when they do not.
    this.#queue.on("error", () => {});
    this.#events.on("error", () => {});
    this.#events.on("completed", ({ jobId, returnvalue }) => this.#waiting.get(jobId)?.end(returnvalue));
    this.#events.on("failed", ({ jobId, failedReason }) => this.#waiting.get(jobId)?.end({ lost: failedReason }));
    setMaxListeners(0, this.#stopped.signal);
    options.signal?.addEventListener("abort", () => this.#stop(options.signal?.reason), {
      signal: this.#stopped.signal,
    });
    if (options.signal?.aborted) this.#stop(options.signal.reason);
  }

  async visit(job: Job): Promise<Visit> {
    const { signal } = this.#stopped;
    await this.#slots.enter(signal);
    try {
      for (let attempt = 1; ; attempt++) {
        const ending = await this.#send(job);
        signal.throwIfAborted();
        if ("visit" in ending) return ending.visit;
        if ("error" in ending) throw new SitemapError(ending.error.code, ending.error.message, ending.error);
        if (attempt < MAX_ATTEMPTS) continue;
        const detail = `workers failed on it ${MAX_ATTEMPTS} times (${printable(ending.lost)})`;
        return unreachable(job.url, detail, "Look at the workers' output, and at their memory.");
      }
    } finally {
      this.#slots.leave();
    }
  }

  async close(): Promise<void> {
    this.#stop(new Error("The crawl has ended."));
    await unlessStuck(this.#server.put(this.#key, "", 1));
    await unlessStuck(Promise.allSettled([this.#events.close(), this.#queue.close(), this.#server.close()]));
  }

  #send(job: Job): Promise<Ending> {
    const jobId = `${this.#key}-${++this.#jobs}`;
    return new Promise((resolve) => {
      const end = (ending: Ending): void => {
        this.#waiting.delete(jobId);
        this.#lastServed = performance.now();
        this.#queue.remove(jobId).catch(() => {});
        resolve(ending);
      };
      const entry = { since: Number.POSITIVE_INFINITY, end };
      this.#waiting.set(jobId, entry);
      // If adding fails, `#check` finds the job missing once the server is back.
      const added = (): void => {
        entry.since = performance.now();
      };
      this.#queue.add("visit", { ...job, crawl: this.#key }, { jobId }).then(added, added);
    });
  }

  #stop(reason: unknown): void {
    clearInterval(this.#timer);
    this.#stopped.abort(reason);
    for (const { end } of this.#waiting.values()) end({ lost: "the crawl was stopped" });
  }

  #watch(): void {
    const patience = requestLimits(this.#crawl.settings).timeout * PATIENCE;
    if (performance.now() - this.#lastServed > patience * 1000) {
      const fault = this.#lacksWorkers ? "it has had no worker" : "it has not answered";
      this.#stop(this.#failure(`${fault} for ${countOf(patience, "second")}`));
    } else if (!this.#checking) {
      this.#checking = true;
      this.#check()
        .catch(() => {
          this.#lacksWorkers = false;
        })
        .finally(() => {
          this.#checking = false;
        });
    }
  }

  async #check(): Promise<void> {
    if (performance.now() - this.#lastRenewed > LEASE_MS / 6) await this.#renew();
    const overdue = [...this.#waiting].filter(([, { since }]) => performance.now() - since > CHECK_INTERVAL_MS);
    this.#lacksWorkers = overdue.length > 0 && (await this.#queue.getWorkersCount()) === 0;
    if (this.#lacksWorkers) {
      const detail = `a worker, as none is attached. Start one with: sitemapsmith worker --queue ${databaseName(this.#url)}`;
      this.#options.onProgress?.({ stage: "wait", done: 0, detail });
    } else this.#lastServed = performance.now();
    // An event can be missed while a connection is down.
    for (const [id] of overdue) {
      const job = await this.#queue.getJob(id);
      if (job && !job.finishedOn) continue;
      // A server that restarted may have lost the settings with the job.
      if (!job) await this.#renew();
      this.#waiting.get(id)?.end(job?.returnvalue ?? { lost: job?.failedReason ?? "the queue lost the job" });
    }
  }

  async #renew(): Promise<void> {
    if (this.#stopped.signal.aborted) return;
    await this.#server.put(this.#key, JSON.stringify({ version: QUEUE_VERSION, ...this.#crawl }), LEASE_MS);
    this.#lastRenewed = performance.now();
  }

  #failure(reason: string): SitemapError {
    const name = databaseName(this.#url);
    return new SitemapError("network", `Cannot crawl through ${name}: ${reason}.`, {
      hint: `Check that it is up and that "sitemapsmith worker --queue ${name}" runs, then continue with --resume.`,
    });
  }
}
