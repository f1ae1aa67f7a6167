import { join } from "node:path";
import { audit } from "sitemapsmith";
import { describe, expect, test } from "vitest";
import { folder, html } from "../support/folder.js";
import { serve } from "../support/server.js";
import { alternate, canonical, found, image, page, reply, robots, SITE, serveSite, sitemap } from "./site.js";

const HTML = { "content-type": "text/html" };

/** A site with every fault, and beside each a lookalike that is none. */
function trappedSite(site) {
  const pair = alternate("en", `${site}/en`) + alternate("it", `${site}/it`);
  const rows = [
    ...["/", "/good", "/gone", "/removed", "/broken", "/login", "/dropped", "/flaky"],
    ...["/moved", "/chain", "/loop", "/refresh", "/hidden", "/hidden-by-header", "/mentions-noindex"],
    ...["/private/a", "/copy", "/copy-by-header", "/slash", "/sorry", "/orphan", "/nofollowed", "/guide.pdf"],
    ["/en", pair],
    ["/it", pair],
    ["/stale", "<lastmod>2024-01-15</lastmod>"],
    ["/dated", "<lastmod>2025-03-02</lastmod>"],
    ["/gallery", image(`${site}/here.png`) + image(`${site}/lost.png`)],
  ];
  const linked = rows.map((row) => [row].flat()[0]).filter((path) => !["/orphan", "/nofollowed"].includes(path));
  const modified = (date) => `<meta property="article:modified_time" content="${date}">`;
  let attempts = 0;
  return {
    "/robots.txt": robots(site, "User-agent: *\nDisallow: /private/"),
    "/sitemap.xml": sitemap(site, rows),
    "/": page("Home", {
      links: [...linked, "/index.html", "/good?utm_source=x", "/draft", "/other.pdf", "/dead-link"],
    }),
    "/index.html": page("Home"),
    "/good": html({ body: '<a href="/forgotten">One</a><a rel="nofollow" href="/nofollowed">Two</a>' }),
    "/forgotten": page("Forgotten"),
    "/draft": page("Draft", { head: '<meta name="robots" content="noindex">' }),
    "/removed": reply(410),
    "/broken": reply(500),
    "/login": reply(403),
    "/dropped": (request) => request.socket.destroy(),
    "/flaky": (...exchange) => (attempts++ === 0 ? reply(503) : reply(200, HTML, page("Flaky")))(...exchange),
    "/moved": reply(301, { location: "/good" }),
    "/chain": reply(302, { location: "/moved" }),
    "/loop": reply(302, { location: "/loop-back" }),
    "/loop-back": reply(302, { location: "/loop" }),
    "/refresh": page("Refresh", { head: '<meta http-equiv="refresh" content="0; url=/good">' }),
    "/hidden": page("Hidden", { head: '<meta name="googlebot" content="NONE">' }),
    "/hidden-by-header": reply(200, { ...HTML, "x-robots-tag": "noindex" }, page("Hidden")),
    "/mentions-noindex": page("noindex", { head: '<meta name="robots" content="max-image-preview:none">' }),
    "/private/a": page("Private"),
    "/copy": page("Copy", { head: canonical(`${site}/good`) }),
    "/copy-by-header": reply(200, { ...HTML, link: `<${site}/good>; rel="canonical"` }, page("Copy")),
    "/slash": page("Slash", { head: canonical(`${site}/slash/`) }),
    "/slash/": page("Slash", { head: canonical(`${site}/slash/`) }),
    "/sorry": html({ title: "Page not found", body: "<h1>Page not found</h1>" }),
    "/orphan": page("Orphan", { links: ["/orphan"], head: canonical(`${site}/orphan`) }),
    "/nofollowed": page("Nofollowed"),
    "/guide.pdf": "%PDF",
    "/other.pdf": "%PDF",
    "/en": page("English", { head: `<link rel="alternate" hreflang="it" href="${site}/good">` }),
    "/it": page("Italiano", { head: `<link rel="alternate" hreflang="EN" href="${site}/en">` }),
    "/stale": page("Stale", { head: modified("2025-03-01T08:30:00Z") }),
    "/dated": page("Dated", { head: modified("2025-03-01T23:30:00-08:00") }),
    "/gallery": page("Gallery"),
    "/here.png": reply(200, { "content-type": "image/png" }),
  };
}

