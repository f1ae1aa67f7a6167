import { existsSync, readFileSync } from "node:fs";
import { applyEdits, modify } from "jsonc-parser";
import { lineEndOf } from "../base/text.js";
import { findConfigFile } from "../options/config-file.js";
import type { Project } from "./detect.js";
import { withValue } from "./edit-script.js";
import type { PluginSetup } from "./framework.js";
import { packageManagerOf } from "./package-manager.js";
import { firstText } from "./project-files.js";

/** A change to one file of the project. */
export interface Change {
  file: string;
  /** Undefined if the file is new. */
  before: string | undefined;
  /** Undefined if the change cannot be made safely. */
  after: string | undefined;
  byHand: string[];
}

const BUILD_SITEMAP = "sitemapsmith build";

/** Undefined if the file has what it needs. A file that is not UTF-8 would be damaged by an edit. */
export function change(
  file: string,
  byHand: string[],
  edit: (text?: string) => string | undefined,
): Change | undefined {
  const before = existsSync(file) ? readFileSync(file, "utf8") : undefined;
  const after = before?.includes("\ufffd") ? undefined : edit(before);
  return after !== undefined && after === before ? undefined : { file, before, after, byHand };
}

/** Our own config. A project without package.json gets JSON, so that it needs no JavaScript of its own. */
export function configChange(project: Project, site: string | undefined, robots: boolean): Change | undefined {
  const { id, setup, manifest } = project;
  const file = findConfigFile() ?? `sitemapsmith.config.${manifest ? "mjs" : "json"}`;
  const pages = id ? { framework: id } : { sources: setup.folder === undefined ? [] : [setup.folder] };
  const build = Object.entries({ ...pages, ...(robots && { robots }) });
  const members = build.map(([key, value]) => `${key}: ${JSON.stringify(value)},`);
  const siteLine = site === undefined ? '// site: "https://example.com",' : `site: ${JSON.stringify(site)},`;
  const body = [siteLine, "build: {", ...members.map((line) => `  ${line}`), "},"];
  return change(file, body, (text) => {
    if (text !== undefined) {
      const withSite = site === undefined ? text : withValue(text, ["site"], site);
      return build.reduce((edited, [key, value]) => edited && withValue(edited, ["build", key], value), withSite);
    }
    if (!manifest) return `${JSON.stringify({ site, build: Object.fromEntries(build) }, null, 2)}\n`;
    const lines = body.map((line) => `  ${line}\n`).join("");
    return `import { defineConfig } from "sitemapsmith";\n\nexport default defineConfig({\n${lines}});\n`;
  });
}

/** The script of package.json that builds the site, if one does or should. */
export function buildScript({ framework, setup, manifest }: Project): string | undefined {
  const scripts = manifest?.scripts ?? {};
  const matching = Object.keys(scripts).filter((name) => framework?.builds.pattern.test(scripts[name] ?? ""));
  const named = matching.find((name) => /^(?:docs:)?build$/.test(name));
  if (!manifest || setup.command !== undefined) return named;
  if (named || "build" in scripts) return named ?? "build";
  return matching[0] ?? (framework && "build");
}

/** What has the project's own build make the sitemap. */
export function buildChange(project: Project): Change | undefined {
  const { id, setup, workspace } = project;
  if (setup.plugin) return pluginChange(setup.plugin);
  const name = buildScript(project);
  const hasPlugin = id === "vite" && workspace.config.includes("sitemapsmith/vite");
  return name === undefined || hasPlugin ? undefined : scriptChange(project, name);
}

function pluginChange({ module, file, blank, add, byHand }: PluginSetup): Change | undefined {
  if (firstText([file])?.includes(module)) return undefined;
  return change(file, byHand, (text = blank) => text && add(text));
}

function scriptChange(project: Project, name: string): Change | undefined {
  const { scripts } = project.workspace;
  const target = packageManagerOf(project).runsPostScripts && name in scripts ? `post${name}` : name;
  if ([name, target].some((each) => scripts[each]?.includes(BUILD_SITEMAP))) return undefined;
  const first = scripts[target] ?? (target === name ? project.framework?.builds.script : undefined);
  const script = first ? `${first} && ${BUILD_SITEMAP}` : BUILD_SITEMAP;
  return change("package.json", [`"scripts": { "${target}": ${JSON.stringify(script)} }`], (text = "") => {
    if (!(target in scripts)) return withValue(text, ["scripts", target], script);
    return applyEdits(text, modify(text, ["scripts", target], script, {}));
  });
}

/** Next serves the sitemap from a folder of the sources, where each build would show as a change. */
export function ignoreChange({ id, setup }: Project): Change | undefined {
  if (id !== "next" || setup.folder !== undefined || !existsSync(".gitignore")) return undefined;
  const line = "/public/sitemap*.xml";
  return change(".gitignore", [line], (text = "") => {
    const lineEnd = lineEndOf(text);
    return text.includes(line) ? text : `${text}${/[^\n]$/.test(text) ? lineEnd : ""}${line}${lineEnd}`;
  });
}
