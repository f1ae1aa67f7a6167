import { gzipSync } from "node:zlib";
import { check } from "sitemapsmith";
import { describe, expect, test } from "vitest";
import { project, rulesOf } from "../support/build.js";
import { folder, writeFiles } from "../support/folder.js";
import { serveRoutes } from "../support/server.js";
import { fileWith, findingsIn, H, placed, readAll, url, urlset } from "../support/sitemaps.js";

describe("an address that a template got wrong", () => {
  test.each([
    "//",
    "//notes/",
    "/a//b.html",
    "/blog/%5Bslug%5D",
    "/blog/%5b%5b...all%5d%5d/",
    "/blog/%5Bslug%5D.html",
    "/team/:name/edit",
    "/p/%3Cint:id%3E",
    "/p/%7B%7B%20page.slug%20%7D%7D",
    "/p/$%7Bid%7D",
    "/undefined",
    "/undefined/a",
    "/a?id=undefined",
    "/a/%5Bobject%20Object%5D",
  ])("%s is suspect to check and to build, which still lists it", async (path) => {
    expect(await findingsIn(urlset(url("/first"), url(path)))).toEqual(["loc-suspect@4"]);
    const site = project();
    expect(rulesOf(await site.build([[H + path]]))).toEqual(["loc-suspect"]);
    expect(site.listed()).toEqual([path]);
  });

  test.each([
    "/web/2020/https://other.test/a",
    "/go?to=//other.test",
    "/wiki/Help:Contents",
    "/undefined-behaviour",
    "/what-is-undefined",
    "/%5Bdraft%5D-notes",
    "/%5B2020%5D/",
    "/a?f%5Bsize%5D=1",
    "/.well-known/a.b/c.d",
  ])("%s is an ordinary address", async (path) => {
    expect(await findingsIn(urlset(url("/first"), url(path)))).toEqual([]);
  });

  test("is still reported after --fix has escaped it", async () => {
    const { fixed, counts } = await check(fileWith(urlset(url("/blog/[slug]"))), { fix: true });
    expect([fixed[0].repairs, counts]).toEqual([{ "loc-unescaped": 1 }, { "loc-suspect": 1 }]);
  });
});

describe("a Sitemap line", () => {
  test.each(["/sitemap.xml", "sitemap.xml", "e.test/sitemap.xml", "http://localhost:3000/sitemap.xml"])(
    "%s cannot be followed, and the hint gives the right one",
    async (line) => {
      const root = folder({ "sitemap.xml": urlset(url("/a")), "robots.txt": `User-agent: *\nSitemap: ${line}` });
      for (const site of [H, undefined]) {
        const { findings } = await check(root, { site });
        expect(findings).toMatchObject([
          { rule: "robots-sitemap-line", line: 2, hint: `Write: Sitemap: ${H}/sitemap.xml` },
        ]);
      }
    },
  );

  test("may name a loopback host on a loopback site, but may not be relative there", async () => {
    const routes = {};
    const { origin } = await serveRoutes(routes);
    routes["/sitemap.xml"] = urlset(url(`${origin}/a`));
    routes["/robots.txt"] = `Sitemap: ${origin}/sitemap.xml\nSitemap: /sitemap.xml`;
    expect(placed(await check(origin))).toEqual(["robots-sitemap-line@2"]);
  });
});

describe("a gzipped twin of the sitemap", () => {
  const xml = urlset(url("/a"));

  test.each([
    ["is passed over when it holds the same", xml, {}, ["/a"]],
    ["is read when it differs", urlset(url("/b")), {}, ["/a", "/b"]],
    ["is the one read when robots.txt names it", xml, { "robots.txt": `Sitemap: ${H}/sitemap.xml.gz` }, ["/a"]],
  ])("%s", async (_, twin, files, locs) => {
    const root = folder({ "sitemap.xml": xml, "sitemap.xml.gz": gzipSync(twin), ...files });
    expect((await readAll(root)).locs).toEqual(locs);
  });

  test("is named by the build that outdates it, unless it was made from our own file", async () => {
    const site = project();
    writeFiles(site.out, { "sitemap.xml": xml, "sitemap.xml.gz": gzipSync(xml) });
    expect((await site.build([["/b"]])).notes.join()).toContain("sitemap.xml.gz is still there");
    writeFiles(site.out, { "sitemap.xml.gz": gzipSync(site.text()) });
    expect((await site.build([["/b"]])).notes.join()).not.toContain(".gz");
  });
});
