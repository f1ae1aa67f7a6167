import { availableParallelism } from "node:os";
import type { Worker } from "node:worker_threads";
import { type Inspector, type InspectorSettings, openInspector, type PageInput } from "./inspect.js";
import type { Visit } from "./visit.js";

/** A thread costs about as much to start and warm up as this much HTML costs to read. */
const BYTES_PER_THREAD = 8 * 1024 * 1024;
/** Each takes about 40 MB. */
const MAX_THREADS = 3;
/** Node 24 would let each thread's space for new objects grow to eight times this. */
const THREAD_LIMITS = { maxYoungGenerationSizeMb: 24 };
/** Enough to keep a thread busy while the main one reads a page itself. */
const MAX_QUEUED_PAGES = 64;
const MAX_QUEUED_BYTES = 4 * 1024 * 1024;

export interface InspectorPool extends Inspector {
  /** Ends the threads. Visits that are under way never settle. */
  close(): void;
}

/** A thread answers `ready` once, and then each page in the order sent. */
export type ThreadMessage = "ready" | Visit;

interface Job {
  bytes: number;
  resolve(visit: Visit): void;
  reject(error: unknown): void;
}

class Thread {
  readonly #worker: Worker;
  readonly #jobs: Job[] = [];
  #queuedBytes = 0;
  #ready = false;

  constructor(settings: InspectorSettings) {
    // Through the parent folder, so that the CLI's bundle finds it too.
    const script = new URL("../page/pool-thread.js", import.meta.url);
    const threads = process.getBuiltinModule("node:worker_threads");
    this.#worker = new threads.Worker(script, { workerData: settings, execArgv: [], resourceLimits: THREAD_LIMITS });
    this.#worker.on("message", (message: ThreadMessage) => {
      if (message === "ready") {
        this.#ready = true;
        return;
      }
      const job = this.#jobs.shift();
      this.#queuedBytes -= job?.bytes ?? 0;
      job?.resolve(message);
    });
    // A thread that cannot start, as in a bundled app, has no jobs and is never given any.
    this.#worker.on("error", (error) => {
      this.#ready = false;
      for (const job of this.#jobs.splice(0)) job.reject(error);
    });
  }

  get hasRoom(): boolean {
    return this.#ready && this.#jobs.length < MAX_QUEUED_PAGES && this.#queuedBytes < MAX_QUEUED_BYTES;
  }

  inspect(input: PageInput, bytes: number): Promise<Visit> {
    this.#queuedBytes += bytes;
    this.#worker.postMessage(input);
    return new Promise((resolve, reject) => this.#jobs.push({ bytes, resolve, reject }));
  }

  close(): void {
    void this.#worker.terminate();
  }
}

/**
 * An inspector that adds threads as the work proves large. The main thread takes each page that no thread has room for,
 * so nothing waits for a thread to start. Callers keep several pages in flight, and let the event loop turn.
 */
export async function openInspectorPool(settings: InspectorSettings): Promise<InspectorPool> {
  const own = await openInspector(settings);
  // One core is this thread's.
  const maxThreads = Math.min(MAX_THREADS, availableParallelism() - 1);
  const threads: Thread[] = [];
  let ownBytes = 0;
  return {
    inspect(input): Promise<Visit> {
      const bytes = input.body?.length ?? 0;
      const free = bytes > 0 ? threads.find((thread) => thread.hasRoom) : undefined;
      if (free) return free.inspect(input, bytes);
      ownBytes += bytes;
      if (threads.length < Math.min(maxThreads, Math.floor(ownBytes / BYTES_PER_THREAD)))
        threads.push(new Thread(settings));
      return own.inspect(input);
    },
    close(): void {
      for (const thread of threads) thread.close();
    },
  };
}
