import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { alternate, DECLARATION, fileWith, H, placed, readAll, url, urlset, XMLNS } from "../support/sitemaps.js";

const entriesOf = async (content, name?) => {
  const { entries, error } = await readAll(fileWith(content, name));
  expect(error).toBeUndefined();
  return entries;
};

describe("sitemaps", () => {
  test("values come unescaped and trimmed, from CDATA and around comments too", async () => {
    const records = [
      `<url><loc>\n  ${H}/a?b=1&amp;c=&#x32;\n</loc><priority> .5 </priority><changefreq>Daily</changefreq></url>`,
      `<url><loc><![CDATA[${H}/b?x&y]]></loc><lastmod>2024-<!-- month -->03-01</lastmod></url>`,
    ];
    expect(await entriesOf(urlset(...records))).toEqual([
      { loc: `${H}/a?b=1&c=2`, changefreq: "daily", priority: 0.5 },
      { loc: `${H}/b?x&y`, lastmod: "2024-03-01" },
    ]);
  });

  test("a value that an entry cannot hold is left out, and reported", async () => {
    const result = await readAll(fileWith(urlset(url("/a", "<changefreq>often</changefreq><priority>9</priority>"))));
    expect(result.entries).toStrictEqual([{ loc: `${H}/a` }]);
    expect(placed(result)).toEqual(["changefreq-invalid@3", "priority-invalid@3"]);
  });

  test("extensions are known by namespace, whatever their prefix", async () => {
    const xml = `<s:urlset xmlns:s="http://www.sitemaps.org/schemas/sitemap/0.9" xmlns:image="urn:other"><s:url>
      <s:loc>${H}/a</s:loc>
      <image xmlns="http://www.google.com/schemas/sitemap-image/1.1"><loc>${H}/yes.png</loc></image>
      <image:image><image:loc>${H}/no.png</image:loc></image:image>
    </s:url></s:urlset>`;
    expect(await entriesOf(xml)).toEqual([{ loc: `${H}/a`, images: [{ loc: `${H}/yes.png` }] }]);
  });

  test("alternates are translations and mobile pages, and no other link", async () => {
    const links = `${alternate("it", "/it")}<xhtml:link rel="alternate" media="handheld" href="${H}/m"/>
      <xhtml:link rel="amphtml" href="${H}/amp"/>`;
    expect((await entriesOf(urlset(url("/a", links))))[0].alternates).toEqual([
      { hreflang: "it", href: `${H}/it` },
      { media: "handheld", href: `${H}/m` },
    ]);
  });

  test.each([
    ["https://www.sitemaps.org/schemas/sitemap/0.9", "namespace"],
    ["http://www.sitemaps.org/schemas/sitemap/0.9/", "namespace"],
    ["http://sitemaps.org/schemas/sitemap/0.9", "namespace"],
    ["http://www.google.com/schemas/sitemap/0.90", "namespace"],
    ["urn:something:else", "namespace"],
    ["http://www.google.com/schemas/sitemap/0.84", "legacy-namespace"],
  ])("the namespace %s is read, and reported", async (namespace, rule) => {
    const result = await readAll(fileWith(`<urlset xmlns="${namespace}">${url("/a")}</urlset>`));
    expect([result.locs, placed(result)]).toEqual([["/a"], [`${rule}@1`]]);
  });

  test("a misspelt extension namespace is reported only when it is used", async () => {
    const misspelt = (record) => urlset(record).replace("sitemap-image/1.1", "sitemap-image/1.0");
    const image = `<image:image><image:loc>${H}/i.png</image:loc></image:image>`;
    const used = await readAll(fileWith(misspelt(url("/a", image))));
    expect([used.entries[0].images.length, placed(used)]).toEqual([1, ["namespace@2"]]);
    expect(placed(await readAll(fileWith(misspelt(url("/a")))))).toEqual([]);
  });

  test("a file: URL names a file", async () => {
    expect((await readAll(pathToFileURL(fileWith(urlset(url("/a")))))).locs).toEqual(["/a"]);
  });
});

