import { existsSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { pMapIterable } from "p-map";
import { decodeHtml } from "../base/decode.js";
import { hostsOf } from "../hosting/hosts.js";
import { HTML_GENERATOR } from "../page/page.js";
import { openInspectorPool } from "../page/pool.js";
import { lean, type Visit } from "../page/visit.js";
import { MAX_ROBOTS_BYTES } from "../protocol/robots.js";
import { fileUrl, readStart, type SiteFile, siteFiles } from "./files.js";
import { linksIn, noteLinkedStyle, styleOfLinks } from "./folder-links.js";
import { doubtfulPages } from "./fragments.js";
import { reviewHosting } from "./host-doubts.js";
import { inspectHosted } from "./hosted-files.js";
import { LinkIndex } from "./link-index.js";
import { settle } from "./settle.js";
import { inspectorSettings, type Survey, type SurveyOptions } from "./survey.js";
import { findTwins } from "./twins.js";

/** Between turns of the event loop, which bring the answers of threads and Ctrl-C. */
const PAGES_PER_TURN = 8;
const MAX_RUNNING = 512;
const MISNAMED: Omit<Visit, "url"> = {
  verdict: { reason: "invalid", detail: "its name is not UTF-8" },
  problems: [
    {
      rule: "loc-invalid",
      message: "The name is not UTF-8, so its address is not known and it is left out.",
      hint: "Rename it, or give its address in a list.",
    },
  ],
};

/** Visits the pages of a built site's folder. */
export async function surveyFolder(folder: string, options: SurveyOptions): Promise<Survey> {
  const { site, signal, onProgress } = options;
  const files = siteFiles(folder).filter(({ kind }) => kind !== "document" || options.documents);
  const hosts = await hostsOf(folder, site, options.hosting, options.log);
  const pages = files.filter(({ kind }) => kind === "html");
  const linkedStyle = await styleOfLinks(pages, options);
  const settings = { ...inspectorSettings(options), linkedStyle, robots: await robotsIn(folder) };
  const pool = await openInspectorPool(settings, pages.length);
  const links = new LinkIndex(site);
  const visits: Visit[] = [];

  async function visitFile({ file, path, kind }: SiteFile): Promise<Visit | undefined> {
    if (kind === "misnamed") return { url: site.base + encodeURI(path), file, ...MISNAMED };
    const body = kind === "html" ? readStart(file) : undefined;
    if (body?.subarray(0, 1024).includes(HTML_GENERATOR)) return undefined;
    return Object.assign(await inspectHosted(pool, { url: fileUrl(site, path), body }, file, hosts, site), { file });
  }

  async function* inTurns(): AsyncGenerator<SiteFile> {
    for (let done = 0; done < files.length; done += PAGES_PER_TURN) {
      await nextTurn();
      signal?.throwIfAborted();
      onProgress?.({ stage: "read", done });
      yield* files.slice(done, done + PAGES_PER_TURN);
    }
  }

  try {
    for await (const visit of pMapIterable(inTurns(), visitFile, { concurrency: MAX_RUNNING })) {
      if (!visit) continue;
      const { loc, reason, target } = visit.verdict;
      // A home page that answers just outside the site's scope still has its links.
      links.add(
        loc ?? visit.url,
        reason === "redirect" && target && visit.status !== 200 ? [target] : (visit.links ?? []),
      );
      if (options.links) links.keep(visit);
      visits.push(lean(visit));
    }
  } finally {
    pool.close();
  }
  reviewHosting(visits, hosts, options);
  if (linkedStyle) noteLinkedStyle(visits, options, hosts[0]);
  if (!options.links && doubtfulPages(visits, site).length + findTwins(visits, site).length > 0) {
    for await (const [url, found] of linksIn(pages, options)) links.add(url, found);
  }
  return {
    visits: settle(visits, options, { from: "folder", links, host: hosts[0] }),
    hosts,
    links,
  };
}

async function robotsIn(folder: string): Promise<string | undefined> {
  const file = join(folder, "robots.txt");
  return existsSync(file) ? decodeHtml(readStart(file, MAX_ROBOTS_BYTES)) : undefined;
}
