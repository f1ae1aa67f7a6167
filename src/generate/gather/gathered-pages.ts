import { Log } from "../../findings/log.js";
import type { Host } from "../../hosting/host.js";
import { RequestError } from "../../http/failure.js";
import type { BuildOptions } from "../../options/build.js";
import type { Visit } from "../../page/visit.js";
import type { Alternate, GroupedEntry } from "../../protocol/entry.js";
import { Outlines } from "../../site/outlines.js";
import type { Seeds } from "../../site/seeds/seeds.js";
import type { Survey, SurveyOptions } from "../../site/survey.js";
import { VisitIndex } from "../../site/visit-index.js";
import type { Past, RememberedPage } from "../../state/past.js";
import type { PageMemory } from "../../state/state-format.js";
import type { Sources } from "./open-sources.js";

/** A visit, with what a build learns of the same address from elsewhere. */
export interface GatheredVisit extends Visit {
  /** The folder that it came from. Absent for fetched pages. */
  folder?: string;
  /** It could not be read this time, so it is made from what the last build knew. */
  remembered?: boolean;
  /** The first list's entry for it. */
  listed?: GroupedEntry;
  /** Its entry in an old sitemap, which only fills in what nothing else knows. */
  seed?: GroupedEntry;
  /** Only the site's own sitemap or feed led to it, so it may be old although the last build did not list it. */
  onlySeeded?: boolean;
  /** The translations that the site's own sitemap gives it, where it names none itself. */
  seeded?: Alternate[];
  memory?: PageMemory;
  /** Its own content is not what it was at the last build. */
  edited?: boolean;
  lastmod?: string;
  /** The URLs under which earlier builds listed it. */
  formerUrls?: string[];
}

/** Surveys folders, crawls and verified lists. A page that is out of reach for the moment keeps what it had. */
export class GatheredPages extends VisitIndex<GatheredVisit> {
  readonly visits: GatheredVisit[] = [];
  /** Close it once the pages are dated. */
  readonly outlines = new Outlines();
  /** Some crawl did not reach every page. */
  cutShort = false;
  /** Whether folders or crawls were seen to their end, so that an address that is not here is no page. */
  complete = false;
  /** The text of the robots.txt that a server gave. */
  robots: string | undefined;
  /** Who may serve the folders. */
  readonly hosts: Host[] = [];
  /** An address on the server that the build asks for pages, if it asks any. */
  server: string | undefined;
  readonly #options: SurveyOptions & { log: Log };
  readonly #past: Past;
  /** It has the pages that the live site does not have yet. */
  #appServer: string | undefined;

  constructor({ site }: Sources, options: BuildOptions, past: Past, fingerprint: boolean, log: Log) {
    super(site);
    this.#past = past;
    this.server = options.verify ? site.base : undefined;
    const known = options.force || !log.isOn("site-unavailable") ? undefined : past;
    this.#options = { ...options, site, fingerprint, log, known, outlines: this.outlines };
  }

  override add(visit: GatheredVisit): void {
    this.visits.push(visit);
    super.add(visit);
  }

  /** What a list or a link says of a page's other spelling, it says of the page. */
  override find(url: string): GatheredVisit | undefined {
    const visit = super.find(url);
    const { reason, target, ownLoc } = visit?.verdict ?? {};
    return reason === "duplicate" && ownLoc && target ? (this.at(target) ?? visit) : visit;
  }

