import { html } from "../support/folder.js";
import { serveRoutes } from "../support/server.js";

export const SITE = "https://example.com";

const NAMESPACES = [
  'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"',
  'xmlns:xhtml="http://www.w3.org/1999/xhtml"',
  'xmlns:image="http://www.google.com/schemas/sitemap-image/1.1"',
  'xmlns:video="http://www.google.com/schemas/sitemap-video/1.1"',
].join(" ");

export function wrapUrls(xml) {
  return `<?xml version="1.0" encoding="UTF-8"?>\n<urlset ${NAMESPACES}>\n${xml}\n</urlset>\n`;
}

/** One row a line, from line 3. A row is a path, or a path and the XML that follows its `<loc>`. */
export function sitemap(site, rows) {
  const url = ([path, rest = ""]) => `<url><loc>${site}${path}</loc>${rest}</url>`;
  return wrapUrls(rows.map((row) => url([row].flat())).join("\n"));
}

export const robots = (site, rules = "") => `${rules}\nSitemap: ${site}/sitemap.xml\n`;
export const image = (url) => `<image:image><image:loc>${url}</image:loc></image:image>`;
export const alternate = (code, url) => `<xhtml:link rel="alternate" hreflang="${code}" href="${url}"/>`;
export const canonical = (url) => `<link rel="canonical" href="${url}">`;

export function page(title, { links = [], head = "" } = {}) {
  const anchors = links.map((href) => `<a href="${href}">More</a>`).join(" ");
  return html({ title, head, body: `<h1>${title}</h1><p>All about ${title}.</p>${anchors}` });
}

/** A route that answers with this status. `Retry-After` keeps the waits between attempts short. */
export function reply(status, headers = {}, body = "") {
  return (_request, response) => response.writeHead(status, { "retry-after": "0", ...headers }).end(body);
}

/** Serves the routes that `routesFor(origin)` gives. */
export async function serveSite(routesFor) {
  const routes = {};
  const server = await serveRoutes(routes);
  Object.assign(routes, routesFor(server.origin));
  return server;
}

/** Every finding as `rule path`, sorted. */
export function found({ findings }, site = SITE) {
  return findings.map(({ rule, url }) => `${rule} ${url?.replace(site, "") ?? ""}`.trim()).sort();
}
