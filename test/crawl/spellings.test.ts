import { audit } from "sitemapsmith";
import { beforeEach, describe, expect, test } from "vitest";
import { crawl, enterFolder, page, redirect } from "../support/crawl.js";
import { serve, serveRoutes } from "../support/server.js";
import { url, urlset } from "../support/sitemaps.js";

beforeEach(() => void enterFolder());

const canonical = (href) => `<link rel="canonical" href="${href}">`;
const everywhere = (paths, body) => Object.fromEntries(paths.map((path) => [path, body]));

describe("one page at several spellings", () => {
  test("is listed once, and an audit asks for no other", async () => {
    const homes = ["/", "/index.php", "/Default.aspx"];
    const abouts = ["/about", "/about/", "/about.html", "/about/index.php", "/ABOUT", "//about"];
    const routes = everywhere(abouts, page("About"));
    const { origin } = await serveRoutes(routes);
    Object.assign(
      routes,
      everywhere(
        homes,
        page(
          "Home",
          [...homes.slice(1), ...abouts].map((path) => origin + path),
        ),
      ),
    );
    const { paths, skipped, rules, xml } = await crawl(origin);
    expect({ paths, skipped, rules }).toEqual({ paths: ["/", "/about"], skipped: { duplicate: 7 }, rules: [] });
    Object.assign(routes, { "/sitemap.xml": xml, "/robots.txt": `Sitemap: ${origin}/sitemap.xml` });
    expect((await audit(origin)).findings).toEqual([]);
  });

  test.each([1, 8])("takes the one with the most links, %i requests at a time", async (concurrency) => {
    const posts = Array.from({ length: 30 }, (_, n) => `/p${n}`);
    const { origin } = await serveRoutes({
      "/": page("Home", ["/a", "/a/", ...posts]),
      ...everywhere(["/a", "/a/"], page("A", ["relative"])),
      ...Object.fromEntries(posts.map((path, n) => [path, page(path, [n < 14 ? "/a" : "/a/"])])),
    });
    expect((await crawl(origin, { crawl: { concurrency } })).reasons["/a"]).toBe("duplicate");
  });

  test("takes the canonical, however few link to it", async () => {
    const { origin } = await serveRoutes({
      "/": page("Home", ["/a", "/b"]),
      "/b": page("B", ["/a", "/a.html"]),
      "/a": page("A"),
      "/a.html": page("A", [], canonical("/a.html")),
    });
    expect((await crawl(origin)).paths).toEqual(["/", "/a.html", "/b"]);
  });

  test.each([
    [["/a.php"], []],
    [["/a", "/a.php"], ["loc-duplicate"]],
  ])("listed as %j gives an audit %j", async (listed, rules) => {
    const routes = { "/": page("Home", ["/a", "/a.php"]), ...everywhere(["/a", "/a.php"], page("A")) };
    const { origin } = await serveRoutes(routes);
    routes["/robots.txt"] = `Sitemap: ${origin}/sitemap.xml`;
    routes["/sitemap.xml"] = urlset(...["/", ...listed].map((path) => url(origin + path)));
    expect((await audit(origin)).findings.map(({ rule }) => rule)).toEqual(rules);
  });

  test("is linked as a translation under the spelling that is listed", async () => {
    const head =
      '<link rel="alternate" hreflang="en" href="/"><link rel="alternate" hreflang="de" href="/de/index.php">';
    const { origin } = await serveRoutes({
      "/": page("Home", ["/de/"], head),
      ...everywhere(["/de/", "/de/index.php"], page("Start", [], head)),
    });
    const { xml, rules } = await crawl(origin);
    expect([xml.split(`"de" href="${origin}/de/"`).length - 1, rules]).toEqual([2, []]);
  });

  test("gets the fields that a list gives another spelling", async () => {
    const { origin } = await serveRoutes({ "/": page("Home", ["/a", "/a/"]), ...everywhere(["/a", "/a/"], page("A")) });
    const { xml } = await crawl(origin, { sources: [origin, [{ loc: "/a/", lastmod: "2020-02-02" }]] });
    expect(xml).toContain("/a</loc><lastmod>2020-02-02");
  });

  test("is told from two long pages with one title and one menu", async () => {
    const long = (end) => `<title>Shop</title><div>${"Teas and pots. ".repeat(200)}</div><a href="more">${end}</a>`;
    const routes = {
      "/a": long("Green"),
      "/a/": long("Green"),
      "/b.html": long("Green"),
      "/b/": long("Black or white"),
    };
    const { origin } = await serveRoutes({ "/": page("Home", Object.keys(routes)), ...routes });
    expect((await crawl(origin)).paths).toEqual(["/", "/a", "/b.html", "/b/"]);
  });

  test("is not two pages that differ, or that only look alike", async () => {
    const routes = {
      "/a": page("Tea"),
      "/a/": page("Coffee"),
      "/c": page("Tea"),
      "/v/aB": page("Clip", ["/a"]),
      "/v/Ab": page("Clip", ["/c"]),
    };
    const { origin } = await serveRoutes({ "/": page("Home", Object.keys(routes)), ...routes });
    expect((await crawl(origin)).urls).toBe(6);
  });
});

