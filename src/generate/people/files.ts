import { type Content, textContent } from "../../base/content.js";
import { SitemapError } from "../../base/error.js";
import { formatNumber } from "../../base/wording.js";
import type { BuildOptions } from "../../options/build.js";
import { HTML_GENERATOR } from "../../page/page.js";
import type { GroupedEntry } from "../../protocol/entry.js";
import { X_DEFAULT } from "../../protocol/language.js";
import type { Output } from "../../publish/output.js";
import type { Collection } from "../../sitemap/index.js";
import type { PageLink } from "./languages.js";
import { SHEET, SHEET_MARK } from "./sheet.js";

const MAX_LINKS = 50_000;

interface PeopleFile {
  flag: string;
  kind: string;
  path: string;
  /** Its start has this if it is ours. */
  mark: string;
  text(): string | Promise<string>;
}

/** What is written for people to read: the page of links of `--html`, and the sheet of `--styled`. */
export class PeopleFiles {
  /** Whether it must hear of every entry. */
  readonly listens: boolean;
  readonly #files: PeopleFile[] = [];
  readonly #links: PageLink[] = [];

  constructor(entries: Collection, { html = false }: BuildOptions) {
    const { stem, sheetPath } = entries.layout;
    this.listens = html;
    const text = async (): Promise<string> => (await import("./html.js")).htmlPage(entries, this.#links);
    if (html) this.#files.push({ flag: "--html", kind: "page", path: `${stem}.html`, mark: HTML_GENERATOR, text });
    if (sheetPath !== undefined)
      this.#files.push({ flag: "--styled", kind: "stylesheet", path: sheetPath, mark: SHEET_MARK, text: () => SHEET });
  }

  async refuseForeign(output: Output): Promise<void> {
    for (const { flag, kind, path, mark } of this.#files) {
      const existing = await output.read(path);
      if (!existing || Buffer.from(existing.subarray(0, 1024)).includes(mark)) continue;
      const message = `${path} is a ${kind} that sitemapsmith did not write, so ${flag} will not replace it.`;
      throw new SitemapError("refused", message, { hint: `Move that ${kind}, or leave ${flag} out.` });
    }
  }

  add({ loc, lang, alternates }: GroupedEntry, page?: { title?: string; lang?: string }): void {
    if (!this.listens) return;
    const own = alternates?.find(({ href, hreflang = X_DEFAULT }) => href === loc && hreflang !== X_DEFAULT);
    const link = { loc, title: page?.title, hreflang: own?.hreflang ?? (page ? undefined : lang) };
    if (this.#links.push({ ...link, lang: lang ?? page?.lang }) <= MAX_LINKS) return;
    throw new SitemapError(
      "limit",
      `--html writes one page, of at most ${formatNumber(MAX_LINKS)} links, and this site has more.`,
      {
        hint: "Leave --html out, or give it a build of its own with --include and --name.",
      },
    );
  }

  contents(): Promise<{ path: string; content: Content }[]> {
    return Promise.all(this.#files.map(async ({ path, text }) => ({ path, content: textContent(await text()) })));
  }
}
