import { UrlTable } from "../../base/url-table.js";
import { countOf, formatNumber } from "../../base/wording.js";
import { RequestError } from "../../http/failure.js";
import { describeStatus } from "../../http/retry.js";
import { toPreview, toPublic } from "../../page/preview.js";
import { spellUrl } from "../../protocol/url.js";
import { settle } from "../settle.js";
import type { SitePages, Visit } from "../visit.js";
import { ruleAgainst, startIsBlocked } from "./access.js";
import { connect } from "./connect.js";
import { DEFAULT_MAX_PAGES, Frontier } from "./frontier.js";
import type { Outcome } from "./job.js";
import { endlessRedirects } from "./redirects.js";
import { Session, type SessionOptions } from "./session.js";

export { previewOf, resolveStart } from "./start.js";

export interface CrawlPagesOptions extends SessionOptions {
  /** Public URLs to visit whether or not a link leads to them. Without `links`, a note counts those to which none does. */
  seeds?: Iterable<string>;
}

export interface VerifyOptions extends SessionOptions {
  /** An address on the server to ask, if that is a preview of the site or needs credentials. */
  start?: string;
}

export interface CrawledPages extends SitePages {
  /** Once the visits have ended: whether links into a trap were left unfollowed. Every seed was still visited. */
  trapped(): boolean;
  /** Whether that happened in the section of this URL, so that a page that was not fetched may well link to it. */
  nearTrap(url: string): boolean;
}

type CutShort = ReturnType<SitePages["cutShort"]>;

const BATCH_SIZE = 1000;
/** A shorter list is quicker to verify again than to resume, and a server that verifies a few need not write files. */
const MIN_JOURNALLED = 100;
const SITE_IS_DOWN: CutShort = {
  reason: "the site stopped answering, or began to refuse every request (--resume continues)",
  byUser: false,
};

/** The pages that links lead to from `start`, which `resolveStart` gives, and those of the seeds. Sorted by URL. */
export function crawlPages(start: string, options: CrawlPagesOptions): CrawledPages {
  let frontier: Frontier | undefined;
  let cutShort: CutShort;

  async function* visits(): AsyncGenerator<Visit[]> {
    const { site, crawl = {}, report, note } = options;
    const seeds = Array.from(options.seeds ?? [], (seed) => site.clean(seed)).sort();
    const session = new Session(await connect(start, { ...options, links: true }), options);
    frontier = new Frontier(site, session.access, crawl);
    let ended = false;
    try {
      await followLinks(start, seeds, session, frontier, options);
      ended = true;
    } finally {
      await session.close(ended);
    }
    for (const page of frontier.unfetched.values()) session.keep(page.url, page);
    const pages = session.pages.take();
    frontier.creditTargets(pages);
    for (const finding of [...endlessRedirects(pages), ...frontier.traps.findings()]) report(finding);
    cutShort = session.siteIsDown ? SITE_IS_DOWN : limitReached(frontier, options);
    pages.sort((a, b) => (a.url < b.url ? -1 : 1));
    const all = settle(pages, options, { crawled: true, preview: session.settings.preview });
    // The links of a page that was not read are unknown.
    const sawAll = !cutShort && all.every(({ verdict }) => verdict.reason !== "unreachable");
    const unlinked = sawAll && !options.links ? countUnlinked(all, seeds, frontier, session.home) : 0;
    if (unlinked > 0) note(`No page links to ${countOf(unlinked, "listed URL")} any more.`);
    yield* batchesOf(all);
  }

  return {
    visits: visits(),
    cutShort: () => cutShort,
    linkedFrom: (url) => frontier?.links.linkedFrom(url),
    trapped: () => (frontier?.leftOut().trapped ?? 0) > 0,
    nearTrap: (url) => frontier?.traps.surround(url) ?? false,
  };
}

async function followLinks(
  start: string,
  seeds: string[],
  session: Session,
  frontier: Frontier,
  { site, crawl }: CrawlPagesOptions,
): Promise<void> {
  const { preview } = session.settings;
  const given = site.clean(toPublic(spellUrl(start) ?? start, site, preview));
  const first = site.contains(given) ? given : site.base;
  const address = toPreview(first, site, preview);
  const rule = ruleAgainst(session.policy, address);
  if (rule) throw startIsBlocked(address, rule);
  session.keepJournal([first, crawl?.maxDepth]);
  await session.probe();

  async function drain(from: number): Promise<void> {
    for await (const [step, outcome] of session.visit(frontier.steps, from, (found) => frontier.trim(found))) {
      if (step.url === first) checkStart(address, outcome, seeds.length > 0);
      frontier.commit(step, outcome);
    }
  }
  frontier.addStart(first);
  await drain(0);
  if (session.siteIsDown) return;
  const linked = frontier.steps.length;
  for (const seed of seeds) frontier.addSeed(seed);
  await drain(linked);
}

