import { SitemapError } from "../base/error.js";

interface Timing {
  /** In seconds, as is `timeout`. */
  ttl: number;
  timeout: number;
  onError?(error: unknown): void;
  waitUntil?(work: Promise<unknown>): void;
}

/** While there is a copy to serve, a failing source is left alone for this long. */
const RETRY_SECONDS = 30;
/** Timers overflow beyond it. */
const MAX_DELAY_MS = 2 ** 31 - 1;

/** A value that is made on demand, by one attempt at a time, and replaced only by an attempt that succeeds. */
export class LastGood<T> {
  readonly #make: (signal: AbortSignal) => Promise<T>;
  readonly #timing: Timing;
  #value: T | undefined;
  #attempt: Promise<void> | undefined;
  /** When the next attempt may start. A host can freeze one for good, timer and all, so a running one also sets it. */
  #due = 0;

  constructor(make: (signal: AbortSignal) => Promise<T>, timing: Timing) {
    this.#make = make;
    this.#timing = timing;
  }

  /** Waits only while there is no value at all. Undefined if there still is none. */
  async get(): Promise<T | undefined> {
    if (Date.now() >= this.#due) {
      this.#attempt = this.#renew();
      try {
        if (this.#value !== undefined) this.#timing.waitUntil?.(this.#attempt);
      } catch (error) {
        this.#report(error);
      }
    }
    if (this.#value === undefined) await this.#attempt;
    return this.#value;
  }

  async #renew(): Promise<void> {
    const { ttl, timeout } = this.#timing;
    this.#dueIn(timeout);
    try {
      this.#value = await withTimeout(this.#make, timeout);
      this.#dueIn(ttl);
    } catch (error) {
      this.#dueIn(this.#value === undefined ? 0 : Math.min(ttl, RETRY_SECONDS));
      this.#report(error);
    }
  }

  #report(error: unknown): void {
    try {
      this.#timing.onError?.(error);
    } catch {
      // Nobody awaits a rebuild behind a response, so a throw from here would end the app.
    }
  }

  #dueIn(seconds: number): void {
    this.#due = Date.now() + seconds * 1000;
  }
}

function withTimeout<T>(make: (signal: AbortSignal) => Promise<T>, seconds: number): Promise<T> {
  const controller = new AbortController();
  return new Promise((resolve, reject) => {
    const giveUp = (): void => {
      const hint = "Make the source quicker, or raise timeout.";
      controller.abort(new SitemapError("limit", `entries did not end within ${seconds} s.`, { hint }));
      reject(controller.signal.reason);
    };
    const timer = setTimeout(giveUp, Math.min(seconds * 1000, MAX_DELAY_MS));
    make(controller.signal)
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}