const EXPECTED = [
  ...["/dead-link", "/gone", "/loop", "/removed", "/sorry"].map((path) => `link-broken ${path}`),
  "loc-blocked /private/a",
  "media-unreachable /gallery",
  "page-hreflang /en",
  "page-lastmod /stale",
  "page-noindex /hidden",
  "page-noindex /hidden-by-header",
  "page-not-canonical /copy",
  "page-not-canonical /copy-by-header",
  "page-not-canonical /slash",
  "page-orphan /nofollowed",
  "page-orphan /orphan",
  "page-redirect /chain",
  "page-redirect /loop",
  "page-redirect /moved",
  "page-redirect /refresh",
  "page-soft-404 /sorry",
  "page-status /broken",
  "page-status /dropped",
  "page-status /gone",
  "page-status /login",
  "page-status /removed",
  "page-unlisted /forgotten",
];

describe("a site with every trap", () => {
  test("gives exactly the expected findings, each with its cause and place", async () => {
    const { origin, requests } = await serveSite(trappedSite);
    const result = await audit(origin);

    expect(found(result, origin)).toEqual(EXPECTED);
    const at = (path) => result.findings.find(({ url }) => url === origin + path);
    const said = (path) => at(path).message.replaceAll(origin, "");
    expect(at("/gone")).toMatchObject({ severity: "error", file: `${origin}/sitemap.xml`, line: 5 });
    expect(said("/gone")).toBe("/gone answers 404 Not Found.");
    expect(said("/chain")).toBe("/chain redirects (302) to /moved and on to /good.");
    expect(said("/loop")).toContain("in a loop");
    expect(said("/forgotten")).toBe("/forgotten can be indexed, but is not in the sitemap. /good links to it.");
    expect(said("/en")).toContain("it is /it in the sitemap and /good on the page");
    expect(said("/gallery")).toBe("The image /lost.png of /gallery answers 404 Not Found.");
    expect(result.outcomes).toEqual({
      indexable: 12,
      redirect: 4,
      "not-canonical": 3,
      noindex: 2,
      blocked: 1,
      "soft-404": 1,
      "not-found": 2,
      failed: 3,
      unchecked: 0,
    });
    expect(result.coverage).toEqual({ both: 10, onlyListed: 18, onlyLinked: 1, complete: true });
    expect(result.notes).toEqual(["An orphan may yet be linked from 2 pages that failed."]);
    expect(requests.map(({ url }) => url)).not.toContain("/private/a");
  });

  test("gives the same findings as a preview, under the public address", async () => {
    // The public address is a server of our own, to show that it is left alone.
    const production = await serve(reply(500));
    const preview = await serveSite(() => trappedSite(production.origin));
    const result = await audit(preview.origin, { site: production.origin });
    expect(found(result, production.origin)).toEqual(EXPECTED);
    expect(production.requests).toEqual([]);
  });
});

function chainSite(site, extra = {}) {
  return {
    "/robots.txt": robots(site),
    "/sitemap.xml": sitemap(site, ["/", "/a", "/b", "/orphan"]),
    "/": page("Home", { links: ["/a"] }),
    "/a": page("A", { links: ["/b"] }),
    "/b": page("B"),
    "/orphan": page("Orphan"),
    ...extra,
  };
}

