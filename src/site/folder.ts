import { existsSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { openInspector } from "../page/inspect.js";
import { MAX_ROBOTS_BYTES } from "../protocol/robots.js";
import type { Site } from "../protocol/site.js";
import { escapeFilePath, spellUrl } from "../protocol/url.js";
import { HTML_GENERATOR } from "../write/html-page.js";
import { readStart, siteFiles } from "./files.js";
import { LinkIndex } from "./link-index.js";
import { type Inspected, settle } from "./settle.js";
import { inspectorSettings, type SitePages, type Visit, type VisitOptions } from "./visit.js";

const BATCH_SIZE = 32;

/** The public address of a file, by its path below the site's folder. */
export function fileUrl(site: Site, path: string): string {
  const address = site.base + escapeFilePath(path);
  return spellUrl(address, undefined, site.options.urlCharset) ?? address;
}

/** The pages of a built site's folder. */
export function folderPages(folder: string, options: VisitOptions): SitePages {
  const { site, signal, onProgress } = options;
  const links = new LinkIndex(site);

  async function* visits(): AsyncGenerator<Visit[]> {
    const files = siteFiles(folder).filter(({ kind }) => kind === "html" || options.documents);
    const inspector = await openInspector({ ...inspectorSettings(options), robots: robotsIn(folder) });
    const pages: Inspected[] = [];
    for (const [index, { file, path, kind }] of files.entries()) {
      if (index % BATCH_SIZE === 0) {
        await nextTurn();
        signal?.throwIfAborted();
        onProgress?.({ stage: "read", done: index });
      }
      const body = kind === "html" ? readStart(file) : undefined;
      if (body?.subarray(0, 1024).includes(HTML_GENERATOR)) continue;
      const url = fileUrl(site, path);
      const inspection = await inspector.inspect({ url, body });
      const { loc, target } = inspection.verdict;
      links.add(loc ?? url, inspection.verdict.reason === "redirect" && target ? [target] : inspection.links);
      pages.push({ url, file, inspection: { ...inspection, links: [], related: [] } });
    }
    yield settle(pages, options);
  }

  return { visits: visits(), cutShort: () => undefined, linkedFrom: (url) => links.linkedFrom(url) };
}

function robotsIn(folder: string): string | undefined {
  const file = join(folder, "robots.txt");
  return existsSync(file) ? readStart(file, MAX_ROBOTS_BYTES).toString() : undefined;
}
