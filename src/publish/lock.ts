import { existsSync, mkdirSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { SitemapError, systemCode } from "../base/error.js";
import { hashText } from "../base/hash.js";
import type { RunOptions } from "../base/progress.js";

const HEARTBEAT_MS = 2000;
/** A claim this quiet is dead, whatever its process id says: ids are reused, and mean nothing on another machine. */
const SILENCE_MS = 30_000;
const MAX_WAIT_MS = 60_000;
const CLAIM = /^lock-([\da-f]+)-(\d+)-(\w+)$/;

/** The claims of this process. Another with its id is from an earlier container. */
const ownClaims = new Set<string>();

export interface Lock {
  /** Unique to this holder. */
  id: string;
  /** False if the process stood still for so long that another took over. */
  isHeld(): boolean;
  release(): void;
}

/**
 * Each contender creates a claim of its own in the folder, and holds the lock if it then sees no other live claim.
 * Since no name is used twice, anyone may remove a dead claim without a race.
 */
export async function acquireLock(folder: string, subject: string, { signal, onProgress }: RunOptions): Promise<Lock> {
  const host = hashText(hostname());
  const deadline = Date.now() + MAX_WAIT_MS;
  for (;;) {
    const id = Math.random().toString(36).slice(2).padEnd(1, "0");
    const name = `lock-${host}-${process.pid}-${id}`;
    if (!tryClaim(folder, name)) continue;
    const rival = readdirSync(folder).find((other) => other !== name && isLiveClaim(folder, other, host));
    if (rival === undefined) return hold(folder, name, id);
    rmSync(join(folder, name), { force: true });
    const holder = `another build (process ${CLAIM.exec(rival)?.[2]})`;
    if (Date.now() > deadline) {
      throw new SitemapError("locked", `${subject} is still in use by ${holder} after ${MAX_WAIT_MS / 1000} seconds.`, {
        hint: "Run this again when that build has ended, or give it another --out.",
      });
    }
    onProgress?.({ stage: "wait", done: 0, detail: `${holder} to finish with ${subject}` });
    await sleep(30 + Math.random() * 120);
    signal?.throwIfAborted();
  }
}

function tryClaim(folder: string, name: string): boolean {
  mkdirSync(folder, { recursive: true });
  try {
    writeFileSync(join(folder, name), "");
    return true;
  } catch (error) {
    // The last holder removed the folder just now.
    if (systemCode(error) === "ENOENT") return false;
    throw error;
  }
}

/** Removes the claim if it is dead. */
function isLiveClaim(folder: string, name: string, ownHost: string): boolean {
  const [, host, pid] = CLAIM.exec(name) ?? [];
  if (host === undefined) return false;
  if (ownClaims.has(name)) return true;
  const path = join(folder, name);
  const quietFor = Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
  const live = quietFor < SILENCE_MS && (host !== ownHost || isRunning(Number(pid)));
  if (!live) rmSync(path, { force: true });
  return live;
}

function isRunning(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) === "EPERM";
  }
}

function hold(folder: string, name: string, id: string): Lock {
  const path = join(folder, name);
  ownClaims.add(name);
  const heartbeat = setInterval(() => {
    try {
      utimesSync(path, new Date(), new Date());
    } catch {
      // The claim is gone, which `isHeld` reports before anything is published.
    }
  }, HEARTBEAT_MS).unref();
  return {
    id,
    isHeld: () => existsSync(path),
    release(): void {
      clearInterval(heartbeat);
      ownClaims.delete(name);
      rmSync(path, { force: true });
    },
  };
}
