import { audit, build } from "sitemapsmith";
import { describe, expect, test } from "vitest";
import { folder, html } from "../support/folder.js";
import { url, urlset } from "../support/sitemaps.js";
import { buildFiles, buildSource, canonical, H, robots } from "./site.js";

const linking = (...hrefs) =>
  html({ body: `<p>Text.</p>${hrefs.map((href) => `<a href="${href}">More</a>`).join("")}` });
const shell = (title) =>
  html({ title, body: '<noscript>Turn scripts on.</noscript><div id="app"></div><script src="/a.js"></script>' });
const beside = (path, content, options) => buildFiles({ "index.html": html(), [path]: content }, options);
const prose = "Tea is made by pouring hot water over cured leaves. ".repeat(10);

describe("a file that is no whole page", () => {
  const FRAGMENTS = [
    ["chunks/scripts-1.html", '<script>window.chunks={}</script><script src="/app.js"></script>'],
    ["footer.html", "<footer><p>Example Ltd</p></footer>"],
    ["top.html", '<header><h1>Example Ltd</h1><nav><a href="/">Home</a></nav></header>'],
    ["icons.html", '<link rel="icon" href="/a.png"><meta name="theme-color" content="#fff">'],
    ["card.html", '<div class="card"><svg><title>Close</title></svg><b>Price</b></div>'],
    ["_static/macros.html", `{% macro a() %}<h1>${prose}</h1>{% endmacro %}`],
    ["partials/about.html", `<h1>About</h1><p>${prose}</p>`],
    ["base.html", html({ title: "{{ page.title }}" })],
    ["blog/[slug].html", html({ body: "Loading..." })],
    ["blog/[...all]/index.html", html()],
    ["shop/[id].html", html({ head: canonical("/shop/undefined") })],
    ["_layouts/post.html", html({ title: "Blog", head: canonical("{{ page.url }}") })],
    ["head.html", canonical("/gone")],
    ["boot.html", shell("")],
    ["__spa-fallback.html", shell("Shop")],
    ["offline.html", html({ body: "You are offline." })],
  ];

  test.each(FRAGMENTS)("%s is left out", async (path, content) => {
    const { listed, skipped, rules } = await buildFiles({ "index.html": html(), "a.html": html(), [path]: content });
    expect({ listed, skipped, rules }).toEqual({ listed: ["/", "/a.html"], skipped: { fragment: 1 }, rules: [] });
  });

  test("stays if a page links to it", async () => {
    const files = { ...Object.fromEntries(FRAGMENTS), "index.html": linking(...FRAGMENTS.map(([path]) => path)) };
    expect(await buildFiles(files)).toMatchObject({ urls: FRAGMENTS.length + 1, counts: { "loc-suspect": 3 } });
  });

  test("stays if a list names it", async () => {
    const root = folder({ "index.html": html(), "note.html": "<p>Back soon.</p>" });
    expect((await buildSource(root, { sources: [root, ["/note.html"]] })).listed).toEqual(["/", "/note.html"]);
  });

  test("is not asked for by an audit, which warns if it is listed", async () => {
    const files = { "index.html": html(), "a.html": "<li>One</li>", "b.html": "<li>Two</li>" };
    const { findings } = await audit(folder({ ...files, "sitemap.xml": urlset(url("/"), url("/b.html")) }), {
      site: H,
    });
    expect(findings).toMatchObject([{ rule: "page-soft-404", url: `${H}/b.html` }]);
  });
});

test.each([
  ["a landing page", "offer.html", html()],
  ["only a title", "a.html", "<title>Hi</title>Hello"],
  ["only a doctype", "a.html", "<!DOCTYPE html>Hello"],
  ["only a heading", "a.html", "<h1>Sale</h1><p>All must go."],
  ["only a charset", "a.html", "<meta charset=utf-8><p>Hello"],
  ["a viewport and a script's placeholders", "a.html", '<meta name="viewport" content="width=device-width">{{ name }}'],
  ["plain prose", "a.html", `<pre>${prose}</pre>`],
  ["an index file", "cv/index.html", "<p>Hire me."],
  ["front matter", "a.md.html", "---\nlayout: page\n---\n{{ site.name }}"],
  ["a server-side include", "a.shtml", '<!--#include virtual="/top.html" --><p>Hello'],
  ["an app with a title", "game/index.html", shell("Snake")],
  ["a shell with a canonical", "a.html", shell("").replace("<title>", `${canonical("/a.html")}<title>`)],
  ["an article on templates", "templates/a.html", html({ title: "{{ mustaches }} explained", body: "{% if %}" })],
  ["an article on being offline", "offline.html", html({ body: prose })],
  ["a short page on an error", "error.html", html({ title: "Error handling" })],
])("an unlinked page stays: %s", async (_, path, content) => {
  expect(await beside(path, content)).toMatchObject({ urls: 2, leftOut: [] });
});

