import { join } from "node:path";
import { openSitemap } from "sitemapsmith/store";
import { expect, onTestFinished, test, vi } from "vitest";
import { folder, html } from "../support/folder.js";
import { faultsOf, filesOf, listedBy, paths, SITE } from "../support/served.js";
import { serveRoutes } from "../support/server.js";

const page = (text, head = "") => html({ head, body: `<main><p>${text}</p></main>` });
const answer = (status, headers) => (_, response) => response.writeHead(status, headers).end();

/** A store whose site is served from `routes` on loopback. */
async function siteOf(routes, options) {
  const { origin, requests } = await serveRoutes(routes);
  const store = join(folder(), "sitemap.db");
  const sitemap = await openSitemap({ site: SITE, store, fetchFrom: origin, ...options });
  onTestFinished(() => sitemap.close());
  const xml = async () => (await filesOf(sitemap.handler))["sitemap.xml"];
  return { ...sitemap, requests, xml };
}

function setClock(date) {
  vi.stubEnv("SOURCE_DATE_EPOCH", String(Date.parse(date) / 1000));
  onTestFinished(() => vi.unstubAllEnvs());
}

test("a page is dated when it is first seen, and again only when its content changes", async () => {
  const routes = { "/a": page("First.") };
  const { refresh, xml } = await siteOf(routes);
  setClock("2024-01-01");
  expect(await refresh(["/a"])).toMatchObject({ added: 1, leftOut: [] });
  setClock("2024-02-02");
  routes["/a"] = page("First.", '<script src="/app.2.js"></script>');
  expect(await refresh(["/a"])).toMatchObject({ unchanged: 1 });
  expect(await xml()).toContain("<lastmod>2024-01-01T00:00:00Z<");
  routes["/a"] = page("Second.");
  expect(await refresh(["/a"])).toMatchObject({ changed: 1 });
  expect(await xml()).toContain("<lastmod>2024-02-02T00:00:00Z<");
});

test("pages that should not be listed are removed, each with its reason", async () => {
  const { upsert, refresh, handler } = await siteOf({
    "/robots.txt": "User-agent: *\nDisallow: /blocked",
    "/kept": page("Kept."),
    "/hidden": page("Hidden.", '<meta name="robots" content="noindex">'),
    "/copy": page("Copy.", `<link rel="canonical" href="${SITE}/kept">`),
    "/moved": answer(301, { location: "/kept" }),
    "/guide.pdf": "%PDF-1.7",
  });
  const urls = ["/kept", "/hidden", "/copy", "/moved", "/gone", "/blocked", "/guide.pdf"];
  await upsert(urls);
  const { leftOut } = await refresh(urls);
  const reasons = ["noindex", "not-canonical", "redirect", "status", "blocked", "not-a-page"];
  expect(leftOut.map(({ reason }) => reason)).toEqual(reasons);
  expect(await listedBy(handler)).toEqual(["/kept", "/guide.pdf"]);
});

test("a page that cannot be read changes nothing", async () => {
  const routes = { "/new": page("New."), "/down": answer(503, { "retry-after": "0" }) };
  const { upsert, refresh, handler } = await siteOf(routes);
  await upsert(["/down"]);
  await expect(refresh(["/new", "/down"])).rejects.toThrow(`${SITE}/down could not be read: it answers 503`);
  routes["/robots.txt"] = routes["/down"];
  const refusal = {
    code: "unreadable",
    message: expect.stringMatching(/robots.txt.*503/),
  };
  await expect(refresh(["/new"])).rejects.toMatchObject(refusal);
  expect(await listedBy(handler)).toEqual(["/down"]);
});

test("nothing outside the site is fetched, by name or by redirect", async () => {
  const other = await serveRoutes({ "/": page("Other.") });
  const { refresh, requests } = await siteOf({ "/away": answer(302, { location: other.origin }) });
  await expect(refresh(["/away", other.origin])).rejects.toMatchObject({ code: "invalid-entry" });
  await expect(refresh(paths(1001))).rejects.toMatchObject({ code: "too-large" });
  expect(requests).toEqual([]);
  expect((await refresh(["/away"])).leftOut).toMatchObject([{ reason: "redirect" }]);
  expect(other.requests).toEqual([]);
});

test("fields that were given stay, and those of the page follow the page", async () => {
  const links = '<link rel="alternate" hreflang="en" href="/en"><link rel="alternate" hreflang="it" href="/it">';
  const routes = { "/en": page('Shoes <img src="/own.png">', links), "/it": page("Scarpe", links) };
  const { upsert, refresh, xml, handler } = await siteOf(routes, { images: true });
  await upsert([{ loc: "/en", priority: 0.9, images: "/given.png" }]);
  await refresh(["/en", "/it"]);
  expect((await xml()).match(/hreflang/g)).toHaveLength(4);
  expect(await faultsOf(handler)).toEqual([]);
  Object.assign(routes, { "/en": page('Shoes <img src="/own.png">'), "/it": page("Scarpe") });
  await refresh(["/en", "/it"]);
  expect(await xml()).not.toContain("hreflang");
  expect(await xml()).toContain(`<priority>0.9</priority><image:image><image:loc>${SITE}/given.png<`);
});

test("a page is listed at the address that a build would give it", async () => {
  const { upsert, refresh, handler } = await siteOf({ "/a/index.html": page("A.") });
  await upsert(["/a/index.html"]);
  await refresh(["/a/index.html"]);
  expect(await listedBy(handler)).toEqual(["/a/"]);
});

test("a slow look at a page does not undo a later one", async () => {
  const waiting = [];
  const routes = { "/a": (_, response) => waiting.push(response) };
  const { upsert, refresh, handler } = await siteOf(routes);
  await upsert(["/"]);
  const first = refresh(["/a"]);
  await vi.waitFor(() => expect(waiting).toHaveLength(1), { timeout: 20_000 });
  delete routes["/a"];
  const second = refresh(["/a"]);
  await refresh(["/unrelated"]);
  waiting[0].writeHead(200, { "content-type": "text/html" }).end(page("Old."));
  await Promise.all([first, second]);
  expect(await listedBy(handler)).toEqual(["/"]);
});
