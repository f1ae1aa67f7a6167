import { writeFile } from "node:fs/promises";
import { cannot } from "../../base/error.js";
import { detectProject, type Project } from "../../frameworks/detect.js";
import { findConfigFile } from "../../options/config-file.js";
import { INIT } from "../../options/init.js";
import { spellFolderUrl } from "../../protocol/site.js";
import { indexNowKey, newIndexNowKey } from "../../publish/indexnow-key.js";
import type { Command, ExitCode } from "../command.js";

export const command: Command<typeof INIT> = {
  arguments: [],
  schema: INIT,
  examples: ["init", "init --site https://example.com --indexnow"],
  async run(_args, options, terminal): Promise<ExitCode> {
    const project = detectProject();
    const address = options.site ?? project.site;
    const site = address === undefined ? undefined : spellFolderUrl(address, "--site").slice(0, -1);
    const keyStep = options.indexnow ? indexNowStep() : undefined;
    const existing = findConfigFile();
    const outcome = existing
      ? [`${existing} already exists, and was left as it is.`]
      : [`Wrote ${await writeConfig(project, site)}.`, site === undefined ? SITE_STEP : undefined];
    const paragraphs = [`${found(project)}\n${outcome[0]}`, outcome[1], buildStep(project), project.advice, keyStep];
    await terminal.write(`${paragraphs.filter(Boolean).join("\n\n")}\n`);
    return 0;
  },
};

const SITE_STEP =
  'Set "site" in it to the public address, such as "https://example.com". Without that, it is taken from the canonicals of the pages.';

function found({ framework, folder }: Project): string {
  if (framework) return folder ? `Found ${framework}, which builds into ${folder}.` : `Found ${framework}.`;
  return folder ? `Found no framework, but pages in "${folder}".` : "Found no framework and no built pages here.";
}

/** A project without package.json gets JSON, so that it needs no JavaScript of its own. */
async function writeConfig({ folder, urlStyle, hasPackage }: Project, site: string | undefined): Promise<string> {
  const file = `sitemapsmith.config.${hasPackage ? "mjs" : "json"}`;
  const build = { sources: folder === undefined ? [] : [folder], urlStyle };
  const script = [
    'import { defineConfig } from "sitemapsmith";',
    "",
    "export default defineConfig({",
    site === undefined ? '  // site: "https://example.com",' : `  site: ${JSON.stringify(site)},`,
    "  build: {",
    ...Object.entries(build).flatMap(([key, value]) => (value ? `    ${key}: ${JSON.stringify(value)},` : [])),
    "  },",
    "});",
  ];
  try {
    await writeFile(file, `${hasPackage ? script.join("\n") : JSON.stringify({ site, build }, null, 2)}\n`, {
      flag: "wx",
    });
  } catch (cause) {
    throw cannot("unwritable", `write ${file}`, cause);
  }
  return file;
}

function buildStep({ folder, command: builder, hasPackage }: Project): string {
  const state = "Commit or cache the .sitemapsmith folder that it makes: it remembers when each page really changed.";
  if (folder === undefined) {
    const crawl = "sitemapsmith build http://localhost:3000 --out public";
    return `Add a folder, a list or an address to "sources" in the config, or crawl a running server:\n\n  ${crawl}`;
  }
  if (hasPackage && builder === undefined) {
    return `To make the sitemap after each build, add this to "scripts" in package.json:\n\n  "postbuild": "sitemapsmith build"\n\n${state}`;
  }
  // Where the project has not installed it, npx would download whatever has that name.
  const program = hasPackage ? "npx sitemapsmith" : "sitemapsmith";
  return `To make the sitemap after each build, run:\n\n  ${builder ? `${builder} && ` : ""}${program} build\n\n${state}`;
}

function indexNowStep(): string {
  const then =
    'Each build then writes the key\'s file into the site. After each deploy, run "sitemapsmith submit --indexnow".';
  if (indexNowKey() !== undefined) return `INDEXNOW_KEY is already set, so no new key was made. ${then}`;
  return `Set this new IndexNow key in the environment of your builds. It is not stored anywhere:\n\n  INDEXNOW_KEY=${newIndexNowKey()}\n\n${then}`;
}
