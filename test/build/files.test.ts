import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { paths, project, rulesOf, SITE } from "../support/build.js";
import { folder, html, writeFiles } from "../support/folder.js";
import { schemaErrors } from "../support/schema.js";

const sizeOf = (site, path) => statSync(join(site.out, path)).size;

describe("cutting", () => {
  test("50,000 URLs are one file, and one more gives two and an index", async () => {
    const site = project();
    await site.build([paths(50_000)]);
    expect(site.files()).toEqual(["sitemap.xml"]);
    const { files } = await site.build([paths(50_001)]);
    expect(files.map(({ path, urls }) => [path, urls])).toEqual([
      ["sitemap.xml", 0],
      ["sitemap-1.xml", 50_000],
      ["sitemap-2.xml", 1],
    ]);
    expect(site.listed("sitemap-1.xml")).toEqual(paths(50_000));
  });

  test("alternates fill a file before its URL limit does", async () => {
    const codes = ["de", "en", "es", "fr", "it", "ja", "ko", "nl", "pl", "pt", "ru", "sv"];
    const rows = paths(4000).flatMap((path) =>
      codes.map((lang) => ({ loc: `/${lang}${path}-of-a-usual-length`, lang, group: path })),
    );
    const site = project({ state: false });
    const { files } = await site.build([rows]);
    expect(files).toHaveLength(3);
    expect(sizeOf(site, "sitemap-1.xml")).toBe(files[1].bytes);
    expect(files[1].bytes).toBeLessThanOrEqual(52_428_800);
    expect(files[1].bytes).toBeGreaterThan(52_428_800 - 2000);
  });

  test("the byte limit counts UTF-8 and the closing tag exactly", async () => {
    const videos = [{ thumbnailLoc: "/t.jpg", title: "日本語 😀", description: "ü", contentLoc: "/v.mp4" }];
    const rows = paths(3).map((loc) => ({ loc, videos }));
    const site = project({ state: false });
    await site.build([rows]);
    const size = sizeOf(site, "sitemap.xml");
    expect((await site.build([rows], { maxBytes: size })).files).toHaveLength(1);
    expect((await site.build([rows], { maxBytes: size - 1 })).files.map((file) => file.urls)).toEqual([0, 2, 1]);
  });

  test("a size may have a unit, and cannot be raised past the protocol's", async () => {
    const site = project();
    const { files } = await site.build([paths(100)], { maxBytes: "2KB" });
    expect(Math.max(...files.map((file) => file.bytes))).toBeLessThanOrEqual(2048);
    await expect(site.build([["/"]], { maxBytes: "51MB" })).rejects.toMatchObject({ code: "usage" });
    await expect(site.build([["/"]], { maxUrls: 50_001 })).rejects.toMatchObject({ code: "usage" });
  });

  test("media too large for any file are dropped, and the URL is kept", async () => {
    const site = project({ maxBytes: 1000 });
    expect(rulesOf(await site.build([[{ loc: "/a", images: paths(100) }]]))).toEqual(["too-large"]);
    expect(site.listed()).toEqual(["/a"]);
  });
});

