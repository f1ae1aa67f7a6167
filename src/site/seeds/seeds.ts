import { now } from "../../base/clock.js";
import { SitemapError } from "../../base/error.js";
import type { Log } from "../../findings/log.js";
import { doubtsAmong } from "../../protocol/believable-date.js";
import type { Site } from "../../protocol/site.js";
import { LocalTarget } from "../../read/local.js";
import type { Target } from "../../read/target.js";
import { Walker } from "../../read/walk.js";
import { Reading, type Seed } from "./reading.js";

interface SeedOptions {
  site: Site;
  log: Pick<Log, "note">;
  signal?: AbortSignal;
}

/** What a site knows of itself. All of it is hearsay: each URL is still to be judged, and no fault here fails a run. */
export class Seeds {
  readonly #options: SeedOptions;
  readonly #takesOurs: boolean;
  /** By page key, since a generator may spell `/a` for `/a/`. */
  readonly #seeds = new Map<string, Seed>();

  /** Our own files give URLs only with `takesOurs`, and never dates or translations: nothing says that they still hold. */
  constructor(options: SeedOptions, takesOurs: boolean) {
    this.#options = options;
    this.#takesOurs = takesOurs;
  }

  /** Sorted, since a generator's order may vary. */
  urls(): string[] {
    return Array.from(this.#seeds.values(), ({ url }) => url).sort();
  }

  of(url: string): Seed | undefined {
    return this.#seeds.get(this.#options.site.pageKey(url));
  }

  readFiles(files: readonly string[]): Promise<void> {
    return this.read(files.map((file) => new LocalTarget(file, this.#options.site.base)));
  }

  /** Reads what the targets lead to, and closes them. `preview` is the address that stands for the site's there. */
  async read(targets: readonly Target[], preview?: string): Promise<void> {
    const { site, signal, log } = this.#options;
    const [reading, walker] = [new Reading(site, preview, this.#takesOurs), new Walker({ signal })];
    for (const target of targets) {
      try {
        for await (const event of walker.walk(target)) {
          if ("rule" in event) reading.complain(event);
          else if ("rows" in event) reading.take(event);
          if (reading.isFull) break;
        }
      } catch (error) {
        signal?.throwIfAborted();
        if (!(error instanceof SitemapError)) throw error;
        reading.complain({ message: error.message, loses: true });
      } finally {
        await target.close();
      }
    }
    const files = reading.seedsByFile();
    // A stamp may fill one small file, or be spread thinly over many.
    const groups = [files.flat().filter(({ source }) => source === "sitemap"), ...files];
    for (const seed of groups.flatMap(disbelieved)) Object.assign(seed, { lastmod: undefined, isDoubted: true });
    for (const seed of files.flat()) this.#keep(seed);
    for (const note of reading.notes()) log.note(note);
  }

  /** The first to name a page has the say, and later ones fill in its date. */
  #keep(seed: Seed): void {
    const known = this.of(seed.url);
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