  async surveySites({ site, folders, crawls, guide }: Sources, seeds?: Seeds): Promise<void> {
    const { hosting = "none", log } = this.#options;
    if (hosting !== "none" && folders.length === 0) log.note("--hosting applies only to a folder, so it was not used.");
    for (const folder of folders) {
      const { surveyFolder } = await import("../../site/folder.js");
      this.#take(await surveyFolder(folder, this.#options), folder);
    }
    for (const start of crawls) {
      const { surveyByLinks } = await import("../../site/crawl/crawl.js");
      const known = Array.from(this.#unvisited(), (page) => page.url);
      const routes = guide?.paths.flatMap((path) => site.resolve(site.base + path) ?? []) ?? [];
      const survey = await surveyByLinks(start, known, { ...this.#options, seeds }, routes);
      for (const visit of survey.visits) if (survey.seeded?.has(visit.url)) Object.assign(visit, { onlySeeded: true });
      // An app's server also shows the prerendered pages, which were read from their files.
      this.#take(guide ? { ...survey, visits: survey.visits.filter(({ url }) => !this.find(url)) } : survey);
      if (guide) this.#appServer = start;
      this.server = start;
    }
    if (this.cutShort) for (const page of [...this.#unvisited()]) this.add(recalled(page));
    for (const { url, verdict } of guide ? this.visits : []) {
      if (site.contains(url)) guide?.onPage(site.pathOf(url), verdict.reason);
    }
    this.complete = folders.length + crawls.length > 0 && !this.cutShort;
  }

  async verify(urls: string[]): Promise<void> {
    const { surveyUrls } = await import("../../site/crawl/crawl.js");
    const unvisited = [...new Set(urls)].filter((url) => !this.find(url));
    const survey = await surveyUrls(unvisited, this.#options, this.#appServer);
    this.#take(survey);
    if (!survey.outage || this.#past.isEmpty) return;
    const verdict = { reason: "unreachable", detail: "the crawl did not reach it" } as const;
    this.#take({ visits: unvisited.filter((url) => !this.find(url)).map((url) => ({ url, verdict })) });
  }

  /** What the server answers at these addresses, none of which is listed for it. Nothing, if it cannot be believed. */
  async askAside(urls: string[]): Promise<Visit[]> {
    if (this.server === undefined || this.cutShort || urls.length === 0) return [];
    const { surveyUrls } = await import("../../site/crawl/crawl.js");
    // These few must not take the place of a verified list in the cache.
    const crawl = { ...this.#options.crawl, cache: false as const };
    try {
      return (
        await surveyUrls(
          urls,
          { ...this.#options, crawl, known: undefined, outlines: undefined, log: new Log() },
          this.server,
        )
      ).visits;
    } catch (error) {
      if (error instanceof RequestError) return [];
      throw error;
    }
  }

  *#unvisited(): Generator<RememberedPage> {
    for (const page of this.#past.pages()) if (!this.find(page.url)) yield page;
  }

  #take({ visits, cutShort, outage, robots, hosts = [] }: Survey, folder?: string): void {
    this.hosts.push(...hosts);
    this.robots ??= robots;
    const isUnreachable = ({ verdict }: Visit): boolean => verdict.reason === "unreachable";
    for (const visit of visits) if (!isUnreachable(visit)) this.add(Object.assign(visit, { folder }));
    // A page's own address goes before other spellings of it.
    const isExact = ({ url }: Visit): number => Number(this.#past.at(url) !== undefined);
    for (const visit of visits.filter(isUnreachable).sort((a, b) => isExact(b) - isExact(a)))
      this.add(this.#recall(visit) ?? visit);
    if (outage) this.#options.log.add(outage);
    if (outage || cutShort) this.cutShort = true;
    if (!cutShort) return;
    this.#options.log.add({
      rule: "crawl-incomplete",
      tolerated: cutShort.byUser,
      message: `The crawl did not reach every page: ${cutShort.reason}.`,
      hint: "Pages that it did not reach keep the entries that they had.",
    });
  }

  /** What the last build listed for a page that could not be read, unless that is listed already. */
  #recall({ url, held }: Visit): GatheredVisit | undefined {
    const page = this.#past.near(url) ?? (this.#past.wasListed(url) ? { url, loc: url } : undefined);
    return page && this.at(page.url)?.verdict.loc === undefined ? recalled({ ...page, held }) : undefined;
  }
}

function recalled({ url, facts, fingerprint, declared, held }: RememberedPage): GatheredVisit {
  const page = { ...facts, alternates: facts?.alternates ?? [], fingerprint, modified: declared };
  return { url, verdict: { loc: url }, page, remembered: true, held };
}
