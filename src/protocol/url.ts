import { escapeByte } from "../base/address.js";
import { escapeRegExp } from "../base/text.js";
export type UrlCharset = "utf-8" | "iso-8859-1";

// What RFC 3986 allows, as pieces of regular expressions. `new URL` lets more through.
const PATH_CHARS = "\\w\\-.~!$&'()*+,;=:@/";
const ESCAPE = "%[0-9A-Fa-f]{2}";
const NEEDS_ESCAPE = new RegExp(`[^${PATH_CHARS}?%]|%(?![0-9A-Fa-f]{2})`, "g");
const HOST = /^(?:[\w-]+(?:\.[\w-]+)*\.?|\[[\da-f:.]+\])$/;

// The fast path: a URL of this form is its own spelling. It leaves out all that `new URL` would rewrite: dot segments,
// numeric and Punycode hosts, ports, and an apostrophe in the query.
const SEGMENT = `/(?!\\.|%2[eE])[${PATH_CHARS.slice(0, -1)}]*(?:${ESCAPE}[${PATH_CHARS.slice(0, -1)}]*)*`;
const QUERY = `\\?(?:[${PATH_CHARS.replace("'", "")}?]|${ESCAPE})+`;
const CLEAN_URL = new RegExp(
  `^https?://(?:(?!xn--)[a-z\\d-]+\\.)*(?!xn--)[a-z][a-z\\d-]*(?:${SEGMENT})+(?:${QUERY})?$`,
);
const CLEAN_PATH = new RegExp(`(?:${SEGMENT})+(?:${QUERY})?$`, "y");
/** Longer text goes the general way, which keeps the expressions' backtracking stack small. */
const MAX_FAST_LENGTH = 4096;
const NOTHING = /(?!)/;
const DOT_SEGMENT = /\/\.\.?(?:\/|$)/;

// `new URL` would drop or replace these without a word, and so turn damage into a URL that looks right.
const DAMAGED = /[\p{Cc}\p{Cs}\ufffd]/u;

/** The origin of the last URL that had to be parsed. It extends the fast path to a port, an IP address or Punycode. */
let parsedOrigin = "http://localhost";

/** Whether the text from `start`, where its path begins, is already spelt as `spellUrl` would. */
export function hasCleanPath(text: string, start: number): boolean {
  CLEAN_PATH.lastIndex = start;
  return text.length <= MAX_FAST_LENGTH && CLEAN_PATH.test(text);
}

/** Matches the URLs at or below a spelt folder that need no respelling, and have no parameter of any kind. */
export function plainUrlsUnder(folder: string): RegExp {
  if (folder.length > MAX_FAST_LENGTH) return NOTHING;
  const segments = `(?:${SEGMENT.replaceAll(";", "")})+`;
  return new RegExp(`^${escapeRegExp(folder.slice(0, -1))}${segments}$`);
}

/**
 * The one spelling of an http(s) URL: RFC 3986 escapes, Punycode, no credentials, existing escapes untouched.
 * A relative reference needs `base`. Gives undefined for anything else. Spelling twice changes nothing.
 */
export function spellUrl(text: string, base?: string, charset?: UrlCharset): string | undefined {
  if (isSpelt(text) || (text.startsWith(parsedOrigin) && hasCleanPath(text, parsedOrigin.length))) return text;
  const spelt = spellByParsing(text, base, charset);
  if (spelt !== undefined) parsedOrigin = originOf(spelt);
  return spelt;
}

/** True only for URLs that are their own spelling, and for nearly all of them. */
export function isSpelt(text: string): boolean {
  return text.length <= MAX_FAST_LENGTH && CLEAN_URL.test(text);
}

/** The general path of `spellUrl`. */
export function spellByParsing(text: string, base?: string, charset?: UrlCharset): string | undefined {
  const trimmed = text.trim();
  if (DAMAGED.test(trimmed)) return undefined;
  const url = URL.parse(charset === "iso-8859-1" ? escapeLatin1(trimmed) : trimmed, base);
  if (!url || (url.protocol !== "https:" && url.protocol !== "http:") || !HOST.test(url.hostname)) return undefined;
  // Node 20 leaves dot segments in place after a name like `.well-known`, unless the path starts with one.
  if (DOT_SEGMENT.test(url.pathname)) url.pathname = `/.${url.pathname}`;
  const fragment = url.hash === "" ? "" : `#${escapeLeftovers(url.hash.slice(1))}`;
  return url.origin + escapeLeftovers(url.pathname + url.search) + fragment;
}

function escapeLeftovers(ascii: string): string {
  return ascii.replace(NEEDS_ESCAPE, escapeByte);
}

/** The host is left for Punycode, and characters beyond Latin-1 for UTF-8. */
function escapeLatin1(text: string): string {
  const origin = /^(?:[a-z][a-z\d+.-]*:)?\/\/[^/?#]*/i.exec(text)?.[0] ?? "";
  return origin + text.slice(origin.length).replace(/[\xa0-\xff]/g, escapeByte);
}

/** Whether an absolute URL holds characters that RFC 3986 wants escaped, or a host that needs Punycode. */
export function needsEscapes(url: string): boolean {
  const [address = "", ...fragment] = url.replace(/^(https?:\/\/(?:[^/?#@]*@)?)\[[\da-f:.]+\]/i, "$1").split("#");
  return fragment.length > 1 || (address + fragment.join("")).search(NEEDS_ESCAPE) >= 0;
}

/** A file's path as a URL path, where `%`, `?` and `#` are plain characters. */
export function escapeFilePath(path: string): string {
  return path.replace(/[%?#\\\p{Cc}]|^ | $/gu, (char) => encodeURIComponent(char));
}

/** What two spelt URLs share when they are one address: escapes differ in case, and `%7E` is `~`. */
export function urlKey(url: string): string {
  if (!url.includes("%")) return url;
  return url.replace(/%[\da-f]{2}/gi, (code) => {
    const char = String.fromCharCode(Number.parseInt(code.slice(1), 16));
    return /[\w.~-]/.test(char) ? char : code.toUpperCase();
  });
}

/** Scheme, host and port of a spelt URL. */
export function originOf(url: string): string {
  const end = url.indexOf("/", 8);
  return end < 0 ? url : url.slice(0, end);
}

/** The host of a spelt URL without its `www.`, which the addresses of one site share. */
export function bareHost(url: string): string {
  return originOf(url).replace(/^https?:\/\/(?:www\.)?/, "");
}

/** The folder that a sitemap at this spelt address covers. */
export function scopeOf(sitemapUrl: string): string {
  const path = sitemapUrl.replace(/[?#].*/, "");
  return path.slice(0, path.lastIndexOf("/") + 1);
}

export function withoutFragment(url: string): string {
  const hash = url.indexOf("#");
  return hash < 0 ? url : url.slice(0, hash);
}
