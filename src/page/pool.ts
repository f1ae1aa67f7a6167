import { availableParallelism } from "node:os";
import type Tinypool from "tinypool";
import { type Inspector, type InspectorSettings, openInspector } from "./inspect.js";
import type { Visit } from "./visit.js";

/** A thread costs about as much to start and warm up as this much HTML costs to read. */
const BYTES_BEFORE_THREADS = 8 * 1024 * 1024;
/** Each takes about 40 MB. */
const MAX_THREADS = 3;
/** Node 24 would let each thread's space for new objects grow to eight times this. */
const THREAD_LIMITS = { maxYoungGenerationSizeMb: 24 };
/** Enough to keep a thread busy while the main one reads a page itself. */
const MAX_QUEUED_PAGES = 64;
const MAX_QUEUED_BYTES = 4 * 1024 * 1024;
/** A slow site leaves long gaps between pages. */
const IDLE_MS = 60_000;

export interface InspectorPool extends Inspector {
  /** Ends the threads. Visits that are under way fail. */
  close(): void;
}

async function startThreads(settings: InspectorSettings, maxThreads: number): Promise<Tinypool> {
  const { Tinypool } = await import("tinypool");
  const threads = new Tinypool({
    // Through the parent folder, so that the CLI's bundle finds it too.
    filename: new URL("../page/pool-thread.js", import.meta.url).href,
    workerData: settings,
    execArgv: [],
    resourceLimits: THREAD_LIMITS,
    // With a minimum, a thread that cannot start would be started again without end.
    minThreads: 0,
    maxThreads,
    idleTimeout: IDLE_MS,
    concurrentTasksPerWorker: MAX_QUEUED_PAGES * maxThreads,
  });
  return threads.on("error", () => {});
}

/**
 * An inspector that adds threads once the work proves large. The main thread takes each page that they have no room for,
 * so nothing waits for a thread to start. Callers keep several pages in flight, and let the event loop turn.
 */
export async function openInspectorPool(settings: InspectorSettings): Promise<InspectorPool> {
  const own = await openInspector(settings);
  // One core is this thread's.
  const count = Math.min(MAX_THREADS, availableParallelism() - 1);
  let started: Promise<Tinypool> | undefined;
  let ready: Tinypool | undefined;
  let [ownBytes, queuedBytes, queuedPages] = [0, 0, 0];

  async function warmUp(threads: Tinypool): Promise<void> {
    await threads.run({ url: settings.site });
    ready = threads;
  }

  return {
    inspect(input): Promise<Visit> {
      const bytes = input.body?.length ?? 0;
      if (ready && bytes > 0 && queuedPages < MAX_QUEUED_PAGES * count && queuedBytes < MAX_QUEUED_BYTES * count) {
        queuedPages++;
        queuedBytes += bytes;
        return ready.run(input).finally(() => {
          queuedPages--;
          queuedBytes -= bytes;
        });
      }
      ownBytes += bytes;
      if (!started && count > 0 && ownBytes >= BYTES_BEFORE_THREADS) {
        started = startThreads(settings, count);
        // Where threads cannot start, as in a bundled app, this one goes on alone.
        started.then(warmUp).catch(() => {});
      }
      return own.inspect(input);
    },
    close(): void {
      started?.then((threads) => threads.destroy()).catch(() => {});
    },
  };
}
