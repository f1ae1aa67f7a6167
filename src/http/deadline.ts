/** The time left to one request. It runs only while we wait for the server, so a slow consumer costs none. */
export class Deadline {
  /** So far. */
  waitedMs = 0;
  readonly #allowedMs: number;
  readonly #expire: () => Error;

  /** `expire` stops the request and gives the error to report. */
  constructor(milliseconds: number, expire: () => Error) {
    this.#allowedMs = milliseconds;
    this.#expire = expire;
  }

  async within<T>(work: Promise<T>): Promise<T> {
    const started = performance.now();
    let timer: NodeJS.Timeout | undefined;
    try {
      return await new Promise<T>((resolve, reject) => {
        // Whole milliseconds, because Node keeps one list of timers for each duration.
        timer = setTimeout(() => reject(this.#expire()), Math.max(1, Math.ceil(this.#allowedMs - this.waitedMs)));
        work.then(resolve, reject);
      });
    } finally {
      clearTimeout(timer);
      this.waitedMs += performance.now() - started;
    }
  }
}
