import { existsSync } from "node:fs";
import { join } from "node:path";
import { isLoopback } from "../../base/address.js";
import { SitemapError } from "../../base/error.js";
import type { BuildResult } from "../../generate/result.js";
import { BUILD } from "../../options/build.js";
import type { SettingsOf } from "../../options/schema.js";
import { BUILD_COMMAND, type SitesOptions } from "../../options/sites.js";
import { asJson, hasErrors, printBuild } from "../build-output.js";
import { type Command, type ExitCode, forLibrary } from "../command.js";
import { forEachSite, isChosen } from "../sites.js";
import type { Terminal } from "../terminal.js";

type Options = SettingsOf<typeof BUILD_COMMAND>;

export const command: Command<typeof BUILD_COMMAND> = {
  arguments: [{ spec: "[source...]", help: "a folder, an http(s) address, a file, - for stdin, or a database URL" }],
  schema: BUILD_COMMAND,
  defaultSubject: ["framework", "start"],
  examples: [
    "build",
    "build dist --site https://example.com --robots",
    "build https://example.com --out public",
    "build http://localhost:3000 --site https://example.com --out public",
    'build --start "npm start" --site https://example.com --out public',
    "build products.xlsx pages.txt --site https://example.com --gzip",
    'build env:DATABASE_URL --query "select url, updated_at from pages"',
  ],
  async run(args, configured, terminal): Promise<ExitCode> {
    const options = { ...configured, sources: args.length > 0 ? args : configured.sources };
    const printing = [options.json && "--json", options.markdown && "--markdown", options.out === "-" && "--out -"];
    const [one, other] = printing.filter(Boolean);
    if (other) {
      throw new SitemapError("usage", `${one} and ${other} both write to stdout.`, { hint: "Leave one of them out." });
    }
    if (options.watch) return buildOnChange(options, terminal);
    return (await buildAndPrint(options, terminal)).exitCode;
  },
};

interface Built {
  results: BuildResult[];
  exitCode: ExitCode;
}

async function buildOnChange(options: Options, terminal: Terminal): Promise<ExitCode> {
  const { sourcesOf } = await import("../../generate/gather/open-sources.js");
  const app = isForProject(options) ? await (await import("../../frameworks/project.js")).findApp(options) : undefined;
  const given = [options, ...(options.sites ?? [])].flatMap(({ sources = [] }) => sources);
  const sources = sourcesOf({ sources: app?.folder === undefined ? given : [app.folder, ...given] }).filter(
    (source) => typeof source === "string",
  );
  const paths = sources.filter((path) => existsSync(path));
  if (paths.length === 0 || sources.includes("-")) {
    throw new SitemapError(
      "usage",
      "--watch needs a source that is an existing folder or file, and cannot read stdin.",
    );
  }
  const { watch } = await import("../watch.js");
  const rebuild = async (): Promise<string[]> => (await buildAndPrint(options, terminal)).results.flatMap(writtenBy);
  await watch(paths, rebuild, terminal);
  return 0;
}

function writtenBy({ out, files, otherFiles, removedFiles, state }: BuildResult): string[] {
  const written = [...files, ...otherFiles].map((file) => file.path).concat(removedFiles);
  return written.map((path) => join(out, path)).concat(state ?? []);
}

function isForProject({ sources = [], sites, framework, start }: Options): boolean {
  return (sources.length === 0 && !sites) || framework !== undefined || start !== undefined;
}

async function buildHere(options: Options, terminal: Terminal): Promise<BuildResult> {
  const given = forLibrary(BUILD, options, terminal);
  if (isForProject(options)) return (await import("../../frameworks/project.js")).buildProject(given, options);
  const result = await (await import("../../generate/build.js")).build(given);
  return isLoopback(result.site) ? (await import("../../frameworks/project.js")).warnIfDeployed(result, given) : result;
}

async function buildAndPrint(options: Options, terminal: Terminal): Promise<Built> {
  if (options.sites) return buildEachSite({ ...options, sites: options.sites }, terminal);
  const result = await buildHere(options, terminal).catch(async (error: unknown) => {
    if (error instanceof SitemapError) await printBuild(error, options, terminal);
    throw error;
  });
  await printBuild(result, options, terminal);
  return { results: [result], exitCode: hasErrors(result) ? 1 : 0 };
}

async function buildEachSite(options: Options & Pick<SitesOptions, "sites">, terminal: Terminal): Promise<Built> {
  if (isForProject(options)) {
    throw new SitemapError("usage", 'A framework or a started server gives one site, and the config has "sites".', {
      hint: "Give each site its built folder or its address as a source.",
    });
  }
  const { buildSites } = await import("../../generate/sites/build-sites.js");
  const { site: chosen, ...shared } = forLibrary(BUILD, options, terminal);
  const built = await buildSites({ ...shared, sites: options.sites });
  const sites = built.sites.filter(({ site }) => isChosen(site, chosen));
  if (options.json)
    await terminal.json({ sites: sites.map((one) => ({ site: one.site, ...asJson(one.error ?? one) })) });
  const exitCode = await forEachSite(sites, terminal, async (one) => {
    if (!options.json) await printBuild(one.error ?? one, options, terminal);
    if (one.error) throw one.error;
    return hasErrors(one) ? 1 : 0;
  });
  return { results: sites.filter((one) => !one.error), exitCode };
}
