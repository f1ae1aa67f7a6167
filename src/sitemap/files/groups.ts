import { decodePath } from "../../base/address.js";
import { describeCause, invalidOption, SitemapError } from "../../base/error.js";
import type { Entry, GroupedEntry } from "../../protocol/entry.js";
import { spellHreflang, X_DEFAULT } from "../../protocol/language.js";
import type { Site } from "../../protocol/site.js";
import { escapeFilePath, spellUrl } from "../../protocol/url.js";
import { type LanguagePlace, UNPREFIXED } from "../translations/language-folders.js";
import type { Layout, LayoutOptions } from "./layout.js";

// Entries of one group share files. A group's key is "" for the rest, "news", "name:NAME" for files named after it,
// or "folder:PATH" for files inside its own folder. Keys are stored in the state.
export const REST = "";
export const NEWS = "news";

const SAFE_FOLDER = /^(?:[\p{L}\p{N}_-][\p{L}\p{N}_.~ -]{0,99}(?:\/|$))+$/u;

/** Makes the function that gives each entry's group. */
export function grouper(
  site: Site,
  splitBy: LayoutOptions["splitBy"],
): (entry: GroupedEntry, place?: LanguagePlace) => string {
  const folderKeys = new Map<string, string | undefined>();
  /** A folder gets files only if its name is safe on disk and spells back to the same URL, so that they are in scope. */
  function folderKey(folder: string): string | undefined {
    if (folderKeys.has(folder)) return folderKeys.get(folder);
    const path = decodePath(folder);
    const spelt = spellUrl(site.base + escapeFilePath(path), undefined, site.options.urlCharset);
    const key = SAFE_FOLDER.test(path) && spelt === site.base + folder ? `folder:${path}` : undefined;
    folderKeys.set(folder, key);
    return key;
  }
  const firstFolder = (loc: string): string => /^\/([^/]+)\//.exec(site.pathOf(loc))?.[1] ?? "";

  function languageKey(entry: GroupedEntry, place: LanguagePlace | undefined): string {
    if (place) return folderKey(place.folder) ?? `name:${place.code}`;
    const own = entry.alternates?.find(
      (link) => link.href === entry.loc && link.hreflang && link.hreflang !== X_DEFAULT,
    );
    const code = own?.hreflang ?? entry.lang;
    const folder = firstFolder(entry.loc);
    const folderCode = spellHreflang(folder);
    const inOwnFolder = folderCode !== undefined && (code === undefined || code.slice(0, 2) === folderCode.slice(0, 2));
    return (inOwnFolder ? folderKey(folder) : undefined) ?? (code === undefined ? REST : `name:${code}`);
  }

  return (entry, place) => {
    if (entry.news) return NEWS;
    if (splitBy === undefined) return REST;
    if (splitBy === "language") return languageKey(entry, place);
    if (splitBy === "folder") return folderKey(firstFolder(entry.loc)) ?? REST;
    return chosenKey(splitBy, entry);
  };
}

function chosenKey(splitBy: (entry: Entry) => unknown, entry: Entry): string {
  let name: unknown;
  try {
    name = splitBy(entry) ?? "";
  } catch (cause) {
    throw new SitemapError("config", `splitBy failed for ${entry.loc}: ${describeCause(cause)}`, { cause });
  }
  if (typeof name !== "string" && typeof name !== "number") throw invalidOption("The result of splitBy", name, "text");
  const slug = String(name)
    .slice(0, 60)
    .toLowerCase()
    .replace(/[^\p{L}\p{N}_]+/gu, "-");
  return slug === "" ? REST : `name:${slug}`;
}

/** Names the group of the language without a prefix, once that language is known. */
export function settledKey(key: string, unprefixed: string | undefined): string {
  if (key !== `name:${UNPREFIXED}`) return key;
  return unprefixed === undefined ? REST : `name:${unprefixed}`;
}

/** The path of a group's file under the index. Files are numbered from 1. */
export function groupFilePath(key: string, number: number, { stem, format, gzip }: Layout): string {
  const extension = `.${format}${gzip ? ".gz" : ""}`;
  if (key === REST) return `${stem}-${number}${extension}`;
  if (key === NEWS) return `${stem}-news-${number}${extension}`;
  const name = key.slice(key.indexOf(":") + 1);
  const ending = (number === 1 ? "" : `-${number}`) + extension;
  return key.startsWith("folder:") ? `${name}/${stem}${ending}` : `${stem}-${name}${ending}`;
}
