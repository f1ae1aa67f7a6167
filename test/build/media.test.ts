import { audit, build, check } from "sitemapsmith";
import { describe, expect, test } from "vitest";
import { page } from "../audit/site.js";
import { project, rulesOf, SITE, setClock } from "../support/build.js";
import { folder, textOf, writeFiles } from "../support/folder.js";
import { serveRoutes } from "../support/server.js";
import { fileWith, url, urlset } from "../support/sitemaps.js";

const VIDEO = { thumbnailLoc: "/t.jpg", title: "T", description: "D", contentLoc: "/v.mp4" };
const NEWS = { publication: { name: "Daily", language: "en" }, publicationDate: "2026-03-01", title: "Bridge opens" };
const WATCH = "https://www.youtube.com/watch?v=abcdefghijk";

const said = ({ findings }) => findings.map(({ severity, rule, field }) => `${severity} ${rule} ${field}`);
const elements = (prefix, fields) =>
  Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .map(([tag, value]) => `<${prefix}:${tag}>${value}</${prefix}:${tag.split(" ")[0]}>`)
    .join("");

function videoXml(fields) {
  const usual = { thumbnail_loc: `${SITE}/t.jpg`, title: "T", description: "D", content_loc: `${SITE}/v.mp4` };
  return `<video:video>${elements("video", { ...usual, ...fields })}</video:video>`;
}

function newsXml({ name = "Daily", language = "en", ...fields }) {
  const usual = { publication: elements("news", { name, language }), publication_date: "2026-03-01", title: "Bridge" };
  return `<news:news>${elements("news", { ...usual, ...fields })}</news:news>`;
}

function checked(inner, options = {}) {
  setClock("2026-03-01T12:00:00Z");
  return check(fileWith(urlset(url("/page", inner))), options);
}

async function built(fields) {
  setClock("2026-03-01T12:00:00Z");
  const site = project();
  const result = await site.build([[{ loc: "/page", ...fields }]]);
  return { ...result, xml: site.entryOf("/page"), recheck: await check(site.out, { site: SITE }) };
}

describe("check", () => {
  test.each([
    [{ thumbnail_loc: undefined }, "error video-invalid video:thumbnail_loc"],
    [{ thumbnail_loc: `${SITE}/t.tiff` }, "warning video-invalid video:thumbnail_loc"],
    [{ thumbnail_loc: `${SITE}/t.tiff?format=jpg` }],
    [{ title: "a".repeat(101) }, "warning video-invalid video:title"],
    [{ description: "a".repeat(2049) }, "error video-invalid video:description"],
    [{ content_loc: undefined }, "error video-invalid video:video"],
    [{ content_loc: `${SITE}/page` }, "error video-invalid video:content_loc"],
    [{ content_loc: WATCH }, "warning video-invalid video:content_loc"],
    [{ content_loc: `${SITE}/play.html?id=1` }, "warning video-invalid video:content_loc"],
    [{ content_loc: `${SITE}/v.swf` }, "warning video-invalid video:content_loc"],
    [{ content_loc: "https://player.vimeo.com/external/1.hd.mp4?s=1" }],
    [{ content_loc: `${SITE}/stream.php?page=a.html` }],
    [{ content_loc: "ftp://e.test/v.mp4" }],
    [{ content_loc: "rtmp://e.test/v" }, "error video-invalid video:content_loc"],
    [{ 'player_loc autoplay="a=1"': `${SITE}/play` }, "warning deprecated-tag autoplay"],
    [{ duration: 0 }, "error video-invalid video:duration"],
    [{ expiration_date: "2026-03-01T11:00:00Z" }, "warning video-expired video:expiration_date"],
    [{ expiration_date: "2026-03-01" }],
    [{ expiration_date: "2027-03" }, "error video-invalid video:expiration_date"],
    [{ rating: 5.1 }, "error video-invalid video:rating"],
    [{ view_count: -1 }, "error video-invalid video:view_count"],
    [{ publication_date: "2026-01-01T10:00Z" }, "warning video-invalid video:publication_date"],
    [{ content_segment_loc: `${SITE}/1.mp4`, id: "a" }],
    [{ category: "Sport" }, "warning deprecated-tag video:category"],
    [{ family_friendly: "true" }, "error video-invalid video:family_friendly"],
    [{ requires_subscription: "NO", live: "yEs" }, "warning video-invalid video:live"],
    [{ 'restriction relationship="deny"': "UK" }, "error video-invalid video:restriction"],
    [{ platform: "web" }, "error video-invalid relationship"],
    [{ uploader: "a".repeat(256) }, "error video-invalid video:uploader"],
    [{ 'uploader info="https://note.test/ann"': "Ann" }, "warning video-invalid info"],
    [{ 'uploader info="http://people.e.test/ann"': "Ann" }],
  ])("of a video, case %#", async (fields, ...expected) => {
    expect(said(await checked(videoXml(fields)))).toEqual(expected);
  });

  test("names the player that should stand for a YouTube page", async () => {
    const [{ hint }] = (await checked(videoXml({ content_loc: WATCH }))).findings;
    expect(hint).toContain("https://www.youtube.com/embed/abcdefghijk as <video:player_loc>");
  });

  test("repairs what only the schema refuses", async () => {
    const inner = videoXml({ publication_date: "2026-01-01T10:00Z", live: "yEs" });
    expect(await checked(inner, { fix: true })).toMatchObject({ findings: [], fixed: [expect.anything()] });
  });

  test.each([
    [{ name: "Daily (blog)" }, "warning news-invalid news:name"],
    [{ language: "en-US" }, "error news-invalid news:language"],
    [{ language: "zh-tw", publication_date: "2026-03-01T08:30+01:00" }],
    [{ publication_date: "2026-02-26" }, "warning news-stale news:publication_date"],
    [{ publication_date: "2999-01-01" }, "warning news-invalid news:publication_date"],
    [{ title: "Bridge | Daily" }, "warning news-invalid news:title"],
    [{ title: "Bridge now opens Daily" }],
    [{ keywords: "bridge" }, "warning deprecated-tag news:keywords"],
  ])("of the article %j", async (fields, ...expected) => {
    expect(said(await checked(newsXml(fields)))).toEqual(expected);
  });
});

