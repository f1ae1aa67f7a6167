import { setImmediate as nextTurn } from "node:timers/promises";
import { SitemapError } from "../../base/error.js";
import { describePlace, type Place } from "../../base/finding.js";
import { IdleGlobs } from "../../base/path-filter.js";
import { countOf } from "../../base/wording.js";
import type { Log } from "../../findings/log.js";
import type { BuildOptions } from "../../options/build.js";
import { dateTime, isTooEarly } from "../../protocol/date.js";
import type { GroupedEntry } from "../../protocol/entry.js";
import { parseRobots, type Robots, SEARCH_AGENT } from "../../protocol/robots.js";
import { leadsToLanguageChooser } from "../../site/language-chooser.js";
import type { Template } from "../../site/template.js";
import { ClosedMedia, type EntrySink, Intake, originOfRow, tooEarly } from "../../sitemap/index.js";
import type { Past } from "../../state/past.js";
import { datePages } from "../dates/date-pages.js";
import { GatheredPages, type GatheredVisit } from "./gathered-pages.js";
import type { ListHelp, PartSinks } from "./list-help.js";
import type { OpenList, Sources } from "./open-sources.js";
import { mergedEntry, pageEntry } from "./page-entry.js";
import { openSeeding } from "./seeding.js";
import { unlistPages } from "./unlist-pages.js";

export interface GatherContext {
  sink: EntrySink;
  log: Log;
  past: Past;
  /** Whether fingerprints will be kept. Without a state they would be wasted work. */
  remembers: boolean;
  robots?: Robots;
  /** Told of each entry that the sink took, and of its page if it has one. */
  onListed?(entry: GroupedEntry, page?: GatheredVisit): void;
  /** Given if entries that threads have made ready may go there, without `onListed` hearing of them. */
  parts?: PartSinks;
  /** Awaited after each batch. */
  onBatch?(): Promise<void>;
}

interface HeldRow {
  entry: GroupedEntry;
  place: Place;
  isSeed: boolean;
}

const PAGES_PER_BATCH = 1000;
/** Lists in memory never wait for anything, and would keep signals and timers from being served. */
const TURN_MS = 50;

/**
 * Sources to entries. Pages are visited first, so that lists can stream past them: a row for a page is merged
 * into it, and any other row goes straight to the sink. The pages follow at the end.
 */
export class Gatherer {
  readonly pages: GatheredPages;
  /** Known once it has run. */
  template: Template | undefined;
  readonly #sources: Sources;
  readonly #options: BuildOptions;
  readonly #context: GatherContext;
  readonly #intake: Intake;
  readonly #idleGlobs: IdleGlobs;
  /** Rows that wait for `verify`. */
  readonly #held: HeldRow[] = [];
  #done = 0;
  #lastTurn = performance.now();

  constructor(sources: Sources, options: BuildOptions, context: GatherContext) {
    this.#sources = sources;
    this.#options = options;
    this.#context = context;
    this.#intake = new Intake(context.sink, options, context.log);
    this.#intake.robots = context.robots?.policyFor(SEARCH_AGENT);
    this.#idleGlobs = new IdleGlobs(options);
    this.pages = new GatheredPages(sources, options, context.past, context.remembers, context.log);
  }

  run(): Promise<void> {
    return this.#gather().finally(() => this.pages.outlines.close());
  }

