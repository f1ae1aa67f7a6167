import type { Content } from "../base/content.js";
import type { Chunks } from "../base/decode.js";

/** Where a build's files go. Paths are relative and use slashes. Failures are `SitemapError`s. */
export interface Output {
  /** Called before anything is staged, and not in a dry run. Waits for other builds, and clears what dead ones left. */
  open(): Promise<void>;
  /** The names of the files directly in the output. */
  list(): Promise<string[]>;
  /** A file as it is now, or undefined if there is none. */
  read(path: string): Promise<Uint8Array | undefined>;
  /** The same in chunks, for files that may be large. */
  stream(path: string): Promise<Chunks | undefined>;
  /** Whether the file exists with exactly this content. */
  holds(path: string, content: Content): Promise<boolean>;
  /** Readies a file without showing it. Several may be staged at once. */
  stage(path: string, content: Content): Promise<void>;
  /** Resolves when all that was staged is safely stored. Notes `ours`, so that a crash cannot orphan those files. */
  prepare(ours: readonly string[]): Promise<void>;
  /** What an interrupted build noted with `prepare`. */
  leftovers(): Promise<string[]>;
  /** Shows staged files, each whole or not at all, in this order. Then removes the stale ones. */
  commit(order: readonly string[], stale: readonly string[]): Promise<void>;
  /** Discards what was not committed. Always called. */
  close(): Promise<void>;
}

export function isBucket(out: string): boolean {
  return out.startsWith("s3://");
}

/** Whether a path stays inside the output. */
export function isInside(path: string): boolean {
  return !/[\\:\p{Cc}]/u.test(path) && path.split("/").every((part) => part !== "" && part !== "." && part !== "..");
}
