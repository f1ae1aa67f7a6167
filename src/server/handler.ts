import { invalidOption, SitemapError } from "../base/error.js";
import { HANDLER, type HandlerOptions } from "../options/live.js";
import { checkOptions } from "../options/schema.js";
import type { EntrySource } from "../protocol/entry.js";
import { MemoryBuild } from "../sitemap/index.js";
import { sequenceSource } from "../sources/sequence.js";
import { LastGood } from "./last-good.js";
import { FileBody, fileHandler, type SitemapHandler } from "./respond.js";

export type { HandlerOptions, SitemapHandler };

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
  const { checked, warnings } = checkOptions(HANDLER, options);
  const { entries, ttl = 600, timeout = 120, onError, waitUntil } = checked;
  // A wrong option is thrown now, when the app starts, and not at the first request.
  const {
    entries: { layout },
    log,
  } = new MemoryBuild(checked, warnings);
  if (entries === undefined) throw invalidOption("entries", entries, "a function that gives the entries, or an array");
  for (const finding of log.findings.slice(0, warnings.length)) checked.onFinding?.(finding);
  const source = guardedSource(entries);
  const files = new LastGood((signal) => buildFiles(source, checked, signal), { ttl, timeout, onError, waitUntil });

  return fileHandler(
    () => layout,
    { ...checked, ttl },
    async (path) => {
      const current = await files.get();
      if (!current) return "unavailable";
      const body = current.get(path);
      return body && { version: body.version, read: () => body };
    },
  );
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
  const build = new MemoryBuild(options, []);
  let lastTurn = performance.now();
  for await (const { rows } of sequenceSource(source, "entries").batches) {
    signal.throwIfAborted();
    for (const row of rows) {
      const waiting = build.add(row);
      if (waiting) await waiting;
    }
    if (performance.now() - lastTurn < TURN_MS) continue;
    await new Promise((resolve) => setTimeout(resolve));
    lastTurn = performance.now();
  }
  build.complete();
  for (const finding of build.log.findings) options.onFinding?.(finding);
  const files = new Map<string, FileBody>();
  for (const [path, bytes] of build.files()) files.set(path, await FileBody.of(bytes));
  return files;
}
