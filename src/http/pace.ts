import { setTimeout as sleep } from "node:timers/promises";

/** Decides when a request to one host may start. */
export interface Pace {
  /** Resolves when a request may start, which must then `leave`. Rejects, holding nothing, once `signal` aborts. */
  enter(signal: AbortSignal): Promise<void>;
  leave(): void;
  /** The host answered 429 or 503: leave more room between requests. */
  slowDown(): void;
  /** The host answered normally. */
  recover(): void;
  /** What kept answering 429 or 503 is no longer asked for, so the rest of the host need not wait for it. */
  forgive(): void;
  /** The host asked for no requests at all for this long. */
  pause(milliseconds: number): void;
  setCrawlDelay(seconds: number): void;
}

const MIN_PENALTY_MS = 25;
const MAX_PENALTY_MS = 5000;
const RECOVERY = 0.85;
/** Timers overflow beyond 24 days, so long waits are taken in steps. */
const MAX_SLEEP_MS = 60_000;

/** The pace of one process. There is no delay until the site or the user asks for one. */
export class HostPace implements Pace {
  #free: number;
  readonly #waitingForSlot: (() => void)[] = [];
  /** The end of the line of requests that hold a slot and wait for their time. */
  #line: Promise<unknown> = Promise.resolve();
  #intervalMs: number;
  #penaltyMs = 0;
  #startedSinceSlowing = true;
  #lastStart = Number.NEGATIVE_INFINITY;
  #pausedUntil = 0;

  constructor(concurrency: number, rate?: number) {
    this.#free = concurrency;
    this.#intervalMs = rate ? 1000 / rate : 0;
  }

  async enter(signal: AbortSignal): Promise<void> {
    if (this.#free > 0) this.#free--;
    else await new Promise<void>((resolve) => this.#waitingForSlot.push(resolve));
    try {
      signal.throwIfAborted();
      if (this.#tryStart() === 0) return;
      const turn = this.#line.then(() => this.#waitForTime(signal));
      this.#line = turn.catch(() => {});
      await turn;
    } catch (error) {
      this.leave();
      throw error;
    }
  }

  leave(): void {
    const next = this.#waitingForSlot.shift();
    if (next) next();
    else this.#free++;
  }

  slowDown(): void {
    // Requests that were in flight together report one overload, not several.
    if (!this.#startedSinceSlowing) return;
    this.#startedSinceSlowing = false;
    this.#penaltyMs = Math.min(MAX_PENALTY_MS, Math.max(MIN_PENALTY_MS, this.#penaltyMs * 2, this.#intervalMs * 1.5));
  }

  recover(): void {
    this.#penaltyMs = this.#penaltyMs < 1 ? 0 : this.#penaltyMs * RECOVERY;
  }

  forgive(): void {
    this.#penaltyMs = Math.min(this.#penaltyMs, MIN_PENALTY_MS);
  }

  pause(milliseconds: number): void {
    this.#pausedUntil = Math.max(this.#pausedUntil, performance.now() + milliseconds);
  }

  setCrawlDelay(seconds: number): void {
    this.#intervalMs = Math.max(this.#intervalMs, seconds * 1000);
  }

  /** Records a start and gives 0, or gives the time still to wait. */
  #tryStart(): number {
    const time = performance.now();
    const due = Math.max(this.#pausedUntil, this.#lastStart + Math.max(this.#intervalMs, this.#penaltyMs));
    if (due > time) return due - time;
    this.#lastStart = time;
    this.#startedSinceSlowing = true;
    return 0;
  }

  async #waitForTime(signal: AbortSignal): Promise<void> {
    for (let wait = this.#tryStart(); wait > 0; wait = this.#tryStart())
      await sleep(Math.min(Math.ceil(wait), MAX_SLEEP_MS), undefined, { signal });
  }
}
