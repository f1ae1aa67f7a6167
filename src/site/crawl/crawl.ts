import { UrlTable } from "../../base/url-table.js";
import { countOf, formatNumber } from "../../base/wording.js";
import { RequestError } from "../../http/failure.js";
import { toPublic } from "../../http/preview.js";
import { describeStatus } from "../../http/retry.js";
import type { Visit } from "../../page/visit.js";
import { spellUrl } from "../../protocol/url.js";
import { SeedServer } from "../seeds/on-server.js";
import type { Survey, SurveyOptions } from "../survey.js";
import { connect } from "./connect.js";
import { DEFAULT_MAX_PAGES, Frontier } from "./frontier.js";
import type { Job } from "./job.js";
import { endlessRedirects } from "./redirects.js";
import { CrawlSession } from "./session.js";

/** A shorter list is quicker to verify again than to resume, and a server that verifies a few need not write files. */
const MIN_JOURNALLED = 100;
const SITE_IS_DOWN: Survey["cutShort"] = {
  reason: "the site stopped answering, or began to refuse every request (--resume continues)",
  byUser: false,
};

/**
 * Visits all that links lead to from `start`, which `resolveStart` gives, and the `listed` public URLs whether or not
 * one does, as well as `routes`. Without `links`, a note counts those to which none does.
 */
export async function surveyByLinks(
  start: string,
  listed: readonly string[],
  options: SurveyOptions,
  routes: readonly string[] = [],
): Promise<Survey> {
  const { site, crawl = {}, log } = options;
  const known = listed.map((url) => site.clean(url)).sort();
  const session = new CrawlSession(await connect(start, { ...options, links: true }), options);
  const frontier = new Frontier(site, session.connection.access, crawl);
  const visits = await session.run(async () => {
    await followLinks(start, [...known, ...routes.map((url) => site.clean(url)).sort()], session, frontier, options);
    for (const visit of frontier.unfetched.values()) session.keep(visit);
    return limitReached(frontier, options) !== undefined;
  });
  frontier.creditTargets(visits);
  for (const fault of [...endlessRedirects(visits), ...frontier.traps.findings()]) log.warn(fault);
  session.settle(
    visits.sort((a, b) => (a.url < b.url ? -1 : 1)),
    frontier.links,
  );
  const cutShort = session.siteIsDown ? SITE_IS_DOWN : limitReached(frontier, options);
  // The links of a page that was not read are unknown.
  const sawAll = !cutShort && visits.every(({ verdict }) => verdict.reason !== "unreachable");
  const unlinked =
    sawAll && !options.links && routes.length === 0 ? countUnlinked(visits, known, frontier, session.home) : 0;
  if (unlinked > 0) log.note(`No page links to ${countOf(unlinked, "listed URL")}.`);
  return {
    visits,
    robots: session.connection.settings.robots,
    cutShort,
    outage: session.outage,
    links: frontier.links,
    seeded: frontier.seeded,
    trapped: frontier.keptOut("trapped") > 0,
    nearTrap: (url) => frontier.traps.surround(url),
  };
}

async function followLinks(
  start: string,
  known: string[],
  session: CrawlSession,
  frontier: Frontier,
  options: SurveyOptions,
): Promise<void> {
  const { site, crawl, seeds } = options;
  const { settings, access } = session.connection;
  const given = site.clean(toPublic(spellUrl(start) ?? start, site, settings.preview));
  const first = site.contains(given) ? given : site.base;
  const address = access.admitStart(first);
  session.keepJournal([first, crawl?.maxDepth, options.links]);
  await session.probe();
  await session.openCache([first, crawl?.maxDepth]);

  // Where all links are wanted, the journal must hold them too.
  const trimEarly = options.links ? undefined : (found: Visit): void => frontier.trim(found);
  async function drain(from: number): Promise<void> {
    for await (const [step, visit] of session.visit(frontier.steps, from, trimEarly)) {
      if (step.url === first) checkStart(address, visit, known.length > 0);
      if (options.links) {
        frontier.links.keep(visit);
        frontier.trim(visit);
      }
      frontier.commit(step, visit);
    }
  }
  frontier.addStart(first);
  await drain(0);
  if (session.siteIsDown) return;
  const linked = frontier.steps.length;
  for (const url of known) frontier.addKnown(url);
  await drain(linked);
  if (session.siteIsDown || !seeds) return;
  await new SeedServer(start, session.connection, options).readInto(seeds, frontier.feeds ?? []);
  await drain(frontier.addSeeds(seeds.all().map(({ url }) => url)));
}