test("the untitled routes of an app stay", async () => {
  expect((await buildFiles({ "index.html": shell(""), "about.html": shell("") })).listed).toEqual(["/", "/about.html"]);
});

test.each(["_global-error.html", "_error/index.html", "+not-found.html", "error.html"])(
  "%s is an error page",
  async (path) => {
    expect((await beside(path, html({ title: "500: This page could not load" }))).skipped).toEqual({ "error-page": 1 });
  },
);

describe("a stub", () => {
  const script = (code, body = "") => html({ body: `${body}<script>${code}</script>` });
  const noscript = '<noscript><meta http-equiv="refresh" content="1; url=/new/"></noscript>';

  test.each([
    ["sets location", '<script>window.location.href = "/new/";</script>'],
    ["takes the fragment along", script("// moved\nlocation.replace('/new/' + location.search + location.hash)")],
    ["waits first", script('setTimeout(function () { document.location = "\\/new\\/" }, 3000)', "<p>We have moved.")],
    ["names the address first", script('var url = "/new/"; window.location.replace(url)')],
    ["does it on load", "<title>Old</title><body onload=\"location='/new/'\">"],
    [
      "computes what noscript spells out",
      html({ head: noscript, body: "<script>location.replace(base + path)</script>" }),
    ],
    ["has only noscript", html({ head: noscript, body: "" })],
    ["says so and chooses", script('if (en) location = "/new/"; else location = "/de/"', "Redirecting…")],
  ])("that %s is a redirect", async (_, content) => {
    const { leftOut } = await beside("old.html", content);
    expect(leftOut).toMatchObject([{ reason: "redirect", detail: `it only sends visitors on to ${H}/new/` }]);
  });

  test.each([
    ["checks a login", script('if (!localStorage.token) location.href = "/login"', "<h1>Account</h1>")],
    ["has a button", script('function go() { location.href = "/new/" }', '<button onclick="go()">Enter</button>')],
    ["breaks out of frames", script('top != self && (top.location = "/new/")')],
    ["only compares", script('location.href == "/new/"')],
    ["has it in a comment", script('/* location = "/new/" */')],
    ["sets another location", script('shop.location = "/new/"')],
    ["sets a variable", script('const location = "Rome"')],
    ["moves within itself", script('location.replace("#/home")')],
    ["has content", script('setTimeout(() => location = "/new/", 600000)', prose)],
    [
      "is an app that needs scripts",
      html({ head: noscript, body: '<div id="app"></div><script src="/a.js"></script>' }),
    ],
  ])("is not a page that %s", async (_, content) => {
    expect((await beside("old.html", content)).listed).toEqual(["/", "/old.html"]);
  });
});

test(".shtml files are pages, and index.shtml is its folder", async () => {
  const files = { "index.shtml": linking("a.shtml"), "a.shtml": html(), "n.shtml": html({ head: robots("noindex") }) };
  const root = folder(files);
  expect(await buildSource(root, { out: root })).toMatchObject({ listed: ["/", "/a.shtml"], skipped: { noindex: 1 } });
  expect((await audit(root, { site: H })).findings).toEqual([]);
});

test("a tag named .net-core is no tool's folder", async () => {
  const { listed } = await buildFiles({ "tags/.net-core/index.html": html(), ".netlify/a.html": html() });
  expect(listed).toEqual(["/tags/.net-core/"]);
});

