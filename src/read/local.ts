import { realpathSync } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { basename, dirname, join, normalize, relative, sep } from "node:path";
import { buffer } from "node:stream/consumers";
import { schemeHint } from "../base/address.js";
import { decodeBytes } from "../base/decode.js";
import { cannot, describeCause, SitemapError, systemCode } from "../base/error.js";
import { quote } from "../base/wording.js";
import { parseRobots } from "../protocol/robots.js";
import { Site } from "../protocol/site.js";
import { escapeFilePath, scopeOf, spellUrl } from "../protocol/url.js";
import { fileChunks, nameOfPath, type OpenedBytes, openFile } from "./bytes.js";
import type { ReadFault } from "./fault.js";
import { formatOf, MAX_INFLATED_BYTES } from "./file.js";
import { localPaths } from "./local-paths.js";
import {
  deadEnd,
  type FoundRobots,
  type Lead,
  type Mention,
  mentionsIn,
  type Target,
  unnamedInRobots,
} from "./target.js";

const CANDIDATES = ["*.xml", "*.xml.gz", "**/*sitemap*.{xml,txt,gz}", "**/*sitemap*/**/*.{xml,xml.gz}"];
/** A file of such a name is read even if it does not look like a sitemap, in order to say so. */
const SITEMAP_NAME = /^sitemap(?:[-_](?:index|\d+))?\.(?:xml|txt)(?:\.gz)?$/i;

/** A file, a folder, or stdin for `-`. It never makes a request. */
export class LocalTarget implements Target {
  readonly lookahead = 0;
  readonly hasAdded = false;
  readonly #path: string;
  readonly #site: Site | undefined;
  readonly #opened: OpenedBytes | undefined;
  #folder: string;
  #robots: Promise<FoundRobots | string | undefined> | undefined;

  /** `opened` gives the file's bytes, if the caller has them already. */
  constructor(path: string, site: string | undefined, opened?: OpenedBytes) {
    this.#path = path;
    this.#site = site === undefined ? undefined : new Site(site);
    this.#opened = opened;
    this.#folder = dirname(path);
  }

