import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, posix, resolve, sep } from "node:path";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";
import { isLoopback } from "../base/address.js";
import { SitemapError } from "../base/error.js";
import { type Fault, Log } from "../findings/log.js";
import { guidedBuild } from "../generate/build.js";
import type { BuildResult } from "../generate/result.js";
import type { BuildOptions } from "../options/build.js";
import { withoutIndexFile } from "../page/verdict.js";
import { parseRobots, SEARCH_AGENT } from "../protocol/robots.js";
import { Site } from "../protocol/site.js";
import { escapeFilePath, spellUrl } from "../protocol/url.js";
import { styledPath } from "../protocol/url-style.js";
import { siteAt } from "../sitemap/index.js";
import type { App } from "./framework.js";
import { firstText, siteWithBase } from "./project-files.js";
import { plainPath, RouteTally } from "./routes.js";
import { withServer } from "./start.js";

/** Hosts and servers send such a file in place of the plain one. */
const COMPRESSORS: Record<string, (bytes: Buffer) => Buffer> = {
  gz: gzipSync,
  br: (bytes) => brotliCompressSync(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 5 } }),
};

/** Builds the sitemap of what a framework has built. The user's options win, and their sources are read as well. */
export async function buildApp(app: App, given: BuildOptions): Promise<BuildResult> {
  const { folder, server } = app;
  if (given.out === undefined && !given.dryRun) refuseOutput(app, given);
  // The config may name the same folder, or the one around it.
  const others = (given.sources ?? []).filter(
    (source) => typeof source !== "string" || !(resolve(folder ?? app.out) + sep).startsWith(resolve(source) + sep),
  );
  const options: BuildOptions = {
    ...given,
    site: await publicAddress(app, given),
    out: given.out ?? app.out,
    urlStyle: given.urlStyle ?? app.urlStyle,
    languages: given.languages ?? app.languages,
    transform: app.dropsHtml && given.urlStyle === undefined ? withoutHtml(given.transform) : given.transform,
    sources: folder === undefined ? others : [folder, ...others],
  };
  if (server === undefined) return buildRoutes(app, options);
  const site = siteAt(options.site, options);
  return withServer(server, options, async ({ origin, signal }) => {
    const home = addressOn(origin, app, site);
    const sources = [...(options.sources ?? []), home];
    const hasFile = existsSync(join(app.out, "robots.txt"));
    const robotsRoute = hasFile ? undefined : await robotsAt(home, signal);
    // A new file would hide the route, and with it the site's rules.
    const robots = options.robots && robotsRoute === undefined;
    return buildRoutes(app, { ...options, sources, robots, signal }, robotsRoute);
  });
}

function refuseOutput({ out, sealed, reserved }: App, { name = "sitemap.xml" }: BuildOptions): void {
  if (sealed) {
    throw new SitemapError("usage", `A sitemap that is written now would not be served: ${sealed}.`, {
      hint: 'Run "sitemapsmith init --write". The project\'s own build then makes it in time.',
    });
  }
  if (reserved?.includes(`/${name}`)) {
    throw new SitemapError(
      "usage",
      `The app has a page at /${name}, so a file of that name in ${out} would break its next build.`,
      {
        hint: "Remove that page, or give the sitemap another --name.",
      },
    );
  }
}

function withoutHtml(then: BuildOptions["transform"] = (entry) => entry): BuildOptions["transform"] {
  return (entry) => then({ ...entry, loc: entry.loc.replace(/\.html$/, "") });
}

export async function publicAddress(app: App, given: Pick<BuildOptions, "site">): Promise<string | undefined> {
  const site = siteWithBase(given.site ?? app.site, app.base);
  const samples = app.samples ?? (app.server && app.folder);
  if (site !== undefined || !samples || !existsSync(samples)) return site;
  return (await import("../site/infer-site.js")).inferSite(samples);
}

/** Where a started server has the site's home page. */
export function addressOn(origin: string, { base }: App, { basePath }: Site): string {
  return origin + (base === undefined ? basePath : posix.join("/", base, "/"));
}

