import { existsSync } from "node:fs";
import { globSync } from "tinyglobby";
import type { FrameworkId } from "../options/frameworks.js";
import { astro } from "./astro.js";
import { docusaurus } from "./docusaurus.js";
import { eleventy } from "./eleventy.js";
import type { App, Framework, Setup, Workspace } from "./framework.js";
import { hugo } from "./hugo.js";
import { jekyll } from "./jekyll.js";
import { mkdocs } from "./mkdocs.js";
import { next } from "./next.js";
import { nuxt } from "./nuxt.js";
import { firstText, notBuilt, readManifest, siteWithBase } from "./project-files.js";
import { reactRouter } from "./react-router.js";
import { sveltekit } from "./sveltekit.js";
import { vite } from "./vite.js";
import { vitepress } from "./vitepress.js";

/** What the files in the current folder say about the project. */
export interface Project {
  /** Absent when none is recognised. */
  id?: FrameworkId;
  framework?: Framework;
  setup: Setup;
  workspace: Workspace;
  manifest: PackageManifest | undefined;
}

interface PackageManifest {
  scripts?: Record<string, string>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  packageManager?: string;
}

/** Frameworks that are built on Vite come before it. */
const FRAMEWORKS: Record<FrameworkId, Framework> = {
  next,
  astro,
  nuxt,
  sveltekit,
  "react-router": reactRouter,
  docusaurus,
  vitepress,
  eleventy,
  hugo,
  jekyll,
  mkdocs,
  vite,
};

/** Starter templates come with such an address, and it is nobody's. */
const PLACEHOLDER = /^https?:\/\/(?:localhost|(?:www\.)?example\.org|your-)/;

export function detectProject(wanted?: FrameworkId): Project {
  const manifest = readManifest<PackageManifest>("package.json");
  const dependencies = { ...manifest?.dependencies, ...manifest?.devDependencies };
  const depends = (name: string): boolean => name in dependencies;
  const plain: Workspace = { config: "", file: undefined, scripts: manifest?.scripts ?? {}, dependencies, depends };
  for (const id of wanted ? [wanted] : (Object.keys(FRAMEWORKS) as FrameworkId[])) {
    const framework = FRAMEWORKS[id];
    const { dependency, configs, confirms } = framework;
    const [file] = configs.flatMap((glob) => (/[*{]/.test(glob) ? globSync(glob).sort() : glob)).filter(existsSync);
    const workspace = { ...plain, file, config: (file && firstText([file])) ?? "" };
    const isConfigured = file !== undefined && (confirms?.(workspace.config) ?? true);
    if (wanted || isConfigured || (dependency && depends(dependency))) {
      return { id, framework, setup: framework.describe(workspace), workspace, manifest };
    }
  }
  const folder = ["dist", "_site", "build", "out", "public", "."].find((name) => existsSync(`${name}/index.html`));
  return { setup: { folder }, workspace: plain, manifest };
}

/** The public address that the project's own files give. */
export function siteOf({ site = "", base }: Setup): string | undefined {
  if (/^https?:\/\//.test(site) && !PLACEHOLDER.test(site)) return siteWithBase(site, base);
  const domain = firstText(["CNAME", "public/CNAME", "static/CNAME", "docs/CNAME"])?.trim();
  return domain ? siteWithBase(`https://${domain}`, base) : undefined;
}

/** What the framework's build has left behind. Undefined if there is no framework. */
export async function openApp({ id, framework, setup, workspace }: Project): Promise<App | undefined> {
  if (!framework) return undefined;
  const { folder = ".", base, urlStyle } = setup;
  const app = (await framework.open?.(setup, workspace)) ?? { folder, out: folder, base, urlStyle };
  if (app.folder !== undefined && !existsSync(app.folder)) throw notBuilt(framework.name, app.folder);
  return { ...app, id, site: siteOf({ ...setup, base: app.base }) };
}
