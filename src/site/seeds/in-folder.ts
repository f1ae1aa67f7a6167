import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { isOwnFile } from "../../protocol/own-mark.js";
import { readStart } from "../files.js";

const SITEMAP_NAME = /sitemap.*\.xml$/i;

/** The sitemaps at the top of these folders that another generator may have written. An index leads to the others. */
export function foreignSitemaps(folders: readonly string[], name?: string): string[] {
  const distinct = new Map(folders.map((folder) => [resolve(folder), folder]));
  return [...distinct.values()].flatMap((folder) => {
    try {
      const names = readdirSync(folder).filter((found) => SITEMAP_NAME.test(found) || found === name);
      const files = names.sort().map((found) => join(folder, found));
      return files.filter((file) => !isOwnFile(readStart(file, 1024).toString()));
    } catch {
      // The output may be a bucket, or not exist yet.
      return [];
    }
  });
}
