import { debuglog } from "node:util";
import { Threads, type ThreadWork } from "./threads.js";

const debug = debuglog("sitemapsmith");

interface Job<Task, Result> {
  task: Task;
  result?: Promise<Result | undefined>;
}

/**
 * Has threads work ahead of this one on tasks whose results must be taken in order. They take the farthest task in
 * reach and this thread does the nearest itself, so it seldom waits, and each does as much as its core allows.
 */
export class WorkAhead<Task, Result> {
  /** How many tasks ahead the threads look. It bounds the results in memory. */
  readonly reach: number;
  readonly #threads: Threads<Task, Result | undefined>;
  #jobs: Job<Task, Result>[] = [];
  #room: number;
  #taken = 0;
  #helped = 0;

  constructor(work: ThreadWork, reach: number) {
    this.#threads = new Threads(work);
    this.reach = reach;
    this.#room = this.#threads.count * work.tasksAtOnce;
  }

  get hasThreads(): boolean {
    return this.#threads.haveStarted;
  }

  /** The tasks' turn comes after that of the others, or with `first` before it. */
  offer(tasks: readonly Task[], bytes: number, first = false): void {
    const jobs = tasks.map((task) => ({ task }));
    this.#jobs = first ? [...jobs, ...this.#jobs] : [...this.#jobs, ...jobs];
    this.#threads.expect(bytes);
    this.#dispatch();
  }

  /**
   * A thread's result, if there is one and it is accepted. Otherwise the caller must do the task, and so meets any
   * failure itself. Tasks that were offered before this one are given up.
   */
  async take(task: Task, accepts: (result: Result) => boolean = () => true): Promise<Result | undefined> {
    const job = this.#jobs.splice(0, this.#jobs.findIndex((it) => it.task === task) + 1).at(-1);
    this.#dispatch();
    const result = await job?.result;
    const isDone = result !== undefined && accepts(result);
    this.#taken++;
    this.#helped += Number(isDone);
    return isDone ? result : undefined;
  }

  close(): void {
    if (this.hasThreads) debug("threads did %d of %d tasks", this.#helped, this.#taken);
    this.#jobs = [];
    this.#threads.close();
  }

  #dispatch(): void {
    const { isReady, areChosen } = this.#threads;
    for (let at = Math.min(this.reach, this.#jobs.length) - 1; at >= 0 && this.#room > 0; at--) {
      const job = this.#jobs[at];
      if (job && (isReady || areChosen)) job.result ??= this.#run(job.task);
    }
  }

  async #run(task: Task): Promise<Result | undefined> {
    this.#room--;
    const result = await this.#threads
      .run(task)
      .catch((error: unknown) => void debug("a thread gave up: %s", String(error)));
    this.#room++;
    this.#dispatch();
    return result;
  }
}
