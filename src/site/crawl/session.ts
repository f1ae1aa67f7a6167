import { HttpClient } from "../../http/client.js";
import { defaultUserAgent, targetHeaders } from "../../http/headers.js";
import { type CrawlOptions, requestLimits } from "../../http/options.js";
import { SitemapError } from "../../protocol/error.js";
import type { RobotsPolicy } from "../../protocol/robots.js";
import { originOf } from "../../protocol/url.js";
import { quote } from "../../protocol/wording.js";
import type { Inspected } from "../settle.js";
import { inspectorSettings, type VisitOptions } from "../visit.js";
import { Access, obeyRobots } from "./access.js";
import { inOrder } from "./in-order.js";
import type { CrawlSettings, Job, Outcome, Visitor } from "./job.js";
import { Journal } from "./journal.js";
import { previewOf } from "./start.js";
import { openVisitor } from "./visitor.js";

export interface SessionOptions extends VisitOptions {
  crawl?: CrawlOptions;
}

const NO_SUCH_PAGE = "sitemapsmith-made-up-address";
/** After this many failures in a row, the site as a whole is asked whether it is still there. */
const FAILURES_BEFORE_DOUBT = 30;

/** Shared by all pages whose links have been dealt with. */
const NONE: string[] = [];

interface Parts {
  settings: CrawlSettings;
  policy: RobotsPolicy;
  visitor: Visitor;
  concurrency: number;
}

/** What a crawl and a verification share: one site's robots.txt, its visitor, the journal and the pages so far. */
export class Session {
  readonly settings: CrawlSettings;
  readonly policy: RobotsPolicy;
  readonly access: Access;
  readonly pages: Inspected[] = [];
  /** Whether the run was given up because the site stopped answering. */
  siteIsDown = false;
  readonly #options: SessionOptions;
  readonly #visitor: Visitor;
  /** Twice the requests in flight, so that reading a page or waiting to retry it leaves no connection idle. */
  readonly #width: number;
  #journal: Journal | undefined;
  /** What the site shows for an address that does not exist, if it answers 200 there. */
  #fallback: Outcome | undefined;
  /** The fallback is often the home page, which is real at its own address. */
  #home: string | undefined;
  #done = 0;
  #failed = 0;

  /** `target` is an address on the server to ask. */
  static async open(target: string, options: SessionOptions): Promise<Session> {
    const { site, signal, crawl = {} } = options;
    checkLimits(crawl);
    const client = new HttpClient(target, { ...crawl, signal });
    try {
      const preview = previewOf(target, site);
      const { text: robots, policy } = await obeyRobots(client, originOf(preview ?? site.base));
      const { userAgent, timeout, render } = crawl;
      const settings = {
        ...inspectorSettings(options),
        fingerprint: true,
        preview,
        robots,
        userAgent,
        timeout,
        render,
      };
      const visitor =
        crawl.queue === undefined
          ? await openVisitor(settings, client, crawl.browser)
          : await client.close().then(() => openQueue(target, settings, policy, options));
      return new Session(options, { settings, policy, visitor, concurrency: client.concurrency });
    } catch (error) {
      await client.close();
      throw error;
    }
  }

