import type { CrawlOptions } from "../../options/common.js";
import type { RobotsPolicy } from "../../protocol/robots.js";
import type { VisitOptions } from "../visit.js";
import { Access } from "./access.js";
import type { Connection } from "./connect.js";
import { Fallback, MADE_UP_PATH } from "./fallback.js";
import { inOrder } from "./in-order.js";
import { type CrawlSettings, type Job, type Outcome, unreachable, type Visitor } from "./job.js";
import { Journal } from "./journal.js";
import { PageStore } from "./page-store.js";

export interface SessionOptions extends VisitOptions {
  crawl?: CrawlOptions;
}

/** After this many failures in a row, the site as a whole is asked whether it is still there. */
const FAILURES_BEFORE_DOUBT = 30;

/** What a crawl and a verification share: one site's robots.txt, its visitor, the journal and the pages so far. */
export class Session {
  readonly settings: CrawlSettings;
  readonly policy: RobotsPolicy;
  readonly access: Access;
  readonly pages = new PageStore();
  /** Whether the run was given up because the site stopped answering. */
  siteIsDown = false;
  /** The first page that was read, unless it is set before. */
  home: string | undefined;
  readonly #options: SessionOptions;
  readonly #visitor: Visitor;
  /** Twice the requests in flight, so that reading a page or waiting to retry it leaves no connection idle. */
  readonly #width: number;
  #journal: Journal | undefined;
  #fallback: Fallback | undefined;
  /** The first address that answered well. If that fails too, the fault is the site's and not a page's. */
  #witness: string | undefined;
  #done = 0;
  #failed = 0;

  constructor({ settings, policy, visitor, concurrency }: Connection, options: SessionOptions) {
    this.settings = settings;
    this.policy = policy;
    this.access = new Access(options.site, settings, policy);
    this.#options = options;
    this.#visitor = visitor;
    this.#width = concurrency * 2;
  }

  /** `purpose` is all else that decides what the journal holds. */
  keepJournal(purpose: unknown): void {
    const { crawl, note } = this.#options;
    const identity = [purpose, { ...this.settings, timeout: undefined }];
    this.#journal = new Journal(identity, crawl?.resume === true, note);
  }

  /** Learns what a missing page looks like here. */
  async probe(): Promise<void> {
    const url = this.#options.site.base + MADE_UP_PATH;
    if (!this.access.refusal(url)) this.#fallback = Fallback.of(await this.#outcomeOf({ url, suspect: true }));
  }

  /**
   * Visits the jobs from `first` on, with those that are appended meanwhile, and yields them in order.
   * `trim` may drop from an outcome what need not be stored.
   */
  async *visit<T extends Job>(
    jobs: readonly T[],
    first: number,
    trim?: (outcome: Outcome) => void,
  ): AsyncGenerator<[T, Outcome]> {
    const { signal, onProgress } = this.#options;
    const work = async (job: T): Promise<Outcome> => {
      const outcome = await this.#outcomeOf(job, trim);
      this.#done++;
      if (outcome.failure || (outcome.status ?? 0) >= 400) this.#failed++;
      onProgress?.({ stage: "crawl", done: this.#done, queued: jobs.length - this.#done, failed: this.#failed });
      return outcome;
    };
    // If the whole site turns out to be down, these are not the pages' own answers, and the pages were not reached.
    // Requests overtake each other, so a good answer later in the order does not vouch for one of them.
    const doubtful: [string, Outcome][] = [];
    let inARow = 0;
    for await (const [job, found] of inOrder(jobs, first, this.#width, work)) {
      signal?.throwIfAborted();
      const outcome = this.#judge(job.url, found);
      yield [job, outcome];
      if (!isTurnedAway(outcome)) {
        inARow = 0;
        if (outcome.status === 200) this.#witness ??= job.url;
        this.keep(job.url, outcome);
        continue;
      }
      doubtful.push([job.url, outcome]);
      if (++inARow % FAILURES_BEFORE_DOUBT !== 0) continue;
      this.siteIsDown = await this.#isDown(this.#witness ?? this.#options.site.base);
      if (this.siteIsDown) return;
    }
    // The site may have gone down, or shut us out, with only a few pages left.
    if (doubtful.length > 0 && this.#witness !== undefined) this.siteIsDown = await this.#isDown(this.#witness);
    if (!this.siteIsDown) for (const [url, outcome] of doubtful) this.keep(url, outcome);
  }

  keep(url: string, { status, inspection, failure }: Outcome): void {
    this.pages.add({ url, status, inspection: { ...inspection, links: [], related: [] } });
    if (!failure || inspection.verdict.reason === undefined) return;
    const message = `The page could not be read: ${inspection.verdict.detail}.`;
    this.#options.report({ rule: "page-unreachable", message, hint: failure.hint, url });
  }

  /** The journal stays unless there is nothing left to resume. */
  async close(ended: boolean): Promise<void> {
    if ((ended && !this.siteIsDown) || this.#journal?.isSlight) this.#journal?.remove();
    else this.#journal?.close();
    await this.#visitor.close();
  }

  async #isDown(url: string): Promise<boolean> {
    return !this.access.refusal(url) && isTurnedAway(await this.#visitor.visit({ url }));
  }

  async #outcomeOf({ url, suspect }: Job, trim?: (outcome: Outcome) => void): Promise<Outcome> {
    const recalled = this.#journal?.recall(url);
    if (recalled) return recalled;
    const outcome = await this.#visitor.visit({ url, suspect: suspect || this.#fallback !== undefined });
    trim?.(outcome);
    if (!isTurnedAway(outcome) && !outcome.lacks) this.#journal?.record(url, outcome);
    return outcome;
  }

  #judge(url: string, outcome: Outcome): Outcome {
    const { inspection, lacks } = outcome;
    if (inspection.page && inspection.verdict.reason !== "redirect") {
      const address = inspection.verdict.loc ?? url;
      this.home ??= address;
      // The fallback is often the home page, which is real at its own address.
      if (address !== this.home && address !== this.#options.site.base) this.#fallback?.judge(outcome);
    }
    // An app that could not get its data often says "not found", which must not remove the page.
    if (lacks === undefined || (inspection.verdict.loc !== undefined && !inspection.shell)) return outcome;
    return unreachable(lacks, "Try again later. If the server is just slow, raise --timeout.");
  }
}

/** A firewall that has had enough of a crawler answers 403, and a login that has expired 401. */
function isTurnedAway({ failure, status }: Outcome): boolean {
  return failure !== undefined || status === 401 || status === 403;
}
