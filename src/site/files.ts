import { closeSync, type Dirent, fstatSync, openSync, readdirSync, readSync, realpathSync, statSync } from "node:fs";
import { join, sep } from "node:path";
import { cannot, type SitemapError } from "../base/error.js";
import { type ContentKind, kindOfName } from "../page/kind.js";
import { MAX_PAGE_BYTES } from "../page/page.js";
import type { Site } from "../protocol/site.js";
import { escapeFilePath, spellUrl } from "../protocol/url.js";

/** A page or document in a site's folder. */
export interface SiteFile {
  /** Where it is on disk, starting with the folder as it was given. */
  file: string;
  /** Below the folder, with forward slashes. */
  path: string;
  /** `misnamed` is a page or folder whose name is not UTF-8, and that cannot be opened. */
  kind: ContentKind | "misnamed";
}

/** Tools keep their own files in dot folders. `.NET` or `.well-known` can be part of a site. */
const NOT_OF_THE_SITE = /^(?:node_modules$|__MACOSX$|\.(?!well-known$|NET\b|net\b))/;

function unreadable(path: string, cause: unknown): SitemapError {
  return cannot(
    "unreadable",
    `read ${path}`,
    cause,
    "A sitemap without its pages would be incomplete. Make it readable, or move it out of the site's folder.",
  );
}

/** The pages and documents below a folder, in an order that is the same on every system. */
export function siteFiles(root: string): SiteFile[] {
  const files: SiteFile[] = [];
  const realRoot = linkTarget(root)?.real ?? root;
  const walked = new Set<string>();
  /** `trail` holds the real paths of this folder and of those that led to it. */
  function walk(folder: string, prefix: string, trail: string[], behindLink: boolean): void {
    for (const entry of entriesOf(folder)) {
      if (NOT_OF_THE_SITE.test(entry.name)) continue;
      const file = join(folder, entry.name);
      const path = prefix + entry.name;
      const target = entry.isSymbolicLink() ? linkTarget(file) : undefined;
      const kind = kindOfName(entry.name);
      const isFolder = (target?.stats ?? entry).isDirectory();
      if (entry.name.includes("\ufffd")) {
        if (isFolder || kind === "html") files.push({ file, path, kind: "misnamed" });
      } else if (isFolder) {
        const real = target?.real ?? join(trail.at(-1) ?? "", entry.name);
        const leadsBack = trail.some((passed) => join(passed, sep).startsWith(join(real, sep)));
        // Folders that all link to each other have no loop in any one path, but factorially many paths.
        if (leadsBack || (target && behindLink && (walked.has(real) || real.startsWith(join(realRoot, sep))))) continue;
        walked.add(real);
        walk(file, `${path}/`, [...trail, real], behindLink || target !== undefined);
      } else if (kind !== "other" && (target?.stats ?? entry).isFile()) {
        files.push({ file, path, kind });
      }
    }
  }
  walk(root, "", [realRoot], false);
  return files;
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch (cause) {
    throw unreadable(folder, cause);
  }
}

/** Undefined for a link that leads nowhere or to itself, which no server would serve either. */
function linkTarget(link: string): { real: string; stats: Pick<Dirent, "isFile" | "isDirectory"> } | undefined {
  try {
    return { real: realpathSync.native(link), stats: statSync(link) };
  } catch {
    return undefined;
  }
}

/** The start of a file. For many small files, blocking reads are several times faster than the thread pool. */
export function readStart(file: string, maxBytes: number = MAX_PAGE_BYTES): Buffer {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, "r");
    const bytes = Buffer.allocUnsafe(Math.min(fstatSync(descriptor).size, maxBytes));
    let filled = 0;
    for (let count = 1; count > 0 && filled < bytes.length; filled += count) {
      count = readSync(descriptor, bytes, filled, bytes.length - filled, filled);
    }
    return bytes.subarray(0, filled);
  } catch (cause) {
    throw unreadable(file, cause);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** The public address of a file, by its path below the site's folder. */
export function fileUrl(site: Site, path: string): string {
  const address = site.base + escapeFilePath(path);
  return spellUrl(address, undefined, site.options.urlCharset) ?? address;
}

/** About `count` pages from all over a folder, with its home page. */
export function spreadOver(pages: readonly SiteFile[], count: number): SiteFile[] {
  const stride = Math.ceil(pages.length / count);
  return pages.filter(({ path }, index) => index % stride === 0 || path === "index.html");
}