  async #gather(): Promise<void> {
    const seeding = await openSeeding(this.#sources, this.#options, this.#context);
    await this.pages.surveySites(this.#sources, seeding?.seeds);
    this.#closeMedia();
    const help = await this.#openHelp();
    await this.#readLists(help).finally(() => help?.ahead.close());
    if (this.#held.length > 0) await this.#verifyHeld();
    this.#narrowPages();
    seeding?.lend(this.pages);
    await this.#listPages();
    this.#intake.closedMedia?.report(this.#context.log);
    seeding?.explain(this.pages.visits);
    await this.#endBatch(0);
  }

  /** Media are held to the robots.txt that a crawl read, or else to the local one. */
  #closeMedia(): void {
    const robots = this.pages.robots === undefined ? this.#context.robots : parseRobots(this.pages.robots);
    this.#intake.closedMedia ??= robots && new ClosedMedia(robots, this.#sources.site.origin);
  }

  /** Functions cannot cross to a thread, and nor can the pages into which rows are merged. */
  async #openHelp(): Promise<ListHelp | undefined> {
    const [{ parts, log, robots }, { lists, siteIsGuess }] = [this.#context, this.#sources];
    const { transform, splitBy, verify } = this.#options;
    const isTiedHere = transform || typeof splitBy === "function" || verify || this.pages.visits.length > 0;
    if (!parts || isTiedHere || !lists.some(({ source }) => source.blocks)) return undefined;
    const { ListHelp } = await import("./list-help.js");
    const own = { intake: this.#intake, idleGlobs: this.#idleGlobs, onBatch: this.#endBatch.bind(this) };
    return new ListHelp(this.#options, { ...parts, ...own, log, robots, siteIsGuess });
  }

  async #readLists(help: ListHelp | undefined): Promise<void> {
    const { log } = this.#context;
    let oldSitemap: string | undefined;
    for (const list of this.#sources.lists) {
      const { name, datesAreSeeds, blocks } = list.source;
      if (blocks) blocks.help = help;
      const duplicates = log.skipped.duplicate;
      await this.#readList(list);
      if (datesAreSeeds) oldSitemap ??= name;
      else if (oldSitemap !== undefined && log.skipped.duplicate !== duplicates) {
        log.note(`A URL's first row wins. To update the entries of ${oldSitemap} from ${name}, give ${name} first.`);
      }
    }
  }

  async #readList(list: OpenList): Promise<void> {
    const { name, datesAreSeeds: isSeed = false } = list.source;
    const { place } = this.#intake;
    let count = 0;
    for (let batch = await list.next(); batch; batch = await list.next()) {
      const { rows, lines } = batch;
      place.file = batch.file ?? name;
      for (let index = 0; index < rows.length; index++) {
        place.line = lines?.[index] ?? count + index + 1;
        const waiting = this.#takeRow(rows[index], isSeed);
        if (waiting) await waiting;
      }
      count += rows.length;
      await this.#endBatch(rows.length);
    }
  }

  #takeRow(row: unknown, isSeed: boolean): Promise<void> | undefined {
    const entry = this.#intake.normalise(row);
    if (!entry && this.#sources.siteIsGuess) this.#refuseSecondSite(row);
    if (!entry) return undefined;
    if (this.#idleGlobs.remain) this.#idleGlobs.see(this.#sources.site.below(entry.loc));
    if (!this.#options.verify || this.pages.find(entry.loc)) return this.#takeEntry(entry, isSeed);
    if (this.#intake.admits(entry.loc)) this.#held.push({ entry, place: { ...this.#intake.place }, isSeed });
    return undefined;
  }

  #refuseSecondSite(row: unknown): void {
    const other = originOfRow(row);
    const { origin } = this.#sources.site;
    if (other === undefined || other === origin) return;
    const where = describePlace(this.#intake.place);
    throw new SitemapError("usage", `${where}: this URL is on ${other}, and the first is on ${origin}.`, {
      hint: `One build covers one site. Say which, as in --site ${origin}, and the other URLs are left out.`,
    });
  }

  async #verifyHeld(): Promise<void> {
    await this.pages.verify(this.#held.map(({ entry }) => entry.loc));
    this.#closeMedia();
    for (const { entry, place, isSeed } of this.#held) {
      Object.assign(this.#intake.place, place);
      await this.#takeEntry(entry, isSeed);
    }
  }

  #takeEntry(entry: GroupedEntry, isSeed: boolean): Promise<void> | undefined {
    const page = this.pages.find(entry.loc);
    // A list may name a file that is no page, such as a PDF that a crawl came across.
    if (!page || page.verdict.reason === "not-a-page") {
      if (page) page.listed = entry;
      return this.#intake.admits(entry.loc) ? this.#list(entry) : undefined;
    }
    page[isSeed ? "seed" : "listed"] ??= entry;
    const { reason, ownLoc } = page.verdict;
    if (reason === "fragment" && ownLoc !== undefined && !isSeed) page.verdict = { loc: ownLoc };
    // With another spelling in the list, links to that one would otherwise stay.
    if (page.verdict.loc === undefined) this.#context.sink.dropLinksTo?.(entry.loc);
    return undefined;
  }

  #narrowPages(): void {
    const [{ visits }, { site }, { log }] = [this.pages, this.#sources, this.#context];
    if (visits.length > 0) {
      unlistPages(visits, site, this.#options, this.#idleGlobs, log);
    } else if (this.#options.without?.length) {
      log.note("--without knows a page by reading it, and no page was read. Add --verify, or name them with --unlist.");
    }
    for (const note of this.#idleGlobs.notes()) log.note(note);
  }

  async #listPages(): Promise<void> {
    const { past, log } = this.#context;
    const { visits } = this.pages;
    const listed = visits.filter(({ verdict }) => verdict.loc !== undefined);
    this.template = await datePages(listed, this.pages.outlines, past, this.#options, log);
    this.#explainUndated(listed.filter((visit) => !visit.lastmod && !visit.listed?.lastmod));
    for (const [index, visit] of visits.entries()) {
      const { url, file, verdict } = visit;
      Object.assign(this.#intake.place, { file, line: undefined, url });
      if (verdict.loc !== undefined) await this.#listPage(visit, verdict.loc);
      else if (verdict.reason !== "not-a-page" || !visit.listed)
        this.#intake.leaveOut(url, verdict.reason, verdict.detail);
      if (index % PAGES_PER_BATCH === PAGES_PER_BATCH - 1) await this.#endBatch(PAGES_PER_BATCH);
    }
  }

  #explainUndated({ length }: GatheredVisit[]): void {
    const { log, remembers } = this.#context;
    if (length === 0 || (this.#options.lastmod ?? "auto") !== "auto") return;
    const remedy = remembers
      ? "Each gets one when its content next changes, so keep the state between builds."
      : "With a state, each would get one when its content next changes.";
    log.note(`No true date is known for ${countOf(length, "page")}. ${remedy}`);
  }

  #listPage(visit: GatheredVisit, loc: string): Promise<void> | undefined {
    const { page, seeded } = visit;
    const withSeeded = page && seeded ? { ...page, alternates: [...page.alternates, ...seeded] } : page;
    const own = this.#intake.normalise(pageEntry(loc, withSeeded, this.#options.news), loc);
    if (!own) return undefined;
    const entry = mergedEntry(own, visit, this.#options);
    // Nix and some containers set the time of every file to zero.
    if (entry.lastmod !== undefined && isTooEarly(dateTime(entry.lastmod))) {
      this.#context.log.warn({ ...tooEarly(entry.lastmod), file: visit.file, url: loc });
      entry.lastmod = undefined;
    }
    // A page's link to an address that the whole site lacks leads nowhere.
    for (const { href } of this.pages.complete ? (own.alternates ?? []) : []) {
      if (this.#sources.site.contains(href)) this.#context.sink.dropLinksTo?.(href);
    }
    return this.#list(entry, visit);
  }

  /** Gives a promise only when there is a transform to wait for. */
  #list(entry: GroupedEntry, page?: GatheredVisit): Promise<void> | undefined {
    if (entry.alternates && this.pages.visits.length > 0) this.#respellAlternates(entry);
    return this.#intake.list(entry, page ? (listed) => this.#context.onListed?.(listed, page) : this.#context.onListed);
  }

  /** Links use the address under which their target is listed. */
  #respellAlternates({ alternates = [] }: GroupedEntry): void {
    for (const link of alternates) {
      const target = this.pages.find(link.href);
      if (leadsToLanguageChooser(link, target, alternates, this.#sources.site))
        this.#context.sink.allowAsDefault?.(link.href);
      else link.href = target?.verdict.loc ?? target?.url ?? link.href;
    }
  }

  async #endBatch(size: number): Promise<void> {
    this.#done += size;
    this.#options.onProgress?.({ stage: "read", done: this.#done });
    await this.#context.onBatch?.();
    if (performance.now() - this.#lastTurn > TURN_MS) {
      await nextTurn();
      this.#lastTurn = performance.now();
    }
    this.#options.signal?.throwIfAborted();
  }
}