describe("the site's own links", () => {
  const files = (...hrefs) => ({
    "index.html": linking(...hrefs),
    "a.html": html(),
    "b/c.html": html(),
    "d/index.html": html(),
  });

  test.each([
    [["/a", "b/c", "/d"], {}, ["/", "/a", "/b/c", "/d/"]],
    [["/a/", "b/c/"], {}, ["/", "/a/", "/b/c/", "/d/"]],
    [["/a", "b/c.html"], {}, ["/", "/a.html", "/b/c.html", "/d/"]],
    [["/d"], {}, ["/", "/a.html", "/b/c.html", "/d/"]],
    [["/a", "b/c"], { urlStyle: "file" }, ["/", "/a.html", "/b/c.html", "/d/"]],
    [["/a", "b/c"], { hosting: "github-pages" }, ["/", "/a", "/b/c", "/d/"]],
    [["/a/", "b/c/"], { hosting: "cloudflare" }, ["/", "/a", "/b/c", "/d/"]],
  ])("%j with %j give %j", async (hrefs, options, listed) => {
    expect(await buildFiles(files(...hrefs), options)).toMatchObject({ listed, rules: [] });
  });

  test("are named as the reason", async () => {
    expect((await buildFiles(files("/a"))).notes.join()).toContain("2 pages are listed without it");
  });

  test("choose between two files with the same bytes", async () => {
    const twins = {
      "a.html": html(),
      "a/index.html": html(),
      "b.html": html(),
      "b/index.html": html({ title: "Other" }),
    };
    const { listed, reasons } = await buildFiles({ ...twins, "index.html": linking("/a.html") });
    expect({ listed, reasons }).toEqual({
      listed: ["/", "/a.html", "/b.html", "/b/"],
      reasons: { "/a/index.html": "duplicate" },
    });
  });
});

describe("a canonical that the folder cannot serve", () => {
  const site = { "index.html": html(), "other.html": html() };
  const stub = html({ head: '<meta http-equiv="refresh" content="0;url=/a/">' });

  test.each([
    ["a file that is not there", "/a.html", {}],
    ["a page that is not there", "/gone/", {}],
    ["a page that is not there, on a known host", "/gone/", { hosting: "netlify" }],
    ["a stub that leads back", "/alias/", {}],
  ])("loses with a warning: %s", async (_, href, options) => {
    const files = { ...site, "a/index.html": html({ head: canonical(href) }), "alias/index.html": stub };
    const { listed, findings } = await buildFiles(files, options);
    expect(listed).toContain("/a/");
    expect(findings).toMatchObject([{ rule: "canonical-ignored", value: H + href }]);
  });

  test.each(["/other", "/a.pdf", "/search?q=a", "https://elsewhere.test/a"])(
    "%s is not known to be one",
    async (href) => {
      expect((await buildFiles({ ...site, "a.html": html({ head: canonical(href) }) })).reasons).toEqual({
        "/a.html": "not-canonical",
      });
    },
  );

  test("is a warning in an audit of the listed page", async () => {
    const root = folder({ ...site, "a.html": html({ head: canonical("/gone") }) });
    await buildSource(root, { out: root });
    const { findings, outcomes } = await audit(root, { site: H, rules: { "page-orphan": "off" } });
    expect(findings).toMatchObject([{ rule: "page-not-canonical", severity: "warning", target: `${H}/gone` }]);
    expect(outcomes.indexable).toBe(3);
  });

  test("is read without its doubled slash, also to infer the site", async () => {
    const at = (path) =>
      html({
        head: `${canonical(`${H}//docs/${path}`)}<link rel="alternate" hreflang="en" href="${H}//docs/${path}">`,
      });
    const root = folder({ "index.html": at(""), "a/index.html": at("a/") });
    const { site, content, counts } = await build({ sources: [root], out: "-", state: false });
    expect({ site, counts }).toEqual({ site: `${H}/docs/`, counts: { "loc-suspect": 2 } });
    expect(content).not.toContain(".test//");
  });

  test("is a base path without its slash", async () => {
    const { listed, rules } = await buildFiles(
      { "index.html": html({ head: canonical(`${H}/docs`) }) },
      { site: `${H}/docs` },
    );
    expect({ listed, rules }).toEqual({ listed: ["/docs/"], rules: ["canonical-ignored"] });
  });
});
