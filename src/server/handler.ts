import { SitemapError } from "../base/error.js";
import type { Finding } from "../base/finding.js";
import { invalidOption } from "../base/option-check.js";
import type { EntrySource } from "../protocol/entry.js";
import { MemoryBuild, type MemoryOptions } from "../sitemap/in-memory.js";
import { sequenceSource } from "../sources/sequence.js";
import { LastGood } from "./last-good.js";
import { checkSeconds, FileBody, fileHandler, type ServingOptions, type SitemapHandler } from "./respond.js";

export type { SitemapHandler };

export interface HandlerOptions extends MemoryOptions, ServingOptions {
  /** A function that gives all the entries, called for each rebuild. An array will do for a fixed list. */
  entries: EntrySource;
  /** Seconds after which a request starts a rebuild, and the `max-age` of Cache-Control. Default: 600. */
  ttl?: number;
  /** Seconds after which a rebuild counts as failed. Default: 120. */
  timeout?: number;
  /** Receives each bad row or field of a rebuild, which is left out. */
  onFinding?: (finding: Finding) => void;
  /** Keeps a serverless function alive while it rebuilds after its response: `after` in Next, or the host's `waitUntil`. */
  waitUntil?: (rebuild: Promise<unknown>) => void;
}

/** Entries in memory never wait for anything, and would keep the app from serving its other requests. */
const TURN_MS = 25;

/**
 * A route that serves a sitemap of these entries, and rebuilds it behind the requests once it is older than `ttl`.
 * It uses web standards only.
 *
 * @example
 * export const GET = sitemapHandler({ site: "https://example.com", entries: () => listPosts() });
 */
export function sitemapHandler(options: HandlerOptions): SitemapHandler {
  const { entries, ttl = 600, timeout = 120, onError, waitUntil } = options;
  // A wrong option is thrown now, when the app starts, and not at the first request.
  const { layout } = new MemoryBuild(options).entries;
  if (typeof entries !== "function" && (typeof entries !== "object" || entries === null)) {
    throw invalidOption("entries", entries, "a function that gives the entries, or an array");
  }
  checkSeconds("timeout", timeout);
  const source = guardedSource(entries);
  const files = new LastGood((signal) => buildFiles(source, options, signal), { ttl, timeout, onError, waitUntil });

  return fileHandler(layout, { ...options, ttl }, async (path) => {
    const current = await files.get();
    if (!current) return "unavailable";
    const body = current.get(path);
    return body && { version: body.version, read: () => body };
  });
}

/** A second reading of an iterator or a stream would give only what the first had left. */
function guardedSource(entries: EntrySource): EntrySource {
  if (typeof entries === "function" || !("next" in entries || "pipe" in entries || "getReader" in entries)) {
    return entries;
  }
  let used = false;
  return () => {
    if (used) {
      throw new SitemapError("usage", "entries can be read only once, so the sitemap cannot be rebuilt.", {
        hint: "Give a function that returns them: entries: () => listPosts()",
      });
    }
    used = true;
    return entries;
  };
}

async function buildFiles(
  source: EntrySource,
  options: HandlerOptions,
  signal: AbortSignal,
): Promise<Map<string, FileBody>> {
  const build = new MemoryBuild(options);
  let lastTurn = performance.now();
  for await (const { rows } of sequenceSource(source, "entries").batches) {
    signal.throwIfAborted();
    build.add(rows);
    if (performance.now() - lastTurn < TURN_MS) continue;
    await new Promise((resolve) => setTimeout(resolve));
    lastTurn = performance.now();
  }
  build.complete();
  for (const finding of build.log.findings.findings) options.onFinding?.(finding);
  const files = new Map<string, FileBody>();
  for (const [path, bytes] of build.files()) files.set(path, await FileBody.of(bytes));
  return files;
}
