import { beforeEach, describe, expect, it } from "vitest";
import { alternate, robots, sitemap } from "../audit/site.js";
import { cli } from "../support/cli.js";
import { crawl, enterFolder, generated, page, redirect, reply, timesAsked } from "../support/crawl.js";
import { folder, html } from "../support/folder.js";
import { serve, serveRoutes } from "../support/server.js";

beforeEach(() => void enterFolder());

const dated = (path, date) => [path, `<lastmod>${date}</lastmod>`];
const index = (...urls) =>
  `<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${urls.map((url) => `<sitemap><loc>${url}</loc></sitemap>`).join("")}</sitemapindex>`;
const feedLink = (type, href) => `<link rel="alternate" type="application/${type}+xml" href="${href}">`;
const datesIn = ({ xml, site }) =>
  Object.fromEntries(
    [...xml.matchAll(/<loc>([^<]*)<\/loc><lastmod>(.*?)</g)].map(([, loc, date]) => [loc.slice(site.length - 1), date]),
  );
const PAGES = {
  "/": page("Home", ["/a"]),
  "/a": page("A"),
  "/unlinked": page("Unlinked", ["/behind"]),
  "/behind": page("Behind"),
};
const ALL = ["/", "/a", "/behind", "/unlinked"];

/** A site whose routes can be changed between builds. */
async function siteWith(routesFor) {
  const routes = { ...PAGES };
  const server = await serveRoutes(routes);
  return { ...server, routes: Object.assign(routes, routesFor(server.origin)) };
}