  async start(): Promise<(Lead | ReadFault)[]> {
    if (this.#path !== "-" && (await namesFolder(this.#path))) return this.#search();
    return [this.#lead(this.#path, undefined, this.#opened)];
  }

  childrenOf({ path, address }: Lead, rows: Mention[]): (Lead | ReadFault)[] {
    if (path === undefined) {
      const hint = "Name the index as a file, so that its sitemaps can be found beside it.";
      const detail = { message: "The sitemaps of an index on stdin are not read.", hint, loses: true, tolerated: true };
      return rows.slice(0, 1).map((mention) => deadEnd(mention, detail));
    }
    const locs = rows.map(({ loc }) => loc);
    const beside = localPaths(locs, dirname(path), normalize(path), address && scopeOf(address));
    const inRoot = beside.includes(undefined) ? localPaths(locs, this.#folder, normalize(path), this.#site?.base) : [];
    return rows.map((mention, row) => {
      const found = beside[row] ?? inRoot[row];
      if (found !== undefined) return this.#lead(found, mention);
      const message = `No file for ${quote(mention.loc)} was found in ${quote(dirname(path))}.`;
      const hint =
        "A local index's sitemaps are looked for beside it, never fetched. Add the file, or name the index's URL.";
      return deadEnd(mention, { message, hint, loses: true });
    });
  }

  /** Crawlers read robots.txt only at the root of a host, so that of a folder under a base path governs nothing. */
  async robotsFor(origin: string): Promise<FoundRobots | string | undefined> {
    if (this.#path === "-" || (this.#site && this.#site.base !== `${origin}/`)) return undefined;
    this.#robots ??= namesFolder(this.#path).then((folder) => readRobots(folder ? this.#path : this.#folder));
    return this.#robots;
  }

  async close(): Promise<void> {}

  #lead(path: string, mention?: Mention, opened?: OpenedBytes): Lead {
    const isStdin = path === "-";
    const below = isStdin ? "sitemap.xml" : relative(this.#folder, path).replaceAll(sep, "/");
    return {
      key: isStdin ? path : identityOf(path),
      name: nameOfPath(path),
      address: this.#site && spellUrl(this.#site.base + escapeFilePath(below)),
      path: isStdin ? undefined : path,
      mention,
      open: async () => opened ?? { chunks: fileChunks(path) },
    };
  }

  /** Indexes come first, so that their sitemaps are reached through them. */
  async #search(): Promise<(Lead | ReadFault)[]> {
    const folder = this.#path;
    this.#folder = folder;
    const robots = await readRobots(folder);
    const mentions = typeof robots === "object" ? mentionsIn(robots) : [];
    const locs = mentions.map(({ loc }) => spellUrl(loc) ?? loc);
    // Under the site, a URL has one place in the folder. Elsewhere, as on a CDN, only its end can be matched.
    const named = localPaths(locs, folder, undefined, this.#site?.base).map((path, row) => {
      const loc = locs[row] ?? "";
      return path && (!this.#site?.contains(loc) || this.#lead(path).address === loc) ? path : undefined;
    });
    const found = await sitemapsIn(folder, named);
    const leads: (Lead | ReadFault)[] = found.map((path) => this.#lead(path, mentions[named.indexOf(path)]));
    if (found[0] === undefined) {
      throw new SitemapError("unreadable", `No sitemap was found in ${quote(folder)}.`, {
        hint: 'Name the file itself, or make one with "sitemapsmith build".',
      });
    }
    for (const [row, mention] of mentions.entries()) {
      if (named[row] !== undefined || (this.#site && !this.#site.contains(locs[row] ?? ""))) continue;
      const message = `robots.txt names ${quote(mention.loc)}, and the folder has no such file.`;
      const hint = "Correct the line, unless a server makes that sitemap.";
      leads.push(deadEnd(mention, { message, hint, tolerated: true }));
    }
    if (typeof robots !== "object" || mentions.length > 0) return leads;
    const example = this.#lead(found[0]).address ?? `https://your-site/${basename(found[0])}`;
    return [unnamedInRobots(robots.name, example), ...leads];
  }
}

function identityOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}

/** Throws if the path cannot be looked at. */
async function namesFolder(path: string): Promise<boolean> {
  try {
    return (await stat(path)).isDirectory();
  } catch (cause) {
    const hint = schemeHint(path);
    throw cannot("unreadable", `read ${path}`, cause, hint);
  }
}

async function readRobots(folder: string): Promise<FoundRobots | string | undefined> {
  const name = join(folder, "robots.txt");
  try {
    return { name, robots: parseRobots(await decodeBytes(await readFile(name))) };
  } catch (error) {
    return systemCode(error) === "ENOENT" ? undefined : `Cannot read ${name}: ${describeCause(error)}.`;
  }
}

async function sitemapsIn(folder: string, named: (string | undefined)[]): Promise<string[]> {
  const { glob } = await import("tinyglobby");
  const options = { cwd: folder, caseSensitiveMatch: false, ignore: ["**/node_modules/**"], expandDirectories: false };
  const depthOf = (path: string): number => path.split(sep).length;
  const candidates = (await glob(CANDIDATES, options))
    .map((path) => join(folder, path))
    .sort((a, b) => depthOf(a) - depthOf(b) || a.length - b.length || (a < b ? -1 : 1));
  const indexes: string[] = [];
  const others: string[] = [];
  const kept = new Set<string>();
  for (const path of new Set([...named.filter((path) => path !== undefined), ...candidates])) {
    if (!named.includes(path) && (await isCopyOfTwin(path, kept))) continue;
    kept.add(path);
    // If it is meant to be a sitemap, reading it will say what is wrong.
    const format = await formatOf(fileChunks(path), path).catch(() => "unknown");
    const isMeant = named.includes(path) || SITEMAP_NAME.test(basename(path));
    if (format === "index") indexes.push(path);
    else if (format === "urlset" || format === "text" || isMeant) others.push(path);
  }
  return [...indexes, ...others];
}

/** Whether a file holds the same as one of `others` that is named like it, with or without `.gz`. */
async function isCopyOfTwin(path: string, others: ReadonlySet<string>): Promise<boolean> {
  const twin = path.endsWith(".gz") ? path.slice(0, -3) : `${path}.gz`;
  if (!others.has(twin)) return false;
  const inflated = async (file: string): Promise<Buffer> =>
    buffer((await openFile(file, { maxBytes: MAX_INFLATED_BYTES })).chunks);
  // A file that cannot be read is no copy, and reading it will say what is wrong.
  return Promise.all([inflated(path), inflated(twin)]).then(
    ([one, other]) => one.equals(other),
    () => false,
  );
}
