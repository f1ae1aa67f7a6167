import { audit, check, read } from "sitemapsmith";
import { expect, test } from "vitest";
import { alternate, canonical, image, page, reply, robots, SITE, serveSite, sitemap } from "../audit/site.js";
import { factsOf } from "../support/facts.js";
import { folder } from "../support/folder.js";

const self = alternate("en", `${SITE}/a`);
const video = (rest) =>
  `<video:video><video:thumbnail_loc>${SITE}/t.png</video:thumbnail_loc><video:description>D</video:description><video:content_loc>${SITE}/v.mp4</video:content_loc>${rest}</video:video>`;

test.each([
  [[["/a", "<lastmod>soon</lastmod>"]], ["lastmod-invalid", "lastmod", "soon"]],
  [[["/a", "<lastmod>2999-01-01</lastmod>"]], ["lastmod-future", "lastmod", "2999-01-01"]],
  [[["/a", "<changefreq>often</changefreq>"]], ["changefreq-invalid", "changefreq", "often"]],
  [[["/a", "<priority>0,5</priority>"]], ["priority-invalid", "priority", "0,5"]],
  [["/a#top"], ["loc-fragment", "loc", `${SITE}/a#top`]],
  [["/a b"], ["loc-unescaped", "loc", `${SITE}/a b`]],
  [["/private"], ["loc-blocked", "Disallow", "/private"]],
  [[["/a", "<title>A</title>"]], ["unknown-element", "title"]],
  [[["/a", "<lastmod>2020-01-01"]], ["xml-syntax", "lastmod"]],
  [["/a&apos;&#1;"], ["xml-syntax", undefined, "&#1;"]],
  [[["/a", image("cat.png")]], ["image-invalid", "image:loc", "cat.png"]],
  [[["/a", video("")]], ["video-invalid", "video:title"]],
  [
    [["/a", video("<video:title>T</video:title><video:duration>long</video:duration>")]],
    ["video-invalid", "video:duration", "long"],
  ],
  [[["/a", self + alternate("en-UK", `${SITE}/uk`)]], ["hreflang-code", "hreflang", "en-UK", `${SITE}/uk`]],
  [
    [["/a", self + alternate("it", `${SITE}/it`)], "/it"],
    ["hreflang-return", undefined, undefined, `${SITE}/it`],
  ],
])("check gives the facts of %j", async (rows, facts) => {
  const root = folder({
    "sitemap.xml": sitemap(SITE, rows),
    "robots.txt": robots(SITE, "User-agent: *\nDisallow: /private"),
  });
  expect(factsOf(await check(root, { site: SITE }))).toEqual([facts]);
});

test("a sitemap that robots.txt names in vain is the target, without its password", async () => {
  const named = "Sitemap: https://me:secret@cdn.example.com/gone.xml\n";
  const root = folder({ "sitemap.xml": sitemap(SITE, ["/a"]), "robots.txt": named });
  expect((await check(root)).findings).toMatchObject([{ target: "https://cdn.example.com/gone.xml" }]);
});

test("a value is whole where the message shortens it, up to 2,048 characters", async () => {
  const rows = [200, 5000].map((length) => [`/${length}`, `<lastmod>${"x".repeat(length)}</lastmod>`]);
  const { findings } = await check(folder({ "sitemap.xml": sitemap(SITE, rows) }));
  expect(findings.map(({ value }) => value.length)).toEqual([200, 2048]);
});

test("read gives the field that it left out", async () => {
  const findings = [];
  const root = folder({ "sitemap.xml": sitemap(SITE, [["/a", "<priority>high</priority>"]]) });
  for await (const _ of read(root, { onFinding: (finding) => findings.push(finding) }));
  expect(factsOf({ findings })).toEqual([["priority-invalid", "priority", "high"]]);
});

test("audit gives each status, and where a redirect, a canonical or an image leads", async () => {
  const modified = '<meta property="article:modified_time" content="2024-05-01">';
  const { origin } = await serveSite((site) => ({
    "/": page("Home", { links: ["/dated"] }),
    "/robots.txt": robots(site),
    "/sitemap.xml": sitemap(site, [
      ["/", image(`${site}/cat.png`)],
      "/gone",
      "/old",
      "/copy",
      ["/dated", "<lastmod>2020-01-01</lastmod>"],
    ]),
    "/gone": reply(410),
    "/old": reply(302, { location: "/" }),
    "/copy": page("Copy", { head: canonical(`${site}/`) }),
    "/dated": page("Dated", { head: modified }),
  }));
  expect(factsOf(await audit(origin))).toEqual([
    ["media-unreachable", "image", undefined, `${origin}/cat.png`],
    ["page-status", "status", "410"],
    ["page-redirect", "status", "302", `${origin}/`],
    ["page-not-canonical", undefined, undefined, `${origin}/`],
    ["page-lastmod", "lastmod", "2020-01-01"],
  ]);
});
