import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { cannot } from "../../base/error.js";
import { escapeRegExp } from "../../base/text.js";
import { detectProject, type Project, siteOf } from "../../frameworks/detect.js";
import { foldersUp, packageManagerOf } from "../../frameworks/package-manager.js";
import { firstText } from "../../frameworks/project-files.js";
import { buildChange, buildScript, type Change, configChange, ignoreChange } from "../../frameworks/set-up.js";
import { directBuilds, workflowChanges } from "../../frameworks/workflows.js";
import { configuredSettings, findConfigFile } from "../../options/config-file.js";
import { INIT } from "../../options/init.js";
import { spellFolderUrl } from "../../protocol/site.js";
import { indexNowKey, newIndexNowKey } from "../../publish/indexnow-key.js";
import type { Command, ExitCode } from "../command.js";

type Paragraph = string | false | undefined;

export const command: Command<typeof INIT> = {
  arguments: [],
  schema: INIT,
  examples: ["init --site https://example.com --write", "init", "init --site https://example.com --indexnow"],
  async run(_args, options, terminal): Promise<ExitCode> {
    const { write = false } = options;
    const project = detectProject(options.framework);
    const address = options.site ?? siteOf(project.setup);
    const site = address === undefined ? undefined : spellFolderUrl(address, "--site").slice(0, -1);
    const keyStep = options.indexnow && indexNowStep();
    const config = configChange(project, site, write);
    const others = [buildChange(project), ignoreChange(project), ...workflowChanges(buildSteps(project))];
    const changes = others.filter((each) => each !== undefined);

    const said = write ? await make(config ? [config, ...changes] : changes) : await propose(config, changes);
    const paragraphs = [
      `${found(project)}\n${said[0]}`,
      ...said.slice(1),
      site === undefined && SITE_STEP,
      ...(await disagreements(project, site)),
      ...rivals(project, site),
      bypasses(project),
      installStep(project),
      nextStep(project),
      keyStep,
    ];
    await terminal.write(`${paragraphs.filter(Boolean).join("\n\n")}\n`);
    return 0;
  },
};

const SITE_STEP =
  'Set "site" in the config to the public address, such as "https://example.com". Without that, it is taken from the canonicals of the pages.';

const indented = (lines: string[]): string => lines.map((line) => `  ${line}`).join("\n");

function found({ framework, setup: { folder } }: Project): string {
  if (framework) return folder ? `Found ${framework.name}, which builds into ${folder}.` : `Found ${framework.name}.`;
  return folder ? `Found no framework, but pages in "${folder}".` : "Found no framework and no built pages here.";
}

async function save({ file, before, after = "" }: Change): Promise<void> {
  try {
    await writeFile(file, after, { flag: before === undefined ? "wx" : "w" });
  } catch (cause) {
    throw cannot("unwritable", `write ${file}`, cause);
  }
}

/** Without --write, only a config of our own is created. */
async function propose(config: Change | undefined, changes: Change[]): Promise<string[]> {
  const isNew = config !== undefined && config.before === undefined;
  if (isNew) await save(config);
  return [
    isNew ? `Wrote ${config.file}.` : `${findConfigFile()} already exists, and was left as it is.`,
    ...changes.map(({ file, byHand }) => `Add this to ${file}:\n\n${indented(byHand)}`),
    ...(changes.length > 0
      ? ['"sitemapsmith init --write" makes these changes, and has robots.txt name the sitemap.']
      : []),
  ];
}

async function make(changes: Change[]): Promise<string[]> {
  const said: string[] = [];
  for (const change of changes) {
    const { file, before, after, byHand } = change;
    if (after === undefined) {
      said.push(`${file} cannot be edited safely. Add this to it by hand:\n\n${indented(byHand)}`);
      continue;
    }
    await save(change);
    said.push(`${before === undefined ? "Wrote" : "Changed"} ${file}:\n${indented(difference(before ?? "", after))}`);
  }
  return said.length > 0 ? said : ["It is set up, and nothing was changed."];
}

/** The lines that differ, given that none was moved or removed. A line that only gained a comma is not shown. */
function difference(before: string, after: string): string[] {
  const [old = [], edited = []] = [before, after].map((text) => (text === "" ? [] : text.trimEnd().split(/\r?\n/)));
  const isSame = (a: string | undefined, b: string): boolean => a?.replaceAll(",", "") === b.replaceAll(",", "");
  return edited.flatMap((line, index) => {
    const [next] = old;
    const isKept = isSame(next, line);
    const isReplaced = !isKept && next !== undefined && !edited.slice(index).some((later) => isSame(next, later));
    if (isKept || isReplaced) old.shift();
    return isKept ? [] : [...(isReplaced ? [`- ${next}`] : []), `+ ${line}`.trimEnd()];
  });
}