describe("a site's own sitemap", () => {
  it("gives unlinked pages and dates, and each of its URLs is judged as any other", async () => {
    const { origin } = await siteWith((site) => ({
      "/robots.txt": `User-agent: *\nDisallow: /closed\nSitemap: ${site}/maps/index.xml`,
      "/maps/index.xml": index(`${site}/maps/1.xml`),
      "/maps/1.xml": sitemap(site, [
        dated("/a/", "2024-02-03"),
        dated("/unlinked", "2023-05-06T07:08:09+02:00"),
        ...["/gone", "/closed", "/hidden", "/draft", "/pot.jpg"],
      ]),
      "/a/": redirect("/a"),
      "/hidden": page("Hidden", [], '<meta name="robots" content="noindex">'),
    }));
    const result = await crawl(origin, { exclude: ["draft"], strict: true });
    expect(result).toMatchObject({ paths: ALL, rules: [] });
    expect(datesIn(result)).toEqual({ "/a": "2024-02-03", "/unlinked": "2023-05-06T07:08:09+02:00" });
    expect(result.reasons).toEqual({
      "/a/": "redirect",
      "/gone": "status",
      "/closed": "blocked",
      "/hidden": "noindex",
      "/draft": "excluded",
      "/pot.jpg": "not-a-page",
    });
    expect(result.notes.join()).toContain("gave 2 pages that no link leads to, 2 dates");
    expect((await crawl(origin, { exclude: ["draft"] })).xml).toBe(result.xml);
  });

  it("is not asked for with --no-seed, and gives only dates under a depth limit", async () => {
    const server = await siteWith((site) => ({
      "/sitemap.xml": sitemap(site, [dated("/a", "2024-02-03"), "/unlinked"]),
    }));
    const { stdout } = await cli(["build", server.origin, "--no-seed", "--out", "-"]);
    expect(stdout).not.toMatch(/unlinked|lastmod/);
    const cwd = folder({ "sitemapsmith.config.json": '{ "build": { "seed": false } }' });
    expect((await cli(["build", server.origin, "--out", "-"], { cwd })).stdout).toBe(stdout);
    expect(timesAsked(server, "/sitemap.xml")).toBe(0);
    const shallow = await crawl(server.origin, { crawl: { maxDepth: 1 } });
    expect([shallow.paths, datesIn(shallow)]).toEqual([["/", "/a"], { "/a": "2024-02-03" }]);
  });

  it("does not make an old page new by leading to it for the first time", async () => {
    const { origin } = await siteWith((site) => ({ "/sitemap.xml": sitemap(site, ["/unlinked"]) }));
    await crawl(origin, { seed: false });
    expect(await crawl(origin)).toMatchObject({ paths: ALL, dated: 0 });
  });

  it("is read from a preview, with its login, in either spelling of the address", async () => {
    const site = "https://e.test/docs";
    const routes = {
      "/robots.txt": robots(site),
      "/docs/": page("Home"),
      "/docs/a": page("A"),
      "/docs/b": page("B"),
      "/docs/sitemap.xml": index(`${site}/1.xml`, "/docs/2.xml"),
      "/docs/1.xml": sitemap(site, ["/a"]),
    };
    const { origin, requests } = await serveRoutes(routes);
    routes["/docs/2.xml"] = sitemap(origin, ["/docs/b"]);
    const { paths } = await crawl(`${origin.replace("//", "//anna:secret@")}/docs/`, { site });
    expect(paths).toEqual(["/docs/", "/docs/a", "/docs/b"]);
    expect(requests.filter(({ headers }) => !headers.authorization)).toEqual([]);
  });

  it("gives translations, which outlast it in the state, until the pages name their own", async () => {
    const { origin, routes } = await siteWith((site) => {
      const links = [
        alternate("en", `${site}/a`),
        alternate("it", `${site}/it`),
        alternate("de", `${site}/gone`),
        alternate("italiano", `${site}/it`),
      ];
      return {
        "/it": page("It"),
        "/sitemap.xml": sitemap(
          site,
          ["/a", "/it"].map((path) => [path, links.join("")]),
        ),
      };
    });
    const codes = ({ xml }) => xml.match(/(?<=hreflang=")\w+/g);
    const first = await crawl(origin, { strict: true });
    expect([codes(first), first.rules]).toEqual([["en", "it", "en", "it"], []]);
    routes["/sitemap.xml"] = first.xml;
    expect((await crawl(origin)).xml).toBe(first.xml);
    const own = `<link rel="alternate" hreflang="en" href="/a"><link rel="alternate" hreflang="fr" href="/it">`;
    Object.assign(routes, { "/a": page("A", [], own), "/it": page("It", [], own) });
    expect(codes(await crawl(origin))).toEqual(["en", "fr", "en", "fr"]);
  });
});

describe("a site's feeds", () => {
  it("give URLs, and the date of a change, but not that of publication or of a comment", async () => {
    const rss = (link) =>
      `<rss version="2.0"><channel><item><link>${link}</link><pubDate>Mon, 01 Jan 2024 09:00:00 +0000</pubDate></item></channel></rss>`;
    const entry = (href) => `<entry><link href="${href}"/><updated>2024-03-04T05:06:07Z</updated></entry>`;
    const { origin } = await siteWith((site) => ({
      "/": page("Home", ["/a"], feedLink("rss", "/feed/") + feedLink("atom", "/atom.xml")),
      "/feed/": rss(`${site}/unlinked?utm_source=rss`),
      "/atom.xml": `<feed xmlns="http://www.w3.org/2005/Atom">${entry("/behind")}${entry(`${site}/a#comment-1`)}</feed>`,
    }));
    const result = await crawl(origin);
    expect([result.paths, datesIn(result)]).toEqual([ALL, { "/behind": "2024-03-04T05:06:07Z" }]);
  });
});

it("pages through a WordPress feed on the first build only, and stops where a cache repeats a page", async () => {
  const atom = (path, day) =>
    `<feed xmlns="http://www.w3.org/2005/Atom"><entry><link href="${path}"/><updated>${day}</updated></entry></feed>`;
  const server = await siteWith(() => ({
    "/": page("Home", ["/a"], feedLink("rss", "/feed/")),
    "/feed/": '<rss version="2.0"><channel></channel></rss>',
    "/feed/atom/?paged=1": atom("/a", "2024-03-04"),
    "/feed/atom/?paged=2": atom("/behind", "2023-03-04"),
    "/feed/atom/?paged=3": atom("/behind", "2023-03-04"),
  }));
  for (const result of [await crawl(server.origin), await crawl(server.origin)]) {
    expect(datesIn(result)).toEqual({ "/a": "2024-03-04", "/behind": "2023-03-04" });
  }
  expect(server.requests.filter(({ url }) => url.includes("atom"))).toHaveLength(3);
});

describe("another host", () => {
  it.each([
    ["a Sitemap line", (_, other) => ({ "/robots.txt": robots(other) })],
    ["an index", (_, other) => ({ "/sitemap.xml": index(`${other}/1.xml`) })],
    ["a redirect", (_, other) => ({ "/sitemap.xml": redirect(`${other}/sitemap.xml`) })],
    ["a URL", (_, other) => ({ "/sitemap.xml": sitemap(other, ["/unlinked"]) })],
    [
      "a feed that has moved",
      (_, other) => ({ "/": page("Home", ["/a"], feedLink("rss", "/rss")), "/rss": redirect(other) }),
    ],
  ])("gets no request through %s, and a note names it", async (_, routesFor) => {
    const other = await serveRoutes({});
    const { origin } = await siteWith((site) => routesFor(site, other.origin));
    const { paths, rules, notes } = await crawl(origin);
    expect({ paths, rules, requests: other.requests }).toEqual({ paths: ["/", "/a"], rules: [], requests: [] });
    expect(notes.join()).toContain(other.origin);
  });
});

describe("a sitemap that cannot be used", () => {
  it.each([
    ["fails", () => reply(500, { "retry-after": "0" }), ["/", "/a"], "it answered 500"],
    ["is cut off", (site) => sitemap(site, ["/unlinked", "/lost"]).slice(0, -25), ALL, "not read whole"],
    ["names a missing file", (site) => index(`${site}/missing.xml`), ["/", "/a"], "it answered 404"],
    [
      "is huge",
      (site) => `${site}/unlinked\n${"http://x.test/#\n".repeat(500_000)}${site}/lost`,
      ALL,
      "has over 500,000 URLs",
    ],
  ])("is a note if it %s", async (_, routeFor, listed, note) => {
    const { origin } = await siteWith((site) => ({ "/sitemap.xml": routeFor(site), "/lost": page("Lost") }));
    const { paths, rules, notes } = await crawl(origin, { strict: true });
    expect({ paths, rules }).toEqual({ paths: listed, rules: [] });
    expect(notes.join()).toContain(note);
  });

  it("is no outage if it names many pages that are long gone, and gives no dates", async () => {
    const old = Array.from({ length: 60 }, (_, at) => `/old/${at}`);
    const { origin } = await siteWith((site) => ({
      ...Object.fromEntries(old.slice(20).map((path) => [path, redirect("/")])),
      "/sitemap.xml": sitemap(
        site,
        ["/a", ...old].map((path, at) => dated(path, `${2024 - (at % 20)}-01-02`)),
      ),
    }));
    for (const result of [await crawl(origin), await crawl(origin)]) {
      expect(result).toMatchObject({ paths: ["/", "/a"], rules: [], dated: 0 });
    }
  });

  it("is not mentioned where every address shows the home page, nor asked for against robots.txt", async () => {
    const closed = reply(200, { "content-type": "text/plain" }, "User-agent: *\nDisallow: /*?\nDisallow: /rss");
    const home = page("Home", ["/a"], feedLink("rss", "/rss"));
    const server = await serve(
      generated(({ pathname }) => ({ "/robots.txt": closed, "/a": page("A") })[pathname] ?? home),
    );
    expect((await crawl(server.origin)).notes.join()).not.toContain("own sitemap");
    expect(server.requests.filter(({ url }) => /\?|rss/.test(url))).toEqual([]);
  });
});

describe("our own last sitemap", () => {
  async function deployed() {
    const site = await siteWith((origin) => ({
      "/sitemap.xml": sitemap(origin, [dated("/a", "2020-01-02"), "/unlinked"]),
    }));
    site.routes["/sitemap.xml"] = (await crawl(site.origin)).xml;
    return site;
  }

  it("finds unlinked pages again without a state, but keeps no date and no deleted page", async () => {
    const { origin, routes } = await deployed();
    Object.assign(routes, { "/a": page("A, edited"), "/behind": undefined });
    expect(await crawl(origin, { state: false })).toMatchObject({ paths: ["/", "/a", "/unlinked"], dated: 0 });
  });

  it.each([
    ["an app's shell", html({ body: '<div id="root"></div><script src="/app.js"></script>' })],
    ["the home page", PAGES["/"]],
  ])("keeps no deleted page that answers with %s", async (_, fallback) => {
    const { origin, routes } = await deployed();
    for (const path of ["/unlinked", "/behind", "/sitemapsmith-made-up-address/"]) routes[path] = fallback;
    routes["/sitemapsmith-made-up-address"] = redirect("/sitemapsmith-made-up-address/");
    expect((await crawl(origin, { state: false })).paths).toEqual(["/", "/a"]);
  });

  it("does not bring back a URL that a list has dropped", async () => {
    const { origin, routes } = await siteWith(() => ({}));
    routes["/sitemap.xml"] = (await crawl(origin, { sources: [origin, ["/unlinked"]] })).xml;
    for (const options of [{}, { sources: [origin, ["/a"]], state: false }]) {
      expect((await crawl(origin, options)).paths).toEqual(["/", "/a"]);
    }
  });
});
