import type { BackendFactory, IQueueBackend } from "bullmq";

/** The server behind a queue: how BullMQ reaches it, and the little that a crawl keeps there besides its jobs. */
export interface QueueServer {
  bullmq: typeof import("bullmq");
  connection: unknown;
  backend: BackendFactory<IQueueBackend, unknown>;
  /** Keeps a text for a while. */
  put(key: string, text: string, milliseconds: number): Promise<void>;
  get(key: string): Promise<string | undefined>;
  /** If the key is free, holds it for a while and gives 0. If not, gives the milliseconds until it is. Atomic. */
  take(key: string, milliseconds: number): Promise<number>;
  /** Holds a key for at least this long from now. */
  hold(key: string, milliseconds: number): Promise<void>;
  close(): Promise<void>;
}
