import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { check, diff } from "sitemapsmith";
import { expect, test } from "vitest";
import { anySitemap, mutatedSitemap } from "../support/any-sitemap.js";
import { filesIn, folder, textOf } from "../support/folder.js";
import { schemaErrors } from "../support/schema.js";
import { alternate, DECLARATION, fileWith, H, index, readAll, url, urlset, XMLNS } from "../support/sitemaps.js";

async function fixed(content, options = {}) {
  const file = fileWith(content);
  const result = await check(file, { ...options, fix: true });
  return { ...result, text: readFileSync(file, "utf8") };
}

const lastmod = (value) => urlset(url("/a", `<lastmod>${value}</lastmod>`));
const GOOD = urlset(url("/a"));

test.each([
  ["escapes", urlset(url("/é b?c&d=&eacute;")), urlset(url("/%C3%A9%20b?c&amp;d=%C3%A9"))],
  ["leading bytes", `<b>Warning</b>: oops\n\n${GOOD}`, GOOD],
  ["a comment above the declaration", `<!-- c -->\n${GOOD}`, GOOD.replace("\n", "\n<!-- c -->\n")],
  ["a missing namespace", `<urlset>${url("/a")}</urlset>`, `<urlset ${XMLNS}>${url("/a")}</urlset>`],
  ["UTF-16", Buffer.from(`\ufeff${GOOD.replace("UTF-8", "UTF-16")}`, "utf16le"), GOOD],
  ["Latin-1", Buffer.from(`${GOOD.replace("UTF-8", "latin1")}<!-- é -->`, "latin1"), `${GOOD}<!-- é -->`],
  ["a file with a byte order mark", `\ufeff${urlset(url("/a&b"))}`, `\ufeff${urlset(url("/a&amp;b"))}`],
  ["a date that reads one way", lastmod("25/12/2024"), lastmod("2024-12-25")],
  ["a date's separator and zone", lastmod("2024-03-01 08:30:00+0100"), lastmod("2024-03-01T08:30:00+01:00")],
  ["an empty field", lastmod(""), GOOD],
  ["the letter case of names", urlset(`<URL><Loc>${H}/a</Loc></URL>`), GOOD],
  ["an underscore in a code", urlset(url("/a", alternate("en_gb", "/a"))), urlset(url("/a", alternate("en-GB", "/a")))],
  ["end tags", urlset(`<url><loc>${H}/a<loc>`, `<url><loc>${H}/b</url>`), urlset(url("/a"), url("/b"))],
  [
    "an end tag among indented lines",
    urlset(`<url>\n  <loc>${H}/a\n  <priority>1</priority>\n</url>`),
    urlset(`<url>\n  <loc>${H}/a</loc>\n  <priority>1</priority>\n</url>`),
  ],
  ["exact duplicates", urlset(url("/a"), url("/b"), url("/a")), urlset(url("/a"), url("/b"))],
  ["a text sitemap", `${H}/a b\r\n${H}/c\r\n${H}/c\r\n`, `${H}/a%20b\r\n${H}/c\r\n`],
])("repairs %s", async (_, before, after) => {
  expect(await fixed(before)).toMatchObject({ text: after, findings: [] });
});

test("a file pasted from a tutorial becomes valid, and keeps its layout, comments and extensions", async () => {
  const before = `\n<?xml version=“1.0” encoding=“UTF-8”?>\r\n< urlset xmlns=“https://www.sitemaps.org/schemas/sitemap/0.9”>
\t< url><!-- home -->
\t\t<priority>0,5</priority>
\t\t<loc> ${H}/ </loc>
\t\t<x:y xmlns:x="urn:x"><x:z>a &amp; b</x:z></x:y>
\t\t<changefreq>Daily</changefreq>
\t< /url>
</urlset>`;
  const { text } = await fixed(before);
  expect(text).toBe(`${DECLARATION}\r\n<urlset ${XMLNS}>
\t<url><!-- home -->
\t\t<loc> ${H}/ </loc>
\t\t<changefreq>daily</changefreq>
\t\t<priority>0.5</priority>
\t\t<x:y xmlns:x="urn:x"><x:z>a &amp; b</x:z></x:y>
\t</url>
</urlset>`);
  expect(await schemaErrors(text.replace(/<x:y.*/, ""))).toEqual([]);
});

test.each([
  ["an ambiguous date", lastmod("01/02/2024"), {}],
  ["one URL with two dates", urlset(url("/a"), url("/a", "<lastmod>2024-01-01</lastmod>")), {}],
  ["a relative URL", urlset("<url><loc>/a b</loc></url>"), {}],
  ["a truncated file", urlset(url("/a&b"), url("/c")).slice(0, -20), {}],
  ["a rule that is off", lastmod("25/12/2024"), { rules: { "lastmod-invalid": "off" } }],
])("leaves %s alone", async (_, before, options) => {
  expect(await fixed(before, options)).toMatchObject({ text: before, fixed: [] });
});

test("a file of many pieces is repaired as a short one is, up to a namespace that only its last entry needs", async () => {
  const image = `<image:image><image:loc>${H}/i.png</image:loc></image:image>`;
  const file = (xmlns, row, last) =>
    `<urlset ${XMLNS}${xmlns}>${Array.from({ length: 3000 }, (_, at) => `\n${row(at)}`).join("")}${last}\n</urlset>`;
  const messy = (at) => `<url><priority>0,${at % 10}</priority><loc>${H}/😀 ${at}?a&b</loc></url>`;
  const right = (at) => url(`/%F0%9F%98%80%20${at}?a&amp;b`, `<priority>0.${at % 10}</priority>`);
  const { text } = await fixed(file("", messy, `\n${messy(0)}${url("/z", image)}`));
  expect(text).toBe(file(' xmlns:image="http://www.google.com/schemas/sitemap-image/1.1"', right, url("/z", image)));
});

test("an index's sitemaps are repaired in place, with their compression, links and permissions", async () => {
  const root = folder({ "sitemap.xml": index("/a.xml.gz"), "real/a.gz": gzipSync(`\n${GOOD}`) });
  symlinkSync(join(root, "real/a.gz"), join(root, "a.xml.gz"));
  chmodSync(join(root, "real/a.gz"), 0o640);
  const result = await check(join(root, "sitemap.xml"), { fix: true });
  expect(result.fixed).toEqual([{ file: join(root, "a.xml.gz"), repairs: { "leading-whitespace": 1 } }]);
  expect([textOf(root, "real/a.gz"), statSync(join(root, "real/a.gz")).mode & 0o777]).toEqual([GOOD, 0o640]);
  expect([lstatSync(join(root, "a.xml.gz")).isSymbolicLink(), filesIn(root)]).toEqual([
    true,
    ["real/a.gz", "sitemap.xml"],
  ]);
});

test.each(["-", "https://e.test/sitemap.xml"])("%s cannot be repaired", async (target) => {
  await expect(check(target, { fix: true })).rejects.toMatchObject({ code: "usage" });
});

test("no URL is ever lost, and a second run changes nothing", async () => {
  let repaired = 0;
  const property = fc.asyncProperty(fc.oneof(anySitemap, mutatedSitemap), async (before) => {
    const { text } = await fixed(before);
    if (text === before) return;
    repaired++;
    expect((await fixed(text)).text).toBe(text);
    const [old, current] = [fileWith(before), fileWith(text)];
    if (!(await readAll(old)).error) expect((await diff(old, current)).removed).toEqual([]);
  });
  await fc.assert(property, { seed: 3, numRuns: 100 });
  expect(repaired).toBeGreaterThan(50);
});
