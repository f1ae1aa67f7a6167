import { join } from "node:path";
import { withoutQuery } from "../base/address.js";
import { isFile } from "../base/files.js";
import { notAPage } from "../page/verdict.js";
import type { Visit } from "../page/visit.js";
import { unescaped } from "../protocol/respelling.js";
import type { Site } from "../protocol/site.js";
import { fileUrl } from "../site/files.js";
import type { Survey } from "../site/survey.js";
import { VisitIndex } from "../site/visit-index.js";
import { finderOnHost } from "./hosted-visit.js";

/** Finds the visit for a URL among those of a folder, as its host would, or else as any static host may. */
export function finderInFolder(
  folder: string,
  site: Site,
  { visits, hosts = [] }: Survey,
): (url: string) => Visit | undefined {
  const verdict = { reason: "status", detail: `there is no such file in ${folder}` } as const;
  const missing = (url: string): Visit => ({ url, status: 404, verdict });
  const onHost = hosts.length > 0 ? finderOnHost(hosts, site, visits, missing) : undefined;
  const index = new VisitIndex(site);
  // Backwards, so that `a/index.html` goes before `a.html`.
  for (const visit of visits.toReversed()) index.add(visit);
  return (listed) => {
    const url = site.clean(listed);
    if (site.problemWith(url)) return undefined;
    if (onHost) return onHost(url);
    const address = fileUrl(site, filePathOf(site, url));
    const visit =
      index.at(url) ??
      index.at(address) ??
      (address.endsWith("/") ? index.at(`${address}index.html`) : undefined) ??
      // Hosts find `a.html` for `/a`, but nothing for an `/a.html` that is not there.
      (/\.html?$/i.test(address) ? undefined : index.find(address));
    if (visit) return visit;
    if (hasFile(folder, site, url)) return { url, verdict: notAPage("other") };
    return missing(url);
  };
}

/** Whether a URL of the site names a file in its folder. */
export function hasFile(folder: string, site: Site, url: string): boolean {
  const path = filePathOf(site, url);
  return site.contains(url) && !path.split(/[/\\]/).includes("..") && isFile(join(folder, path));
}

/** The addresses of the files from which a static host may serve a page. */
export function pageNames(url: string): string[] {
  const path = withoutQuery(url);
  const bare = path.replace(/\/$/, "");
  return [path, `${bare}.html`, `${bare}/index.html`];
}

function filePathOf(site: Site, url: string): string {
  return unescaped(site.pathOf(url).slice(1));
}