  private constructor(options: SessionOptions, { settings, policy, visitor, concurrency }: Parts) {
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

  /** Learns what a missing page looks like here. `home` is the address at which that look is no fault, if known. */
  async probe(home?: string): Promise<void> {
    this.#home = home;
    const url = this.#options.site.base + NO_SUCH_PAGE;
    if (this.access.refusal(url)) return;
    const outcome = await this.#outcomeOf({ url, suspect: true });
    // Every route of an app has the same shell, real or not.
    if (outcome.inspection.page && !outcome.inspection.shell) this.#fallback = outcome;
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
    const { signal, onProgress, site } = this.#options;
    const work = async (job: T): Promise<Outcome> => {
      const outcome = await this.#outcomeOf(job, trim);
      this.#done++;
      if (outcome.failure || (outcome.status ?? 0) >= 400) this.#failed++;
      onProgress?.({ stage: "crawl", done: this.#done, queued: jobs.length - this.#done, failed: this.#failed });
      return outcome;
    };
    let failures = 0;
    for await (const [job, outcome] of inOrder(jobs, first, this.#width, work)) {
      signal?.throwIfAborted();
      this.#judgeByFallback(job.url, outcome);
      yield [job, outcome];
      this.keep(job.url, outcome);
      failures = outcome.failure ? failures + 1 : 0;
      if (failures < FAILURES_BEFORE_DOUBT) continue;
      failures = 0;
      const home = this.#home ?? site.base;
      this.siteIsDown = !this.access.refusal(home) && (await this.#visitor.visit({ url: home })).failure !== undefined;
      if (this.siteIsDown) return;
    }
  }

  keep(url: string, { status, inspection, failure }: Outcome): void {
    inspection.links = inspection.related = NONE;
    this.pages.push({ url, status, inspection });
    if (!failure || inspection.verdict.reason === undefined) return;
    const message = `The page could not be read: ${inspection.verdict.detail}.`;
    this.#options.report({ rule: "page-unreachable", severity: "warning", message, hint: failure.hint, url });
  }

  /** The journal stays unless there is nothing left to resume. */
  async close(ended: boolean): Promise<void> {
    if ((ended && !this.siteIsDown) || this.#journal?.isSlight) this.#journal?.remove();
    else this.#journal?.close();
    await this.#visitor.close();
  }

  async #outcomeOf({ url, suspect }: Job, trim?: (outcome: Outcome) => void): Promise<Outcome> {
    const recalled = this.#journal?.recall(url);
    if (recalled) return recalled;
    const outcome = await this.#visitor.visit({ url, suspect: suspect || this.#fallback !== undefined });
    trim?.(outcome);
    if (!outcome.failure) this.#journal?.record(url, outcome);
    return outcome;
  }

  #judgeByFallback(url: string, outcome: Outcome): void {
    const { inspection } = outcome;
    const { verdict, page } = inspection;
    if (!page || verdict.reason === "redirect") return;
    this.#home ??= verdict.loc ?? url;
    if (!this.#fallback || !looksAlike(outcome, this.#fallback)) return;
    if ([this.#home, this.#options.site.base].includes(verdict.loc ?? url)) return;
    // Its relative links would lead to ever more such addresses.
    inspection.links = NONE;
    if (verdict.loc === undefined) return;
    inspection.verdict = { reason: "soft-404", detail: "it is the same page as a made-up address gets" };
  }
}

function looksAlike(one: Outcome, other: Outcome): boolean {
  const [page, otherPage] = [one.inspection.page, other.inspection.page];
  // The fingerprint leaves out what changes around the content, and the sketch where the page is.
  if (page?.fingerprint === otherPage?.fingerprint && page?.title === otherPage?.title) return true;
  return one.sketch?.content === other.sketch?.content;
}

async function openQueue(
  target: string,
  settings: CrawlSettings,
  { crawlDelay = 0 }: RobotsPolicy,
  options: SessionOptions,
): Promise<Visitor> {
  const { crawl = {} } = options;
  const shared = {
    version: defaultUserAgent(),
    settings,
    concurrency: requestLimits(crawl).concurrency,
    intervalMs: Math.max(crawlDelay, crawl.rate ? 1 / crawl.rate : 0) * 1000,
    headerNames: Object.keys(targetHeaders(new URL(target), crawl.header ?? [])),
  };
  const { Dispatcher } = await import("./queue/dispatcher.js");
  return Dispatcher.open(crawl.queue ?? "", shared, options);
}

function checkLimits({ maxPages = 1, maxDepth = 0 }: CrawlOptions): void {
  for (const [flag, value, least] of [
    ["--max-pages", maxPages, 1],
    ["--max-depth", maxDepth, 0],
  ] as const) {
    if (Number.isInteger(value) && value >= least) continue;
    throw new SitemapError("usage", `${flag} cannot be ${quote(value)}.`, {
      hint: `Give a whole number, ${least} or more, or leave it out.`,
    });
  }
}
