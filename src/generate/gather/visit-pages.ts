import type { Log } from "../../findings/log.js";
import type { BuildOptions } from "../../options/build.js";
import type { SitePages, Visit, VisitOptions } from "../../site/visit.js";
import type { Past, RememberedPage } from "../../state/past.js";
import type { Sources } from "./open-sources.js";
import { type PageRecord, PageSet } from "./page-set.js";

/** Visits folders, crawls and verified lists. A page that is out of reach for the moment keeps what it had. */
export class PageVisitor {
  readonly pages: PageSet;
  /** Some crawl did not reach every page. */
  cutShort = false;
  readonly #sources: Sources;
  readonly #options: VisitOptions & Pick<BuildOptions, "crawl">;
  readonly #past: Past;
  readonly #log: Log;

  constructor(sources: Sources, options: BuildOptions, past: Past, fingerprint: boolean, log: Log) {
    this.pages = new PageSet(sources.site);
    this.#sources = sources;
    this.#past = past;
    this.#log = log;
    const news = options.news !== undefined;
    this.#options = { ...options, site: sources.site, fingerprint, news, report: log.warn, note: log.note };
  }

  async visitSites(): Promise<void> {
    const { folders, crawls } = this.#sources;
    for (const folder of folders) {
      const { folderPages } = await import("../../site/folder.js");
      await this.#take(folderPages(folder, this.#options), folder);
    }
    for (const start of crawls) {
      const { crawlPages } = await import("../../site/crawl/crawl.js");
      const seeds = this.#unvisited().map((page) => page.url);
      await this.#take(crawlPages(start, { ...this.#options, seeds }));
    }
    if (this.cutShort) for (const page of this.#unvisited()) this.pages.add(recalled(page));
    this.pages.complete = folders.length + crawls.length > 0 && !this.cutShort;
  }

  async verify(urls: string[]): Promise<void> {
    const { verifyPages } = await import("../../site/crawl/crawl.js");
    await this.#take(
      verifyPages(
        [...new Set(urls)].filter((url) => !this.pages.find(url)),
        this.#options,
      ),
    );
  }

  #unvisited(): RememberedPage[] {
    return [...this.#past.pages.values()].filter((page) => !this.pages.find(page.url));
  }

  async #take(site: SitePages, folder?: string): Promise<void> {
    for await (const visits of site.visits) {
      for (const visit of visits) this.pages.add(this.#ifUnreachable(visit) ?? { visit, folder });
    }
    const cut = site.cutShort();
    if (!cut) return;
    this.cutShort = true;
    this.#log.add({
      rule: "crawl-incomplete",
      tolerated: cut.byUser,
      message: `The crawl did not reach every page: ${cut.reason.replace(/\.$/, "")}.`,
      hint: "Pages that it did not reach keep the entries that they had.",
    });
  }

  #ifUnreachable({ url, verdict }: Visit): PageRecord | undefined {
    if (verdict.reason !== "unreachable") return undefined;
    const history = this.#past.historyOf(url);
    if (typeof history !== "string") return recalled({ ...history.memory, url, loc: url });
    return this.#past.wasListed(url) ? recalled({ url, loc: url }) : undefined;
  }
}

function recalled({ url, facts, fingerprint, declared }: RememberedPage): PageRecord {
  const page = { ...facts, alternates: facts?.alternates ?? [], fingerprint, modified: declared };
  return { visit: { url, verdict: { loc: url }, page }, remembered: true };
}