/** What a step of a workflow holds if it builds the site. */
function buildSteps(project: Project): RegExp {
  const script = escapeRegExp(buildScript(project) ?? "");
  const commands = [
    "sitemapsmith build",
    "withastro/action",
    script && `(?:npm run|(?:pnpm|yarn|bun)(?: run)?) ${script}(?![\\w:-])`,
  ];
  return new RegExp(commands.filter(Boolean).join("|"));
}

async function disagreements({ framework, setup, workspace }: Project, site: string | undefined): Promise<Paragraph[]> {
  const origin = (address: unknown): string | undefined => URL.parse(String(address))?.origin;
  const differs = (other: unknown): boolean => site !== undefined && ![undefined, origin(site)].includes(origin(other));
  const { site: configured } = await configuredSettings("init", INIT);
  return [
    differs(configured) && `The config names the site ${configured}, which was kept. Change it there.`,
    differs(setup.site) &&
      `${workspace.file} gives ${framework?.name} the address ${setup.site}. Change it to ${site}, since a page whose canonical names another site is left out.`,
  ];
}

/** Other makers of a sitemap or of robots.txt, and how they will meet ours. */
function rivals({ framework, workspace }: Project, site = "https://example.com"): Paragraph[] {
  const files = globSync(framework?.routeFiles ?? []).sort();
  const route = (name: RegExp): string | undefined => files.find((file) => name.test(file));
  const sitemap = route(/(?:^|\/)(?:app\/sitemap\.[jt]s$|\[?sitemap\W*xml\b|sitemap\.(?:njk|liquid)$)/);
  const robots = route(/(?:^|\/)(?:app\/robots\.[jt]s$|\[?robots\W*txt\W)/);
  return [
    ...(framework?.rivals?.(workspace) ?? []),
    sitemap &&
      `${sitemap} makes /sitemap.xml too, and our file would take its place. Remove it. If it lists URLs that no route or link gives, move those to "sources" in the config.`,
    robots &&
      !/sitemap/i.test(firstText([robots]) ?? "") &&
      `${robots} makes robots.txt, and stays in charge of it. Have it give the line: Sitemap: ${site}/sitemap.xml`,
  ];
}

function bypasses({ framework, setup }: Project): Paragraph {
  const files = framework && !setup.plugin ? directBuilds(framework.builds.pattern) : [];
  return (
    files.length > 0 &&
    `The build is also run directly in ${files.join(" and ")}. Add "sitemapsmith build" after it there, or that deploy gets no sitemap.`
  );
}

function installStep(project: Project): Paragraph {
  const isThere = foldersUp().some((folder) => existsSync(join(folder, "node_modules/sitemapsmith")));
  if (isThere || project.workspace.depends("sitemapsmith") || buildScript(project) === undefined) return undefined;
  return "The build needs sitemapsmith in this project's devDependencies. Install it as its README says.";
}

function nextStep(project: Project): string {
  const { framework, setup, manifest } = project;
  if (!framework && setup.folder === undefined) {
    const crawl = 'sitemapsmith build --start "npm start" --site https://example.com --out public';
    return `Add a folder, a list or an address to "sources" in the config, or crawl the site's server:\n\n  ${crawl}`;
  }
  const state =
    "Each page's date is remembered in the .sitemapsmith folder. Builds on Netlify, Vercel and Cloudflare use their build cache for it. Elsewhere, commit or cache it.";
  const script = buildScript(project);
  if (script !== undefined)
    return `Then build the site as always:\n\n  ${packageManagerOf(project).name} run ${script}\n\n${state}`;
  // Where the project has not installed it, npx would download whatever has that name.
  const program = manifest ? "npx sitemapsmith" : "sitemapsmith";
  return `To make the sitemap after each build, run:\n\n  ${setup.command ? `${setup.command} && ` : ""}${program} build\n\n${state}`;
}

function indexNowStep(): string {
  const then =
    'Each build then writes the key\'s file into the site. After each deploy, run "sitemapsmith submit --indexnow".';
  if (indexNowKey() !== undefined) return `INDEXNOW_KEY is already set, so no new key was made. ${then}`;
  return `Set this new IndexNow key in the environment of your builds. It is not stored anywhere:\n\n  INDEXNOW_KEY=${newIndexNowKey()}\n\n${then}`;
}
