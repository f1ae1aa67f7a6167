import { existsSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Fault } from "../findings/log.js";
import { decodeHtml } from "../page/charset.js";
import type { Inspector } from "../page/inspect.js";
import { HTML_GENERATOR } from "../page/page.js";
import { openInspectorPool } from "../page/pool.js";
import { MAX_ROBOTS_BYTES } from "../protocol/robots.js";
import type { Site } from "../protocol/site.js";
import { escapeFilePath, spellUrl } from "../protocol/url.js";
import { readStart, type SiteFile, siteFiles } from "./files.js";
import { LinkIndex } from "./link-index.js";
import { settle } from "./settle.js";
import { type Inspected, inspectorSettings, type SitePages, type Visit, type VisitOptions } from "./visit.js";

/** Between turns of the event loop, which bring the answers of threads and Ctrl-C. */
const PAGES_PER_TURN = 8;
const MAX_RUNNING = 512;

/** The public address of a file, by its path below the site's folder. */
export function fileUrl(site: Site, path: string): string {
  const address = site.base + escapeFilePath(path);
  return spellUrl(address, undefined, site.options.urlCharset) ?? address;
}

/** The pages of a built site's folder. */
export function folderPages(folder: string, options: VisitOptions): SitePages {
  const { site, signal, onProgress } = options;
  const links = new LinkIndex(site);

  async function inspectFile({ file, path, kind }: SiteFile, pool: Inspector): Promise<Inspected | undefined> {
    if (kind === "misnamed") return misnamed(file, site.base + encodeURI(path));
    const body = kind === "html" ? readStart(file) : undefined;
    if (body?.subarray(0, 1024).includes(HTML_GENERATOR)) return undefined;
    const url = fileUrl(site, path);
    return { url, file, inspection: await pool.inspect({ url, body }) };
  }

  async function* inspectInOrder(files: SiteFile[], pool: Inspector): AsyncGenerator<Inspected | undefined> {
    const running: Promise<Inspected | undefined>[] = [];
    for (const [index, file] of files.entries()) {
      if (index % PAGES_PER_TURN === 0) {
        await nextTurn();
        signal?.throwIfAborted();
        onProgress?.({ stage: "read", done: index });
      }
      const inspected = inspectFile(file, pool);
      // A failure is thrown when its turn comes.
      inspected.catch(() => {});
      if (running.push(inspected) > MAX_RUNNING) yield running.shift();
    }
    yield* running;
  }

  async function* visits(): AsyncGenerator<Visit[]> {
    const files = siteFiles(folder).filter(({ kind }) => kind !== "document" || options.documents);
    const pool = await openInspectorPool({ ...inspectorSettings(options), robots: await robotsIn(folder) });
    const pages: Inspected[] = [];
    try {
      for await (const page of inspectInOrder(files, pool)) {
        if (!page) continue;
        const { loc, reason, target } = page.inspection.verdict;
        links.add(loc ?? page.url, reason === "redirect" && target ? [target] : page.inspection.links);
        pages.push({ ...page, inspection: { ...page.inspection, links: [], related: [] } });
      }
    } finally {
      pool.close();
    }
    yield settle(pages, options);
  }

  return { visits: visits(), cutShort: () => undefined, linkedFrom: (url) => links.linkedFrom(url) };
}

function misnamed(file: string, url: string): Inspected {
  const verdict = { reason: "invalid", detail: "its name is not UTF-8" } as const;
  const problem: Fault = {
    rule: "loc-invalid",
    message: "The name is not UTF-8, so its address is not known and it is left out.",
    hint: "Rename it, or give its address in a list.",
  };
  return { url, file, inspection: { verdict, links: [], related: [], problems: [problem] } };
}

async function robotsIn(folder: string): Promise<string | undefined> {
  const file = join(folder, "robots.txt");
  return existsSync(file) ? decodeHtml(readStart(file, MAX_ROBOTS_BYTES)) : undefined;
}