describe("the index", () => {
  test("gives each file's newest lastmod, across zones, and none where there is none", async () => {
    const dates = ["2024-01-01", "2024-03-01", "2024-03-01T01:00:00+02:00", undefined];
    const site = project({ maxUrls: 3 });
    await site.build([dates.map((lastmod, index) => ({ loc: `/${index}`, lastmod }))]);
    expect(site.text().match(/<sitemap>.*/g)).toEqual([
      `<sitemap><loc>${SITE}/sitemap-1.xml</loc><lastmod>2024-03-01</lastmod></sitemap>`,
      `<sitemap><loc>${SITE}/sitemap-2.xml</loc></sitemap>`,
    ]);
    expect(await schemaErrors(site.text())).toEqual([]);
  });

  test("keeps the base path and the given name", async () => {
    const site = project({ site: `${SITE}/docs`, name: "my map.xml", maxUrls: 1 });
    await site.build([["/a", "/b"]]);
    expect(site.listed("my map.xml")).toEqual(["/docs/my%20map-1.xml", "/docs/my%20map-2.xml"]);
  });

  test("stays plain above gzipped files", async () => {
    const site = project({ gzip: true });
    await site.build([["/a"]]);
    expect(site.listed()).toEqual(["/sitemap-1.xml.gz"]);
    expect(site.listed("sitemap-1.xml.gz")).toEqual(["/a"]);
  });

  test("gzips at the usual level, unless another is chosen", async () => {
    const site = project({ gzip: true });
    for (const [gzipLevel, level] of [
      [undefined, 6],
      [1, 1],
      [9, 9],
    ]) {
      const { files } = await site.build([paths(5000)], { gzipLevel });
      expect(files[1].bytes).toBe(gzipSync(site.text("sitemap-1.xml.gz"), { level }).length);
    }
    await expect(site.build([["/a"]], { gzipLevel: 10 })).rejects.toMatchObject({ code: "usage" });
    expect((await site.build([paths(5000)], { gzip: false, gzipLevel: 9 })).notes.join()).toContain("without --gzip");
  });

  test("names files on another host, with the robots.txt line that makes them valid", async () => {
    const site = project({ filesUrl: "https://cdn.example/maps", maxUrls: 1 });
    const { notes } = await site.build([["/a", "/b"]]);
    expect(site.listed()[0]).toBe("https://cdn.example/maps/sitemap-1.xml");
    expect(notes.join()).toContain(`${SITE}/robots.txt has the line: Sitemap: https://cdn.example/maps/sitemap.xml`);
  });
});

describe("other formats", () => {
  test("a text sitemap has one unescaped URL a line, and several get an XML index", async () => {
    const site = project({ format: "txt" });
    await site.build([["/a?b=1&c=2", "/ü"]]);
    expect(site.snapshot()).toEqual({ "sitemap.txt": `${SITE}/a?b=1&c=2\n${SITE}/%C3%BC\n` });
    await site.build([["/a", "/b"]], { maxUrls: 1 });
    expect(site.files()).toEqual(["sitemap-1.txt", "sitemap-2.txt", "sitemap.xml"]);
  });

  test("protocol 0.84 has its namespace, its limit and a warning", async () => {
    const site = project({ protocol: "0.84" });
    expect(rulesOf(await site.build([["/"]]))).toEqual(["legacy-namespace"]);
    expect(site.text()).toContain('xmlns="http://www.google.com/schemas/sitemap/0.84"');
    await expect(site.build([["/"]], { maxBytes: "11MB" })).rejects.toThrow("10,485,760");
  });

  test("a stylesheet is named in every file", async () => {
    const site = project({ stylesheet: "/map.xsl?a=1&b=2", maxUrls: 1 });
    await site.build([["/a", "/b"]]);
    for (const text of Object.values(site.snapshot())) {
      expect(text).toContain('<?xml-stylesheet type="text/xsl" href="/map.xsl?a=1&amp;b=2"?>');
    }
  });

  test("stdout takes one file and no more", async () => {
    const site = project({ out: "-", state: undefined });
    expect((await site.build([["/a"]])).content).toContain(`<loc>${SITE}/a</loc>`);
    await expect(site.build([["/a", "/b"]], { maxUrls: 1 })).rejects.toMatchObject({ code: "too-large" });
    await expect(site.build([["/a"]], { gzip: true })).rejects.toMatchObject({ code: "usage" });
  });
});

describe("the page for people", () => {
  test("shows titles as text, and is not listed by the next build", async () => {
    const dist = folder({ "index.html": html({ title: "&lt;script&gt; &amp; Co" }), "blog/a.html": html() });
    const site = project({ out: dist, html: true });
    await site.build([dist]);
    expect(readFileSync(join(dist, "sitemap.html"), "utf8")).toContain(
      `<a href="${SITE}/">&lt;script&gt; &amp; Co</a>`,
    );
    expect(await site.build([dist])).toMatchObject({ urls: 2, skipped: {}, otherFiles: [{ changed: false }] });
  });

  test("never replaces a page that someone else wrote", async () => {
    const site = project({ html: true });
    writeFiles(site.out, { "sitemap.html": "Mine" });
    await expect(site.build([["/"]])).rejects.toMatchObject({ code: "refused" });
    expect(site.snapshot()).toEqual({ "sitemap.html": "Mine" });
  });
});

