import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "sitemapsmith";
import { describe, expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { filesIn, folder, html, locsIn, textOf } from "../support/folder.js";
import { buildList, buildSource, cleanRows, failure, H, rowsIn } from "../support/lists.js";
import { serveRoutes } from "../support/server.js";

const XMLNS = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"';
const urlset = (...locs) =>
  `<urlset ${XMLNS}>\n${locs.map((loc) => `<url><loc>${loc}</loc></url>\n`).join("")}</urlset>`;
const index = (...locs) =>
  urlset(...locs)
    .replaceAll("urlset", "sitemapindex")
    .replaceAll("url>", "sitemap>");
const rss = (origin) =>
  `<rss version="2.0"><channel><link>${origin}/</link><item><link>${origin}/post</link><pubDate>Tue, 31 Dec 2024 10:00:00 GMT</pubDate></item></channel></rss>`;

describe("a sitemap as a source", () => {
  test("is written again byte for byte, with its extensions", async () => {
    const alternates = [
      { hreflang: "en", href: `${H}/a` },
      { hreflang: "it", href: `${H}/b` },
    ];
    const video = {
      thumbnailLoc: `${H}/t.png`,
      title: "A & B",
      description: "Both",
      contentLoc: `${H}/v.mp4`,
      duration: 9,
    };
    const entries = [
      { loc: "/a", lastmod: "2024-01-02", changefreq: "daily", priority: 0.8, images: ["/a.png"], alternates },
      { loc: "/b", videos: [video], alternates },
    ];
    const [first, second] = [folder(), folder()];
    await buildSource(entries, { out: first });
    expect((await buildSource(join(first, "sitemap.xml"), { out: second })).findings).toEqual([]);
    expect(textOf(second, "sitemap.xml")).toBe(textOf(first, "sitemap.xml"));
    expect(textOf(second, "sitemap.xml")).toContain("<video:duration>9<");
  });

  test("may be the build's own output, split over files", async () => {
    const out = folder();
    const options = { site: H, out, state: false, maxUrls: 2 };
    await build({ ...options, sources: [["/a", "/b", "/c"]] });
    await build({ ...options, sources: [join(out, "sitemap.xml"), ["/d", "/a", "/e"]] });
    expect(rowsIn(out).sort()).toEqual(["/a", "/b", "/c", "/d", "/e"]);
  });

  test("may be a feed, below a warning, gzipped, or on stdin", async () => {
    expect(await cleanRows(rss(H))).toEqual(["/post 2024-12-31T10:00:00Z"]);
    expect((await buildList(`Warning: no cache\n${urlset(`${H}/a`)}`)).rows).toEqual(["/a"]);
    expect(await cleanRows(gzipSync(urlset(`${H}/a`)))).toEqual(["/a"]);
    expect(locsIn((await cli(["build", "-", "--out", "-"], { input: urlset(`${H}/a`) })).stdout)).toEqual([`${H}/a`]);
  });

  test("has its repairs and bad rows reported in the file that holds them", async () => {
    const root = folder({ "index.xml": index(`${H}/a.xml`), "a.xml": urlset(`${H}/p?a=1&b=2`, "https://other.test/") });
    const { rows, problems, findings } = await buildSource(join(root, "index.xml"));
    expect([rows, problems]).toEqual([["/p?a=1&b=2"], ["xml-syntax:2", "loc-out-of-scope:3"]]);
    expect(findings.map(({ file }) => file)).toEqual([join(root, "a.xml"), join(root, "a.xml")]);
  });

  test("fails the build when it is cut short, or lacks a child", async () => {
    const out = folder({ "sitemap.xml": "old" });
    const cut = urlset(`${H}/a`, `${H}/b`).slice(0, -25);
    expect((await failure(buildList(cut, { out }))).message).toMatch(/could not be read whole.*truncated/);
    const root = folder({ "index.xml": index(`${H}/a.xml`, `${H}/b.xml`), "a.xml": urlset(`${H}/a`) });
    expect((await failure(buildSource(join(root, "index.xml"), { out }))).message).toContain("b.xml");
    expect([filesIn(out), textOf(out, "sitemap.xml")]).toEqual([["sitemap.xml"], "old"]);
  });
});

describe("an http(s) address", () => {
  async function site() {
    const routes = {};
    const { origin } = await serveRoutes(routes);
    Object.assign(routes, {
      "/sitemap.xml": index(`${origin}/a.xml.gz`, `${origin}/b.txt`),
      "/a.xml.gz": gzipSync(urlset(`${origin}/a`)),
      "/b.txt": `${origin}/b\n`,
      "/broken.xml": index(`${origin}/b.txt`, `${origin}/missing.xml`),
      "/feed/": rss(origin),
      "/sitemap": html({ body: "<p>Every page of this site, for people.</p>" }),
    });
    const pathsFrom = async (path, options) =>
      (await buildSource(origin + path, { site: origin, ...options })).rows.map((row) => row.replace(origin, ""));
    return pathsFrom;
  }

  test("is read when it gives a sitemap or a feed, and crawled when it gives a page", async () => {
    const pathsFrom = await site();
    expect(await pathsFrom("/sitemap.xml")).toEqual(["/a", "/b"]);
    expect(await pathsFrom("/feed/")).toEqual(["/post 2024-12-31T10:00:00Z"]);
    expect(await pathsFrom("/sitemap", { lastmod: "none" })).toEqual(["/sitemap"]);
  });

  test("of a site gives its sitemaps with --from sitemap", async () => {
    expect(await (await site())("/", { from: "sitemap" })).toEqual(["/a", "/b"]);
  });

  test("fails the build when one of its sitemaps does", async () => {
    expect((await failure((await site())("/broken.xml"))).message).toMatch(/missing\.xml.*404/);
  });
});