function checkStart(address: string, { status = 0, verdict }: Visit, wasBuilt: boolean): void {
  const refuse = (reason: string, hint = "", isOutage = wasBuilt): RequestError =>
    new RequestError(address, { kind: "status", reason, hint, isOutage });
  if (verdict.reason === "unreachable") throw refuse(verdict.detail, verdict.hint, status !== 0);
  const answer = `it answers ${describeStatus(status)}`;
  if (status === 401 || status === 403) {
    throw refuse(answer, "Send what lets you in with --header, or let this crawler's user agent through.");
  }
  if (status >= 400 && !wasBuilt) throw refuse(answer, "Start the crawl at a page that exists.");
}

function limitReached(frontier: Frontier, { crawl: { maxPages, maxDepth } = {} }: SurveyOptions): Survey["cutShort"] {
  const [tooMany, tooDeep] = [frontier.keptOut("tooMany"), frontier.keptOut("tooDeep")];
  const left = (count: number): string => `left ${countOf(count, "known address", "known addresses")} unvisited`;
  if (tooMany > 0 && maxPages === undefined) {
    const limit = `the limit of ${formatNumber(DEFAULT_MAX_PAGES)} pages, which --max-pages raises,`;
    return { reason: `${limit} ${left(tooMany)}`, byUser: false };
  }
  if (tooMany > 0) return { reason: `--max-pages ${maxPages} ${left(tooMany + tooDeep)}`, byUser: true };
  return tooDeep > 0 ? { reason: `--max-depth ${maxDepth} ${left(tooDeep)}`, byUser: true } : undefined;
}

function countUnlinked(
  visits: Visit[],
  listed: string[],
  { links, traps }: Frontier,
  home: string | undefined,
): number {
  const known = new UrlTable();
  for (const url of listed) known.add(url);
  const unlinked = visits.filter(
    ({ url, verdict }) =>
      verdict.loc && verdict.loc !== home && known.find(url) >= 0 && !links.linkedFrom(url) && !traps.surround(url),
  );
  return unlinked.length;
}

/**
 * One visit for each of these public URLs, in their order. No link is followed. `start` is an address on the server to
 * ask, if that is a preview of the site or needs credentials.
 */
export async function surveyUrls(urls: readonly string[], options: SurveyOptions, start?: string): Promise<Survey> {
  const { site, crawl: { maxPages, resume } = {} } = options;
  const survey: Survey = { visits: [] };
  if (urls.length === 0) return survey;
  const session = new CrawlSession(await connect(start ?? site.base, { ...options, links: false }), options);
  survey.robots = session.connection.settings.robots;
  const addresses = urls.map((url) => site.clean(spellUrl(url) ?? url));
  const visits = await session.run(async () => {
    const jobs: Job[] = [];
    for (const url of new Set(addresses)) {
      const verdict = session.connection.access.refusal(url);
      if (verdict) session.keep({ url, verdict });
      else jobs.push({ url });
    }
    const unvisited = jobs.splice(maxPages ?? jobs.length).length;
    if (unvisited > 0) {
      survey.cutShort = { reason: `--max-pages ${maxPages} left ${countOf(unvisited, "URL")} unvisited`, byUser: true };
    }
    if (resume || jobs.length >= MIN_JOURNALLED) session.keepJournal("verify");
    session.home = site.base;
    if (jobs.length > 0) {
      const wanted = new Set(jobs.map(({ url }) => url));
      await session.probe();
      await session.openCache("verify", (url) => wanted.has(url));
    }
    for await (const _ of session.visit(jobs, 0));
    return unvisited > 0;
  });
  survey.outage = session.outage;
  if (session.siteIsDown) survey.cutShort = SITE_IS_DOWN;
  const byUrl = new Map(session.settle(visits).map((visit) => [visit.url, visit]));
  for (const [index, url] of urls.entries()) {
    const visit = byUrl.get(addresses[index] ?? url);
    if (visit) survey.visits.push({ ...visit, url });
  }
  return survey;
}
