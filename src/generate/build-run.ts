import { resolve } from "node:path";
import { redactUrl } from "../base/address.js";
import { textContent } from "../base/content.js";
import { SpillStore } from "../base/spill-store.js";
import type { Log } from "../findings/log.js";
import type { BuildOptions } from "../options/build.js";
import { FINGERPRINT_VERSION } from "../page/page.js";
import type { Comparison } from "../publish/comparison.js";
import { FolderOutput } from "../publish/folder-output.js";
import { indexNowKey, keyFileName } from "../publish/indexnow-key.js";
import { onlyFolder } from "../publish/location.js";
import type { Output } from "../publish/output.js";
import { OwnFiles } from "../publish/own-files.js";
import { Publication } from "../publish/publication.js";
import { Collection, type Plan, planFiles } from "../sitemap/index.js";
import { currentCi } from "../state/ci.js";
import { type FormerState, Ledger } from "../state/ledger.js";
import { Past } from "../state/past.js";
import { noteMissingState, warnIfStale } from "../state/stale.js";
import { loadState, type StatePlace, selectionOf, statePlace } from "../state/state.js";
import { stateOutput } from "../state/state-location.js";
import { warnOfFixedTime, warnOfWrongDates } from "../state/wrong-clock.js";
import { Gatherer } from "./gather/gather.js";
import type { GatheredPages } from "./gather/gathered-pages.js";
import type { Sources } from "./gather/open-sources.js";
import { pageDetails } from "./gather/page-entry.js";
import { LossWatch } from "./losses/watch.js";
import { PeopleFiles } from "./people/files.js";
import { refuseBadResult, refuseBlindLoss, refuseStdoutExtras, warnOfOptions } from "./refusals.js";
import type { BuildResult, BuiltFile } from "./result.js";
import { ROBOTS_FILE, RobotsFile } from "./robots-file.js";
import { singleFile, stageSitemap } from "./sitemap-files.js";
import type { Company } from "./sites/company.js";

interface Destination {
  out: string;
  /** Absent for stdout. */
  publication: Publication | undefined;
  log: Log;
  /** For one of several sites. */
  company?: Company;
}

type Written = Pick<BuildResult, "files" | "otherFiles" | "removedFiles" | "content">;

/** One build, from open sources to published files. */
export class BuildRun {
  readonly #sources: Sources;
  readonly #options: BuildOptions;
  readonly #out: string;
  readonly #log: Log;
  readonly #company: Company | undefined;
  readonly #main: Publication | undefined;
  /** Other folders that this build writes to: the state's, and the site's for its robots.txt. */
  readonly #side: Publication[] = [];
  readonly #stores = [new SpillStore(), new SpillStore(), new SpillStore()] as const;
  readonly #entries: Collection;
  readonly #place: StatePlace | undefined;
  readonly #ledger: Ledger | undefined;
  readonly #losses: LossWatch;
  readonly #people: PeopleFiles;

