import type { Log } from "../../findings/log.js";
import type { BuildOptions } from "../../options/build.js";
import type { Visit } from "../../page/visit.js";
import type { GroupedEntry } from "../../protocol/entry.js";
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
  memory?: PageMemory;
  lastmod?: string;
}

/** Surveys folders, crawls and verified lists. A page that is out of reach for the moment keeps what it had. */
export class GatheredPages extends VisitIndex<GatheredVisit> {
  readonly visits: GatheredVisit[] = [];
  /** Some crawl did not reach every page. */
  cutShort = false;
  /** Whether folders or crawls were seen to their end, so that an address that is not here is no page. */
  complete = false;
  readonly #options: SurveyOptions & { log: Log };
  readonly #past: Past;

  constructor({ site }: Sources, options: BuildOptions, past: Past, fingerprint: boolean, log: Log) {
    super(site);
    this.#past = past;
    this.#options = { ...options, site, fingerprint, log };
  }

  override add(visit: GatheredVisit): void {
    this.visits.push(visit);
    super.add(visit);
  }

  async surveySites({ folders, crawls }: Sources): Promise<void> {
    for (const folder of folders) {
      const { surveyFolder } = await import("../../site/folder.js");
      this.#take(await surveyFolder(folder, this.#options), folder);
    }
    for (const start of crawls) {
      const { surveyByLinks } = await import("../../site/crawl/crawl.js");
      const known = this.#unvisited().map((page) => page.url);
      this.#take(await surveyByLinks(start, known, this.#options));
    }
    if (this.cutShort) for (const page of this.#unvisited()) this.add(recalled(page));
    this.complete = folders.length + crawls.length > 0 && !this.cutShort;
  }

  async verify(urls: string[]): Promise<void> {
    const { surveyUrls } = await import("../../site/crawl/crawl.js");
    const unvisited = [...new Set(urls)].filter((url) => !this.find(url));
    this.#take(await surveyUrls(unvisited, this.#options));
  }

  #unvisited(): RememberedPage[] {
    return [...this.#past.pages.values()].filter((page) => !this.find(page.url));
  }

  #take({ visits, cutShort }: Survey, folder?: string): void {
    for (const visit of visits) this.add(this.#ifUnreachable(visit) ?? Object.assign(visit, { folder }));
    if (!cutShort) return;
    this.cutShort = true;
    this.#options.log.add({
      rule: "crawl-incomplete",
      tolerated: cutShort.byUser,
      message: `The crawl did not reach every page: ${cutShort.reason}.`,
      hint: "Pages that it did not reach keep the entries that they had.",
    });
  }

  #ifUnreachable({ url, verdict }: Visit): GatheredVisit | undefined {
    if (verdict.reason !== "unreachable") return undefined;
    const history = this.#past.historyOf(url);
    if (typeof history !== "string") return recalled({ ...history.memory, url, loc: url });
    return this.#past.wasListed(url) ? recalled({ url, loc: url }) : undefined;
  }
}

function recalled({ url, facts, fingerprint, declared }: RememberedPage): GatheredVisit {
  const page = { ...facts, alternates: facts?.alternates ?? [], fingerprint, modified: declared };
  return { url, verdict: { loc: url }, page, remembered: true };
}
