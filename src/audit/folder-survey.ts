import { statSync } from "node:fs";
import { join } from "node:path";
import { decodePath } from "../base/address.js";
import { notAPage } from "../page/verdict.js";
import type { Site } from "../protocol/site.js";
import { urlKey } from "../protocol/url.js";
import { fileUrl, folderPages } from "../site/folder.js";
import { allVisits, type Visit, type VisitOptions } from "../site/visit.js";
import type { Survey } from "./survey.js";

/** Reads a folder's pages, and finds the one for a URL as a static host would. */
export async function surveyFolder(folder: string, options: VisitOptions): Promise<Survey> {
  const { site } = options;
  const pages = folderPages(folder, options);
  const visits = await allVisits(pages);
  const byAddress = new Map<string, Visit>();
  const byPage = new Map<string, Visit>();
  // Later ones win: a page that can be listed goes before one that cannot, and its address before a file's name.
  const indexable = visits.filter(({ verdict }) => verdict.loc !== undefined);
  for (const visit of [...visits, ...indexable]) byPage.set(site.pageKey(visit.url), visit);
  for (const visit of visits) byAddress.set(urlKey(visit.url), visit);
  for (const visit of indexable) byAddress.set(urlKey(visit.verdict.loc ?? ""), visit);

  function find(listed: string): Visit | undefined {
    const url = site.clean(listed);
    if (site.problemWith(url)) return undefined;
    const address = fileUrl(site, filePathOf(site, url));
    const visit =
      byAddress.get(urlKey(url)) ??
      byAddress.get(urlKey(address)) ??
      (address.endsWith("/") ? byAddress.get(urlKey(`${address}index.html`)) : undefined) ??
      // Hosts find `a.html` for `/a`, but nothing for an `/a.html` that is not there.
      (/\.html?$/i.test(address) ? undefined : byPage.get(site.pageKey(address)));
    if (visit) return visit;
    if (hasFile(folder, site, url)) return { url, verdict: notAPage("other") };
    return { url, status: 404, verdict: { reason: "status", detail: `there is no such file in ${folder}` } };
  }

  return { site, offline: true, visits, find, linkedFrom: pages.linkedFrom, partial: undefined, blindSpots: [] };
}

/** Whether a URL of the site names a file in its folder. */
export function hasFile(folder: string, site: Site, url: string): boolean {
  const path = filePathOf(site, url);
  if (!site.contains(url) || path.split(/[/\\]/).includes("..")) return false;
  try {
    return statSync(join(folder, path)).isFile();
  } catch {
    return false;
  }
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
