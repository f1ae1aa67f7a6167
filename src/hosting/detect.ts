import { readdirSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { isFile, isFolder } from "../base/files.js";
import type { Fault } from "../findings/log.js";
import type { HostName } from "../options/common.js";
import type { HostConfig } from "./config.js";
import type { Deployment, Host } from "./host.js";
import { requestFor } from "./request.js";
import { HOSTS } from "./signs.js";
import { textIn } from "./text-file.js";

export type Search = Pick<Deployment, "site" | "files" | "project">;

export interface Candidate extends Pick<Host, "name" | "evidence" | "isPresumed"> {
  config?: HostConfig;
  /** Its config cannot be read. */
  isDamaged?: boolean;
  faults: Fault[];
}

const NAMES = Object.keys(HOSTS) as HostName[];
const RULE_FILES = ["_redirects", "_headers"];
const DEPLOYS_TO_PAGES =
  /uses:\s*["']?(?:actions\/upload-pages-artifact|\w+\/(?:actions-gh-pages|github-pages-deploy-action))@/;
const DEPLOYED_FOLDER = /^[ \t]*(?:path|publish_dir|folder):[ \t]*["']?([^\s"']+)/gim;

/** The host that was named, or that the site's address or the running build gives away. */
export async function certainHost(search: Search, given: HostName | undefined): Promise<Candidate | undefined> {
  const { hostname } = requestFor(search.site.base);
  const isSet = (variable: string): boolean => /^(?:1|true)$/.test(process.env[variable] ?? "");
  const owner = NAMES.find((name) => HOSTS[name].domains.some((ending) => hostname.endsWith(ending)));
  const name = given ?? owner ?? NAMES.find((one) => HOSTS[one].variables.some(isSet));
  if (name === undefined) return undefined;
  const found = owner ? "the site's address" : `the variable ${HOSTS[name].variables.find(isSet)}`;
  return { ...(await configured(name, search, true)), evidence: given ? undefined : found };
}

/** The hosts that the project's files point to. */
export async function likelyHosts(search: Search): Promise<Candidate[]> {
  const candidates: Candidate[] = [];
  for (const name of NAMES) {
    const candidate = await configured(name, search, false);
    candidate.evidence ??= TRACES[name]?.(search);
    if (candidate.evidence !== undefined) candidates.push(candidate);
  }
  const evidence = inRoot(search, RULE_FILES).find(isFile);
  if (evidence === undefined || candidates.some(({ name }) => HOSTS[name].hasRuleFiles)) return candidates;
  const readers = NAMES.filter((name) => HOSTS[name].hasRuleFiles);
  return [...candidates, ...readers.map((name) => ({ name, evidence, isPresumed: true, faults: [] }))];
}

/** With the nearest of its configs that is about this folder. A certain host's may name one that this is copied to. */
async function configured(name: HostName, { files, project }: Search, isCertain: boolean): Promise<Candidate> {
  const { configs, load } = HOSTS[name];
  for (const folder of [...project.own, ...project.above]) {
    const file = configs.map((config) => join(folder, config)).find(isFile);
    if (file === undefined) continue;
    const faults: Fault[] = [];
    const { HostConfig } = await import("./config.js");
    const config = await HostConfig.parse(file, textIn(file) ?? "", (fault) => faults.push(fault));
    const deployed = config && (await load()).foldersIn?.(config);
    const namesIt = deployed?.some((path) => resolve(folder, path) === resolve(files.root));
    const mayBeIts = !config || deployed?.length === 0 || (isCertain && deployed !== undefined);
    if (namesIt || (mayBeIts && project.own.includes(folder))) {
      return { name, evidence: file, config, isDamaged: !config, faults };
    }
  }
  return { name, faults: [] };
}

/** Each finds a file, other than a config, that only this host accounts for. */
const TRACES: Partial<Record<HostName, (search: Search) => string | undefined>> = {
  netlify: (search) => holding(inRoot(search, ["_redirects"]), (text) => /\s\/\.netlify\//.test(text)),
  cloudflare: (search) =>
    inRoot(search, ["_worker.js", "_routes.json"]).find((path) => isFile(path) || isFolder(path)) ??
    holding(inRoot(search, RULE_FILES), (text) => /^https:\/\/[^/\s]+\.(?:pages|workers)\.dev\//m.test(text)),
  vercel: ({ files }) => (files.isVercelOutput ? files.root : undefined),
  "github-pages": (search) =>
    holding(inRoot(search, ["CNAME"]), (text) => text.trim().toLowerCase() === requestFor(search.site.base).hostname) ??
    pagesWorkflow(search),
};

function inRoot({ files }: Search, names: string[]): string[] {
  return names.map((name) => join(files.root, name));
}

function holding(files: string[], test: (text: string) => boolean): string | undefined {
  return files.find((file) => test(textIn(file) ?? ""));
}

function pagesWorkflow({ files, project }: Search): string | undefined {
  const repository = project.above.at(-1) ?? project.folder;
  const folder = join(repository, ".github", "workflows");
  const isOurs = ([, named = ""]: RegExpMatchArray): boolean => relative(join(repository, named), files.folder) === "";
  const workflows = isFolder(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
  return holding(workflows, (text) => DEPLOYS_TO_PAGES.test(text) && [...text.matchAll(DEPLOYED_FOLDER)].some(isOurs));
}
