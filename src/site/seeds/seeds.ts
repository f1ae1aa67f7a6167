import { now } from "../../base/clock.js";
import { SitemapError } from "../../base/error.js";
import type { Log } from "../../findings/log.js";
import { doubtsAmong } from "../../protocol/believable-date.js";
import type { Site } from "../../protocol/site.js";
import type { ReadFault } from "../../read/fault.js";
import { LocalTarget } from "../../read/local.js";
import type { Lead, Target } from "../../read/target.js";
import { Walker } from "../../read/walk.js";
import { type Seed, SeedPass } from "./pass.js";

interface SeedOptions {
  site: Site;
  log: Pick<Log, "note">;
  signal?: AbortSignal;
}

interface Wants {
  /** The URLs of our own files. Their dates and translations are never taken: nothing says that they still hold. */
  ours: boolean;
  /** Dates are worth further requests. */
  dates: boolean;
}

/** What a site knows of itself. All of it is hearsay: each URL is still to be judged, and no fault here fails a run. */
export class Seeds {
  readonly #options: SeedOptions;
  readonly #wants: Wants;
  /** By page key, since a generator may spell `/a` for `/a/`. */
  readonly #seeds = new Map<string, Seed>();
  #dated = 0;

  constructor(options: SeedOptions, wants: Wants) {
    this.#options = options;
    this.#wants = wants;
  }

  /** Sorted, since a generator's order may vary. */
  all(): Seed[] {
    return [...this.#seeds.values()].sort((a, b) => (a.url < b.url ? -1 : 1));
  }

  of(url: string): Seed | undefined {
    return this.#seeds.get(this.#options.site.pageKey(url));
  }

  /** Whether dates would be of use, and none has been found. */
  get lackDates(): boolean {
    return this.#wants.dates && this.#dated === 0;
  }

  async readFiles(files: readonly string[]): Promise<void> {
    const targets = files.map((file) => new LocalTarget(file, this.#options.site.base));
    const leads = await Promise.all(targets.map((target) => target.start()));
    if (targets[0]) await this.read(targets[0], leads.flat());
  }

  /** Gives the number of pages that it has newly dated. `served` is the address that stands for the site's there. */
  async read(target: Target, leads: (Lead | ReadFault)[], served?: string): Promise<number> {
    const { site, signal, log } = this.#options;
    const pass = new SeedPass(site, served, this.#wants.ours);
    try {
      for await (const event of new Walker({ signal }).walk(target, leads)) {
        if ("rule" in event) pass.complain(event);
        else if ("rows" in event) pass.take(event);
        if (pass.isFull) break;
      }
    } catch (error) {
      signal?.throwIfAborted();
      if (!(error instanceof SitemapError)) throw error;
      pass.complain({ message: error.message, loses: true });
    }
    const datedBefore = this.#dated;
    const files = pass.seedsByFile();
    // A stamp may fill one small file, or be spread thinly over many.
    const groups = [files.flat().filter(({ source }) => source === "sitemap"), ...files];
    for (const seed of groups.flatMap(disbelieved)) Object.assign(seed, { lastmod: undefined, isDoubted: true });
    for (const seed of files.flat()) this.#keep(seed);
    for (const note of pass.notes()) log.note(note);
    return this.#dated - datedBefore;
  }

  /** The first to name a page has the say, and later ones fill in its date. */
  #keep(seed: Seed): void {
    const known = this.of(seed.url);
    if (seed.lastmod !== undefined && known?.lastmod === undefined) this.#dated++;
    if (!known || known.source === "ours") this.#seeds.set(this.#options.site.pageKey(seed.url), seed);
    else known.lastmod ??= seed.lastmod;
  }
}

function disbelieved(seeds: Seed[]): Seed[] {
  // A page that is named twice is still one witness.
  const dates = new Map(seeds.flatMap(({ url, lastmod }) => (lastmod === undefined ? [] : [[url, lastmod]])));
  const doubtAbout = doubtsAmong([...dates.values()], Math.max(now(), Date.now()));
  return seeds.filter(({ lastmod }) => lastmod !== undefined && doubtAbout(lastmod));
}
