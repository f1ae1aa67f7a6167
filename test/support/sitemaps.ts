import { join } from "node:path";
import { check, read } from "sitemapsmith";
import { folder } from "./folder.js";

export const H = "https://e.test";
export const DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>';
export const XMLNS = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"';
const EXTENSIONS = [
  'xmlns:image="http://www.google.com/schemas/sitemap-image/1.1"',
  'xmlns:video="http://www.google.com/schemas/sitemap-video/1.1"',
  'xmlns:news="http://www.google.com/schemas/sitemap-news/0.9"',
  'xmlns:xhtml="http://www.w3.org/1999/xhtml"',
].join(" ");

const absolute = (loc) => (loc.startsWith("/") ? H + loc : loc);

export const url = (loc, inner = "") => `<url><loc>${absolute(loc)}</loc>${inner}</url>`;
export const alternate = (code, loc) => `<xhtml:link rel="alternate" hreflang="${code}" href="${absolute(loc)}"/>`;

/** A sitemap whose first record is on line 3, and each further one on the next. */
export const urlset = (...records) =>
  `${DECLARATION}\n<urlset ${XMLNS} ${EXTENSIONS}>\n${records.join("\n")}\n</urlset>\n`;
export const indexOf = (rows) => `${DECLARATION}\n<sitemapindex ${XMLNS}>\n${rows}\n</sitemapindex>\n`;
export const index = (...locs) =>
  indexOf(locs.map((loc) => `<sitemap><loc>${absolute(loc)}</loc></sitemap>`).join("\n"));

export const fileWith = (content, name = "sitemap.xml") => join(folder({ [name]: content }), name);

/** All that `read` gives for a target, and the error that it ends with, if any. */
export async function readAll(target, options = {}) {
  const [entries, findings] = [[], []];
  let error: unknown;
  try {
    for await (const entry of read(target, { ...options, onFinding: (found) => findings.push(found) }))
      entries.push(entry);
  } catch (thrown) {
    error = thrown;
  }
  return { entries, locs: entries.map(({ loc }) => loc.replace(H, "")), findings, error };
}

/** Each finding as `rule@line`. */
export const placed = ({ findings }) => findings.map(({ rule, line }) => (line ? `${rule}@${line}` : rule));

export const findingsIn = async (content, options = {}) => placed(await check(fileWith(content), options));
