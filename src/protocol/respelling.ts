import { decodePath, unescapedBytes } from "../base/address.js";
import type { Site } from "./site.js";

const SERVER_INDEX = /\/(?:index|default)\.(?:php|aspx?|jsp|cfm|[sx]?html?)$/;

/**
 * What a page's URL keeps when a setting, a host or a release spells it anew: its ending, letter case, escapes and
 * dropped parameters play no part. Two pages can share a key, so it only pairs a URL that went with one that came.
 */
export function respellingKey(site: Site, url: string): string {
  const [address = "", ...query] = site.pageKey(site.clean(url)).split("?");
  const path = unescaped(address).normalize();
  return [path.toLowerCase().replace(SERVER_INDEX, "").replace(/\/$/, ""), ...query].join("?");
}

/** Escapes that are not UTF-8 are Latin-1, which is what `--url-charset` writes. */
export function unescaped(text: string): string {
  const decoded = decodePath(text);
  return decoded === text ? unescapedBytes(text) : decoded;
}