  constructor(sources: Sources, options: BuildOptions, { out, publication, log, company }: Destination) {
    this.#sources = sources;
    this.#options = options;
    this.#out = out;
    this.#log = log;
    this.#company = company;
    this.#main = publication;
    this.#entries = new Collection(sources.site, { ...options, family: company?.family }, this.#stores[0], log);
    this.#place = statePlace(sources.site, out, this.#entries.layout, options);
    this.#ledger = this.#place && new Ledger(this.#entries, this.#stores[1]);
    this.#losses = new LossWatch(sources, options, log);
    this.#people = new PeopleFiles(this.#entries, options);
    if (!publication) refuseStdoutExtras(options, this.#place);
  }

  async run(): Promise<BuildResult> {
    try {
      return await this.#build();
    } finally {
      for (const store of this.#stores) store.close();
      for (const { output } of this.#side) await output.close();
    }
  }

  async #build(): Promise<BuildResult> {
    const [entries, options, log, place, main] = [this.#entries, this.#options, this.#log, this.#place, this.#main];
    const { site, layout } = entries;
    const key = indexNowKey();
    warnOfOptions(options, layout, log);
    await this.#losses.open();
    if (main) await this.#people.refuseForeign(main.output);
    const stateHome = place?.remote === false ? await this.#openSide(stateOutput(place.source, options)) : main;
    const former = place && (await loadState(place, site, options));
    const robots = await RobotsFile.find(site, this.#robotsPlaces());

    const { folders, crawls } = this.#sources;
    const hasPages = folders.length + crawls.length > 0 || options.verify;
    const past = await new Past(site, hasPages ? former : undefined, this.#stores[2]).load();
    const { pages, template } = await this.#gather(past, robots);
    refuseBadResult(entries, this.#sources, options, log);
    const comparison = await this.#compare(former);
    if (!former && comparison) refuseBlindLoss(comparison, log);
    if (!options.force) comparison?.guard(entries, log, options.maxShrink);
    if (hasPages) await this.#doubtState(former, past);

    const plan = planFiles(entries, this.#ledger?.formerFiles);
    if (options.addSitemap)
      plan.added = await (await import("./added-sitemaps.js")).addedSitemaps(entries, plan, options, log);
    const losses = await this.#losses.find(comparison, { entries, pages, past, former, robots: robots.rules });
    const sitemap = layout.urlOf(plan.entryPoint);
    const written = main
      ? await this.#stage(main, plan, robots, key)
      : { ...singleFile(entries, plan), otherFiles: [], removedFiles: [] };
    if (place && this.#ledger) {
      const header = {
        site: site.base,
        sitemap,
        fingerprint: FINGERPRINT_VERSION,
        content: options.content,
        template,
        selection: selectionOf(options),
        partial: (pages.cutShort && !past.isComplete) || undefined,
        ci: former?.header.ci ?? (currentCi() && true),
        lost: losses.remembered,
      };
      await stateHome?.add(place.path, this.#ledger.content(header, plan), 0);
    }
    await this.#commit(written);
    const robotsLine = main && robots.advise(sitemap, layout, options.robots ?? false, log);

    return {
      site: site.base,
      sitemap,
      out: this.#out,
      urls: entries.size,
      dated: entries.lastmods.count,
      ...written,
      skipped: log.skipped,
      leftOut: log.leftOut,
      firstBuild: comparison === undefined,
      changes: comparison?.changes(entries.size) ?? { added: entries.size, changed: 0, removed: 0 },
      changedUrls: comparison?.changedUrls(entries) ?? { added: [], changed: [], removed: [] },
      lost: losses.lost,
      pending: this.#ledger?.pending() ?? 0,
      state: place && redactUrl(place.source),
      findings: log.findings,
      counts: log.counts,
      notes: log.notes,
      ...(robotsLine && { robotsLine }),
    };
  }

  #openSide(output: Output): Promise<Publication> {
    const publication = new Publication(output, this.#options.dryRun ?? false);
    this.#side.push(publication);
    return publication.open();
  }

  /** The source folder holds the site's own robots.txt. The output holds it too, unless it is served elsewhere. */
  #robotsPlaces(): Output[] {
    const folder = onlyFolder(this.#options);
    const inFolder = folder === undefined ? [] : [new FolderOutput(folder, "robots", this.#options)];
    return this.#main && this.#options.filesUrl === undefined ? [this.#main.output, ...inFolder] : inFolder;
  }

  /** Reads every source into the collection. */
  async #gather(past: Past, robots: RobotsFile): Promise<{ pages: GatheredPages; template: string | undefined }> {
    const { site } = this.#sources;
    const gatherer = new Gatherer(this.#sources, this.#options, {
      sink: this.#entries,
      log: this.#log,
      past,
      remembers: this.#ledger !== undefined,
      robots: robots.rules,
      parts:
        this.#sources.guide || this.#people.listens
          ? undefined
          : { entries: this.#entries, state: this.#ledger?.lines },
      onListed: (entry, page): void => {
        this.#ledger?.record(entry, page && pageDetails(entry, page), page?.edited);
        if (page?.formerUrls) this.#losses.noteMove(page.formerUrls, entry.loc);
        if (!page) this.#sources.guide?.onPage(site.pathOf(entry.loc));
        this.#people.add(entry, page?.page);
      },
    });
    await gatherer.run();
    this.#entries.close();
    if (this.#company) await this.#join(this.#company);
    this.#entries.complete();
    this.#entries.translations.folders?.warnOfUnpaired(this.#log);
    return { pages: gatherer.pages, template: gatherer.template?.toString() || undefined };
  }

  /** A result that will be refused must not cost the other sites their links, so it is judged before they see it. */
  async #join(company: Company): Promise<void> {
    const { force, maxShrink } = this.#options;
    refuseBadResult(this.#entries, this.#sources, this.#options, this.#log);
    if (!force) (await this.#compare(undefined))?.guard(this.#entries, this.#log, maxShrink);
    await company.wait(this.#log);
    this.#options.signal?.throwIfAborted();
  }

  /** The baseline is the state, else our own files in the output. With neither, this is a first build. */
  async #compare(former: FormerState | undefined): Promise<Comparison | undefined> {
    if (!former) return this.#main && new OwnFiles(this.#main.output, this.#entries.layout).compare(this.#entries);
    await this.#ledger?.compare(former, this.#log);
    return this.#ledger?.comparison;
  }

  /** Pages are dated by the state and the clock, so say when either seems wrong. */
  async #doubtState(former: FormerState | undefined, past: Past): Promise<void> {
    const [place, { layout, size }, { lastmod = "auto", initState }] = [this.#place, this.#entries, this.#options];
    if (!place || !this.#ledger || lastmod !== "auto" || initState) return;
    if (!former) return noteMissingState(place, layout, this.#log);
    warnOfWrongDates(past.wrongDates, this.#log);
    const { added, changed } = this.#ledger.comparison.changes(size);
    if (added + changed === 0) return;
    warnOfFixedTime(this.#log);
    const published = this.#main && (await new OwnFiles(this.#main.output, layout).newest());
    warnIfStale(former, place, { remembered: past.newest, published }, layout, this.#log);
  }

  async #stage(main: Publication, plan: Plan, robots: RobotsFile, key: string | undefined): Promise<Written> {
    const { layout } = this.#entries;
    const files = await stageSitemap(this.#entries, plan, main, this.#options);
    const recorded = this.#ledger?.formerFiles.map((file) => file.path) ?? [];
    const own = new OwnFiles(main.output, layout);
    const removedFiles = await own.stale(main.paths, recorded);
    const twin = await own.foreignTwinOf(plan.entryPoint);
    if (twin !== undefined) {
      this.#log.note(`Another generator's ${twin} is still there, and differs from ${plan.entryPoint}. Remove it.`);
    }
    const others: Omit<BuiltFile, "urls">[] = [];
    for (const { path, content } of await this.#people.contents()) others.push(await main.add(path, content));
    const home = this.#options.robots || key !== undefined ? await this.#siteHome(main) : undefined;
    if (this.#options.robots && home) {
      const formerUrls = removedFiles.map((path) => layout.urlOf(path));
      others.push(await home.add(ROBOTS_FILE, robots.naming(layout.urlOf(plan.entryPoint), formerUrls, this.#log)));
    }
    if (key !== undefined) {
      await home?.add(keyFileName(key), textContent(key));
      this.#log.note(
        home
          ? "The IndexNow key file goes out with the sitemap."
          : "Put the IndexNow key file on the site yourself: the files are served elsewhere.",
      );
    }
    return { files, otherFiles: others.map((file) => ({ ...file, urls: 0 })), removedFiles };
  }

  /** Where files that belong at the site's own address go, if that is within reach. */
  async #siteHome(main: Publication): Promise<Publication | undefined> {
    if (this.#entries.layout.filesUrl === this.#sources.site.base) return main;
    const folder = onlyFolder(this.#options);
    if (folder === undefined) return undefined;
    return resolve(folder) === resolve(this.#out)
      ? main
      : this.#openSide(new FolderOutput(folder, "robots", this.#options));
  }

  /**
   * A local state goes first. If the process dies after it, the changes are already pending, and the next build finds
   * that the files differ and writes them. A state inside the output goes last, since only it records what is live.
   */
  async #commit({ files, removedFiles }: Written): Promise<void> {
    const [state, ...rest] = this.#place?.remote === false ? this.#side : [undefined, ...this.#side];
    for (const side of this.#side) await side.prepare();
    const touched = files.filter((file) => file.changed).map((file) => file.path);
    await this.#main?.prepare([...touched, ...removedFiles]);
    this.#options.signal?.throwIfAborted();
    await state?.commit();
    await this.#main?.commit(removedFiles);
    for (const side of rest) await side?.commit();
  }
}
