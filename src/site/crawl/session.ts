import type { Fault } from "../../findings/log.js";
import { lean, type Visit } from "../../page/visit.js";
import type { LinkIndex } from "../link-index.js";
import { judgeLonePage } from "../outage/lone-page.js";
import { OutageWatch } from "../outage/watch.js";
import { settle } from "../settle.js";
import type { SurveyOptions } from "../survey.js";
import type { Connection } from "./connect.js";
import { isFallback, judgeByFallback, MADE_UP_PATH } from "./fallback.js";
import { inOrder } from "./in-order.js";
import { type FetchedVisit, isTurnedAway, type Job, unreachable } from "./job.js";
import { Journal } from "./journal.js";
import { PackedVisits } from "./packed-visits.js";
import { PageCache } from "./page-cache.js";

/** After this many failures in a row, the site as a whole is asked whether it is still there. */
const FAILURES_BEFORE_DOUBT = 30;

/** What following links and fetching a list share: one site's connection, the journal and the visits so far. */
export class CrawlSession {
  readonly connection: Connection;
  readonly #visits = new PackedVisits();
  /** Whether the run was given up because the site stopped answering. */
  siteIsDown = false;
  outage: Fault | undefined;
  /** The first page that was read, unless it is set before. */
  home: string | undefined;
  readonly #options: SurveyOptions;
  #journal: Journal | undefined;
  #cache: PageCache | undefined;
  #fallback: Visit | undefined;
  #madeUp: Visit | undefined;
  /** The first page that answered well. If that fails too, the fault is the site's and not a page's. */
  #witness: Visit | undefined;
  /** The failures of a site that turned out to be down. */
  #turnedAway: Visit[] = [];
  readonly #watch: OutageWatch | undefined;
  #done = 0;
  #failed = 0;

  constructor(connection: Connection, options: SurveyOptions) {
    this.connection = connection;
    this.#options = options;
    const ask = async (url: string): Promise<Visit> => {
      const verdict = connection.access.refusal(url);
      return verdict ? { url, verdict } : this.#judge(await this.#fetch({ url }));
    };
    const crawl = { site: options.site, ask, concurrency: connection.concurrency };
    this.#watch = options.known && new OutageWatch(options.known, crawl);
  }

  /**
   * Gives the visits of `work`, which says whether a limit left addresses unvisited, and closes the connection.
   * The journal stays unless there is nothing left to resume.
   */
  async run(work: () => Promise<boolean>): Promise<Visit[]> {
    let isFinished = false;
    try {
      const isLimited = await work();
      const visits = this.#visits.all();
      this.outage = await this.#watch?.judge(visits, this.#witness, this.#turnedAway);
      const { known, site } = this.#options;
      if (known && this.#madeUp && !isLimited) this.outage ??= judgeLonePage(visits, this.#madeUp, known, site);
      if (!this.outage) for (const visit of visits) this.#warnIfUnreachable(visit);
      // An outage's pages are not worth resuming.
      isFinished = this.#turnedAway.length === 0;
      return visits;
    } finally {
      if (isFinished || this.#journal?.isSlight) this.#journal?.remove();
      else this.#journal?.close();
      this.#visits.close();
      this.#cache?.close(isFinished && !this.outage);
      await this.connection.visitor.close();
    }
  }

  /** `purpose` is all else that decides what the journal holds. */
  keepJournal(purpose: unknown): void {
    const { crawl, log } = this.#options;
    const identity = [purpose, { ...this.connection.settings, timeout: undefined }];
    this.#journal = new Journal(identity, crawl?.resume === true, log.note);
  }

  /** From here on, a page that has not changed since the last crawl for this `purpose` is not downloaded. */
  async openCache(purpose: unknown, isWanted: (url: string) => boolean = () => true): Promise<void> {
    const { cache, render } = this.#options.crawl ?? {};
    // A page's scripts and their data change without its HTML.
    if (cache === false || render) return;
    this.#cache = new PageCache(purpose, this.connection, this.#options);
    await this.#cache.spotCheck(isWanted);
  }

  /** Learns what a missing page looks like here. */
  async probe(): Promise<void> {
    const url = this.#options.site.base + MADE_UP_PATH;
    if (this.connection.access.refusal(url)) return;
    this.#madeUp = await this.#recallOrVisit({ url, suspect: true });
    if (isFallback(this.#madeUp)) this.#fallback = this.#madeUp;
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
    const { site, signal, onProgress } = this.#options;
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
        if (visit.status === 200) this.#witness ??= lean(visit);
        this.keep(visit);
        this.siteIsDown = (await this.#watch?.isEverywhere(visit, this.#witness?.url ?? site.base)) ?? false;
        if (this.siteIsDown) return;
        continue;
      }
      doubtful.push(visit);
      if (++inARow % FAILURES_BEFORE_DOUBT !== 0) continue;
      if (await this.#isDown(this.#witness?.url ?? site.base, doubtful)) return;
    }
    // The site may have gone down, or shut us out, with only a few pages left.
    if (doubtful.length > 0 && this.#witness && (await this.#isDown(this.#witness.url, doubtful))) return;
    for (const visit of doubtful) this.keep(visit);
  }

  keep(visit: Visit): void {
    const { outlines } = this.#options;
    if (visit.page && outlines) outlines.stow(visit.page);
    else if (visit.page) visit.page.outline = undefined;
    this.#visits.add(lean(visit));
  }

  #warnIfUnreachable({ url, status, verdict }: Visit): void {
    if (verdict.reason !== "unreachable") return;
    const message = `The page could not be read: ${verdict.detail}.`;
    const facts = status === undefined ? {} : { field: "status", value: status };
    this.#options.log.warn({ rule: "page-unreachable", ...facts, message, hint: verdict.hint, url });
  }

  settle(visits: Visit[], links?: LinkIndex): Visit[] {
    const from = this.connection.settings.preview === undefined ? "site" : "preview";
    return settle(visits, this.#options, { from, links, start: this.home });
  }

  async #isDown(url: string, doubtful: Visit[]): Promise<boolean> {
    this.siteIsDown = !this.connection.access.refusal(url) && isTurnedAway(await this.#fetch({ url }));
    if (this.siteIsDown) this.#turnedAway = doubtful;
    return this.siteIsDown;
  }

  #fetch({ url, suspect }: Job, cache?: PageCache): Promise<FetchedVisit> {
    return (cache ?? this.connection.visitor).visit({ url, suspect: suspect || this.#fallback !== undefined });
  }

  async #recallOrVisit(job: Job, trim?: (visit: Visit) => void): Promise<Visit> {
    const recalled = this.#journal?.recall(job.url);
    if (recalled) return recalled;
    const visit = await this.#fetch(job, this.#cache);
    trim?.(visit);
    // A page from the cache is as quickly had from there again.
    if (!isTurnedAway(visit) && !visit.lacks && !visit.isCached) this.#journal?.record(visit);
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