describe("a partial crawl claims no orphans", () => {
  test.each([["--max-pages 2", { crawl: { maxPages: 2 } }, 2]])("under %s", async (flag, options, unchecked) => {
    const { origin } = await serveSite(chainSite);
    const result = await audit(origin, options);
    expect(result.findings).toEqual([]);
    expect(result.outcomes.unchecked).toBe(unchecked);
    expect(result.coverage.complete).toBe(false);
    expect(result.notes).toEqual([expect.stringContaining(flag)]);
  });

  test("when robots.txt keeps out this crawler alone, which is no fault of the page", async () => {
    const rules = "User-agent: sitemapsmith\nDisallow: /a";
    const { origin } = await serveSite((site) => chainSite(site, { "/robots.txt": robots(site, rules) }));
    const result = await audit(origin);
    expect(result.findings).toEqual([]);
    expect(result.notes).toEqual([expect.stringContaining("though not Googlebot, from 1 page")]);
  });

  test("when the pages are empty until their scripts run", async () => {
    const shell = html({ body: '<div id="root"></div><script type="module" src="/app.js"></script>' });
    const pages = Object.fromEntries(["/", "/a", "/b", "/orphan"].map((path) => [path, shell]));
    const { origin } = await serveSite((site) => chainSite(site, pages));
    const result = await audit(origin);
    expect(result.findings).toEqual([]);
    expect(result.notes).toEqual([expect.stringContaining("--render")]);
  });
});

test("the page to which the home page redirects is no orphan", async () => {
  const { origin } = await serveSite((site) => ({
    "/robots.txt": robots(site),
    "/sitemap.xml": sitemap(site, ["/en/"]),
    "/": reply(302, { location: "/en/" }),
    "/en/": page("Home"),
  }));
  expect((await audit(origin)).findings).toEqual([]);
});

test("an endless calendar is noted, and hides no orphan", async () => {
  const { origin } = await serve((request, response) => {
    const routes = chainSite(origin, { "/b": page("B", { links: ["/calendar?year=2030"] }) });
    const year = /year=(\d+)/.exec(request.url)?.[1];
    const body = year ? page("Calendar", { links: [`/calendar?year=${Number(year) + 1}`] }) : routes[request.url];
    const type = request.url.endsWith(".xml") ? { "content-type": "application/xml" } : HTML;
    reply(body ? 200 : 404, type, body)(request, response);
  });
  const result = await audit(origin, { rules: { "page-unlisted": "off" } });
  expect(found(result, origin)).toEqual(["page-orphan /orphan"]);
  expect(result.notes).toEqual([
    expect.stringContaining("/calendar?year="),
    expect.stringContaining("endless section"),
  ]);
});

test.each([
  ["/events/", ["page-orphan /orphan"]],
  ["/?month=", []],
])("a page that the unvisited part of a calendar at %s may link to is no orphan", async (calendar, expected) => {
  const { origin } = await serve((request, response) => {
    const routes = chainSite(origin, {
      "/sitemap.xml": sitemap(origin, ["/", "/a", "/b", "/orphan", "/events/gala"]),
      "/b": page("B", { links: [`${calendar}2030-01`] }),
      "/events/gala": page("Gala"),
    });
    const year = /(\d+)-01$/.exec(request.url)?.[1];
    const body = year ? page("Calendar", { links: [`${calendar}${Number(year) + 1}-01`] }) : routes[request.url];
    reply(body ? 200 : 404, HTML, body)(request, response);
  });
  const result = await audit(origin, { rules: { "page-unlisted": "off" } });
  expect(found(result, origin)).toEqual(expected);
  expect(result.coverage.complete).toBe(false);
  expect(result.notes).toContainEqual(expect.stringContaining("No link was seen to"));
});

test("credentials in the address reach the site and stay out of the result", async () => {
  const { origin, requests } = await serveSite(chainSite);
  const result = await audit(origin.replace("//", "//user:s3cret@"));
  expect(found(result, origin)).toEqual(["page-orphan /orphan"]);
  expect(requests.filter(({ headers }) => !headers.authorization)).toEqual([]);
  expect(JSON.stringify(result)).not.toContain("s3cret");
});

