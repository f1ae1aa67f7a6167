import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describeCause, SitemapError } from "../base/error.js";
import { siteFiles } from "../site/files.js";
import type { Terminal } from "./terminal.js";

const MIN_INTERVAL_MS = 300;
/** The pause between looks is this many times the last look, so that a huge folder costs a small share of a core. */
const PAUSE_PER_LOOK = 10;

/** What identifies the present version of each file that a build reads, by absolute path. */
type Snapshot = Map<string, string>;

/**
 * Builds, then builds again whenever the files and folders in `paths` have changed and come to rest, until Ctrl-C.
 * `rebuild` gives the paths that it wrote, whose change is not the user's. Its failures are shown and survived.
 *
 * It compares snapshots, since change events miss atomic saves, recreated folders and mounted volumes.
 */
export async function watch(
  paths: readonly string[],
  rebuild: () => Promise<readonly string[]>,
  terminal: Terminal,
): Promise<void> {
  let seen = snapshotOf(paths);
  for (let isFirst = true; !terminal.signal.aborted; isFirst = false) {
    const written = await rebuild().catch((error: unknown) => shown(error, isFirst, terminal));
    // `seen` dates from before the build, so an edit made during it is still noticed.
    const after = snapshotOf(paths);
    for (const file of written.map((path) => resolve(path))) {
      const stamp = after.get(file);
      if (stamp === undefined) seen.delete(file);
      else seen.set(file, stamp);
    }
    if (terminal.signal.aborted) return;
    terminal.say(`Watching ${paths.join(", ")} for changes. Press Ctrl-C to stop.`);
    seen = await nextChange(paths, seen, terminal.signal);
  }
}

/** A mistake in the flags or the config ends the watch. If the first build did not meet it, its cause is in the sources. */
function shown(error: unknown, isFirst: boolean, terminal: Terminal): [] {
  if (terminal.signal.aborted) return [];
  const known = error instanceof SitemapError ? error : undefined;
  if (isFirst && (known?.code === "usage" || known?.code === "config")) throw error;
  terminal.findings(known?.findings ?? []);
  terminal.alert("error", describeCause(error), known?.hint);
  return [];
}

/** Waits for a snapshot that differs from `built` and has been seen twice running. */
async function nextChange(paths: readonly string[], built: Snapshot, signal: AbortSignal): Promise<Snapshot> {
  let previous = built;
  let lookMs = 0;
  while (true) {
    await sleep(Math.max(MIN_INTERVAL_MS, lookMs * PAUSE_PER_LOOK), undefined, { signal }).catch(() => {});
    if (signal.aborted) return built;
    const started = performance.now();
    const current = snapshotOf(paths);
    lookMs = performance.now() - started;
    if (same(current, previous) && !same(current, built)) return current;
    previous = current;
  }
}

function same(one: Snapshot, other: Snapshot): boolean {
  return one.size === other.size && [...one].every(([file, stamp]) => other.get(file) === stamp);
}

function snapshotOf(paths: readonly string[]): Snapshot {
  const snapshot: Snapshot = new Map();
  for (const path of paths.map((given) => resolve(given))) {
    try {
      const files = statSync(path).isDirectory()
        ? [join(path, "robots.txt"), ...siteFiles(path).map(({ file }) => file)]
        : // An SQLite database takes its changes in a file beside it first.
          [path, `${path}-wal`];
      for (const file of files) {
        const stats = statSync(file, { throwIfNoEntry: false });
        if (stats?.size) snapshot.set(file, `${stats.ino} ${stats.size} ${stats.mtimeMs}`);
      }
    } catch (error) {
      // A source that is gone for the moment is one more state, and the build says what is wrong if it lasts.
      snapshot.set(path, describeCause(error));
    }
  }
  return snapshot;
}
