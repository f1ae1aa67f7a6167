import { build } from "sitemapsmith";
import { onTestFinished } from "vitest";
import { folder, html, locsIn, textOf } from "./folder.js";

const HTML = { "content-type": "text/html; charset=utf-8" };

/** A page with some text and these links. */
export function page(text, links = [], head = "") {
  const anchors = links.map((href) => `<a href="${href.replaceAll("&", "&amp;")}">link</a>`).join(" ");
  return html({ title: text, head, body: `<main><p>${text}</p>${anchors}</main>` });
}

/** A route that answers with this status, and these headers and body. */
export function reply(status, headers = {}, body = "") {
  return (_, response) => response.writeHead(status, { ...HTML, ...headers }).end(body);
}

export const redirect = (location, status = 301) => reply(status, { location });

/** A listener for sites without end. `pageAt` takes a `URL` and gives a body, a route, or nothing for a 404. */
export function generated(pageAt) {
  return (request, response) => {
    const found = pageAt(new URL(request.url, "http://site.test")) ?? reply(404);
    (typeof found === "function" ? found : reply(200, {}, found))(request, response);
  };
}

/** Works in a new folder until the test ends, since a crawl keeps its journal and state in the current one. */
export function enterFolder() {
  const [before, cwd] = [process.cwd(), folder()];
  process.chdir(cwd);
  onTestFinished(() => process.chdir(before));
  return cwd;
}

/** Builds from a crawl into `out`. Adds the sitemap's `xml`, its `paths`, the `reasons` by path and the `rules` found. */
export async function crawl(start, options = {}) {
  const result = await build({ sources: [start], out: "out", explain: true, ...options });
  const xml = textOf(result.out, "sitemap.xml");
  const pathOf = (url) => url.replace(new URL(result.site).origin, "").replaceAll("&amp;", "&");
  return {
    ...result,
    xml,
    paths: locsIn(xml).map(pathOf).sort(),
    reasons: Object.fromEntries(result.leftOut.map(({ url, reason }) => [pathOf(url), reason])),
    rules: result.findings.map(({ rule, url }) => (url ? `${rule} ${pathOf(url)}` : rule)).sort(),
  };
}

export const timesAsked = (server, path) => server.requests.filter(({ url }) => url === path).length;

/** A tree of `size` pages in which each links to its five children, its parent and the home page. */
export function treePage(size, { pathname }) {
  const number = pathname === "/" ? 0 : Number(/^\/p\/(\d+)$/.exec(pathname)?.[1]);
  if (!(number < size)) return undefined;
  const others = [1, 2, 3, 4, 5].map((child) => number * 5 + child).concat(Math.floor((number - 1) / 5));
  return page(`Page ${number}`, ["/", ...others.filter((other) => other > 0 && other < size).map((n) => `/p/${n}`)]);
}
