import { readFileSync } from "node:fs";
import { join } from "node:path";
import { check } from "sitemapsmith";
import { expect, test } from "vitest";
import { folder } from "../support/folder.js";
import { alternate, fileWith, findingsIn, H, index, placed, readAll, url, urlset } from "../support/sitemaps.js";

const image = (inner = "") => `<image:image><image:loc>${H}/i.png</image:loc>${inner}</image:image>`;

test("lastmod after priority is one warning at its place, and the entry is read whole", async () => {
  const file = fileWith(urlset(url("/a", "<priority>0.7</priority><lastmod>2024-03-01</lastmod>")));
  expect((await check(file)).findings).toMatchObject([
    { rule: "element-order", message: "<lastmod> must come before <priority>.", line: 3, column: 57 },
  ]);
  expect((await readAll(file)).entries).toEqual([{ loc: `${H}/a`, lastmod: "2024-03-01", priority: 0.7 }]);
});

test("a shop's image titles are counted exactly beyond the findings that are kept", async () => {
  const labels = "<image:title><![CDATA[A & B]]></image:title><image:caption/>";
  const file = fileWith(urlset(url("/a", image(labels)), url("/b", image(labels))));
  expect(await check(file, { maxFindings: 1 })).toMatchObject({ counts: { "deprecated-tag": 4 }, omitted: 3 });
});

test.each([
  ["image-sitemap.xml", []],
  ["post-sitemap.xml", ["loc-duplicate@3"]],
])("a page that is listed again with its images in %s gives %j", async (name, expected) => {
  const files = { "sitemap.xml": urlset(url("/a")), [name]: urlset(url("/a", image())) };
  expect(placed(await check(folder(files)))).toEqual(expected);
});

test.each(["schemas/image/1.1", "schemas/sitemap/image/1.1", "schemas/sitemap_image/1.1"])(
  "the image namespace misspelt as %s is reported, and its images are read",
  async (ending) => {
    const xml = urlset(url("/a", image())).replace("schemas/sitemap-image/1.1", ending);
    expect(await findingsIn(xml)).toEqual(["namespace@2"]);
    expect((await readAll(fileWith(xml))).entries[0].images).toHaveLength(1);
  },
);

test.each(['rel="alternative"', ""])("a translation with %j in place of its rel is an error", async (rel) => {
  const link = alternate("en", "/a").replace('rel="alternate"', rel);
  expect(await findingsIn(urlset(url("/a", link)))).toEqual(["hreflang-code@3"]);
});

test("the site's address before a full URL is an error, and a URL in a path or query is not", async () => {
  const xml = urlset(url(`${H}${H}/a`), url(`/go?to=${H}/a`), url(`/archive/${H}/a`));
  expect(await findingsIn(xml)).toEqual(["loc-invalid@3"]);
});

test("an ampersand that is escaped twice is a warning", async () => {
  const locs = ["/a?b=1&amp;amp;c=2", `<![CDATA[${H}/b?b=1&amp;c=2]]>`, "/c?b=1&amp;c=2"];
  const result = await check(fileWith(urlset(...locs.map((loc) => url(loc)))));
  expect([placed(result), result.summary.errors]).toEqual([["loc-invalid@3", "loc-invalid@4"], 0]);
});

test("a language's sitemap that lists the root is told to name its index in robots.txt", async () => {
  const files = { "sitemap.xml": index("/en/sitemap.xml"), "en/sitemap.xml": urlset(url("/about")) };
  const { findings } = await check(folder(files), { site: H });
  expect(findings).toMatchObject([{ hint: expect.stringContaining(`"Sitemap: ${H}/sitemap.xml"`) }]);
});

test("URLs of a development server are named as such", async () => {
  const { findings } = await check(fileWith(urlset(url("http://localhost:1313/"))), { site: H });
  expect(findings).toMatchObject([{ rule: "loc-out-of-scope", hint: expect.stringContaining("development server") }]);
});

test("a local index finds a sitemap that it names with a query", async () => {
  const files = { "sitemap.xml": index("/products.xml?from=1&amp;to=9"), "products.xml": urlset(url("/a")) };
  expect(await readAll(join(folder(files), "sitemap.xml"))).toMatchObject({ locs: ["/a"], findings: [] });
});

test.each([
  [
    ["/products.xml?page=1", "/products.xml?page=2"],
    ["index-unreachable@3", "index-unreachable@4"],
  ],
  [["/sitemap.xml?page=1"], ["index-unreachable@3"]],
])("pages that only a server can tell apart are not taken for one file: %j", async (locs, expected) => {
  const files = { "sitemap.xml": index(...locs), "products.xml": urlset(url("/a")) };
  expect(placed(await check(join(folder(files), "sitemap.xml")))).toEqual(expected);
});

test("a template with front matter is named as one, and is not repaired", async () => {
  const template = `---\nlayout: null\n---\n${urlset(url("/a b"))}`;
  const file = fileWith(template);
  const { findings, fixed } = await check(file, { fix: true });
  expect(findings[0].message).toContain("front matter");
  expect([fixed, readFileSync(file, "utf8")]).toEqual([[], template]);
});

test("a feed item with 50,000 videos gives each the item's title", async () => {
  const item = `<link>${H}/a</link>${`<m:content url="${H}/v.mp4"/>`.repeat(50_000)}<m:title>T</m:title>`;
  const { entries } = await readAll(
    fileWith(`<rss xmlns:m="http://search.yahoo.com/mrss/"><item>${item}</item></rss>`),
  );
  expect(entries[0].videos.filter(({ title }) => title === "T")).toHaveLength(50_000);
});
