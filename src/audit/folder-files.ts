import { join } from "node:path";
import { decodePath } from "../base/address.js";
import { isFile } from "../base/files.js";
import { notAPage } from "../page/verdict.js";
import type { Visit } from "../page/visit.js";
import type { Site } from "../protocol/site.js";
import { fileUrl } from "../site/folder.js";
import { VisitIndex } from "../site/visit-index.js";

/** Finds the visit for a URL among those of a folder, as a static host would. */
export function finderInFolder(folder: string, site: Site, visits: Visit[]): (url: string) => Visit | undefined {
  const index = new VisitIndex(site);
  // Backwards, so that `a/index.html` goes before `a.html`.
  for (const visit of visits.toReversed()) index.add(visit);
  return (listed) => {
    const url = site.clean(listed);
    if (site.problemWith(url)) return undefined;
    const address = fileUrl(site, filePathOf(site, url));
    const visit =
      index.at(url) ??
      index.at(address) ??
      (address.endsWith("/") ? index.at(`${address}index.html`) : undefined) ??
      // Hosts find `a.html` for `/a`, but nothing for an `/a.html` that is not there.
      (/\.html?$/i.test(address) ? undefined : index.find(address));
    if (visit) return visit;
    if (hasFile(folder, site, url)) return { url, verdict: notAPage("other") };
    return { url, status: 404, verdict: { reason: "status", detail: `there is no such file in ${folder}` } };
  };
}

/** Whether a URL of the site names a file in its folder. */
export function hasFile(folder: string, site: Site, url: string): boolean {
  const path = filePathOf(site, url);
  return site.contains(url) && !path.split(/[/\\]/).includes("..") && isFile(join(folder, path));
}

/** The addresses of the files from which a static host may serve a page. */
export function pageNames(url: string): string[] {
  const path = url.replace(/\?.*/, "");
  const bare = path.replace(/\/$/, "");
  return [path, `${bare}.html`, `${bare}/index.html`];
}

/** Escapes that are not UTF-8 are taken as Latin-1, which is what `--url-charset` writes. */
function filePathOf(site: Site, url: string): string {
  const path = site.pathOf(url).slice(1);
  const decoded = decodePath(path);
  if (decoded !== path) return decoded;
  return path.replace(/%([\da-f]{2})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}
