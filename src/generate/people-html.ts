import { decodePath } from "../base/address.js";
import { HTML_GENERATOR } from "../page/page.js";
import { escapeXml } from "../protocol/escape.js";
import { xmlSafe } from "../protocol/fields.js";
import type { Site } from "../protocol/site.js";

export interface PageLink {
  loc: string;
  title?: string;
}

const STYLE = `:root{color-scheme:light dark}
body{font:1rem/1.6 system-ui,sans-serif;max-width:60rem;margin:2rem auto;padding:0 1rem;overflow-wrap:anywhere}
ul{columns:18rem;padding-left:1.2rem}li{break-inside:avoid}`;

const text = (raw: string): string => escapeXml(xmlSafe(raw));

/** A static page of links for people, with a section for each top folder. */
export function htmlPage(site: Site, links: readonly PageLink[]): string {
  const sections = new Map<string, string[]>([["", []]]);
  for (const { loc, title } of links.toSorted((a, b) => (a.loc < b.loc ? -1 : 1))) {
    const folder = /^\/([^/]+)\//.exec(site.pathOf(loc))?.[1] ?? "";
    const items = sections.get(folder) ?? [];
    items.push(
      `<li><a href="${escapeXml(loc)}">${text(title || decodePath(loc.slice(site.base.length - 1)))}</a></li>\n`,
    );
    sections.set(folder, items);
  }
  const body = [...sections]
    .filter(([, items]) => items.length > 0)
    .map(([folder, items]) => `${folder && `<h2>${text(decodePath(folder))}</h2>\n`}<ul>\n${items.join("")}</ul>\n`);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
${HTML_GENERATOR}
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="robots" content="noindex, follow">
<title>Sitemap of ${text(new URL(site.base).host)}</title>
<style>${STYLE}</style>
</head>
<body>
<main>
<h1>Sitemap</h1>
${body.join("")}</main>
</body>
</html>
`;
}
