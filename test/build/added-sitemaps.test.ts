import { existsSync } from "node:fs";
import { join } from "node:path";
import { audit, build, check } from "sitemapsmith";
import { expect, test } from "vitest";
import { project, rulesOf, SITE } from "../support/build.js";
import { cli } from "../support/cli.js";
import { html, writeFiles } from "../support/folder.js";
import { serveRoutes } from "../support/server.js";

const NAMESPACE = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"';
const urlset = (...urls) =>
  `<urlset ${NAMESPACE}>${urls.map((url) => `<url><loc>${url}</loc></url>`).join("")}</urlset>`;
const index = (...urls) =>
  `<sitemapindex ${NAMESPACE}>${urls.map((url) => `<sitemap><loc>${url}</loc></sitemap>`).join("")}</sitemapindex>`;
const redirect = (location) => (_, response) => response.writeHead(301, { location }).end();

/** A shop whose server also has a blog. */
async function shop() {
  const routes = {};
  const { origin, requests } = await serveRoutes(routes);
  Object.assign(routes, {
    "/blog/sitemap.xml": index(`${origin}/blog/posts.xml`, `${origin}/blog/?map=tags&page=1`.replace("&", "&amp;")),
    "/blog/posts.xml": urlset(`${origin}/blog/one`),
    "/blog/?map=tags&page=1": urlset(`${origin}/blog/tag`),
  });
  const site = project({ site: origin });
  const named = () => site.listed().map((loc) => loc.replace(origin, ""));
  return { ...site, origin, routes, requests, named };
}

test("an added sitemap stands in the index beside ours, without a lastmod", async () => {
  const { build, named, text } = await shop();
  const result = await build([[{ loc: "/a", lastmod: "2024-01-01" }]], { addSitemap: ["/blog/posts.xml"] });
  expect(named()).toEqual(["/sitemap-1.xml", "/blog/posts.xml"]);
  expect(text().match(/<lastmod>/g)).toHaveLength(1);
  expect(result).toMatchObject({ urls: 1, findings: [] });
});

test("an added index is replaced by its sitemaps, and the live result passes check", async () => {
  const { build, named, routes, text, origin } = await shop();
  const { notes } = await build([["/a"]], { addSitemap: ["/blog/sitemap.xml", "/blog/posts.xml"] });
  expect(named()).toEqual(["/sitemap-1.xml", "/blog/?map=tags&amp;page=1", "/blog/posts.xml"]);
  expect(notes).toContainEqual(expect.stringContaining("is an index, so ours names its 2 sitemaps"));
  Object.assign(routes, { "/sitemap.xml": text(), "/sitemap-1.xml": text("sitemap-1.xml") });
  expect((await check(`${origin}/sitemap.xml`)).summary).toEqual({ files: 4, urls: 3, errors: 0, warnings: 0 });
});

test("a sitemap that redirects is named where it answers", async () => {
  const { build, named, routes } = await shop();
  routes["/blog/old.xml"] = redirect("/blog/posts.xml");
  await build([["/a"]], { addSitemap: ["/blog/old.xml"] });
  expect(named()).toEqual(["/sitemap-1.xml", "/blog/posts.xml"]);
});

test("a sitemap on a preview server is named at its public address", async () => {
  const { origin } = await serveRoutes({
    "/blog/sitemap.xml": index(`${SITE}/blog/posts.xml`),
    "/blog/posts.xml": urlset(`${SITE}/blog/one`),
  });
  const site = project();
  await site.build([["/a"]], { addSitemap: [`${origin}/blog/sitemap.xml`] });
  expect(site.listed()).toEqual(["/sitemap-1.xml", "/blog/posts.xml"]);
});

test("the folder passes check and audit without a request, and they say what they did not read", async () => {
  const { build, out, origin, requests } = await shop();
  writeFiles(out, { "index.html": html() });
  await build([out], { addSitemap: ["/blog/sitemap.xml"] });
  requests.length = 0;
  for (const { findings, notes } of [await check(out, { site: origin }), await audit(out, { site: origin })]) {
    expect(findings).toEqual([]);
    expect(notes).toContainEqual(expect.stringContaining("names 2 sitemaps of other systems"));
  }
  expect(await cli(["list", out])).toMatchObject({ code: 0, stderr: expect.stringContaining("of other systems") });
  expect(requests).toEqual([]);
});

test("another build's sitemap in our folder is neither counted nor removed", async () => {
  const site = await shop();
  await build({ site: `${site.origin}/docs/`, sources: [["a", "b"]], out: join(site.out, "docs"), state: false });
  site.routes["/docs/sitemap.xml"] = site.text("docs/sitemap.xml");
  await site.build([["/a"]], { addSitemap: ["/docs/sitemap.xml"], state: false });
  const { changes, removedFiles } = await site.build([["/a"]], { state: false });
  expect({ changes, removedFiles }).toEqual({
    changes: { added: 0, changed: 0, removed: 0 },
    removedFiles: ["sitemap-1.xml"],
  });
  expect(existsSync(join(site.out, "docs/sitemap.xml"))).toBe(true);
});

test("a crawl does not take the added sitemap's pages from the live index", async () => {
  const { build, routes, text, origin } = await shop();
  Object.assign(routes, { "/": html(), "/blog/one": html({ title: "One", body: "<p>A post.</p>" }) });
  await build([origin], { addSitemap: ["/blog/posts.xml"] });
  Object.assign(routes, { "/sitemap.xml": text(), "/sitemap-1.xml": text("sitemap-1.xml") });
  expect(await build([origin], { addSitemap: ["/blog/posts.xml"] })).toMatchObject({ urls: 1, findings: [] });
});

test("URLs that both sitemaps list are one warning", async () => {
  const { build } = await shop();
  const result = await build([["/a", "/blog/one", "/blog/tag"]], { addSitemap: ["/blog/sitemap.xml"] });
  expect(rulesOf(result)).toEqual(["loc-duplicate"]);
  expect(result.findings[0].message).toContain("2 URLs are both");
});

test.each([
  ["is missing", "/blog/none.xml", /404/],
  ["is a page", "/blog/page.xml", /HTML/],
  ["is empty", "/blog/empty.xml", /lists no URL/],
  ["has a missing part", "/blog/broken.xml", /could not be read whole/],
  ["is on another host", "https://blog.e.test/sitemap.xml", /all that the index may name/],
  ["is our own", "/sitemap.xml", /which this build writes itself/],
  ["has the name of one of our files", "/sitemap-1.xml", /would write a file of that name/],
])("an added sitemap that %s fails the build and keeps the old files", async (_, added, reason) => {
  const { build, routes, snapshot, origin } = await shop();
  Object.assign(routes, {
    "/blog/page.xml": html(),
    "/blog/empty.xml": urlset(),
    "/blog/broken.xml": index(`${origin}/blog/posts.xml`, `${origin}/blog/none.xml`),
    "/sitemap.xml": urlset(`${origin}/a`),
    "/sitemap-1.xml": urlset(`${origin}/z`),
  });
  await build([["/a"]]);
  const before = snapshot();
  await expect(build([["/a", "/b"]], { addSitemap: [added] })).rejects.toThrow(reason);
  expect(snapshot()).toEqual(before);
});
