import type { BuildOptions } from "../../options/build.js";
import { escapeXml } from "../../protocol/escape.js";
import { NAMESPACES } from "../../protocol/namespaces.js";
import { ADDED_ROW, type FileRole, generatorComment } from "../../protocol/own-mark.js";
import { EXTENSIONS } from "./entry-xml.js";

export type DocumentOptions = Pick<BuildOptions, "protocol" | "stylesheet">;

export const URLSET_END = "</urlset>\n";

function prolog(role: FileRole, { stylesheet }: DocumentOptions): string {
  const head = `<?xml version="1.0" encoding="UTF-8"?>\n${generatorComment(role)}\n`;
  if (stylesheet === undefined) return head;
  const type = /\.css(?:$|\?)/i.test(stylesheet) ? "text/css" : "text/xsl";
  return `${head}<?xml-stylesheet type="${type}" href="${escapeXml(stylesheet)}"?>\n`;
}

function namespace({ protocol }: DocumentOptions): string {
  return protocol === "0.84" ? NAMESPACES.legacy : NAMESPACES.sitemap;
}

/** All that comes before the first entry. `extensions` holds the bits of `EXTENSIONS`. */
export function urlsetStart(extensions: number, role: FileRole, options: DocumentOptions = {}): string {
  const declarations = (["image", "video", "news", "xhtml"] as const)
    .filter((prefix) => extensions & EXTENSIONS[prefix])
    .map((prefix) => ` xmlns:${prefix}="${NAMESPACES[prefix]}"`);
  return `${prolog(role, options)}<urlset xmlns="${namespace(options)}"${declarations.join("")}>\n`;
}

/** A file around `<url>` elements. Users' text in them is escaped, so only an element can look like one. */
export function urlsetXml(entries: string, role: FileRole, options: DocumentOptions): string {
  const used = Object.entries(EXTENSIONS).filter(([prefix]) => entries.includes(`<${prefix}:`));
  return (
    urlsetStart(
      used.reduce((all, [, bit]) => all | bit, 0),
      role,
      options,
    ) +
    entries +
    URLSET_END
  );
}

/** `added` are other systems' sitemaps. They have no lastmod, which would go stale between our builds. */
export function indexXml(
  files: readonly { loc: string; lastmod?: string }[],
  options: DocumentOptions = {},
  added: readonly string[] = [],
): string {
  const rows = files.map(
    ({ loc, lastmod }) =>
      `<sitemap><loc>${escapeXml(loc)}</loc>${lastmod ? `<lastmod>${lastmod}</lastmod>` : ""}</sitemap>\n`,
  );
  for (const loc of added) rows.push(`${ADDED_ROW}<loc>${escapeXml(loc)}</loc></sitemap>\n`);
  return `${prolog("main", options)}<sitemapindex xmlns="${namespace(options)}">\n${rows.join("")}</sitemapindex>\n`;
}
