import { quote } from "../base/wording.js";
import type { Detail } from "./fault.js";

export type XmlFormat = "urlset" | "index" | "rss" | "atom";

export type Sniffed =
  { format: XmlFormat; rootAt: number } | { format: "text" } | { format: "unknown"; detail: Detail };

export type Format = Sniffed["format"];

/** The format must show within this many characters. */
export const SNIFF_LENGTH = 64 * 1024;

const ROOTS: ReadonlyMap<string, XmlFormat> = new Map([
  ["urlset", "urlset"],
  ["sitemapindex", "index"],
  ["rss", "rss"],
  ["rdf", "rss"],
  ["feed", "atom"],
]);
const COMMENT_OR_TAG = /<!--.*?(?:-->|$)|<\?[^>]*|<\s*(?:[\w.-]+:)?([a-z][\w.-]*)/gis;
const FIRST_RECORD = /<(url|sitemap)>\s*<(?:loc|lastmod)>/i;
const HTML_PAGE = /^(?:html|head|body|title)$/;
/** What PHP's warnings and injected code put before a file. */
const HTML_SCRAP = /^(?:a|b|br|div|font|h\d|i|link|meta|p|pre|script|span|strong|style|table|td|th|tr)$/;

const HTML: Detail = {
  message: "This is an HTML page, not a sitemap.",
  hint: "Servers often send an error page, a login or the app's shell in place of a missing file. Open the address to see.",
};
const FORMATS_HINT =
  "A sitemap is a <urlset>, a <sitemapindex>, an RSS or Atom feed, or text with one URL on each line.";

/** Tells the format from the start of a file's text. */
export function sniff(text: string): Sniffed {
  const head = text.slice(0, SNIFF_LENGTH);
  const isText = /^\s*https?:\/\//i.test(head);
  let hasScraps = false;
  for (const { 1: tag, index } of isText ? [] : head.matchAll(COMMENT_OR_TAG)) {
    const name = tag?.toLowerCase();
    if (name === undefined) continue;
    if (HTML_PAGE.test(name)) return unknown(HTML);
    const format = ROOTS.get(name);
    if (format) return { format, rootAt: index };
    hasScraps = HTML_SCRAP.test(name);
    if (hasScraps) continue;
    // Entries under a misspelt root, or under none.
    const record = FIRST_RECORD.exec(head)?.[1]?.toLowerCase();
    if (record && !/^(?:stylesheet|transform)$/.test(name)) {
      return { format: record === "url" ? "urlset" : "index", rootAt: index };
    }
    if (!/^\s*</.test(head)) break;
    if (/<!doctype html/i.test(head)) return unknown(HTML);
    return unknown({
      field: tag,
      message: `The root element is ${quote(tag)}, which no sitemap has.`,
      hint: FORMATS_HINT,
    });
  }
  if (/^\s*</.test(head))
    return unknown(hasScraps ? HTML : { message: "No root element was found.", hint: FORMATS_HINT });
  const other = otherKind(head);
  if (other) return unknown(other);
  if (/^[ \t]*https?:\/\//im.test(head)) return { format: "text" };
  return unknown({ message: "This is neither XML nor a list of absolute URLs.", hint: FORMATS_HINT });
}

function unknown(detail: Detail): Sniffed {
  return { format: "unknown", detail: { ...detail, loses: true } };
}

function otherKind(head: string): Detail | undefined {
  if (head.trim() === "") return { message: "The file is empty.", hint: "Generate it again, or remove it." };
  if (head.startsWith("PK\x03\x04")) {
    return { message: "This is a zip archive.", hint: "Search engines take only gzip. Unpack it." };
  }
  if (head.slice(0, 200).includes("\0")) return { message: "This is binary data.", hint: FORMATS_HINT };
  if (/^\s*[[{]/.test(head)) {
    return { message: "This is JSON, not a sitemap.", hint: '"sitemapsmith build" makes a sitemap from JSON.' };
  }
  if (/^[ \t]*(?:user-agent|sitemap)[ \t]*:/im.test(head)) {
    return { message: "This is a robots.txt, not a sitemap.", hint: "Name its folder to read the sitemaps in it." };
  }
  return undefined;
}