describe("robots.txt", () => {
  const line = `Sitemap: ${SITE}/sitemap.xml`;
  const others = "Sitemap: https://shop.e.test/sitemap.xml\nSitemap: https://de.test/sitemap.xml\n";
  test.each([
    ["no file", undefined, `${line}\n`],
    ["CRLF, Latin-1 and no last line end", "# caf\xe9\r\nUser-agent: *", `# caf\xe9\r\nUser-agent: *\r\n${line}\r\n`],
    [
      "an outdated host",
      "\xef\xbb\xbfsitemap:  http://localhost:3000/sitemap.xml # ours\n",
      `\xef\xbb\xbfsitemap:  ${SITE}/sitemap.xml # ours\n`,
    ],
    ["another sitemap", `Sitemap: ${SITE}/blog/sitemap.xml\n`, `Sitemap: ${SITE}/blog/sitemap.xml\n${line}\n`],
    ["the lines of sister sites", others, `${others}${line}\n`],
    ["an outdated line among them", `${others}Sitemap: http://www.e.test/sitemap.xml`, `${others}${line}`],
    ["the right line", `${line}`, `${line}`],
  ])("with %s, every other byte stays", async (_, before, after) => {
    const site = project({ robots: true });
    if (before) writeFiles(site.out, { "robots.txt": Buffer.from(before, "latin1") });
    await site.build([["/"]]);
    expect(readFileSync(join(site.out, "robots.txt"), "latin1")).toBe(after);
  });

  test("loses no line without a word", async () => {
    const site = project({ robots: true });
    writeFiles(site.out, { "robots.txt": "Sitemap: http://e.test/sitemap.xml\n" });
    expect((await site.build([["/"]])).notes.join()).toContain("takes the place of http://e.test/sitemap.xml");
  });

  test("keeps the only line if it is another host's, and says so once", async () => {
    const site = project({ robots: true });
    const foreign = "Sitemap: https://cdn.test/sitemap.xml\n";
    writeFiles(site.out, { "robots.txt": foreign });
    expect((await site.build([["/"]])).notes.join()).toContain("also names https://cdn.test/sitemap.xml");
    expect((await site.build([["/"]])).notes.join()).not.toContain("cdn.test");
    expect(site.text("robots.txt")).toBe(`${foreign}${line}\n`);
  });

  test("in a separate output starts from the site's own rules", async () => {
    const site = project({ robots: true });
    await site.build([folder({ "index.html": html(), "robots.txt": "User-agent: *\nDisallow: /x\n" })]);
    expect(site.text("robots.txt")).toBe(`User-agent: *\nDisallow: /x\n${line}\n`);
  });

  test("keeps a list's disallowed URLs out", async () => {
    const site = project();
    writeFiles(site.out, { "robots.txt": "User-agent: *\nDisallow: /cart\n" });
    expect((await site.build([["/", "/cart?a=1"]])).skipped).toEqual({ blocked: 1 });
  });
});

test("a dry run reports what would change and touches nothing", async () => {
  const site = project({ dryRun: true, robots: true });
  expect(await site.build([["/a"]])).toMatchObject({ urls: 1, files: [{ path: "sitemap.xml", changed: true }] });
  expect([site.out, site.state].map(existsSync)).toEqual([false, false]);
});

test("an output below the source folder is told the address that it would have", async () => {
  const dist = folder({ "index.html": html() });
  const notesFor = async (out) => (await project().build([dist], { out })).notes.join();
  expect(await notesFor(join(dist, "maps"))).toContain(`--files-url ${SITE}/maps`);
  expect((await notesFor(dist)) + (await notesFor(folder()))).not.toContain("--files-url");
});

test.each([
  [{ site: `${SITE}/docs/sitemap.xml` }, "--site names the file sitemap.xml"],
  [{ exclude: [`${SITE}/drafts`] }, "--exclude must be a path below the site"],
  [{ defaults: [{ match: "**", priorty: 1 }] }, 'not "priorty"'],
  [{ splitBy: (entry) => entry.news.title }, `splitBy failed for ${SITE}/a`],
])("the mistake in %j is named", async (options, message) => {
  await expect(project(options).build([["/a"]])).rejects.toThrow(message);
});