describe("build", () => {
  const player = (address) => `D</video:description><video:player_loc>${address}</video:player_loc>`;

  test.each([
    [{ contentLoc: `${WATCH}&t=5` }, player("https://www.youtube.com/embed/abcdefghijk"), "video-invalid"],
    [{ contentLoc: "https://vimeo.com/123" }, player("https://player.vimeo.com/video/123"), "video-invalid"],
    [{ contentLoc: "/play.html" }, player(`${SITE}/play.html`), "video-invalid"],
    [{ contentLoc: "/v.flv", playerLoc: "/play" }, player(`${SITE}/play`), "video-invalid"],
    [{ contentLoc: "/v.swf" }, "</loc></url>", "video-invalid"],
    [{ contentLoc: "rtmp://e.test/v", playerLoc: "/play" }, player(`${SITE}/play`), "video-invalid"],
    [{ contentLoc: "ftp://ann:key@e.test/a b.mp4" }, ">ftp://e.test/a%20b.mp4<"],
    [{ publicationDate: "2026-01-01T10:00Z" }, ">2026-01-01T10:00:00Z<"],
    [{ restriction: { relationship: "deny", countries: ["gb", "US"] } }, '"deny">GB US<'],
    [{ platform: { relationship: "allow", platforms: ["TV"] } }, '"allow">tv<'],
    [{ uploader: { name: "Ann", info: "https://www.e.test/ann" } }, 'info="https://www.e.test/ann">Ann<'],
    [{ uploader: { name: "Ann", info: "https://note.test/ann" } }, "<video:uploader>Ann<", "video-invalid"],
    [{ tvshow: { show_title: "S" } }, "</video:content_loc></video:video>", "deprecated-tag"],
    [{ "player_loc:autoplay": "a=1" }, "</video:content_loc></video:video>", "deprecated-tag"],
  ])("writes the video %j as check wants it", async (fields, xml, ...rules) => {
    const result = await built({ videos: [{ ...VIDEO, ...fields }] });
    expect([result.xml, rulesOf(result), said(result.recheck)]).toEqual([expect.stringContaining(xml), rules, []]);
  });

  test.each([
    [{ expirationDate: "2026-02-01" }, "video-expired"],
    [{ thumbnailLoc: "/t.heic" }, "video-invalid"],
  ])("keeps the video %j and warns, even when strict", async (fields, rule) => {
    setClock("2026-03-01");
    const site = project({ strict: true });
    expect(rulesOf(await site.build([[{ loc: "/page", videos: [{ ...VIDEO, ...fields }] }]]))).toEqual([rule]);
    expect(site.text()).toContain(Object.values(fields)[0]);
  });

  test("takes a page's contentUrl on YouTube for its player", async () => {
    const data = { "@type": "VideoObject", name: "T", description: "D", thumbnailUrl: "/t.jpg", contentUrl: WATCH };
    const head = `<script type="application/ld+json">${JSON.stringify(data)}</script>`;
    const site = project({ videos: true });
    expect(rulesOf(await site.build([folder({ "index.html": page("Home", { head }) })]))).toEqual(["video-invalid"]);
    expect(site.text()).toContain(player("https://www.youtube.com/embed/abcdefghijk"));
  });

  test.each([
    [{ title: "Bridge opens – Daily" }, "<news:title>Bridge opens<", "news-invalid"],
    [
      { publication: { name: "Daily (blog)", language: "en-US" } },
      ">Daily</news:name><news:language>en<",
      "news-invalid",
    ],
    [{ title: "Bridge opens | Daily", publicationDate: "2026-01-01" }, "</loc></url>"],
    [{ stockTickers: "A:B" }, "</news:title></news:news>", "deprecated-tag"],
  ])("writes the article %j as check wants it", async (fields, xml, ...rules) => {
    const result = await built({ news: { ...NEWS, ...fields } });
    expect([result.xml, rulesOf(result), said(result.recheck)]).toEqual([expect.stringContaining(xml), rules, []]);
  });
});