describe("the bytes decide, not the name or the label", () => {
  const xml = urlset(url("/é"));
  test.each([
    ["plain XML named .gz", xml, "sitemap.xml.gz"],
    ["gzip named .xml", gzipSync(xml), "sitemap.xml"],
    ["XML named .txt", xml, "sitemap.txt"],
    ["a byte order mark", `\ufeff${xml}`, "sitemap.xml"],
    ["UTF-16", Buffer.from(`\ufeff${xml}`, "utf16le"), "sitemap.xml"],
    ["Latin-1 labelled UTF-8", Buffer.from(xml, "latin1"), "sitemap.xml"],
    ["UTF-8 labelled UTF-16", xml.replace("UTF-8", "UTF-16"), "sitemap.xml"],
    ["text with a mark, blank lines and old Mac line ends", `\ufeff\r  ${H}/é \r\r`, "sitemap.xml"],
    ["gzipped text", gzipSync(`${H}/é`), "list"],
  ])("%s", async (_, content, name) => {
    expect(await entriesOf(content, name)).toEqual([{ loc: `${H}/é` }]);
  });

  test("a stray byte far into a file is reported where it stands", async () => {
    const records = Array.from({ length: 5000 }, (_, n) => url(n === 4000 ? "/é" : `/${n}`));
    const { findings } = await readAll(fileWith(Buffer.from(urlset(...records), "latin1")));
    expect(findings).toMatchObject([{ rule: "encoding", line: 4003, column: 26 }]);
  });

  test.each([
    ["<!DOCTYPE html><html><body><urlset></urlset>", "HTML page"],
    ["<div>Not found</div>", "HTML page"],
    ['{"error":"Not found"}', "absolute URLs"],
    ["User-agent: *", "robots.txt"],
    [`${DECLARATION}<project><url>${H}</url></project>`, '"project"'],
    ["PK\x03\x04", "zip"],
    [" \n", "empty"],
  ])("%j is named for what it is", async (content, words) => {
    const { error, findings } = await readAll(fileWith(content));
    expect(findings).toMatchObject([{ rule: "not-a-sitemap", message: expect.stringContaining(words) }]);
    expect(error.code).toBe("unreadable");
  });
});

describe("feeds", () => {
  test("RSS gives each item's link and date, and not the channel's", async () => {
    const rss = `<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom"><channel><link>${H}/</link>
      <image><url>${H}/logo.png</url></image>
      <item><atom:link href="${H}/self"/><link>${H}/a</link><pubDate>Sun, 06 Sep 2009 16:20:00 +0200</pubDate></item>
      <item><guid>${H}/b</guid></item>
    </channel></rss>`;
    expect(await entriesOf(rss)).toEqual([{ loc: `${H}/a`, lastmod: "2009-09-06T16:20:00+02:00" }, { loc: `${H}/b` }]);
  });

  test("RSS 1.0", async () => {
    const rdf = `<r:RDF xmlns:r="urn:rdf" xmlns="http://purl.org/rss/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/">
      <item><link>${H}/a</link><dc:date>2024-03-01</dc:date></item></r:RDF>`;
    expect(await entriesOf(rdf)).toEqual([{ loc: `${H}/a`, lastmod: "2024-03-01" }]);
  });

  test.each([
    ["http://www.w3.org/2005/Atom", "updated"],
    ["http://purl.org/atom/ns#", "modified"],
  ])("Atom in %s gives the alternate link", async (namespace, date) => {
    const atom = `<feed xmlns="${namespace}"><link href="${H}/"/><entry><link rel="edit" href="${H}/edit"/>
      <link rel="alternate" href="${H}/a"/><${date}>2003-12-13T18:30:02Z</${date}></entry></feed>`;
    expect(await entriesOf(atom)).toEqual([{ loc: `${H}/a`, lastmod: "2003-12-13T18:30:02Z" }]);
  });

  test("Media RSS gives videos and images", async () => {
    const rss = `<rss xmlns:m="http://search.yahoo.com/mrss/"><channel><item><link>${H}/a</link>
      <m:content url="${H}/v.mp4" duration="120"><m:title>T</m:title><m:thumbnail url="${H}/t.png"/></m:content>
      <m:description>D</m:description><m:content medium="image" url="${H}/i"/>
    </item></channel></rss>`;
    const video = { thumbnailLoc: `${H}/t.png`, title: "T", description: "D", contentLoc: `${H}/v.mp4`, duration: 120 };
    expect(await entriesOf(rss)).toEqual([{ loc: `${H}/a`, images: [{ loc: `${H}/i` }], videos: [video] }]);
  });

  test("an HTML entity in a title costs no URL, and is placed", async () => {
    const rss = `<rss ${XMLNS.replace("=", ":s=")}><channel>\n<item><title>Caf&eacute;</title><link>${H}/a</link></item></channel></rss>`;
    const { locs, findings } = await readAll(fileWith(rss));
    expect([locs, findings]).toMatchObject([["/a"], [{ rule: "xml-syntax", line: 2, column: 17 }]]);
  });
});
