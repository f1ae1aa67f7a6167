import { folder, html, writeFiles } from "./folder.js";

export const SITE = "https://www.shop.test";

/** The files of a site whose home page links to each page. `pages` maps paths to their lastmod, or to nothing. */
function filesOf(pages) {
  const all = { "/": undefined, ...pages };
  const links = Object.keys(pages).map((path) => `<a href="${path}">${path}</a>`);
  const entry = ([path, lastmod]) =>
    `<url><loc>${encodeURI(SITE + path)}</loc>${lastmod ? `<lastmod>${lastmod}</lastmod>` : ""}</url>`;
  const page = (path) => html({ title: path, body: `<p>All about ${path}</p>${path === "/" ? links.join("") : ""}` });
  return {
    ...Object.fromEntries(Object.keys(all).map((path) => [`${path.slice(1)}index.html`, page(path)])),
    "robots.txt": `Sitemap: ${SITE}/sitemap.xml\n`,
    "sitemap.xml": `<?xml version="1.0" encoding="UTF-8"?>\n<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n${Object.entries(all).map(entry).join("\n")}\n</urlset>\n`,
  };
}

const asMap = (pages) => (Array.isArray(pages) ? Object.fromEntries(pages.map((path) => [path, undefined])) : pages);

/** A folder with a faultless site. It is audited offline, so its address is never requested. */
export function siteWith(pages) {
  const root = folder(filesOf(asMap(pages)));
  return { root, rewrite: (later) => writeFiles(root, filesOf(asMap(later))) };
}

const pathOf = (url) => decodeURI(url.slice(SITE.length));

/** By path, for each listed page: whether it is indexed, or undefined if that is unknown. */
export function indexedIn({ pages }) {
  return Object.fromEntries(pages.filter(({ listed }) => listed).map(({ url, indexed }) => [pathOf(url), indexed]));
}

export function storyIn({ pages }, path) {
  return pages.find(({ url }) => pathOf(url) === path)?.story;
}

export function findingsIn({ findings }) {
  return findings.map(({ rule, url }) => `${rule} ${pathOf(url)}`).sort();
}
