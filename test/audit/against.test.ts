import { readFileSync } from "node:fs";
import { join } from "node:path";
import { audit } from "sitemapsmith";
import { describe, expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { folder, html } from "../support/folder.js";
import { serve } from "../support/server.js";
import { canonical, found, page, reply, robots, SITE, serveSite, sitemap } from "./site.js";

const NOINDEX = '<meta name="robots" content="noindex">';
const to = (status, location) => reply(status, { location });
const listOf = (urls) => join(folder({ "old.txt": urls.join("\n") }), "old.txt");
const outcomes = ({ against }, site) =>
  Object.fromEntries(against.map(({ url, outcome }) => [url.replace(site, ""), outcome]));
const proposals = ({ against }) =>
  Object.fromEntries(
    against.map(({ url, movedTo, evidence }) => [
      url.replace(SITE, ""),
      movedTo && `${movedTo.replace(SITE, "")} by ${evidence}`,
    ]),
  );

/** A whole site of these pages, which the home page links to and the sitemap lists. */
const siteOf = (site, pages, rules = "") => ({
  "/robots.txt": robots(site, rules),
  "/sitemap.xml": sitemap(site, ["/", ...Object.keys(pages)]),
  "/": page("Home", { links: Object.keys(pages), head: canonical(`${site}/`) }),
  ...pages,
});
const folderOf = (pages, files = {}, site = SITE) => {
  const asFile = ([path, text]) => [decodeURI(path.slice(1)).replace(/(^|\/)$/, "$1index.html"), text];
  return folder({ ...Object.fromEntries(Object.entries(siteOf(site, pages)).map(asFile)), ...files });
};
const titled = (...paths) => Object.fromEntries(paths.map((path, at) => [path, page(`Item ${"abcdefghijkl"[at]}`)]));

describe("every way in which an old URL can end", () => {
  const routes = (site) => ({
    ...siteOf(site, titled("/a/", "/b/", "/c/"), "User-agent: *\nDisallow: /closed/"),
    "/hidden/": page("Hidden", { head: NOINDEX }),
    "/copy/": page("Copy", { head: canonical(`${site}/a/`) }),
    "/?p=12": page("Home", { head: canonical(`${site}/`) }),
    "/index.php": to(302, "/"),
    "/good/": to(308, "/a/"),
    "/refresh/": page("Moved", { head: '<meta http-equiv="refresh" content="0; url=/a/">' }),
    "/temp/": to(302, "/b/"),
    "/to-home/": to(301, "/"),
    "/dead/": to(301, "/nope/"),
    "/to-hidden/": to(301, "/hidden/"),
    "/to-copy/": to(301, "/copy/"),
    "/chain/": to(301, "/h1/"),
    "/h1/": to(302, "/h2/"),
    "/h2/": to(301, "/c/"),
    "/loop/": to(301, "/l/"),
    "/l/": to(301, "/loop/"),
    "/retired/": reply(410),
    "/members/": reply(403),
  });
  const EXPECTED = {
    "/": "kept",
    "/a/": "kept",
    "/copy/": "kept",
    "/good/": "moved",
    "/refresh/": "moved",
    "/index.php": "moved",
    "/retired/": "gone",
    "/missing/": "lost",
    "/hidden/": "lost",
    "/closed/x": "lost",
    "/?p=12": "lost",
    "/temp/": "redirect-temporary",
    "/to-home/": "redirect-to-home",
    "/dead/": "redirect-broken",
    "/to-hidden/": "redirect-broken",
    "/loop/": "redirect-broken",
    "/chain/": "redirect-chain",
    "/to-copy/": "redirect-chain",
    "/members/": "unchecked",
  };
  const RULE_OF = { lost: "url-lost", unchecked: "page-unreachable" };
  const FINDINGS = Object.entries(EXPECTED)
    .filter(([, outcome]) => !["kept", "moved", "gone"].includes(outcome))
    .map(([path, outcome]) => `${RULE_OF[outcome] ?? outcome} ${path}`)
    .sort();

  test("is told apart on a running site, with each hop as a field", async () => {
    const { origin } = await serveSite(routes);
    const result = await audit(origin, { against: listOf(Object.keys(EXPECTED).map((path) => origin + path)) });
    expect(outcomes(result, origin)).toEqual(EXPECTED);
    expect(found(result, origin)).toEqual(FINDINGS);
    expect(result.summary).toMatchObject({ errors: 7, warnings: 5 });
    expect(result.against.find(({ url }) => url.endsWith("/chain/"))).toEqual({
      url: `${origin}/chain/`,
      outcome: "redirect-chain",
      status: 301,
      hops: [
        { status: 301, location: `${origin}/h1/` },
        { status: 302, location: `${origin}/h2/` },
        { status: 301, location: `${origin}/c/` },
      ],
      finalUrl: `${origin}/c/`,
      finalStatus: 200,
      indexable: true,
      verdict: "indexable",
      movedTo: `${origin}/c/`,
      evidence: "redirect",
    });
    const hidden = result.against.find(({ url }) => url.endsWith("/to-hidden/"));
    expect(hidden).toMatchObject({ finalStatus: 200, indexable: false, verdict: "noindex" });
  });

  test("is told apart on a staging server, with no request to the old host or the public one", async () => {
    const [old, production] = [await serve(reply(500)), await serve(reply(500))];
    const staging = await serveSite(() => routes(production.origin));
    const against = listOf(Object.keys(EXPECTED).map((path) => old.origin + path));
    const result = await audit(staging.origin, { site: production.origin, against });
    expect(outcomes(result, old.origin)).toEqual(EXPECTED);
    expect([...old.requests, ...production.requests]).toEqual([]);
  });

  test("is told apart with a sample, which proposes nothing", async () => {
    const { origin } = await serveSite(routes);
    const result = await audit(origin, { sample: 1, against: listOf(Object.keys(EXPECTED)) });
    expect(outcomes(result, origin)).toEqual(EXPECTED);
    expect(result.notes).toContainEqual(expect.stringContaining("no lost URL is matched"));
  });
});

test("a folder is judged by its host's rules, and passes once the written ones are added", async () => {
  const rules = "/good /a/ 301\n/dead /nope 301\n/retired /404.html 410\n/app/* https://app.example.com/:splat 200\n";
  const dist = folderOf(titled("/a/", "/blog/tea-bowls/"), { _redirects: rules, "404.html": page("Page not found") });
  const against = listOf(["/good", "/dead", "/retired", "/app/x", "/2021/03/Tea_Bowls.html"]);
  const options = { site: SITE, hosting: "netlify", against };
  const first = await audit(dist, { ...options, redirects: join(dist, "_redirects") });
  const settled = { "/good": "moved", "/dead": "redirect-broken", "/retired": "gone", "/app/x": "unchecked" };
  expect(outcomes(first, SITE)).toEqual({ ...settled, "/2021/03/Tea_Bowls.html": "lost" });
  expect(outcomes(await audit(dist, options), SITE)).toEqual({ ...settled, "/2021/03/Tea_Bowls.html": "moved" });
});

describe("after a change of domain", () => {
  test("the old host is asked, without the user's headers, and no third host is", async () => {
    const third = await serve(reply(200));
    const { origin } = await serveSite((site) => ({ ...siteOf(site, titled("/a/", "/b/")), "/x/": to(301, "/b/") }));
    const old = await serveSite(() => ({
      "/robots.txt": "User-agent: *\nDisallow: /closed/",
      "/a/": to(301, `${origin}/a/`),
      "/x/": to(301, `${origin}/x/`),
      "/sold/": to(301, `${third.origin}/`),
      "/b/": page("Still here"),
    }));
    const against = listOf(["/a/", "/x/", "/sold/", "/b/", "/closed/", "/gone/"].map((path) => old.origin + path));
    const result = await audit(origin, { against, crawl: { header: ["Cookie: preview=1"] } });
    expect(Object.values(outcomes(result))).toEqual(["moved", "redirect-chain", "moved", "kept", "lost", "lost"]);
    expect(result.notes).toContainEqual(expect.stringContaining("still answers"));
    expect(third.requests).toEqual([]);
    expect(old.requests.filter(({ headers, url }) => headers.cookie || url === "/closed/")).toEqual([]);
  });

  test("a folder below a path is held against the new site's root", async () => {
    const before = "https://old.example.com/docs";
    const pages = { "/a/": page("A", { head: canonical(`${before}/a/`) }) };
    const result = await audit(folderOf(titled("/a/")), { site: SITE, against: folderOf(pages, {}, before) });
    expect(outcomes(result, before)).toEqual({ "/": "kept", "/a/": "kept" });
  });
});

describe("proposals", () => {
  const propose = async (old, pages) => audit(folderOf(pages), { site: SITE, against: listOf(old) });

  test.each([
    ["/2021/03/Caf%C3%A9_Bowls.html", "/blog/cafe-bowls/", "slug"],
    ["/posts/2021-03-04-kiln/index.html", "/kiln/", "slug"],
    ["/%D0%B3%D0%BB%D0%B8%D0%BD%D0%B0/", "/ru/%D0%B3%D0%BB%D0%B8%D0%BD%D0%B0/", "slug"],
    ["/tag/ash/page/2/", "/topics/ash/page/2/", "slug"],
    ["/product.php?id=4711", "/shop/4711-tea-bowl/", "id"],
    ["/?p=12", "/archives/12/", "id"],
    ["/news/58213/old-headline/", "/story/new-headline-58213/", "id"],
    ["/item-a/", "/renamed/", "title"],
  ])("lead from %s to %s by %s", async (old, now, evidence) => {
    const result = await propose([old], titled(now, "/other/", "/tag/clay/page/2/"));
    expect(Object.values(proposals(result))).toEqual([`${now} by ${evidence}`]);
    expect(result.findings).toMatchObject([{ rule: "url-lost", target: SITE + now }]);
  });

  test.each([
    ["a shared number that is no id", ["/top-100/", "/review-2021/"], ["/100-bowls/", "/plans-2021/"]],
    ["the number of a page", ["/page/12/", "/?p=3"], ["/archives/12/", "/blog/page/3/"]],
    ["a page that is another old URL's", ["/v1/install/", "/v2/install/"], ["/v2/install/"]],
    ["another language", ["/en/about/"], ["/it/about/"]],
    ["a script's name", ["/product.php?colour=red"], ["/product/"]],
  ])("do not rest on %s", async (_, old, now) => {
    expect(Object.values(proposals(await propose(old, titled(...now)))).filter(Boolean)).toEqual([]);
  });

  test("choose by the rest of the path, and never between equals", async () => {
    const old = ["/tag/ash/", "/category/ash/", "/intro/", "/a/faq/", "/b/faq/"];
    const result = await propose(
      old,
      titled("/blog/tag/ash/", "/blog/category/ash/", "/x/intro/", "/y/intro/", "/faq/"),
    );
    expect(proposals(result)).toEqual({
      "/tag/ash/": "/blog/tag/ash/ by slug",
      "/category/ash/": "/blog/category/ash/ by slug",
    });
    expect(result.against[2].candidates).toEqual([`${SITE}/x/intro/`, `${SITE}/y/intro/`]);
  });

  test("hold for every spelling of an old address", async () => {
    const old = ["/about/", "/About.html", "/2020/kiln/", "/2020/Kiln", "/tag/c/", "/tag/c++/"];
    expect(proposals(await propose(old, titled("/about/", "/blog/kiln/", "/tag/c/")))).toEqual({
      "/About.html": "/about/ by spelling",
      "/2020/kiln/": "/blog/kiln/ by slug",
      "/2020/Kiln": "/blog/kiln/ by slug",
    });
  });

  const article = (title, text) => html({ title: `${title} | Pots`, body: `<main><p>${text}</p></main>` });
  const BEFORE = {
    "/one/": article("Wedging", "Wedging drives the air out of clay."),
    "/two/": article("Ash glaze", "A first draft."),
    "/three/": article("Raku", "Raku is fired fast."),
  };
  const NOW = {
    "/uno/": article("Wedging", "Wedging drives the air out of clay."),
    "/due/": article("Ash glaze", "Wholly rewritten since."),
    "/tre/": article("Porcelain", "It is white."),
  };

  test("come from the content and titles of an old folder", async () => {
    const result = await audit(folderOf(NOW), { site: SITE, against: folderOf(BEFORE) });
    expect(proposals(result)).toEqual({ "/one/": "/uno/ by content", "/two/": "/due/ by title" });
  });

  test("come from a running old site, where a redirect to the wrong page is seen too", async () => {
    const old = await serveSite((site) => ({ ...siteOf(site, BEFORE), "/": page("Home", { links: ["/one/"] }) }));
    const now = await serveSite(() => ({ ...siteOf(SITE, NOW), "/one/": to(301, "/tre/") }));
    const redirects = join(folder(), "moves.csv");
    const result = await audit(now.origin, { site: SITE, against: old.origin, redirects });
    expect(found(result)).toEqual(["redirect-broken /one/", "url-lost /three/", "url-lost /two/"]);
    expect(proposals(result)).toEqual({ "/one/": "/uno/ by content", "/two/": "/due/ by title" });
    expect(readFileSync(redirects, "utf8")).toMatch(/\/one\/,.*\/uno\/.*\/two\/,.*\/due\//s);
  });
});

test("a redirect to another old page whose slug starts the same is taken for a guess", async () => {
  const { origin } = await serveSite((site) => ({
    ...siteOf(site, titled("/bowl-glazes/", "/kiln-2/")),
    "/bowl/": to(301, "/bowl-glazes/"),
    "/kiln/": to(301, "/kiln-2/"),
  }));
  const { findings } = await audit(origin, { against: listOf(["/bowl/", "/bowl-glazes/", "/kiln/"]) });
  expect(findings).toMatchObject([{ rule: "redirect-broken", severity: "warning", url: `${origin}/bowl/` }]);
});

test.each([
  ["a sitemap that is cut off", { "old.xml": sitemap(SITE, ["/a/", "/b/"]).slice(0, -25) }, /could not be read whole/],
  ["an empty list", { "old.xml": "" }, /old\.xml/],
  ["a missing file", {}, /old\.xml/],
])("%s is refused, since it would let every URL pass", async (_, files, message) => {
  await expect(audit(folderOf({}), { site: SITE, against: join(folder(files), "old.xml") })).rejects.toThrow(message);
});

test("an audit that follows no old URL fails", async () => {
  const options = { site: SITE, against: listOf(["/a/"]), exclude: ["a"] };
  await expect(audit(folderOf({}), options)).rejects.toThrow("No old URL could be followed");
});

test("before launch, a redirect to the site's http or www address is no single step", async () => {
  const [http, www] = [SITE.replace("https", "http"), SITE.replace("//", "//www.")];
  const _redirects = `/http ${http}/a/ 301\n/www ${www}/a/ 301\n/dead ${www}/nope/ 301\n`;
  const options = { site: SITE, hosting: "netlify", against: listOf(["/http", "/www", "/dead"]) };
  const result = await audit(folderOf(titled("/a/"), { _redirects }), options);
  expect(outcomes(result, SITE)).toEqual({
    "/http": "redirect-chain",
    "/www": "redirect-chain",
    "/dead": "redirect-broken",
  });
  expect(result.against[0].movedTo).toBe(`${SITE}/a/`);
  expect(result.findings.map(({ message }) => message).join()).toMatch(/leads nowhere on.*though the site is at/);
});

test("the JSON report has a row for each old URL", async () => {
  const [dist, against] = [folderOf(titled("/blog/kiln/")), listOf(["/", "/2021/kiln/"])];
  const { stdout } = await cli(["audit", dist, "--site", SITE, "--against", against, "--format", "json"]);
  expect(JSON.parse(stdout).against).toMatchObject([
    { url: `${SITE}/`, outcome: "kept", status: 200, indexable: true },
    { url: `${SITE}/2021/kiln/`, outcome: "lost", status: 404, hops: [], movedTo: `${SITE}/blog/kiln/` },
  ]);
});

test("--redirects needs --against", async () => {
  await expect(audit(folderOf({}), { site: SITE, redirects: "_redirects" })).rejects.toThrow("needs --against");
});

test("a new site that has no sitemap yet gets a warning, and its old URLs are followed", async () => {
  const [home, bowl] = [page("Home", { links: ["/pots/bowl/"] }), page("Bowl")];
  const { origin } = await serveSite(() => ({ "/": home, "/pots/bowl/": bowl }));
  for (const target of [origin, folder({ "index.html": home, "pots/bowl/index.html": bowl })]) {
    const result = await audit(target, { site: SITE, against: listOf([`${SITE}/2020/bowl/`]) });
    expect(found(result)).toEqual(["robots-no-sitemap", "url-lost /2020/bowl/"]);
    expect(proposals(result)).toEqual({ "/2020/bowl/": "/pots/bowl/ by slug" });
    await expect(audit(target, { site: SITE })).rejects.toThrow("No sitemap was found");
  }
});
