import { setImmediate as nextTurn } from "node:timers/promises";
import { countOf } from "../base/wording.js";
import type { Host } from "../hosting/host.js";
import { openInspector } from "../page/inspect.js";
import { type VerdictRules, withoutIndexFile } from "../page/verdict.js";
import type { Visit } from "../page/visit.js";
import { urlKey } from "../protocol/url.js";
import { fileUrl, readStart, type SiteFile, spreadOver } from "./files.js";
import type { SurveyOptions } from "./survey.js";

const STYLE_SAMPLE = 50;
/** The rest may be links that somebody typed. */
const AGREEMENT = 0.9;
const ENOUGH_VOTES = 30;

/** The links of some pages. Resolving them is costly, so a build does it only where it has a question for them. */
export async function* linksIn(
  pages: readonly SiteFile[],
  { site, signal }: SurveyOptions,
): AsyncGenerator<[url: string, links: string[]]> {
  const inspector = await openInspector({ site: site.base, spelling: site.options, links: true });
  for (const { file, path } of pages) {
    await nextTurn();
    signal?.throwIfAborted();
    const url = fileUrl(site, path);
    const { links = [], related = [] } = await inspector.inspect({ url, body: readStart(file) });
    yield [url, [...links, ...related]];
  }
}

/** Whether the site's own links say `/a` or `/a/` for its files `a.html`. */
export async function styleOfLinks(
  pages: readonly SiteFile[],
  options: SurveyOptions,
): Promise<VerdictRules["linkedStyle"]> {
  const { site } = options;
  const paths = new Set(pages.map(({ path }) => path));
  const stems = [...paths]
    .filter((path) => /(?<!(?:^|\/)(?:index|404))\.html$/.test(path))
    .map((path) => path.slice(0, -5));
  // Beside `a/index.html`, a link to `/a` says nothing of `a.html`.
  const urls = new Set(
    stems.filter((stem) => !paths.has(`${stem}/index.html`)).map((stem) => urlKey(fileUrl(site, stem))),
  );
  if (urls.size === 0 || (site.options.urlStyle ?? "auto") !== "auto") return undefined;
  const votes = { file: 0, clean: 0, slash: 0 };
  const sample = spreadOver(pages, STYLE_SAMPLE);
  let unread = sample.length;
  for await (const [, links] of linksIn(sample, options)) {
    for (const link of links.map(urlKey)) {
      if (urls.has(link)) votes.clean++;
      else if (link.endsWith("/") && urls.has(link.slice(0, -1))) votes.slash++;
      else if (link.endsWith(".html") && urls.has(link.slice(0, -5))) votes.file++;
    }
    unread--;
    const toCome = (unread * (votes.file + votes.clean + votes.slash)) / (sample.length - unread);
    // Most such sites link to their files' names, and show it long before the sample ends.
    if (votes.file > ENOUGH_VOTES && votes.file > toCome * (1 - AGREEMENT) + votes.clean + votes.slash)
      return undefined;
  }
  const total = votes.file + votes.clean + votes.slash;
  return (["clean", "slash"] as const).find((style) => total > 0 && votes[style] >= total * AGREEMENT);
}

export function noteLinkedStyle(visits: readonly Visit[], { log }: SurveyOptions, host: Host | undefined): void {
  const respelt = visits.filter(({ url, page, verdict: { loc } }) => {
    const named = withoutIndexFile(url);
    if (loc === undefined || loc === page?.canonical || loc === named) return false;
    // Where the host does not serve the file's name, the links decided nothing.
    return !host || host.answer(named).kind === "file";
  });
  if (respelt.length === 0) return;
  const listed = `${countOf(respelt.length, "page is", "pages are")} listed without it, such as ${respelt[0]?.verdict.loc}`;
  log.note(`The site's own links leave out ".html", so ${listed} (--url-style file keeps it).`);
}
