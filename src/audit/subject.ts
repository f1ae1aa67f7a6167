import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { isRemote, schemeHint, withoutQuery } from "../base/address.js";
import { cannot, SitemapError } from "../base/error.js";
import { quote } from "../base/wording.js";
import type { Log } from "../findings/log.js";
import type { AuditOptions } from "../options/audit.js";
import { Site } from "../protocol/site.js";
import { originOf, scopeOf } from "../protocol/url.js";
import { commonest } from "../site/implied-site.js";
import { inferSite } from "../site/infer-site.js";
import { hasFile, pageNames } from "./folder-files.js";
import type { Listed } from "./listing.js";

/** What is being audited. */
export interface Subject {
  kind: "folder" | "live";
  /** The folder, or the address at which the crawl starts. */
  start: string;
  /** What the check reads. */
  sitemap: string;
  /** The public address. A folder's may be known only once its sitemap has been read. */
  site: string | undefined;
}

const NAMES_A_SITEMAP = /^https?:\/\/[^/]+\/[^?#]*(?:\.(?:xml|txt|gz|rss|atom)|sitemap[^/.]*)(?:$|[?#])/i;
const URLS_TRIED = 200;

export async function findSubject(target: string, options: AuditOptions, log: Log): Promise<Subject> {
  const { sitemap, crawl, signal } = options;
  if (!isRemote(target)) {
    requireFolder(target);
    const site = options.site ?? (await inferSite(target));
    const inFolder = (path: string): string => (existsSync(join(target, path)) ? join(target, path) : path);
    return { kind: "folder", start: target, sitemap: sitemapAt(sitemap, inFolder) ?? target, site };
  }
  const isSitemap = NAMES_A_SITEMAP.test(target);
  const { resolveStart } = await import("../site/crawl/start.js");
  const address = isSitemap ? folderAround(target, options.site) : target;
  const { start, site, home = start } = await resolveStart(address, { site: options.site, crawl, signal, log });
  const below = (path: string): string => `${home.replace(/\/[^/]*\.html?$|\/?$/, "/")}${path.replace(/^\//, "")}`;
  const named = isSitemap ? below(target.slice(address.length)) : home;
  return { kind: "live", start, sitemap: sitemapAt(sitemap, below) ?? named, site };
}

/** The folder of a sitemap's URL, or the site's own if the sitemap lies deeper. */
function folderAround(sitemapUrl: string, site: string | undefined): string {
  const folder = scopeOf(sitemapUrl);
  const base = site === undefined ? folder : originOf(sitemapUrl) + new Site(site).basePath;
  return folder.startsWith(base) ? base : folder;
}

function sitemapAt(name: string | undefined, belowTarget: (path: string) => string): string | undefined {
  return name === undefined || name === "-" || isRemote(name) || existsSync(name) ? name : belowTarget(name);
}

function requireFolder(path: string): void {
  try {
    if (statSync(path).isDirectory()) return;
  } catch (cause) {
    throw cannot(
      "unreadable",
      `audit ${quote(path)}`,
      cause,
      schemeHint(path) ?? "Give the folder of the built site, or the site's address.",
    );
  }
  throw new SitemapError("usage", `${quote(path)} is a file, and an audit needs the site's pages too.`, {
    hint: `Give the site's folder or address, and add --sitemap ${path}`,
  });
}

/** The address under which the most listed URLs have a file in the folder. */
export function siteOfListing(folder: string, entries: Listed[]): string {
  const urls = entries.slice(0, URLS_TRIED).map(({ url }) => url);
  const origin = commonest(urls.map(originOf))?.value;
  if (origin === undefined) {
    throw new SitemapError("usage", `The public address of ${quote(folder)} is not known.`, {
      hint: "Give it with --site https://example.com",
    });
  }
  const own = urls.filter((url) => originOf(url) === origin);
  const votes = own.flatMap((url) => {
    const path = withoutQuery(url);
    const bases = [...`${path}/`.matchAll(/(?<!\/)\//g)].slice(1).map(({ index }) => `${path.slice(0, index)}/`);
    return bases.filter((base) => pageNames(url).some((name) => hasFile(folder, new Site(base), name)));
  });
  // Any URL, taken as the base, finds the folder's home page. So a base must also hold most of the others.
  const holdsMost = (base: string): boolean => own.filter((url) => `${url}/`.startsWith(base)).length * 2 > own.length;
  return commonest(votes.filter(holdsMost))?.value ?? `${origin}/`;
}
