import { join } from "node:path";
import { decodePath, withoutQuery } from "../base/address.js";
import { isFile } from "../base/files.js";
import { spellUrl, withoutFragment } from "../protocol/url.js";

/** A way to read a URL as a file: the address that the folder would have, and the file's path. */
interface Match {
  prefix: string;
  path: string;
}

const MAX_SEGMENTS = 20;

/** The files in a folder that end the URL's path, longest first. None can lie outside the folder. */
function matchesOf(loc: string, folder: string): Match[] {
  const url = withoutFragment(spellUrl(loc) ?? spellUrl(loc, "http://relative.invalid/") ?? "");
  const segments = url.split("/");
  const matches: Match[] = [];
  const names: string[] = [];
  while (segments.length > 3 && names.length < MAX_SEGMENTS) {
    const name = decodePath(segments.pop() ?? "");
    if (/^\.{0,2}$|[/\\\0]/.test(name)) break;
    names.unshift(name);
    const path = join(folder, ...names);
    if (isFile(path)) matches.unshift({ prefix: `${segments.join("/")}/`, path });
  }
  return matches;
}

/**
 * Finds the file in a folder for each URL. The folder's address may be unknown or not the one in the URLs, so the URLs
 * vote on it: `/it/sitemap.xml` is then not mistaken for the `sitemap.xml` beside its missing folder.
 * `self` is the file that lists them, and `address` the folder's address if the user gave one.
 */
export function localPaths(locs: string[], folder: string, self?: string, address?: string): (string | undefined)[] {
  const sharing = new Map<string, number>();
  for (const bare of locs.map(withoutQuery)) sharing.set(bare, (sharing.get(bare) ?? 0) + 1);
  const matches = locs.map((loc) => {
    const exact = matchesOf(loc, folder);
    // A static host ignores a query such as `?v=2`. Where only queries tell rows apart, no one file stands for them.
    if (exact.length > 0 || !loc.includes("?") || sharing.get(withoutQuery(loc)) !== 1) return exact;
    return matchesOf(withoutQuery(loc), folder).filter(({ path }) => path !== self);
  });
  const votes = new Map<string, number>(address === undefined ? [] : [[address, 0.5]]);
  for (const { prefix, path } of matches.flat()) {
    if (path !== self) votes.set(prefix, (votes.get(prefix) ?? 0) + 1);
  }
  const [agreed] = [...votes].sort(([a, aVotes], [b, bVotes]) => bVotes - aVotes || a.length - b.length)[0] ?? [];
  return matches.map((candidates, row) => {
    const isUnder = agreed !== undefined && (spellUrl(locs[row] ?? "") ?? "").startsWith(agreed);
    const fits = ({ prefix, path }: Match): boolean =>
      isUnder ? prefix === agreed : path !== self || prefix.split("/").length === 4;
    return candidates.find(fits)?.path;
  });
}
