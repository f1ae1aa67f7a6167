import { availableParallelism } from "node:os";
import type Tinypool from "tinypool";
import { invalidOption } from "./error.js";

/** Each takes about 40 MB. */
const MAX_THREADS = 3;
const MAX_CHOSEN = 32;
/** Node 24 would let each thread's space for new objects grow to eight times this. */
const THREAD_LIMITS = { maxYoungGenerationSizeMb: 24 };
/** A slow site leaves long gaps between pages. */
const IDLE_MS = 60_000;
/** Apart, or a bundler would take in every file that the path could name. */
const HERE = import.meta.url;

/** What threads are to do. */
export interface ThreadWork {
  /** Its path in the package's `dist`. Its default export does a task, and its `ready` does nothing. */
  module: string;
  /** Plain data, which the module finds in `Tinypool.workerData`. */
  settings: unknown;
  /** Below this much input, threads would cost more to start and warm up than they save. */
  minBytes: number;
  /** How many tasks one thread may be given at once. */
  tasksAtOnce: number;
}

/** How many threads the user wants in all, if they have said so. */
function chosenCount(): number | undefined {
  const given = process.env.SITEMAPSMITH_THREADS?.trim();
  if (!given) return undefined;
  if (/^[1-9]\d*$/.test(given) && Number(given) <= MAX_CHOSEN) return Number(given);
  throw invalidOption("SITEMAPSMITH_THREADS", given, `a whole number from 1 to ${MAX_CHOSEN}`);
}

/** Threads beside this one, which start once the work proves large. Nothing should wait for them to be ready. */
export class Threads<Task, Result> {
  readonly count: number;
  /** The user has set their number, and gets them for work of any size. */
  readonly areChosen: boolean;
  isReady = false;
  readonly #work: ThreadWork;
  #pool: Promise<Tinypool> | undefined;
  #bytes = 0;

  constructor(work: ThreadWork) {
    const chosen = chosenCount();
    this.#work = work;
    this.areChosen = chosen !== undefined;
    // One core is this thread's.
    this.count = (chosen ?? Math.min(MAX_THREADS + 1, availableParallelism())) - 1;
  }

  get haveStarted(): boolean {
    return this.#pool !== undefined;
  }

  /** Tells of more input. */
  expect(bytes: number): void {
    this.#bytes += bytes;
    if (this.#pool || this.count === 0 || (this.#bytes < this.#work.minBytes && !this.areChosen)) return;
    this.#pool = this.#start();
    // Where threads cannot start, as in a bundled app, this one goes on alone.
    this.#pool.then((pool) => this.#warmUp(pool)).catch(() => {});
  }

  /** Call it only once they have started. */
  async run(task: Task): Promise<Result> {
    return (await this.#pool)?.run(task);
  }

  /** Tasks that are under way fail. */
  close(): void {
    this.#pool?.then((pool) => pool.destroy()).catch(() => {});
  }

  async #start(): Promise<Tinypool> {
    const { Tinypool } = await import("tinypool");
    const pool = new Tinypool({
      // Through the parent folder, so that the CLI's bundle finds it too.
      filename: new URL(`../${this.#work.module}`, HERE).href,
      workerData: this.#work.settings,
      execArgv: [],
      resourceLimits: THREAD_LIMITS,
      // With a minimum, a thread that cannot start would be started again without end.
      minThreads: 0,
      maxThreads: this.count,
      idleTimeout: IDLE_MS,
      concurrentTasksPerWorker: this.#work.tasksAtOnce,
    });
    return pool.on("error", () => {});
  }

  async #warmUp(pool: Tinypool): Promise<void> {
    await pool.run(undefined, { name: "ready" });
    this.isReady = true;
  }
}
