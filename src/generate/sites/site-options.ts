import { join, resolve } from "node:path";
import { isRemote } from "../../base/address.js";
import { SitemapError } from "../../base/error.js";
import type { BuildOptions } from "../../options/build.js";
import { overlay } from "../../options/config.js";
import type { Source } from "../../options/sitemap-kinds.js";
import type { SitesOptions } from "../../options/sites.js";
import type { Site } from "../../protocol/site.js";
import { onlyFolder, STDOUT } from "../../publish/location.js";
import { isBucket } from "../../publish/output.js";
import { LanguageFolders, siteAt, stemOf } from "../../sitemap/index.js";

/** One of several sites, with all that its build is given. */
export interface SiteBuild {
  site: Site;
  options: BuildOptions & { out: string };
}

const OWN_PLACES = ["state", "filesUrl", "redirects"] as const;

/** Lays each site's options over the shared ones, and refuses sites that would be in each other's way. */
export function siteBuilds({ sites, ...shared }: SitesOptions): SiteBuild[] {
  const { sources = [], out = "." } = shared;
  const places = sites.map((own) => siteAt(own.site, { ...shared, ...own }));
  if (sites.length > 1) refuseSingleUse(sources);
  const builds = sites.map((own): SiteBuild => {
    const site = siteAt(own.site, { ...shared, ...own });
    const others = places.filter(({ base }) => base !== site.base);
    const common = sources.filter((source) => !others.some((other) => startsCrawlOf(other, source)));
    const options = {
      ...overlay<BuildOptions>(shared, own),
      sources: [...(own.sources ?? []), ...common],
      out: own.out ?? (shared.out === undefined ? onlyFolder(own) : undefined) ?? folderFor(site, out),
    };
    if (options.out === STDOUT || out === STDOUT) throw clash("Several sites cannot be written to stdout.", "out");
    return { site, options };
  });
  for (const [index, one] of builds.entries()) {
    for (const other of builds.slice(index + 1)) refuseOverlap(one, other);
    for (const other of builds) refuseOneSidedLanguages(one, other);
  }
  return builds;
}

function folderFor({ base }: Site, out: string): string {
  const name = base.replace(/^https?:\/\/|\/$/g, "").replace(/[:/]/g, "-");
  return isBucket(out) ? `${out.replace(/\/$/, "")}/${name}` : join(out, name);
}

/** Given to another site, such an address would be taken for a preview of that one. */
function startsCrawlOf(site: Site, source: Source): boolean {
  const address = source instanceof URL ? source.href : source;
  if (typeof address !== "string" || !isRemote(address) || !URL.canParse(address)) return false;
  const { origin, pathname } = new URL(address);
  return site.contains(`${origin + pathname}/`) && !/\.(?!html?$)\w+$/i.test(pathname);
}

function refuseSingleUse(sources: readonly Source[]): void {
  const index = sources.findIndex((source) => source === "-" || (typeof source === "object" && isUsedUp(source)));
  if (index < 0) return;
  throw new SitemapError("usage", `sources[${index}] can be read only once, and each site reads the shared sources.`, {
    hint: "Give a file, an array, or a function that starts the reading anew.",
  });
}

const isUsedUp = (source: object): boolean => "next" in source || Symbol.asyncIterator in source;

function refuseOverlap(one: SiteBuild, other: SiteBuild): void {
  const both = `${one.site.base} and ${other.site.base}`;
  if (one.site.contains(other.site.base) || other.site.contains(one.site.base)) {
    throw new SitemapError("usage", `The sites ${both} overlap.`, {
      hint: "Name each site once. For a sitemap for each folder of one site, use splitBy.",
    });
  }
  const filesOf = ({ options }: SiteBuild): string => resolve(options.out, stemOf(options.name));
  if (filesOf(one) === filesOf(other)) throw clash(`${both} would both be written to ${one.options.out}.`, "out");
  for (const key of OWN_PLACES) {
    const [mine, theirs] = [one.options[key], other.options[key]];
    if (mine && theirs && resolve(mine) === resolve(theirs)) throw clash(`${both} would share one ${key}.`, key);
  }
}

function clash(message: string, key: string): SitemapError {
  return new SitemapError("usage", message, { hint: `Give each site its own "${key}", or leave it out.` });
}

/** Equal paths are paired only among sites that agree on where each language lives. */
function refuseOneSidedLanguages(one: SiteBuild, other: SiteBuild): void {
  const foldersOf = ({ site, options }: SiteBuild): LanguageFolders => new LanguageFolders(site, options);
  if (one.options.languages === undefined) return;
  const { elsewhere, homes } = foldersOf(one);
  if (!elsewhere.some(({ base }) => other.site.contains(base))) return;
  if (other.options.languages !== undefined && foldersOf(other).homes === homes) return;
  throw new SitemapError("usage", `The languages of ${one.site.base} name ${other.site.base}, whose own differ.`, {
    hint: 'Give "languages" once, for all sites, with the full address of each language.',
  });
}
