import { existsSync } from "node:fs";
import { resolve, sep } from "node:path";
import { glob, isDynamicPattern } from "tinyglobby";
import { SitemapError } from "../../base/error.js";
import { isFolder } from "../../base/files.js";
import { quote } from "../../base/wording.js";

/** What the paths and globs of a repeatable flag name, each once. `inFolder` gives what a folder stands for. */
export async function expandPaths(
  specs: readonly string[],
  flag: string,
  inFolder = async (folder: string): Promise<string[]> => [folder],
): Promise<string[]> {
  const paths = new Map<string, string>();
  for (const spec of specs) {
    const found = await (isFolder(spec) ? inFolder(spec) : matchesOf(spec));
    if (found.length === 0) throw new SitemapError("unreadable", `${flag} ${quote(spec)} matches no file.`);
    for (const path of found.sort()) paths.set(resolve(path), path);
  }
  return [...paths.values()];
}

async function matchesOf(spec: string): Promise<string[]> {
  const pattern = spec.replaceAll(sep, "/");
  return existsSync(spec) || !isDynamicPattern(pattern) ? [spec] : glob(pattern, { absolute: resolve(spec) === spec });
}
