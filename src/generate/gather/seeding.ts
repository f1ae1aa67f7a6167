import { countOf, formatNumber } from "../../base/wording.js";
import type { Log } from "../../findings/log.js";
import type { BuildOptions } from "../../options/build.js";
import { kindOfName } from "../../page/kind.js";
import type { Alternate } from "../../protocol/entry.js";
import type { Site } from "../../protocol/site.js";
import { outOf } from "../../publish/location.js";
import { foreignSitemaps } from "../../site/seeds/in-folder.js";
import type { Seed } from "../../site/seeds/pass.js";
import type { Seeds } from "../../site/seeds/seeds.js";
import type { Past } from "../../state/past.js";
import type { GatheredPages, GatheredVisit } from "./gathered-pages.js";
import type { Sources } from "./open-sources.js";

type Test = (visit: GatheredVisit, seed?: Seed) => unknown;

interface Context {
  past: Past;
  log: Log;
}

/** A sitemap that has lost more of its pages than this is no longer kept up, and nor are its dates. */
const MAX_GONE = { count: 2, share: 0.2 };

const takesDates = ({ lastmod = "auto" }: BuildOptions): boolean => lastmod === "auto";

/** Undefined where there is nothing to seed from, which spares loading the reader. A crawl reads its own seeds later. */
export async function openSeeding(
  { site, folders, crawls, lists }: Sources,
  options: BuildOptions,
  context: Context,
): Promise<Seeding | undefined> {
  if (options.seed === false || folders.length + crawls.length === 0) return undefined;
  const files =
    folders.length > 0 && takesDates(options) ? foreignSitemaps([...folders, outOf(options)], options.name) : [];
  if (files.length + crawls.length === 0) return undefined;
  const { Seeds } = await import("../../site/seeds/seeds.js");
  // The state knows our last sitemap better, and a URL that other sources gave it must go when they drop it.
  const isFirst = context.past.isEmpty;
  const ours = isFirst && lists.length + folders.length === 0;
  const dates = isFirst && takesDates(options);
  const seeds = new Seeds({ site, signal: options.signal, log: context.log }, { ours, dates });
  await seeds.readFiles(files);
  return new Seeding(seeds, site, options, context);
}

/** What a build makes of the site's own sitemap and feeds. */
class Seeding {
  readonly seeds: Seeds;
  readonly #site: Site;
  readonly #options: BuildOptions;
  readonly #context: Context;

  constructor(seeds: Seeds, site: Site, options: BuildOptions, context: Context) {
    this.seeds = seeds;
    this.#site = site;
    this.#options = options;
    this.#context = context;
  }

  /** Gives listed pages the dates and translations that nothing else has for them. */
  lend(pages: GatheredPages): void {
    for (const visit of pages.visits) {
      // An app's shell answers at every address, so it does not show that a page is still there.
      if (!visit.onlySeeded || !visit.page?.shell || this.#seedOf(visit)?.source !== "ours") continue;
      visit.verdict = { reason: "soft-404", detail: "it is an empty shell, and only the last sitemap names it" };
    }
    const lendsDates = takesDates(this.#options) && !this.#isStale(pages);
    const leadsSomewhere = ({ href }: Alternate): boolean =>
      !this.#site.contains(href) || pages.find(href)?.verdict.loc !== undefined;
    for (const visit of pages.visits) {
      const { loc } = visit.verdict;
      if (loc === undefined) continue;
      const seed = this.#seedOf(visit);
      const links = this.#translations(visit, loc, seed)?.filter(leadsSomewhere);
      if (links?.length) visit.seeded = links;
      if (lendsDates && seed?.lastmod)
        visit.seed = { loc, ...visit.seed, lastmod: visit.seed?.lastmod ?? seed.lastmod };
    }
  }

  /** Says what was taken for the first time. Call it once the pages are dated. */
  explain(visits: readonly GatheredVisit[]): void {
    const { past, log } = this.#context;
    const fresh = visits.filter(({ verdict: { loc } }) => loc !== undefined && !past.wasListed(loc));
    const undated = visits.filter(({ verdict: { loc } }) => loc !== undefined && !past.at(loc)?.date);
    const count = (among: GatheredVisit[], one: string, many: string, test: Test): string[] => {
      const { length } = among.filter((visit) => test(visit, this.#seedOf(visit)));
      return length > 0 ? [countOf(length, one, many)] : [];
    };
    const gains = [
      ...count(fresh, "page that no link leads to", "pages that no link leads to", ({ onlySeeded }) => onlySeeded),
      ...count(undated, "date", "dates", ({ lastmod }, seed) => lastmod && lastmod === seed?.lastmod),
      ...count(fresh, "page's translations", "pages' translations", ({ seeded }) => seeded),
    ];
    if (gains.length > 0) log.note(`The site's own sitemap or feed gave ${gains.join(", ")} (--no-seed takes none).`);
    for (const dates of count(fresh, "date", "dates", ({ lastmod }, seed) => !lastmod && seed?.isDoubted)) {
      log.note(`Not believed, as the time of a build or a placeholder: ${dates} in the site's own sitemap or feed.`);
    }
  }

  #isStale(pages: GatheredPages): boolean {
    const dated = this.seeds.all().filter(({ url, lastmod }) => lastmod && kindOfName(url) !== "document");
    const areFiles = pages.visits.every(({ folder }) => folder !== undefined);
    const gone = dated.filter(({ url }) => {
      const visit = pages.find(url);
      return visit ? visit.status === 404 || visit.status === 410 : areFiles;
    });
    if (gone.length <= Math.max(MAX_GONE.count, dated.length * MAX_GONE.share)) return false;
    const share = `${formatNumber(gone.length)} of its ${countOf(dated.length, "dated URL")}`;
    this.#context.log.note(
      `The site's own sitemap looks out of date, so its dates were not used: ${share} have no page, such as ${gone[0]?.url}`,
    );
    return true;
  }

  #seedOf({ verdict: { loc } }: GatheredVisit): Seed | undefined {
    return loc === undefined ? undefined : this.seeds.of(loc);
  }

  #translations({ folder, page, seed: given }: GatheredVisit, loc: string, seed?: Seed): Alternate[] | undefined {
    const hasOthers = this.#options.languages ?? given?.alternates ?? page?.alternates.some((link) => link.hreflang);
    if (folder !== undefined || hasOthers) return undefined;
    if (seed?.source === "sitemap") return seed.alternates;
    // Once our sitemap has replaced the generator's, only the state knows them.
    return this.#context.past.at(loc)?.seeded;
  }
}
