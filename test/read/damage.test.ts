import { constants, gunzipSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { DECLARATION, fileWith, H, placed, readAll, url, urlset, XMLNS } from "../support/sitemaps.js";

const WHOLE = urlset(url("/a"), url("/b"), url("/c"));
const withB = (record) => urlset(url("/a"), record, url("/c"));

describe("damage that costs no entry", () => {
  test.each([
    ["whitespace before the declaration", `\n${WHOLE}`, ["leading-whitespace@2"]],
    ["a PHP warning before the declaration", `<br />\n<b>Warning</b>: oops<br />\n${WHOLE}`, ["xml-syntax@1"]],
    ["a notice after the declaration", WHOLE.replace("\n", "\nNotice: x\n"), ["xml-syntax@2"]],
    ["a comment before the declaration", `<!-- hello -->\n${WHOLE}`, ["xml-syntax@2"]],
    ["two byte order marks", `\ufeff\ufeff${WHOLE}`, ["xml-syntax@1"]],
    ["two declarations", `${DECLARATION}\n${WHOLE}`, ["xml-syntax@2"]],
    ["curly quotes in the declaration", WHOLE.replace('"1.0"', "“1.0”"), ["xml-syntax@1"]],
    ["curly quotes around the namespace", WHOLE.replace(/xmlns="(.*?)"/, "xmlns=”$1”"), ["xml-syntax@2"]],
    ["a namespace without quotes", WHOLE.replace(/xmlns="(.*?)"/, "xmlns=$1"), ["xml-syntax@2"]],
    ["spaces in tags", withB(`< url><loc>${H}/b</ loc></url>`), ["xml-syntax@4", "xml-syntax@4"]],
    ["an unclosed entry", withB(`<url><loc>${H}/b</loc>`), ["xml-syntax@4"]],
    ["an unclosed location", withB(`<url><loc>${H}/b<lastmod>2024-01-01</lastmod></url>`), ["xml-syntax@4"]],
    ["an end tag without its slash", withB(`<url><loc>${H}/b<loc></url>`), ["xml-syntax@4"]],
    ["an entry's end tag without its slash", withB(`<url><loc>${H}/b</loc><url>`), ["xml-syntax@4"]],
    ["a misspelt end tag", withB(`<url><loc>${H}/b</lco></url>`), ["xml-syntax@4"]],
    ["a tag without its >", withB(`<url><loc>${H}/b</loc</url>`), ["xml-syntax@4"]],
    ["a control character", withB(url("/\bb")), ["xml-syntax@4"]],
    [
      "an entry inside an entry",
      urlset(`<url><loc>${H}/a</loc>`, url("/b"), "</url>", url("/c")),
      ["unknown-element@3"],
    ],
    ["a URL without <loc>", withB(`<url>${H}/b</url>`), ["loc-missing@4"]],
    ["an entry after the root", urlset(url("/a"), url("/b")) + url("/c"), ["xml-syntax@6"]],
    ["two files joined", urlset(url("/a"), url("/b")) + urlset(url("/c")), ["xml-syntax@6", "xml-syntax@7"]],
    ["entries without a root", url("/a") + url("/b") + url("/c"), ["not-a-sitemap@1"]],
    ["a misspelt root", WHOLE.replaceAll("urlset", "urlsets"), ["not-a-sitemap@2"]],
  ])("%s", async (_, content, expected) => {
    const result = await readAll(fileWith(content));
    expect([result.locs, placed(result), result.error]).toEqual([["/a", "/b", "/c"], expected, undefined]);
  });

  test("a bare & stays in the URL, even before the name of an HTML entity", async () => {
    const { locs, findings } = await readAll(fileWith(urlset(url("/?a&copy=2"))));
    expect([locs, findings]).toMatchObject([["/?a&copy=2"], [{ line: 3, column: 28, severity: "warning" }]]);
  });

  test("the fields after an unclosed one are kept", async () => {
    const { entries } = await readAll(fileWith(urlset(`<url><loc>${H}/a<lastmod>2024-01-01<priority>1</url>`)));
    expect(entries).toEqual([{ loc: `${H}/a`, lastmod: "2024-01-01", priority: 1 }]);
  });

  test.each(["", "<url>"])("a thousand entries that end in %j are all read", async (ending) => {
    const records = Array.from({ length: 1000 }, (_, n) => `<url><loc>${H}/${n}</loc>${ending}`);
    const { locs, findings, error } = await readAll(fileWith(urlset(...records)));
    expect([locs.length, findings.length, error]).toEqual([1000, 1000, undefined]);
  });
});

describe("damage that may cost entries ends in an error, after all that could be read", () => {
  test.each([
    ["a cut in the middle of a URL", WHOLE.slice(0, WHOLE.indexOf("/c<")), ["/a", "/b"], "truncated"],
    ["a cut in the middle of a tag", WHOLE.slice(0, WHOLE.lastIndexOf("<url>") + 3), ["/a", "/b"], "truncated"],
    ["a cut between entries", WHOLE.replace("</urlset>", ""), ["/a", "/b", "/c"], "truncated"],
    ["a comment that never ends", withB("<!-- "), ["/a"], "truncated"],
    ["two locations in one entry", withB(url("/b", `<loc>${H}/d</loc>`)), ["/a", "/b", "/c"], "second <loc>"],
    ["a misspelt entry", withB(`<ulr><loc>${H}/b</loc></ulr>`), ["/a", "/c"], "not inside a <url>"],
    ["a misspelt location", withB(`<url><location>${H}/b</location></url>`), ["/a", "/c"], "has no <loc>"],
  ])("%s", async (_, content, expected, words) => {
    const { locs, error } = await readAll(fileWith(content));
    expect(locs).toEqual(expected);
    expect(error).toMatchObject({ code: "unreadable", message: expect.stringContaining(words) });
    expect(error.findings).toMatchObject([{ severity: "error" }]);
  });

  test("cut gzip data never gives half a URL", async () => {
    const lines = Array.from({ length: 3000 }, (_, n) => `${H}/${n * 7919}/end`);
    const cut = gzipSync(lines.join("\n")).subarray(0, 5000);
    const wholeLines = String(gunzipSync(cut, { finishFlush: constants.Z_SYNC_FLUSH }))
      .split("\n")
      .slice(0, -1);
    const { entries, findings } = await readAll(fileWith(cut));
    expect(wholeLines.length).toBeGreaterThan(0);
    expect(entries.map(({ loc }) => loc)).toEqual(wholeLines);
    expect(placed({ findings })).toEqual(["compression"]);
  });

  test("gzip data that gives nothing is a fault of compression alone", async () => {
    expect(placed(await readAll(fileWith(Buffer.from("1f8b0800ffffffffffffffffffffff", "hex"))))).toEqual([
      "compression",
    ]);
  });
});

describe("limits", () => {
  test("an entity is never expanded, nor its file read", async () => {
    const doctype = `<!DOCTYPE urlset [<!ENTITY a "x>y"><!ENTITY b SYSTEM "${fileWith("secret", "secret.txt")}">]>`;
    const { locs, error } = await readAll(fileWith(`${doctype}<urlset ${XMLNS}>${url("/&a;&b;")}</urlset>`));
    expect([locs, error.findings.length]).toEqual([["/&a;&b;"], 2]);
  });

  test.each([
    ["nested more than 256 deep", () => withB("<a>".repeat(300))],
    ["more than 1,000 attributes", () => withB(`<a ${Array.from({ length: 1001 }, (_, n) => `a${n}=""`).join(" ")}/>`)],
    ["more than 500,000 tags", () => withB(url("/b", "<a/>".repeat(500_001)))],
    ["longer than 50 MB", () => gzipSync(withB(`<!--${"<b>".repeat(18_000_000)}-->`), { level: 1 })],
    ["longer than 50 MB", () => gzipSync(withB(url(`/${"b".repeat(54_000_000)}`)), { level: 1 })],
  ])("reading stops at something %s", async (words, content) => {
    const { locs, error } = await readAll(fileWith(content()));
    expect(locs).toEqual(["/a"]);
    expect(error.findings).toMatchObject([{ rule: "too-large", message: expect.stringContaining(words) }]);
  });

  test("reading stops at 256 MB of inflated data", async () => {
    const megabyte = gzipSync(`<!--${"x".repeat(2 ** 20)}-->`);
    const bomb = Buffer.concat([gzipSync(`<urlset ${XMLNS}>${url("/a")}`), ...Array(1000).fill(megabyte)]);
    const { locs, error } = await readAll(fileWith(bomb));
    expect([locs, error.message]).toEqual([["/a"], expect.stringContaining("256.0 MB")]);
  });
});
