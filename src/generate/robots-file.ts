import type { Content } from "../base/content.js";
import { SitemapError } from "../base/error.js";
import type { Log } from "../findings/log.js";
import { parseRobots, type Robots } from "../protocol/robots.js";
import type { Site } from "../protocol/site.js";
import { spellUrl } from "../protocol/url.js";
import type { Output } from "../publish/output.js";
import type { Layout } from "../sitemap/index.js";
import { withSitemapLine } from "./robots-line.js";

export const ROBOTS_FILE = "robots.txt";

/** The site's robots.txt, as far as a build can see it without a request. */
export class RobotsFile {
  readonly #site: Site;
  readonly #bytes: Buffer;

  constructor(site: Site, bytes: Uint8Array = new Uint8Array()) {
    this.#site = site;
    this.#bytes = Buffer.from(bytes);
  }

  /** From the first of these places that has one. */
  static async find(site: Site, places: readonly Output[]): Promise<RobotsFile> {
    for (const place of places) {
      const bytes = await place.read(ROBOTS_FILE);
      if (bytes) return new RobotsFile(site, bytes);
    }
    return new RobotsFile(site);
  }

  /** Crawlers do not read the file of a site below a path. */
  get rules(): Robots | undefined {
    return this.#bytes.length === 0 || this.#site.basePath !== "/" ? undefined : parseRobots(this.#bytes.toString());
  }

  /** Its bytes with a line that names the sitemap. */
  naming(sitemap: string, formerUrls: readonly string[], log: Log): Content {
    if (this.#bytes.includes(0)) {
      throw new SitemapError(
        "unreadable",
        `${ROBOTS_FILE} is not UTF-8 text, so crawlers cannot read it and no line was added.`,
        {
          hint: "Save it as UTF-8.",
        },
      );
    }
    const { text, replaced, kept } = withSitemapLine(this.#bytes.toString("latin1"), sitemap, formerUrls);
    if (replaced !== undefined) log.note(`In ${ROBOTS_FILE}, this sitemap takes the place of ${replaced}.`);
    if (kept !== undefined) {
      log.note(`${ROBOTS_FILE} also names ${kept}, on another host. That line was kept: remove it if it is outdated.`);
    }
    return () => [Buffer.from(text, "latin1")];
  }

  /** Says what the site's robots.txt still needs, and gives the line if that is the next step. `updated` tells that this build wrote the line. */
  advise(sitemap: string, { filesUrl }: Layout, updated: boolean, log: Log): string | undefined {
    const { base, origin, basePath } = this.#site;
    const isOutOfScope = !base.startsWith(filesUrl);
    const line = `Sitemap: ${sitemap}`;
    if (isOutOfScope) {
      log.note(`Files at ${filesUrl} may list this site only if ${origin}/robots.txt has the line: ${line}`);
    } else if (basePath !== "/") {
      log.note(`Crawlers read robots.txt only at ${origin}/robots.txt. That file should have the line: ${line}`);
    } else if (!updated && !parseRobots(this.#bytes.toString()).sitemaps.some(({ url }) => spellUrl(url) === sitemap)) {
      log.note(`Next: tell crawlers in robots.txt, with --robots or by hand: ${line}`);
      return line;
    }
    return undefined;
  }
}
