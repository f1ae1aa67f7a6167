import { SitemapError } from "../../base/error.js";
import { SpillStore } from "../../base/spill-store.js";
import { Log } from "../../findings/log.js";
import { outputAt } from "../../publish/location.js";
import { OwnFiles } from "../../publish/own-files.js";
import { Collection, Family } from "../../sitemap/index.js";
import type { SiteBuild } from "./site-options.js";

/**
 * Several sites that are built in one run. They read their sources one after the other, and each then waits for the
 * rest, since its hreflang links depend on what they list.
 */
export class Company {
  readonly family: Family;
  /** The sites that failed, and whether their last sitemap was found. */
  readonly #absent: (SiteBuild & { isKnown: boolean })[] = [];
  readonly #waiting: (() => void)[] = [];
  #onArrival = (): void => {};

  constructor(builds: readonly SiteBuild[]) {
    this.family = new Family(builds.map(({ site }) => site));
  }

  /** Whether the site that is being built comes to wait, rather than ending before. */
  arrives(running: Promise<unknown>): Promise<boolean> {
    return new Promise((settle) => {
      this.#onArrival = (): void => settle(true);
      void running.then(() => settle(false));
    });
  }

  /** For a build whose entries are all known, and fit to be published. */
  async wait(log: Log): Promise<void> {
    await new Promise<void>((resume) => {
      this.#waiting.push(resume);
      this.#onArrival();
    });
    for (const { site, options, isKnown } of this.family.claims.urls.length > 0 ? this.#absent : []) {
      if (isKnown) log.note(`${site.base} was not built, so the hreflang links to it follow its last sitemap.`);
      else {
        const message = `${site.base} was not built and has no earlier sitemap in ${options.out}, so hreflang links to it may be missing.`;
        log.warn({
          rule: "hreflang-return",
          target: site.base,
          message,
          hint: "Build again once that site can be built.",
        });
      }
    }
  }

  /** Lets the first of the waiting builds go on. */
  release(): void {
    this.#waiting.shift()?.();
  }

  /** A failed site's last sitemap stays live, so the others keep the links that it returns. */
  async standIn({ site, options }: SiteBuild): Promise<void> {
    this.family.dismiss(site);
    const store = new SpillStore();
    let size = 0;
    try {
      const entries = new Collection(site, { name: options.name, family: this.family }, store, new Log());
      const own = new OwnFiles(await outputAt(options.out, options), entries.layout);
      await own.eachEntry(({ loc, alternates }) => void (site.contains(loc) && entries.add({ loc, alternates })));
      entries.close();
      size = entries.size;
    } catch (error) {
      // What failed the site may well be its output.
      if (!(error instanceof SitemapError)) throw error;
      this.family.dismiss(site);
    } finally {
      store.close();
    }
    this.#absent.push({ site, options, isKnown: size > 0 });
  }
}