async function robotsAt(home: string, signal: AbortSignal): Promise<string | undefined> {
  const response = await fetch(`${home}robots.txt`, { redirect: "manual", signal });
  const text = await response.text();
  return response.ok && !response.headers.get("content-type")?.includes("html") ? text : undefined;
}

async function buildRoutes(app: App, options: BuildOptions, robotsRoute?: string): Promise<BuildResult> {
  const languageFolders = Object.values(app.languages ?? {});
  const tally = new RouteTally(app.routes ?? [], languageFolders);
  const paths = app.server === undefined ? [] : await knownPaths(app);
  const result = await guidedBuild(options, { paths, onPage: (path, reason) => tally.count(path, reason) });
  if (!options.dryRun) refreshCopies(app, result);

  const robots = parseRobots(robotsRoute ?? firstText([join(app.out, "robots.txt")]) ?? "");
  const [policy, { basePath }] = [robots.policyFor(SEARCH_AGENT), new Site(result.site)];
  const faults = tally.faults(options, (path) => policy.blockedBy(basePath + path.slice(1)) !== undefined, app.id);
  if (isLoopback(result.site)) faults.push(loopbackFault(result));
  if (robotsRoute === undefined) return withFaults(result, faults, options);
  if (!robots.sitemaps.some(({ url }) => spellUrl(url) === result.sitemap)) {
    faults.push({
      rule: "robots-no-sitemap",
      target: result.sitemap,
      message: "robots.txt comes from a route of the app, which does not name the sitemap.",
      hint: `Have the route give the line: Sitemap: ${result.sitemap}`,
    });
  }
  // The build saw no file, and took robots.txt to be missing.
  const { robotsLine, notes, ...rest } = result;
  return withFaults(
    { ...rest, notes: notes.filter((note) => !robotsLine || !note.endsWith(robotsLine)) },
    faults,
    options,
  );
}

/** All that the server should be asked for, whether or not a link leads there. */
async function knownPaths({
  routes = [],
  paths = [],
  trailingSlash,
  out,
  statics = out,
  folder,
}: App): Promise<string[]> {
  const plain = routes.flatMap((route) => (route.prerendered ? [] : (plainPath(route) ?? [])));
  const spelt = [...plain, ...paths].map((path) => {
    const below = escapeFilePath(path.slice(1));
    return trailingSlash ? styledPath(below, "slash") : below;
  });
  if (folder !== undefined || !existsSync(statics) || statics === ".") return spelt;
  const files = (await import("../site/files.js")).siteFiles(statics);
  return [
    ...spelt,
    ...files
      .filter(({ kind }) => kind === "html")
      .map(({ path }) => withoutIndexFile(`/${escapeFilePath(path)}`).slice(1)),
  ];
}

/** Brings up to date what the framework's build made of the files before we wrote them. */
function refreshCopies({ out, copy }: App, result: BuildResult): void {
  const written = [...result.files, ...result.otherFiles].map(({ path }) => path);
  for (const path of written) {
    for (const [ending, compress] of Object.entries(COMPRESSORS)) {
      const file = join(result.out, path);
      if (existsSync(`${file}.${ending}`)) writeFileSync(`${file}.${ending}`, compress(readFileSync(file)));
    }
  }
  if (copy === undefined || !existsSync(copy) || resolve(result.out) !== resolve(out)) return;
  for (const path of result.removedFiles) rmSync(join(copy, path), { force: true });
  for (const path of written) {
    mkdirSync(dirname(join(copy, path)), { recursive: true });
    copyFileSync(join(out, path), join(copy, path));
  }
}

export function loopbackFault({ site, out }: BuildResult): Fault {
  return {
    rule: "site-loopback",
    field: "site",
    value: site,
    message: `The sitemap in ${out} goes out with the site, and lists addresses on this machine: ${site}`,
    hint: "Give the public address with --site https://example.com, and build again.",
  };
}

/** A result with more findings, under the user's levels. */
export function withFaults(result: BuildResult, faults: Fault[], { rules }: BuildOptions): BuildResult {
  const log = new Log({ rules }, faults);
  const counts = { ...result.counts };
  for (const [rule, count] of Object.entries(log.counts)) counts[rule] = (counts[rule] ?? 0) + count;
  return { ...result, findings: [...result.findings, ...log.findings], counts };
}
