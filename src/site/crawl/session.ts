import { lean, type Visit } from "../../page/visit.js";
import { settle } from "../settle.js";
import type { SurveyOptions } from "../survey.js";
import type { Connection } from "./connect.js";
import { isFallback, judgeByFallback, MADE_UP_PATH } from "./fallback.js";
import { inOrder } from "./in-order.js";
import { type Job, unreachable } from "./job.js";
import { Journal } from "./journal.js";
import { PackedVisits } from "./packed-visits.js";

/** After this many failures in a row, the site as a whole is asked whether it is still there. */
const FAILURES_BEFORE_DOUBT = 30;

/** What following links and fetching a list share: one site's connection, the journal and the visits so far. */
export class CrawlSession {
  readonly connection: Connection;
  readonly visits = new PackedVisits();
  /** Whether the run was given up because the site stopped answering. */
  siteIsDown = false;
  /** The first page that was read, unless it is set before. */
  home: string | undefined;
  readonly #options: SurveyOptions;
  #journal: Journal | undefined;
  #fallback: Visit | undefined;
  /** The first address that answered well. If that fails too, the fault is the site's and not a page's. */
  #witness: string | undefined;
  #done = 0;
  #failed = 0;

  constructor(connection: Connection, options: SurveyOptions) {
    this.connection = connection;
    this.#options = options;
  }

  /** Closes the connection after the work. The journal stays unless there is nothing left to resume. */
  async run(work: () => Promise<void>): Promise<void> {
    let isFinished = false;
    try {
      await work();
      isFinished = !this.siteIsDown;
    } finally {
      if (isFinished || this.#journal?.isSlight) this.#journal?.remove();
      else this.#journal?.close();
      await this.connection.visitor.close();
    }
  }

  /** `purpose` is all else that decides what the journal holds. */
  keepJournal(purpose: unknown): void {
    const { crawl, log } = this.#options;
    const identity = [purpose, { ...this.connection.settings, timeout: undefined }];
    this.#journal = new Journal(identity, crawl?.resume === true, log.note);
  }

  /** Learns what a missing page looks like here. */
  async probe(): Promise<void> {
    const url = this.#options.site.base + MADE_UP_PATH;
    if (this.connection.access.refusal(url)) return;
    const visit = await this.#recallOrVisit({ url, suspect: true });
    if (isFallback(visit)) this.#fallback = visit;
  }

  /**
   * Visits the jobs from `first` on, with those that are appended meanwhile, and yields them in order.
   * `trim` may drop from a visit what need not be stored.
   */
  async *visit<T extends Job>(
    jobs: readonly T[],
    first: number,
    trim?: (visit: Visit) => void,
  ): AsyncGenerator<[T, Visit]> {
    const { signal, onProgress } = this.#options;
    const work = async (job: T): Promise<Visit> => {
      const visit = await this.#recallOrVisit(job, trim);
      this.#done++;
      if (visit.verdict.reason === "unreachable" || (visit.status ?? 0) >= 400) this.#failed++;
      onProgress?.({ stage: "crawl", done: this.#done, queued: jobs.length - this.#done, failed: this.#failed });
      return visit;
    };
    // If the whole site turns out to be down, these are not the pages' own answers, and the pages were not reached.
    // Requests overtake each other, so a good answer later in the order does not vouch for one of them.
    const doubtful: Visit[] = [];
    let inARow = 0;
    // Twice the requests in flight, so that reading a page or waiting to retry it leaves no connection idle.
    for await (const [job, found] of inOrder(jobs, first, this.connection.concurrency * 2, work)) {
      signal?.throwIfAborted();
      const visit = this.#judge(found);
      yield [job, visit];
      if (!isTurnedAway(visit)) {
        inARow = 0;
        if (visit.status === 200) this.#witness ??= job.url;
        this.keep(visit);
        continue;
      }
      doubtful.push(visit);
      if (++inARow % FAILURES_BEFORE_DOUBT !== 0) continue;
      this.siteIsDown = await this.#isDown(this.#witness ?? this.#options.site.base);
      if (this.siteIsDown) return;
    }
    // The site may have gone down, or shut us out, with only a few pages left.
    if (doubtful.length > 0 && this.#witness !== undefined) this.siteIsDown = await this.#isDown(this.#witness);
    if (!this.siteIsDown) for (const visit of doubtful) this.keep(visit);
  }

  keep(visit: Visit): void {
    const { url, status, verdict } = visit;
    this.visits.add(lean(visit));
    if (verdict.reason !== "unreachable") return;
    const message = `The page could not be read: ${verdict.detail}.`;
    const facts = status === undefined ? {} : { field: "status", value: status };
    this.#options.log.warn({ rule: "page-unreachable", ...facts, message, hint: verdict.hint, url });
  }

  settle(visits: Visit[]): Visit[] {
    return settle(visits, this.#options, this.connection.settings.preview === undefined ? "site" : "preview");
  }

  async #isDown(url: string): Promise<boolean> {
    const { access, visitor } = this.connection;
    return !access.refusal(url) && isTurnedAway(await visitor.visit({ url }));
  }

  async #recallOrVisit({ url, suspect }: Job, trim?: (visit: Visit) => void): Promise<Visit> {
    const recalled = this.#journal?.recall(url);
    if (recalled) return recalled;
    const visit = await this.connection.visitor.visit({ url, suspect: suspect || this.#fallback !== undefined });
    trim?.(visit);
    if (!isTurnedAway(visit) && !visit.lacks) this.#journal?.record(visit);
    return visit;
  }

  #judge(visit: Visit): Visit {
    const { url, page, lacks } = visit;
    if (page && visit.verdict.reason !== "redirect") {
      const address = visit.verdict.loc ?? url;
      this.home ??= address;
      // The fallback is often the home page, which is real at its own address.
      const isHome = address === this.home || address === this.#options.site.base;
      if (this.#fallback && !isHome) judgeByFallback(visit, this.#fallback);
    }
    // An app that could not get its data often says "not found", which must not remove the page.
    if (lacks === undefined || (visit.verdict.loc !== undefined && !page?.shell)) return visit;
    return unreachable(url, lacks, "Try again later. If the server is just slow, raise --timeout.");
  }
}

/** A firewall that has had enough of a crawler answers 403, and a login that has expired 401. */
function isTurnedAway({ verdict, status }: Visit): boolean {
  return verdict.reason === "unreachable" || status === 401 || status === 403;
}