function checkStart(address: string, { status = 0, failure, inspection }: Outcome, hasSeeds: boolean): void {
  const { verdict } = inspection;
  const refuse = (reason: string, hint: string): RequestError =>
    new RequestError(address, { kind: "status", reason, hint });
  if (failure && verdict.reason) throw refuse(verdict.detail, failure.hint);
  const answer = `it answers ${describeStatus(status)}`;
  if (status === 401 || status === 403) {
    throw refuse(answer, "Send what lets you in with --header, or let this crawler's user agent through.");
  }
  if (status >= 400 && !hasSeeds) throw refuse(answer, "Start the crawl at a page that exists.");
}

function limitReached(frontier: Frontier, { crawl: { maxPages, maxDepth } = {} }: SessionOptions): CutShort {
  const { tooMany, tooDeep } = frontier.leftOut();
  const left = (count: number): string => `left ${countOf(count, "known address", "known addresses")} unvisited`;
  if (tooMany > 0 && maxPages === undefined) {
    const limit = `the limit of ${formatNumber(DEFAULT_MAX_PAGES)} pages, which --max-pages raises,`;
    return { reason: `${limit} ${left(tooMany)}`, byUser: false };
  }
  if (tooMany > 0) return { reason: `--max-pages ${maxPages} ${left(tooMany + tooDeep)}`, byUser: true };
  return tooDeep > 0 ? { reason: `--max-depth ${maxDepth} ${left(tooDeep)}`, byUser: true } : undefined;
}

function countUnlinked(visits: Visit[], seeds: string[], { links, traps }: Frontier, home: string | undefined): number {
  const known = new UrlTable();
  for (const seed of seeds) known.add(seed);
  const unlinked = visits.filter(
    ({ url, verdict }) =>
      verdict.loc && verdict.loc !== home && known.find(url) >= 0 && !links.linkedFrom(url) && !traps.surround(url),
  );
  return unlinked.length;
}

/** One visit for each of these public URLs, in their order. No link is followed. */
export function verifyPages(urls: Iterable<string>, options: VerifyOptions): SitePages {
  let cutShort: CutShort;

  async function* visits(): AsyncGenerator<Visit[]> {
    const { site, start = site.base, crawl: { maxPages, resume } = {} } = options;
    const given = Array.from(urls);
    if (given.length === 0) return;
    const session = new Session(await connect(start, { ...options, links: false }), options);
    const addresses = given.map((url) => site.clean(spellUrl(url) ?? url));
    let ended = false;
    try {
      const jobs: { url: string }[] = [];
      for (const url of new Set(addresses)) {
        const refusal = session.access.refusal(url);
        if (refusal) session.keep(url, refusal);
        else jobs.push({ url });
      }
      const unvisited = jobs.splice(maxPages ?? jobs.length).length;
      if (unvisited > 0) {
        cutShort = { reason: `--max-pages ${maxPages} left ${countOf(unvisited, "URL")} unvisited`, byUser: true };
      }
      if (resume || jobs.length >= MIN_JOURNALLED) session.keepJournal("verify");
      session.home = site.base;
      if (jobs.length > 0) await session.probe();
      for await (const _ of session.visit(jobs, 0));
      ended = true;
    } finally {
      await session.close(ended);
    }
    if (session.siteIsDown) cutShort = SITE_IS_DOWN;
    const settled = settle(session.pages.take(), options, { crawled: true, preview: session.settings.preview });
    const byUrl = new Map(settled.map((visit) => [visit.url, visit]));
    yield* batchesOf(
      given.flatMap((url, index) => {
        const visit = byUrl.get(addresses[index] ?? url);
        return visit ? [{ ...visit, url }] : [];
      }),
    );
  }

  return { visits: visits(), cutShort: () => cutShort, linkedFrom: () => undefined };
}

function* batchesOf(visits: Visit[]): Generator<Visit[]> {
  for (let at = 0; at < visits.length; at += BATCH_SIZE) yield visits.slice(at, at + BATCH_SIZE);
}
