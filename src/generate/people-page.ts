import { type Content, textContent } from "../base/content.js";
import { SitemapError } from "../base/error.js";
import { formatNumber } from "../base/wording.js";
import { HTML_GENERATOR } from "../page/page.js";
import type { Site } from "../protocol/site.js";
import type { Output } from "../publish/output.js";
import type { Layout } from "../sitemap/index.js";
import { htmlPage, type PageLink } from "./people-html.js";

const MAX_LINKS = 50_000;

/** The page of links that `--html` writes. */
export class PeoplePage {
  readonly path: string;
  readonly #site: Site;
  readonly #links: PageLink[] = [];

  constructor(site: Site, { stem }: Layout) {
    this.path = `${stem}.html`;
    this.#site = site;
  }

  async refuseForeign(output: Output): Promise<void> {
    const existing = await output.read(this.path);
    if (!existing || Buffer.from(existing.subarray(0, 1024)).includes(HTML_GENERATOR)) return;
    throw new SitemapError(
      "refused",
      `${this.path} is a page that sitemapsmith did not write, so --html will not replace it.`,
      {
        hint: "Move that page, or leave --html out.",
      },
    );
  }

  add(link: PageLink): void {
    if (this.#links.push(link) <= MAX_LINKS) return;
    throw new SitemapError(
      "limit",
      `--html writes one page, of at most ${formatNumber(MAX_LINKS)} links, and this site has more.`,
      {
        hint: "Leave --html out, or give it a build of its own with --include and --name.",
      },
    );
  }

  content(): Content {
    return textContent(htmlPage(this.#site, this.#links));
  }
}
