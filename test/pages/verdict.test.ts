import { describe, expect, test } from "vitest";
import { html } from "../support/folder.js";
import { buildFiles, canonical, H, robots } from "./site.js";

/** What becomes of one file beside a home page: its listed path, or the reason why it is left out. */
async function fateOf(content, { file = "a.html", ...options } = {}) {
  const { listed, reasons, rules } = await buildFiles({ "index.html": html(), [file]: content }, options);
  return { fate: listed.find((path) => path !== "/") ?? Object.values(reasons)[0], rules };
}

async function expectFate(content, fate, options, rules = []) {
  expect(await fateOf(content, options)).toEqual({ fate, rules });
}

describe("robots meta tags", () => {
  test.each([
    robots("noindex"),
    robots("NOINDEX, FOLLOW", "ROBOTS"),
    robots("none"),
    robots("noindex", "googlebot"),
    robots("nofollow noindex"),
    robots("max-snippet:-1,noindex"),
    robots("index") + robots("noindex"),
    robots("unavailable_after: 2020-09-21"),
    robots("nosnippet, unavailable_after: Friday, 25-Jun-10 15:00:00 PST"),
    "<META CONTENT=noindex NAME=robots>",
    "<meta name='robots' content='no&#105;ndex'/>",
    `<noscript>${robots("noindex")}</noscript>`,
  ])("%s leaves a page out", (head) => expectFate(html({ head }), "noindex"));

  test("noindex counts in the body too", () => expectFate(html({ body: robots("noindex") }), "noindex"));

  test.each([
    robots("How noindex works", "description"),
    robots("max-image-preview:none"),
    robots("max-image-preview: none, index"),
    robots("nofollow"),
    robots("noimageindex"),
    robots("noindex", "bingbot"),
    robots("noindex", "googlebot-news"),
    robots("unavailable_after: 2999-01-01"),
    robots("unavailable_after: soon"),
    `<!-- ${robots("noindex")} -->`,
    `<script>const tag = '${robots("noindex")}'</script>`,
    `<template>${robots("noindex")}</template>`,
  ])("%s does not", (head) => expectFate(html({ head }), "/a.html"));
});

describe("canonicals", () => {
  test.each([
    [`${H}/a`, "/a"],
    ["/a/", "/a/"],
    ["a.html#top", "/a.html"],
    ["", "/a.html"],
    ["/a?utm_source=feed", "/a"],
    ["HTTPS://E.TEST:443/a", "/a"],
    ["/b.html", "not-canonical"],
    ["/a?page=2", "not-canonical"],
    ["http://e.test/a", "not-canonical"],
    ["https://www.e.test/a", "not-canonical"],
  ])("a.html with the canonical %j is %s", (href, fate) => expectFate(html({ head: canonical(href) }), fate));

  test("one that is escaped or composed unlike the file's name still names that file", async () => {
    await expectFate(html({ head: canonical("/c%2B%2B") }), "/c%2B%2B", { file: "c++.html" });
    await expectFate(html({ head: canonical("/caf\u00e9") }), "/caf%C3%A9", { file: "cafe\u0301.html" });
  });

  test("a relative one follows <base>", () =>
    expectFate(html({ head: `${canonical("a.html")}<base href="/other/">` }), "not-canonical"));

  test.each([
    ["is not http(s)", { head: canonical("file:///home/a.html") }],
    ["stands in the body", { body: canonical("/b") }],
    ["follows an element that ends the head", { head: `<div></div>${canonical("/b")}` }],
    ["has an hreflang", { head: '<link rel="canonical" hreflang="de" href="/b">' }],
    ["has a rival", { head: canonical("/b") + canonical("/c") }],
  ])("one that %s is ignored with a warning", (_, parts) =>
    expectFate(html(parts), "/a.html", {}, ["canonical-ignored"]),
  );

  test("a tracking pixel inside noscript does not end the head", () =>
    expectFate(html({ head: `<noscript><img src="/p.gif"></noscript>${canonical("/b")}` }), "not-canonical"));

  test("a style that was asked for wins, with a warning", () =>
    expectFate(html({ head: canonical("/a") }), "/a/", { urlStyle: "slash" }, ["canonical-ignored"]));
});

