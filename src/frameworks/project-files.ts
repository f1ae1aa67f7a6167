import { existsSync, readFileSync } from "node:fs";
import { relative } from "node:path";
import { cannot, SitemapError } from "../base/error.js";

export const scripts = (stem: string): string[] =>
  ["js", "mjs", "cjs", "ts", "mts"].map((extension) => `${stem}.${extension}`);
export const dataFiles = (stem: string): string[] =>
  ["toml", "yaml", "yml", "json"].map((extension) => `${stem}.${extension}`);

/** The quoted value of a key in JavaScript, TOML or JSON. Configs are never run, so computed values are not found. */
export function quoted(config: string, key: string): string | undefined {
  return new RegExp(`(?:^|[\\s{,.])["']?${key}["']?\\s*[:=]\\s*["'\`]([^"'\`$\\n]+)["'\`]`, "i").exec(config)?.[1];
}

/** The value of a top-level key in YAML, TOML or JSON. */
export function topLevel(config: string, key: string): string | undefined {
  return new RegExp(`^(?:${key}|\\s*"${key}")[ \\t]*[:=][ \\t]*["']?([^\\s"'#]+)`, "im").exec(config)?.[1];
}

/** The first of these files that exists, without its comment lines. */
export function firstText(files: string[]): string | undefined {
  const file = files.find(existsSync);
  return file && readFileSync(file, "utf8").replace(/^\ufeff|^[ \t]*(?:\/\/|#).*/gm, "");
}

/** A JSON file of the project or its build, in the shape that its maker gives it. Undefined if there is none. */
export function readManifest<Shape>(file: string): Shape | undefined {
  try {
    return JSON.parse(firstText([file]) ?? "null") ?? undefined;
  } catch (cause) {
    throw cannot("unreadable", `read ${file}`, cause);
  }
}

/** A path as the user would write it. */
export function shortPath(path: string): string {
  return relative(".", path) || ".";
}

export function notBuilt(framework: string, missing: string): SitemapError {
  return new SitemapError("unreadable", `This ${framework} project has not been built: there is no ${missing}.`, {
    hint: "Run its build first. If that writes elsewhere, name the folder, as in: sitemapsmith build FOLDER",
  });
}

/** The framework's base path under a site that was given without one. */
export function siteWithBase(site: string | URL | undefined, base = ""): string | undefined {
  const url = URL.parse(String(site));
  return url?.pathname === "/" && /^\/[^/]/.test(base) ? url.origin + base : site?.toString();
}

/** The `site` and `base` of a config that has both in one address. */
export function splitAddress(site: string | undefined): { site?: string; base?: string } {
  return { site, base: URL.parse(site ?? "", "https://site.invalid")?.pathname };
}
