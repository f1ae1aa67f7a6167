import { existsSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { audit, build } from "sitemapsmith";
import { expect, test } from "vitest";
import { folder, html, writeFiles } from "../support/folder.js";
import { word } from "../support/outage-site.js";
import { serve } from "../support/server.js";
import { canonical, page, SITE } from "./site.js";

function pagesOf(site) {
  const links = [
    "en/about.html",
    "it/about.html",
    "café & bar.html",
    "blog/",
    "blog/post.html",
    "guide.pdf",
    "old.html",
  ];
  return {
    "index.html": page("Home", { links }),
    "en/about.html": page("About"),
    "it/about.html": page("Chi siamo"),
    "café & bar.html": html({ body: `<main><p>Coffee.</p><img src="${site}/cup%20one.png" alt="A cup"></main>` }),
    "cup one.png": "",
    "blog/index.html": page("Blog"),
    "blog/post.html": page("Post", { head: '<meta property="article:modified_time" content="2025-03-01T08:30:00Z">' }),
    "copy.html": page("Copy", { head: canonical(`${site}/blog/`) }),
    "old.html": '<meta http-equiv="refresh" content="0; url=blog/">',
    "draft.html": page("Draft", { head: '<meta name="robots" content="noindex">' }),
    "404.html": page("Page not found"),
    "guide.pdf": "%PDF",
  };
}

test.each([
  ["the defaults", SITE, {}],
  ["file URLs", SITE, { urlStyle: "file" }],
  ["clean URLs", SITE, { urlStyle: "clean" }],
  ["slash URLs", SITE, { urlStyle: "slash" }],
  ["a base path", `${SITE}/docs`, { urlStyle: "clean", images: true }],
  ["languages", SITE, { languages: ["en", "it"], xDefault: "en", splitBy: "language" }],
  ["images, documents and a page for people", SITE, { images: true, documents: true, html: true }],
  ["a gzipped index", SITE, { gzip: true, maxUrls: 2 }],
  ["a text sitemap", SITE, { format: "txt" }],
  ["Latin-1 escapes", SITE, { urlCharset: "iso-8859-1" }],
])("a folder built with %s passes its audit without a finding", async (_name, site, options) => {
  const root = folder(pagesOf(site));
  const { urls } = await build({ site, sources: [root], state: false, robots: site === SITE, ...options });
  const result = await audit(root, { site });
  expect(result.findings).toEqual([]);
  expect(result.coverage).toEqual({ both: urls, onlyListed: 0, onlyLinked: 0, complete: true });
});

test("a URL style that overrules the canonicals gives no error", async () => {
  const root = folder({
    "index.html": page("Home", { links: ["a.html"] }),
    "a.html": page("A", { head: canonical(`${SITE}/a.html`) }),
  });
  await build({ site: SITE, sources: [root], state: false, urlStyle: "clean" });
  expect((await audit(root, { site: SITE })).summary.errors).toBe(0);
});

test("a crawled site passes its audit without a finding", async () => {
  const root = folder();
  const { origin: site } = await serve((request, response) => {
    const file = join(root, decodeURIComponent(request.url).replace(/\/$/, "/index.html"));
    const type = { ".html": "text/html", ".pdf": "application/pdf" }[extname(file)] ?? "application/octet-stream";
    if (existsSync(file)) response.writeHead(200, { "content-type": type }).end(readFileSync(file));
    else response.writeHead(404).end();
  });
  writeFiles(root, pagesOf(site));
  const { urls } = await build({ sources: [site], out: root, state: false, robots: true, images: true, maxUrls: 4 });
  const result = await audit(site);
  expect(result.findings).toEqual([]);
  expect(result.outcomes.indexable).toBe(urls);
});

test("a dozen edits in one deploy share a time, and a list's stamp is still reported", async () => {
  const names = Array.from({ length: 40 }, (_, at) => word(at));
  const pages = (count, text) =>
    Object.fromEntries(names.slice(0, count).map((name) => [`${name}.html`, page(name + text)]));
  const root = folder({ ...pages(40, ""), "index.html": page("Home", { links: names.map((name) => `${name}.html`) }) });
  const options = { site: SITE, sources: [root], out: root, state: join(folder(), "site.state"), robots: true };
  await build(options);
  writeFiles(root, pages(12, "ish"));
  expect((await build(options)).dated).toBe(12);
  expect((await audit(root, { site: SITE })).findings).toEqual([]);

  const stamped = names.map((name) => ({ loc: `/${name}.html`, lastmod: "2025-03-01T08:30:00.123Z" }));
  await build({ ...options, sources: [stamped] });
  expect((await audit(root, { site: SITE })).counts["lastmod-uniform"]).toBe(1);
});