test("a sitemap that is cut off calls no page unlisted", async () => {
  const cut = (site) => sitemap(site, ["/", "/a", "/b"]).replace(/\/b<[\s\S]*/, "");
  const { origin } = await serveSite((site) => chainSite(site, { "/sitemap.xml": cut(site) }));
  const result = await audit(origin);
  expect(Object.keys(result.counts)).toEqual(["xml-syntax"]);
  expect(result.coverage).toBeUndefined();
  expect(result.notes).toContain("Part of the sitemap could not be read, so no page is called unlisted.");
});

test("a preview without --site asks for it, and is not crawled", async () => {
  const { origin, requests } = await serveSite(() => ({
    "/": page("Home", { links: ["/a"] }),
    "/sitemap.xml": sitemap(SITE, ["/", "/a"]),
  }));
  const result = await audit(origin);
  expect(result.outcomes.unchecked).toBe(2);
  expect(result.summary.errors).toBe(2);
  expect(result.notes.join()).toContain("--site");
  expect(requests.map(({ url }) => url)).not.toContain("/a");
});

test("a valid sitemap of which nothing would be compared does not pass", async () => {
  const { origin } = await serveSite((site) =>
    chainSite(site, { "/robots.txt": `Sitemap: ${site}/maps/a.xml`, "/maps/a.xml": sitemap(site, ["/", "/a", "/b"]) }),
  );
  const target = `${origin}/maps/a.xml`;
  await expect(audit(target)).rejects.toMatchObject({ code: "usage", hint: expect.stringContaining("--site") });
  expect((await audit(target, { site: origin })).coverage).toMatchObject({ both: 3, onlyListed: 0 });
});

describe("naming the sitemap", () => {
  const routes = (site) =>
    chainSite(site, {
      "/robots.txt": robots(site, "User-agent: *\nDisallow: /b"),
      "/other.xml": sitemap(site, ["/", "/a", "/b", "/gone"]),
    });

  test.each([
    ["by its URL", (origin) => [origin, { sitemap: `${origin}/other.xml` }]],
    ["by its path on the site", (origin) => [origin, { sitemap: "/other.xml" }]],
    ["as the target", (origin) => [`${origin}/other.xml`]],
    [
      "as a local file",
      (origin) => [origin, { sitemap: join(folder({ "new.xml": routes(origin)["/other.xml"] }), "new.xml") }],
    ],
  ])("%s", async (_way, argumentsFor) => {
    const { origin } = await serveSite(routes);
    expect(found(await audit(...argumentsFor(origin)), origin)).toEqual(["loc-blocked /b", "page-status /gone"]);
  });
});

describe("a sample", () => {
  const paths = Array.from({ length: 300 }, (_, index) => `/p/${index}`);

  test("fetches that many URLs, the same ones in any order of the sitemap, and others with another seed", async () => {
    const { origin, requests } = await serveSite((site) => ({
      "/": page("Home", { links: ["/unlisted"] }),
      "/sitemap.xml": sitemap(site, paths),
      "/reversed.xml": sitemap(site, paths.toReversed()),
    }));
    const sampled = async (options) =>
      found(await audit(origin, { sample: 12, rules: { "robots-no-sitemap": "off" }, ...options }), origin);

    const first = await sampled();
    expect(first).toHaveLength(12);
    expect(requests.filter(({ url }) => /^\/(?:p\/|unlisted)/.test(url))).toHaveLength(12);
    expect(await sampled({ sitemap: "/reversed.xml" })).toEqual(first);
    expect(await sampled({ seed: 2 })).not.toEqual(first);
  });

  test("counts the rest as unchecked, and draws no picture of the site", async () => {
    const { origin } = await serveSite(chainSite);
    const result = await audit(origin, { sample: 3 });
    expect(result.outcomes).toMatchObject({ indexable: 3, unchecked: 1 });
    expect(result.coverage).toBeUndefined();
    expect(result.notes).toEqual(["The sample holds 3 of 4 URLs. It cannot show unlisted pages or orphans."]);
  });
});