describe("meta refresh", () => {
  const refresh = (content) => html({ head: `<meta http-equiv="Refresh" content="${content}">` });

  test.each(["0; url=/b", "0;URL='/b'", "5, /b", "0; url = https://other.test/"])("%s is a redirect", (content) =>
    expectFate(refresh(content), "redirect"),
  );

  test.each(["300", "60; url=a.html", "soon; url=/b"])("%s is not", (content) =>
    expectFate(refresh(content), "/a.html"),
  );

  test("one for visitors without scripts is not", () =>
    expectFate(html({ head: '<noscript><meta http-equiv="refresh" content="0;url=/b"></noscript>' }), "/a.html"));
});

describe("pages that stand in for content", () => {
  test.each(["404.html", "500.html", "50x.html", "200.html", "it/404/index.html", "docs/v2/404.html"])(
    "%s is an error page",
    (file) => expectFate(html(), "error-page", { file }),
  );

  test.each(["page/404/index.html", "orders/500.html", "pr/403/index.html", "4040.html", "google-maps.html"])(
    "%s is a page",
    (file) => expectFate(html(), `/${file.replace("index.html", "")}`, { file }),
  );

  test("a long page whose number happens to be 404 is a page", () =>
    expectFate(html({ title: "Issue 404", body: "Some text. ".repeat(200) }), "/p/404.html", { file: "p/404.html" }));

  test.each([
    ["google1234567890abcdef.html", "google-site-verification: google1234567890abcdef.html"],
    ["yandex_0123456789abcdef.html", html({ body: "Verification: 0123456789abcdef" })],
    ["k3j4h5g6f7d8s9a0q1w2e3r4t5y6u7.html", "k3j4h5g6f7d8s9a0q1w2e3r4t5y6u7"],
  ])("%s proves ownership", (file, content) => expectFate(content, "verification-file", { file }));

  test.each([
    { title: "Page not found | Shop" },
    { title: "Shop – 404" },
    { body: "<h1>Sorry, this page doesn’t exist.</h1>" },
    { title: "Seite nicht gefunden" },
  ])("%j is a soft 404", (parts) => expectFate(html(parts), "soft-404"));

  test("so is an empty file", () => expectFate("\n", "soft-404"));

  test.each([
    { title: "How to fix 404 Not Found" },
    { title: "Lost and found" },
    { title: "404 Not Found - HTTP", body: "<p>What this status means, at length.</p>".repeat(50) },
  ])("a page that is about missing things is listed ($title)", (parts) => expectFate(html(parts), "/a.html"));
});

describe("rules of the site", () => {
  test("robots.txt is judged for Googlebot, on the address that would be listed", async () => {
    const { listed, leftOut } = await buildFiles({
      "robots.txt": "User-agent: *\nDisallow: /\n\nUser-agent: Googlebot\nDisallow: /private/\nDisallow: /*.html$",
      "index.html": html(),
      "a.html": html({ head: canonical("/a") }),
      "private/index.html": html(),
    });
    expect(listed).toEqual(["/", "/a"]);
    expect(leftOut).toMatchObject([{ reason: "blocked", detail: "robots.txt line 5 disallows /private/" }]);
  });

  test.each(["/a", "a.html", "*.html"])("--exclude %s matches the file or its listed address", async (glob) => {
    const files = { "a.html": html({ head: canonical("/a") }), "b.htm": html() };
    expect((await buildFiles(files, { exclude: [glob] })).reasons).toEqual({ "/a.html": "excluded" });
  });

  test("a mobile page is left out, with or without a canonical, and a print version is not one", async () => {
    const alternate = (media, href) => `<link rel="alternate" media="${media}" href="${href}">`;
    const small = "only screen and (max-width: 640px)";
    const { listed, reasons, entries } = await buildFiles({
      "a.html": html({ head: alternate(small, "/m/a.html") + alternate("print", "/print.html") }),
      "b.html": html({ head: alternate("handheld", "/m/b.html") }),
      "m/a.html": html({ head: canonical("/a.html") }),
      "m/b.html": html(),
      "print.html": html(),
    });
    expect(listed).toEqual(["/a.html", "/b.html", "/print.html"]);
    expect(reasons).toEqual({ "/m/a.html": "mobile", "/m/b.html": "mobile" });
    expect(entries["/a.html"].alternates).toEqual([{ media: small, href: `${H}/m/a.html` }]);
  });
});

test("hreflang links that the end of the head cuts off are reported", async () => {
  const head = '<img src="/t.gif"><link rel="alternate" hreflang="it" href="/it/">';
  const { entries, rules } = await buildFiles({ "index.html": html({ head }), "it/index.html": html({ lang: "it" }) });
  expect([entries["/"].alternates, rules]).toEqual([undefined, ["hreflang-ignored"]]);
});
