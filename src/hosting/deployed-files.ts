import { readdirSync, statSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { unescaped } from "../protocol/respelling.js";
import type { Site } from "../protocol/site.js";

interface FolderContent {
  /** By name: whether it is a folder. */
  entries: Map<string, boolean>;
  byLowerCase?: Map<string, string>;
}

interface Lookup {
  anyCase?: boolean;
  /** Tests a path below the root. */
  isLeftBehind?(path: string): boolean;
}

/** Finds the file at a URL's path. It goes by listings, so that letter case counts alike on every system. */
export class DeployedFiles {
  /** The site's folder, as it was given. */
  readonly folder: string;
  /** What is deployed: the folder, or `dist` where `dist/docs` is the site at `/docs/`. */
  readonly root: string;
  readonly #basePath: string;
  readonly #listings = new Map<string, FolderContent>();

  constructor(folder: string, site: Site) {
    this.folder = folder;
    this.#basePath = unescaped(site.basePath);
    const isNested = resolve(folder).replaceAll(sep, "/").concat("/").endsWith(this.#basePath);
    this.root = isNested ? join(folder, this.#basePath.slice(1).replace(/[^/]+/g, "..")) : folder;
  }

  /** Whether a framework's adapter wrote it for Vercel. */
  get isVercelOutput(): boolean {
    return resolve(this.root).endsWith(join(sep, ".vercel", "output", "static"));
  }

  /** Where the file is on disk. A folder that is not nested in its base path is found with and without that path. */
  find(urlPath: string, { anyCase, isLeftBehind }: Lookup = {}): string | undefined {
    const path = unescaped(urlPath);
    const start = path.slice(0, this.#basePath.length);
    const isBelowBase = anyCase ? start.toLowerCase() === this.#basePath.toLowerCase() : start === this.#basePath;
    const below = path.slice(isBelowBase ? start.length : 1);
    let found = isBelowBase ? this.folder : this.root;
    let isFolder = true;
    for (const segment of below.split("/")) {
      if (!isFolder) return undefined;
      const listing = this.#listingOf(found);
      const name = anyCase && !listing.entries.has(segment) ? nameInAnyCase(listing, segment) : segment;
      const kind = listing.entries.get(name);
      if (kind === undefined) return undefined;
      [found, isFolder] = [join(found, name), kind];
    }
    return isFolder || isLeftBehind?.(this.root === this.folder ? below : path.slice(1)) ? undefined : found;
  }

  #listingOf(folder: string): FolderContent {
    let listing = this.#listings.get(folder);
    if (listing) return listing;
    listing = { entries: new Map() };
    this.#listings.set(folder, listing);
    for (const entry of attempt(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
      const stats = entry.isSymbolicLink() ? attempt(() => statSync(join(folder, entry.name))) : entry;
      if (stats) listing.entries.set(entry.name, stats.isDirectory());
    }
    return listing;
  }
}

function nameInAnyCase(listing: FolderContent, name: string): string {
  listing.byLowerCase ??= new Map([...listing.entries.keys()].map((entry) => [entry.toLowerCase(), entry]));
  return listing.byLowerCase.get(name.toLowerCase()) ?? name;
}

/** What cannot be read is not deployed. Where that costs a page, reading the pages says so. */
function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