describe("media", () => {
  const PNG = { "content-type": "image/png" };
  const siteWith = (mediaFor, extra = {}) =>
    serveSite((site) => ({
      "/robots.txt": robots(site, "User-agent: *\nDisallow: /secret/"),
      "/sitemap.xml": sitemap(site, [
        ["/", mediaFor(site)],
        ["/a", mediaFor(site)],
      ]),
      "/": page("Home", { links: ["/a"] }),
      "/a": page("A"),
      ...extra,
    }));

  test("are judged once each, by what a GET gives", async () => {
    const names = ["no-head.png", "moved.png", "fallback.png", "secret/a.png"];
    const video = (site) =>
      `<video:video><video:thumbnail_loc>${site}/no-head.png</video:thumbnail_loc><video:title>T</video:title><video:description>D</video:description><video:content_loc>${site}/lost.mp4</video:content_loc><video:player_loc>${site}/player</video:player_loc></video:video>`;
    const { origin } = await siteWith((site) => names.map((name) => image(`${site}/${name}`)).join("") + video(site), {
      "/no-head.png": (request, response) => reply(request.method === "HEAD" ? 405 : 200, PNG)(request, response),
      "/moved.png": reply(301, { location: "/no-head.png" }),
      "/fallback.png": page("Home"),
      "/player": page("Player"),
    });
    const { findings } = await audit(origin);
    expect(findings.map(({ message }) => message.replaceAll(origin, ""))).toEqual([
      'The image /secret/a.png is closed to Googlebot-Image by "Disallow: /secret/" at /robots.txt:2.',
      "The image /fallback.png of / answers with an HTML page.",
      "The video /lost.mp4 of / answers 404 Not Found.",
    ]);
  });

  test("on another host are requested only when asked for, and without the site's headers", async () => {
    const cdn = await serve(reply(404));
    const { origin } = await siteWith(() => image(`${cdn.origin}/a.png`));
    const crawl = { header: ["Cookie: key=1"] };

    const without = await audit(origin, { crawl });
    expect(cdn.requests).toEqual([]);
    expect(without.notes).toEqual([expect.stringMatching(/^1 image or video was not checked: --external-media/)]);

    expect(found(await audit(origin, { crawl, externalMedia: true }), origin)).toEqual(["media-unreachable /"]);
    expect(cdn.requests.map(({ headers }) => headers.cookie)).toEqual([undefined, undefined]);
  });
});

test("an audit stops with the reason of its signal", async () => {
  const stop = new AbortController();
  const { origin } = await serveSite((site) => chainSite(site, { "/a": () => stop.abort(new Error("enough")) }));
  await expect(audit(origin, { signal: stop.signal })).rejects.toThrow("enough");
});

test("a listed redirect's target is to be listed only if it can be indexed", async () => {
  const targets = { "/good": "/", "/dead": "/nope", "/closed": "/hidden", "/loop": "/loop" };
  const { origin } = await serveSite((site) => ({
    "/sitemap.xml": sitemap(site, Object.keys(targets)),
    "/": page("Home"),
    "/hidden": page("Hidden", { head: '<meta name="robots" content="noindex">' }),
    ...Object.fromEntries(Object.entries(targets).map(([path, location]) => [path, reply(301, { location })])),
  }));
  const findings = (await audit(origin)).findings.filter(({ rule }) => rule === "page-redirect");
  expect(findings.map(({ message, hint }) => `${message.replaceAll(origin, "")} ${hint.split(" ")[0]}`)).toEqual([
    "/good redirects (301) to /. List",
    "/dead redirects (301) to /nope, which answers 404. Remove",
    "/closed redirects (301) to /hidden, which cannot be indexed: its robots meta tag says noindex. Remove",
    "/loop redirects in a loop, through /loop. Remove",
  ]);
});
