import { Threads } from "../base/threads.js";
import { type Inspector, type InspectorSettings, openInspector } from "./inspect.js";
import type { Visit } from "./visit.js";

/** A thread costs about as much to start and warm up as this much HTML costs to read. */
const BYTES_BEFORE_THREADS = 8 * 1024 * 1024;
/** A cautious guess at a page's size. */
const PAGE_BYTES = 10_000;
/** Enough to keep a thread busy while the main one reads a page itself. */
const MAX_QUEUED_PAGES = 64;
const MAX_QUEUED_BYTES = 4 * 1024 * 1024;

export interface InspectorPool extends Inspector {
  /** Ends the threads. Visits that are under way fail. */
  close(): void;
}

/**
 * An inspector that adds threads once the work proves large. The main thread takes each page that they have no room for,
 * so nothing waits for a thread to start. Callers keep several pages in flight, and let the event loop turn.
 */
export async function openInspectorPool(settings: InspectorSettings, knownPages = 0): Promise<InspectorPool> {
  const own = await openInspector(settings);
  const threads = new Threads<Parameters<Inspector["inspect"]>[0], Visit>({
    module: "page/pool-thread.js",
    settings,
    minBytes: BYTES_BEFORE_THREADS,
    tasksAtOnce: MAX_QUEUED_PAGES,
  });
  const { count } = threads;
  if (knownPages * PAGE_BYTES > BYTES_BEFORE_THREADS) threads.expect(knownPages * PAGE_BYTES);
  let [queuedBytes, queuedPages] = [0, 0];

  return {
    inspect(input): Promise<Visit> {
      const bytes = input.body?.length ?? 0;
      const hasRoom = queuedPages < MAX_QUEUED_PAGES * count && queuedBytes < MAX_QUEUED_BYTES * count;
      if (threads.isReady && bytes > 0 && hasRoom) {
        queuedPages++;
        queuedBytes += bytes;
        return threads.run(input).finally(() => {
          queuedPages--;
          queuedBytes -= bytes;
        });
      }
      threads.expect(bytes);
      return own.inspect(input);
    },
    close: () => threads.close(),
  };
}