describe("an address that does not answer", () => {
  test.each([
    ["is gone", {}, "answers 404"],
    ["redirects back", { "/b": redirect("/c"), "/c": redirect("/a") }, "redirects back to the page"],
  ])("is no canonical if it %s", async (_, routes, cause) => {
    const { origin } = await serveRoutes({
      "/": page("Home", ["/a", "/z"]),
      "/z": page("Z"),
      "/a": page("A", [], canonical("/b")),
      ...routes,
    });
    const { paths, findings } = await crawl(origin);
    expect(paths).toEqual(["/", "/a", "/z"]);
    expect(findings).toMatchObject([{ rule: "canonical-ignored", message: expect.stringContaining(cause) }]);
  });

  test("on a preview is only a note, unless it is another page that redirects back", async () => {
    const { origin } = await serveRoutes({
      "/": page("Home", ["/a/", "/b"]),
      "/a/": page("A", [], canonical("/a")),
      "/a": redirect("/a/"),
      "/b": page("B", [], canonical("/old")),
      "/old": redirect("/b"),
    });
    const { paths, rules, notes } = await crawl(origin, { site: "https://e.test" });
    expect({ paths, rules }).toEqual({ paths: ["/", "/a", "/b"], rules: ["canonical-ignored /b"] });
    expect(notes.join()).toContain("redirects or lacks 1 listed address, such as https://e.test/a.");
  });

  test("is not listed for --url-style", async () => {
    const { origin } = await serveRoutes({ "/": page("Home", ["/a"]), "/a": redirect("/a/"), "/a/": page("A") });
    expect(await crawl(origin, { urlStyle: "clean" })).toMatchObject({
      paths: ["/", "/a/"],
      rules: ["hosting-conflict /a/"],
    });
  });

  test("is followed from a stub", async () => {
    const { origin } = await serveRoutes({ "/": '<script>location.replace("/en/")</script>', "/en/": page("Home") });
    expect(await crawl(origin)).toMatchObject({ paths: ["/en/"], reasons: { "/": "redirect" } });
  });
});

describe("a home page that answers only without its slash", () => {
  const routes = () => ({
    "/docs": page("Docs", ["/docs/a"]),
    "/docs/": redirect("/docs", 308),
    "/docs/a": page("A", ["/docs"]),
  });

  test("is said to be missing, and the flags of the hint list it", async () => {
    const { origin } = await serveRoutes(routes());
    expect(await crawl(`${origin}/docs/`)).toMatchObject({ paths: ["/docs/a"], rules: ["loc-out-of-scope"] });
    const whole = await crawl(`${origin}/docs`, { site: origin, include: ["/docs", "/docs/**"], state: false });
    expect(whole).toMatchObject({ paths: ["/docs", "/docs/a"], rules: [] });
  });

  test.each([
    ["/docs", []],
    ["/docs/", [expect.stringMatching(/docs\/ redirects \(\w.*\) to \S+\/docs\.$/)]],
  ])("is audited when listed as %s", async (home, messages) => {
    const served = routes();
    const { origin } = await serveRoutes(served);
    served["/robots.txt"] = `Sitemap: ${origin}/docs/sitemap.xml`;
    served["/docs/sitemap.xml"] = urlset(url(origin + home), url(`${origin}/docs/a`));
    expect((await audit(`${origin}/docs/`)).findings.map(({ message }) => message)).toEqual(messages);
  });
});

describe("a start that redirects deeper", () => {
  test.each([
    ["/docs", "/docs/guide/intro/", "/docs/"],
    ["/docs/", "/v2/guide/intro/", "/v2/"],
    ["/docs/", "/en/docs/guide/intro/", "/en/docs/"],
  ])("from %s to %s keeps the site %s", async (start, deep, home) => {
    const routes = {
      [start]: redirect(deep),
      [deep]: page("Intro", [`${home}api`, "/"]),
      [`${home}api`]: page("API", [deep]),
      "/": page("Shop"),
    };
    const { origin } = await serveRoutes(routes);
    const { site, paths, xml } = await crawl(origin + start);
    expect({ site, paths }).toEqual({ site: origin + home, paths: [`${home}api`, deep] });
    routes[`${home}sitemap.xml`] = xml;
    expect((await audit(origin + start)).outcomes.indexable).toBe(2);
  });

  test("on an origin that has no home page keeps the whole origin", async () => {
    const real = await serveRoutes({ "/en/": page("En", ["/de/"]), "/de/": page("De") });
    const old = await serve((request, response) => redirect(`${real.origin}/en/`)(request, response));
    expect(await crawl(old.origin)).toMatchObject({ site: `${real.origin}/`, paths: ["/de/", "/en/"] });
  });
});
