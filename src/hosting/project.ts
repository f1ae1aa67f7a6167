import { existsSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";

/** Where a site's folder stands. Folders are written as it was given: relative to the current one, or absolute. */
export interface HostedProject {
  /** The nearest folder with a package.json or a repository, else the current or the parent one. */
  folder: string;
  /** From the site's folder up to that one. */
  own: string[];
  /** Further up, to the repository's root, as in a monorepo. */
  above: string[];
}

export function projectOf(siteFolder: string): HostedProject {
  const trail = [resolve(siteFolder)];
  for (let last = resolve(siteFolder); dirname(last) !== last; last = dirname(last)) trail.push(dirname(last));
  const withFile = (name: string): number => trail.findIndex((folder) => existsSync(join(folder, name)));
  const repository = withFile(".git");
  const marks = [repository, withFile("package.json")].filter((index) => index >= 0);
  const current = trail.indexOf(process.cwd());
  const end = marks.length > 0 ? Math.min(...marks) : Math.max(current, current < 0 ? 1 : 0);
  const folders = isAbsolute(siteFolder) ? trail : trail.map((folder) => relative("", folder) || ".");
  const own = folders.slice(0, end + 1);
  return { folder: own.at(-1) ?? siteFolder, own, above: folders.slice(end + 1, Math.max(repository, current) + 1) };
}
