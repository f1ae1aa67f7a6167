import { brotliCompressSync, gzipSync } from "node:zlib";
import { generated, page, redirect, reply } from "./crawl.js";
import { html } from "./folder.js";

const FILTERS = ["colour", "size", "brand", "fit", "fabric", "season"];

function calendar({ pathname }) {
  const [, year, month] = /^\/calendar\/(\d+)-(\d+)$/.exec(pathname) ?? [];
  if (!year) return undefined;
  const shifted = (by) => `/calendar/${new Date(Date.UTC(year, month - 1 + by)).toISOString().slice(0, 7)}`;
  return page(`No events in ${month}/${year}`, [shifted(-1), shifted(1)]);
}

function shop({ pathname, searchParams, search }) {
  if (pathname !== "/shop") return undefined;
  const links = FILTERS.filter((name) => !searchParams.has(name)).flatMap((name) =>
    ["a", "b", "c"].map((value) => `/shop${search === "" ? "?" : `${search}&`}${name}=${value}`),
  );
  return page("Shop", links, '<link rel="canonical" href="/shop">');
}

function maze({ pathname }) {
  if (!pathname.startsWith("/maze.php")) return undefined;
  return page("Maze", ["left/", "right/", "up/"], '<link rel="canonical" href="/maze.php/">');
}

/** A listener for a small site with every trap that a crawler should get past. `ask` lets a test delay each reply. */
export function trapSite(ask = (answer) => answer()) {
  let sessions = 0;
  let busy = true;
  const routes = {
    "/robots.txt": reply(
      200,
      { "content-type": "text/plain" },
      "User-agent: *\nDisallow: /private/\nAllow: /private/open\n\nUser-agent: Googlebot\nDisallow: /private/\nAllow: /private/open\nDisallow: /not-for-google\n",
    ),
    "/plain": page("Plain", ["/plain#part", "/plain?utm_source=news", "mailto:a@site.test", "javascript:void(0)"]),
    "/caf%C3%A9%20menu": page("Menu"),
    "/item?id=1": page("Item one"),
    "/item?id=2": page("Item two"),
    "/based/page": page("Based", ["leaf"], '<base href="/elsewhere/">'),
    "/elsewhere/leaf": page("Leaf"),
    "/nofollow-link": html({ body: '<p>Text</p><a rel="sponsored nofollow" href="/hidden">x</a>' }),
    "/nofollow-page": page("No follow", ["/hidden"], '<meta name="robots" content="nofollow">'),
    "/hidden": page("Hidden"),
    "/noindex": page("No index", ["/behind-noindex"], '<meta name="googlebot" content="NONE, follow">'),
    "/noindex-follow": page("No index", ["/behind-noindex"], '<meta name="robots" content="NOINDEX">'),
    "/behind-noindex": page("Behind"),
    "/noindex-header": reply(200, { "x-robots-tag": ["bingbot: nofollow", "googlebot: noindex"] }, page("Header")),
    "/other-bot": reply(200, { "x-robots-tag": ["otherbot: noindex", "max-image-preview:none"] }, page("Other bot")),
    "/copy": page("Original", [], '<link rel="canonical" href="/original">'),
    "/original": page("Original"),
    "/header-copy": reply(200, { link: '</header-original>; rel="canonical"' }, page("By header")),
    "/header-original": page("By header"),
    "/en": page(
      "Hello",
      [],
      '<link rel="alternate" hreflang="en" href="/en"><link rel="alternate" hreflang="it" href="/it">',
    ),
    "/it": reply(200, { link: "</en>; rel=alternate; hreflang=en, </it>; rel=alternate; hreflang=it" }, page("Ciao")),
    "/old": redirect("/older", 302),
    "/older": redirect("/new"),
    "/new": page("New"),
    "/refresh": page("Moved", [], '<meta http-equiv="refresh" content="0; url=/refreshed">'),
    "/refreshed": page("Refreshed"),
    "/loop-a": redirect("/loop-b"),
    "/loop-b": redirect("/loop-a"),
    "/gone": reply(410),
    "/soft": html({ title: "Page not found", body: "<h1>Page not found</h1>" }),
    "/broken": reply(500, { "retry-after": "0" }),
    "/busy": (request, response) => {
      (busy ? reply(503, { "retry-after": "0" }) : reply(200, {}, page("Busy")))(request, response);
      busy = false;
    },
    "/gzip": reply(200, { "content-encoding": "gzip" }, gzipSync(page("Gzip", ["/brotli"]))),
    "/brotli": reply(200, { "content-encoding": "br" }, brotliCompressSync(page("Brotli", ["/latin"]))),
    "/latin": reply(
      200,
      { "content-type": "text/html; charset=iso-8859-1" },
      Buffer.from(page("Latin", ["/größe"]), "latin1"),
    ),
    "/gr%C3%B6%C3%9Fe": page("Size"),
    "/private/open": page("Open"),
    "/private/secret": page("Secret"),
    "/not-for-google": page("Not for Google"),
    "/folder/": page("Folder"),
    "/folder/index.html": page("Folder"),
    "/guide.pdf": reply(200, { "content-type": "application/pdf" }, "%PDF-1.4"),
    "/feed": reply(200, { "content-type": "application/rss+xml" }, "<rss/>"),
  };
  const linked = [
    ...["/plain", "/café menu", "/item?id=1", "/based/page", "/nofollow-link", "/nofollow-page", "/noindex"],
    ...["/noindex-follow", "/noindex-header", "/other-bot", "/copy", "/header-copy", "/en", "/old", "/refresh"],
    ...["/loop-a", "/gone", "/missing", "/soft", "/broken", "/busy", "/gzip", "/private/open", "/private/secret"],
    ...["/not-for-google", "/folder/", "/folder/index.html", "/guide.pdf", "/photo.jpg", "/feed"],
    ...["/calendar/2026-01", "/shop", "/maze.php/", "/bounce/0"],
  ];
  const pageAt = (url) => {
    if (url.pathname === "/") return page("Home", [...linked, `/item?id=2&PHPSESSID=${++sessions}`]);
    if (url.pathname.startsWith("/bounce/")) return redirect(`/bounce/${Number(url.pathname.slice(8)) + 1}`);
    return routes[url.pathname + url.search] ?? calendar(url) ?? shop(url) ?? maze(url);
  };
  return (request, response) => ask(() => generated(pageAt)(request, response));
}
