import { join, relative } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { check, toXml } from "sitemapsmith";
import { describe, expect, test } from "vitest";
import { anyEntries } from "../support/any-entries.js";
import { paths, project } from "../support/build.js";
import { folder, html } from "../support/folder.js";
import { alternate, fileWith, H, index, placed, url, urlset } from "../support/sitemaps.js";

const one = (path) => urlset(url(path));

async function checkFolder(files, options = {}) {
  const root = folder(files);
  const result = await check(root, options);
  return { ...result, names: result.files.map(({ file }) => relative(root, file)) };
}

describe("a folder", () => {
  test("its sitemaps are found, each once, and other files are left alone", async () => {
    const { names, findings } = await checkFolder({
      "a-sitemap.xml": one("/a"),
      "map.xml": index("/a-sitemap.xml", "/parts/b.xml"),
      "parts/b.xml": one("/parts/b"),
      "it/Sitemap.txt": `${H}/it/`,
      "named/by-robots": one("/c"),
      "robots.txt": `Sitemap: ${H}/map.xml\nSitemap: ${H}/named/by-robots`,
      "browserconfig.xml": "<browserconfig/>",
      "feed.xml": "<rss/>",
      "sitemap-notes.txt": "Some notes.",
      "node_modules/x/sitemap.xml": one("/no"),
    });
    expect([names, findings]).toEqual([
      ["map.xml", "a-sitemap.xml", "parts/b.xml", "named/by-robots", "it/Sitemap.txt"],
      [],
    ]);
  });

  test("a sitemap.xml that is a web page is reported, and a folder without any is an error", async () => {
    expect(placed(await checkFolder({ "sitemap.xml": html() }))).toEqual(["not-a-sitemap@1"]);
    await expect(checkFolder({ "index.html": html() })).rejects.toThrow("No sitemap was found");
  });

  test("a missing sitemap is not mistaken for a namesake in another folder", async () => {
    const result = await checkFolder({
      "sitemap.xml": index("/docs/en/sitemap.xml", "/docs/ja/sitemap.xml", "/docs/a.xml", "/docs/ja/a.xml"),
      "en/sitemap.xml": one("/docs/en/"),
      "a.xml": one("/docs/a"),
    });
    expect(placed(result)).toEqual(["index-unreachable@4", "index-unreachable@6"]);
  });

  test("a row cannot lead out of the index's folder", async () => {
    const root = folder({
      "outside.xml": one("/secret"),
      "site/sitemap.xml": index("../outside.xml", "/%2e%2e%2foutside.xml"),
    });
    expect((await check(join(root, "site"))).summary.urls).toBe(0);
  });

  test("an index inside an index is reported, whichever is met first, and still read", async () => {
    const result = await checkFolder({ "a.xml": index("/c.xml"), "b.xml": index("/a.xml"), "c.xml": one("/c") });
    expect([placed(result), result.summary.urls]).toEqual([["index-nested@3"], 1]);
  });

  test("a sitemap that robots.txt names and a server may make is only a warning", async () => {
    const { findings } = await checkFolder(
      { "sitemap.xml": one("/a"), "robots.txt": `Sitemap: ${H}/shop/sitemap.xml` },
      { site: H },
    );
    expect(findings).toMatchObject([{ rule: "index-unreachable", severity: "warning" }]);
  });
});

describe("across files", () => {
  test("a duplicate names the place of the first, in any spelling", async () => {
    const { findings } = await checkFolder({ "a.xml": one("/~%c3%a9"), "b.xml": one("https://E.test:443/%7E%C3%A9") });
    expect(findings).toMatchObject([{ rule: "loc-duplicate", message: expect.stringContaining("a.xml:3") }]);
  });

  test("a gzipped copy is no duplicate, but its own duplicates are", async () => {
    const result = await checkFolder({
      "sitemap.xml": one("/a"),
      "sitemap.xml.gz": gzipSync(urlset(url("/a"), url("/a"))),
    });
    expect(placed(result)).toEqual(["loc-duplicate@4"]);
  });

  test("a missing return link stands once on the entry that makes the claim", async () => {
    const english = alternate("en", "/en") + alternate("de", "https://other.test/");
    const { findings } = await checkFolder({
      "en.xml": urlset(
        url("/x"),
        url("/en", english + alternate("it", "/it") + alternate("x-default", "/it") + alternate("fr", "/fr")),
      ),
      "others.xml": urlset(url("/it", alternate("it", "/it")), url("/fr", english + alternate("fr", "/fr"))),
    });
    expect(findings).toMatchObject([
      {
        rule: "hreflang-return",
        file: expect.stringContaining("en.xml"),
        line: 4,
        url: `${H}/en`,
        message: expect.stringContaining(`${H}/it`),
      },
    ]);
  });
});

describe("what build writes passes", () => {
  const site = `${H}/docs`;
  const news = { publication: { name: "N", language: "en" }, publicationDate: new Date(), title: "T" };
  const entries = [...paths(3), ...paths(3).map((path) => `/it${path}`), { loc: "/story", news }];

  test.each([
    {},
    { maxUrls: 2 },
    { gzip: true, stylesheet: "/style.xsl", html: true },
    { format: "txt", maxUrls: 2 },
    { name: "map.xml", maxUrls: 2 },
    { protocol: "0.84", maxUrls: 2 },
    { languages: ["en", "it"], xDefault: "en", splitBy: "language" },
    { splitBy: "folder" },
    { filesUrl: "https://cdn.test/maps/", maxUrls: 2 },
    { filesUrl: "https://cdn.test/maps/", maxUrls: 2, robots: true, site: H },
  ])("with %j", async (options) => {
    const { out, build } = project({ site, ...options });
    const built = await build([entries]);
    for (const given of [undefined, options.site ?? site]) {
      const { summary, findings } = await check(out, { site: given });
      expect(findings.filter(({ severity }) => severity === "error")).toEqual([]);
      expect(summary.files).toBe(built.files.length);
    }
  });

  test("whatever went in", async () => {
    let written = 0;
    const property = fc.asyncProperty(anyEntries, async (input) => {
      const { out, build } = project({ state: false });
      if (!(await build([["/always"], input]).catch(() => undefined))) return;
      written++;
      const { findings } = await check(out, { site: H });
      expect(findings.filter(({ severity }) => severity === "error")).toEqual([]);
    });
    await fc.assert(property, { seed: 3, numRuns: 50 });
    expect(written).toBeGreaterThan(40);
  });

  test("toXml too", async () => {
    expect((await check(fileWith(toXml(paths(3), { site: H })), { site: H })).findings).toEqual([]);
  });
});