describe("media that robots.txt closes", () => {
  const MEDIA = {
    images: ["/closed/a.png", "/b.png", "https://cdn.test/closed/c.png"],
    videos: [
      { ...VIDEO, contentLoc: "/closed/1.mp4", playerLoc: "/play" },
      { ...VIDEO, contentLoc: "/closed/2.mp4" },
      { ...VIDEO, contentLoc: "/3.mp4", thumbnailLoc: "/closed/t.jpg" },
    ],
  };
  const filesOf = (xml) => xml.match(/\w+\.(?:png|mp4)|play(?=<)/g).join(" ");

  test.each([
    ["User-agent: *\nDisallow: /closed/", "b.png c.png play"],
    ["User-agent: Googlebot-Image\nDisallow: /closed/", "b.png c.png 1.mp4 play 2.mp4"],
    ["User-agent: Googlebot-Video\nDisallow: /closed/", "a.png b.png c.png play 3.mp4"],
    ["User-agent: Googlebot\nDisallow: /closed/\nUser-agent: Googlebot-Image\nAllow: /", "a.png b.png c.png play"],
  ])("by %j are flagged by check, and left out by build", async (robots, listed) => {
    const site = project();
    await site.build([[{ loc: "/page", ...MEDIA }]]);
    writeFiles(site.out, { "robots.txt": `${robots}\nSitemap: ${SITE}/sitemap.xml` });
    expect(new Set(rulesOf(await check(site.out, { site: SITE })))).toEqual(new Set(["media-unreachable"]));

    const result = await site.build([[{ loc: "/page", ...MEDIA }]], { strict: true });
    expect([filesOf(site.text()), rulesOf(result)]).toEqual([listed, ["media-unreachable"]]);
    expect(rulesOf(await check(site.out, { site: SITE }))).toEqual([]);
  });

  const gallery = (name) => page(name, { links: ["/", "/a"] }).replace("</h1>", `</h1><img src="/closed/${name}.png">`);
  const robots = "User-agent: Googlebot-Image\nDisallow: /closed/";

  test("are one warning with a count for a folder, whose audit then has none", async () => {
    const root = folder({ "index.html": gallery("Home"), "a/index.html": gallery("A"), "robots.txt": robots });
    const { findings } = await build({ site: SITE, sources: [root], images: true, robots: true, state: false });
    expect(findings).toMatchObject([{ value: "/closed/", message: expect.stringContaining("2 image and video") }]);
    expect(rulesOf(await audit(root, { site: SITE }))).toEqual([]);
  });

  test.each([
    ["crawled", (origin) => ({ sources: [origin], images: true })],
    ["verified", (site) => ({ site, sources: [[{ loc: "/a", images: ["/closed/x.png"] }]], verify: true })],
  ])("are left out when the site is %s", async (_, optionsFor) => {
    const { origin } = await serveRoutes({ "/": gallery("Home"), "/a": gallery("A"), "/robots.txt": robots });
    const out = folder();
    expect(rulesOf(await build({ ...optionsFor(origin), out, state: false }))).toEqual(["media-unreachable"]);
    expect(textOf(out, "sitemap.xml")).not.toContain("image");
  });
});
