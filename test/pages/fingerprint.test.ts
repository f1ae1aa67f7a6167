import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folder, html, textOf } from "../support/folder.js";
import { buildFiles, H, jsonLd } from "./site.js";

/** Whether a page gets a lastmod when it goes from one version to the other. A version may be only a body. */
async function redates(before, after, options = {}) {
  const state = join(folder(), "state");
  const files = (version) => ({ "index.html": html(typeof version === "string" ? { body: version } : version) });
  await buildFiles(files(before), { state, ...options });
  return (await buildFiles(files(after), { state, ...options })).changes.changed === 1;
}

const image = (src) => `<img src="${src}" alt="A hill">`;
const meta = (name, content) => ({ head: `<meta name="${name}" content="${content}">` });
const data = (value) => ({ head: jsonLd(value) });

test.each([
  ["the title", { title: "One" }, { title: "Two" }],
  ["the description", meta("description", "One"), meta("description", "Two")],
  ["one letter", "<p>Colour</p>", "<p>Color</p>"],
  ["the order of words", "<p>a b</p>", "<p>b a</p>"],
  ["the end of a long text", `${"word ".repeat(9000)}a`, `${"word ".repeat(9000)}b`],
  ["a link's target", '<a href="/p?id=1">x</a>', '<a href="/p?id=2">x</a>'],
  ["an image", image("/img/team-portrait.jpg"), image("/img/team-building.jpg")],
  ["an image named for a day", image("/photo-20240101.jpg"), image("/photo-20240202.jpg")],
  ["a numbered image", image("/hero-summer24.jpg"), image("/hero-summer25.jpg")],
  ["an image's text", '<img src="/a.png" alt="One">', '<img src="/a.png" alt="Two">'],
  ["a price in structured data", data({ offers: { price: 9 } }), data({ offers: { price: 10 } })],
  ["an event's date", data({ startDate: "2030-01-01" }), data({ startDate: "2030-01-02" })],
  ["a count in a sentence", "<p>It had 3 comments on the law.</p>", "<p>It had 4 comments on the law.</p>"],
  ["an allowance", "<li>Up to 500 views</li>", "<li>Up to 900 views</li>"],
  ["an age in a sentence", "<p>I moved to this town 3 years ago.</p>", "<p>I moved to this town 4 years ago.</p>"],
  [
    "a section about comments",
    '<h1>C</h1><p>A</p><div id="comments">One</div>',
    '<h1>C</h1><p>A</p><div id="comments">Two</div>',
  ],
  [
    "an address beside a form",
    "<h1>C</h1><p>A</p><div>One<form><textarea>",
    "<h1>C</h1><p>A</p><div>Two<form><textarea>",
  ],
  [
    "what follows a lone page's article",
    "<main><article>A</article>One</main>",
    "<main><article>A</article>Two</main>",
  ],
  ["a price on a button", '<p><a href="#buy">Buy for €20</a></p>', '<p><a href="#buy">Buy for €25</a></p>'],
  ["a header within main", "<main><header>One</header></main>", "<main><header>Two</header></main>"],
  ["main within an unclosed nav", "<nav><main>One</main>", "<nav><main>Two</main>"],
  [
    "the text around a listing",
    "One<article>a</article><article>b</article>",
    "Two<article>a</article><article>b</article>",
  ],
])("a change of %s redates a page", async (_, before, after) => {
  expect(await redates(before, after)).toBe(true);
});

test.each([
  ["markup and classes", '<p class="a">Some <b>text</b></p>', '<div class="b" data-v-1a2b><i>Some</i> text</div>'],
  ["white space", "<p>a</p>\r\n  <p>b&nbsp;c</p>", "<p>a</p><p>b c</p>"],
  ["character references", "caf&eacute; &amp; &#x1F600; &", "café & 😀 &amp;"],
  [
    "scripts, styles and comments",
    '<script nonce="1">a()</script><style>a{}</style><!--1-->x',
    '<script nonce="2">b()</script>x',
  ],
  [
    "the layout",
    "<header>1</header><nav>1</nav>x<aside>1</aside><footer>1</footer>",
    '<div role="navigation">2</div>x',
  ],
  ["what is outside main", "1<main>x<nav>1</nav></main>", "2<main>x<nav>2</nav></main>"],
  ["what is outside the article", "1<article>x</article>", "2<article>x</article><aside><article>2</article></aside>"],
  ["a link's spelling", '<a href="p?utm_id=1#one">x</a>', `<a href="${H}/p#two">x</a>`],
  ["lazy loading", image("/a.png"), '<img src="data:," data-src="/a.png" srcset="/a2.png 2x" alt="A hill">'],
  ["a webpack hash", image("/hill.3f9a1c2e.png"), image("/hill.77b0d4aa.png")],
  ["a Vite hash", image("/assets/hill-BxK3_9aZ.png"), image("/assets/hill-D-qwLmno.png")],
  ["an Astro hash", image("/_astro/hill.CxD1aaaa_Z1hJk.webp"), image("/_astro/hill.abcdefgh_2bQx.webp")],
  ["a Hugo hash", image("/hill_hu_5c9d2f1e7a3b4c6d.jpg"), image("/hill_hu_0a1b2c3d4e5f6a7b.jpg")],
  ["Next's image service", image("/_next/image?url=%2Fhill.png&w=640"), image("/_next/image?url=%2Fhill.png&w=828")],
  [
    "a cache buster",
    `${image("/a.png?v=1")}<a href="/a.pdf?1">x</a>`,
    `${image("/a.png?v=2")}<a href="/a.pdf?2">x</a>`,
  ],
  ["the order of keys", data({ name: "a", sku: 1 }), data({ sku: 1, name: "a" })],
  ["a date stamp", data({ dateModified: "2024-01-01" }), data({ dateModified: "2024-02-02" })],
  [
    "a count of comments in structured data",
    data({ name: "a", commentCount: 1 }),
    data({ name: "a", commentCount: 2 }),
  ],
  ["a relative time", "<p>Posted 3 days ago by Ann</p>", "<p>Posted <i>2</i> weeks ago by Ann</p>"],
  ["a relative time in German", { lang: "de", body: "Ann, gestern" }, { lang: "de", body: "Ann, vor 2 Monaten" }],
  [
    "a relative time in Russian",
    { lang: "ru", body: "Аня · 1 день назад" },
    { lang: "ru", body: "Аня · 5 дней назад" },
  ],
  ["a relative time in Japanese", { lang: "ja", body: "投稿 3日前" }, { lang: "ja", body: "投稿 2 週間前" }],
  ["a counter", "Ann · <b>999</b> views · No comments", "Ann · <b>1.2k</b> views · 1 comment"],
  ["the order of tags", '<p><a href="/a">A</a>, <a href="/b">B</a>', '<p><a href="/b">B</a>, <a href="/a">A</a>'],
  ["a table of contents", "<p>Text</p>", '<ul><li><a href="#one">One</a></ul><p>Text</p>'],
  ["other metadata", meta("csrf-token", "1"), meta("csrf-token", "2")],
])("a change of %s does not", async (_, before, after) => {
  expect(await redates(before, after)).toBe(false);
});

test("the fingerprint stays the same until its version is raised", async () => {
  const state = join(folder(), "state");
  const body = `<main>Café &amp; <a href="/b">more</a>${image("/a.png")}</main>`;
  await buildFiles({ "index.html": html({ head: jsonLd({ name: "a" }), body }) }, { state });
  expect(textOf(state)).toContain('"fingerprint":"d8071b7400000020","trimmings":"1b144e8c7e1eb042"');
});

describe("--content", () => {
  const page = (inner, outer) =>
    `<div id="page"><ul><li>${outer}<li class="post big" data-kind="news-item"><p>${inner}</ul>${outer}</div><p>${outer}`;

  test.each([".post", "LI.big.post", "#page p", "ul > li > p", "[data-kind^=news]", "h6, .post", "li[class]:not(.ad)"])(
    "%s narrows the content",
    async (content) => {
      expect(await redates(page(1, 1), page(1, 2), { content })).toBe(false);
      expect(await redates(page(1, 1), page(2, 1), { content })).toBe(true);
    },
  );

  test("warns when it matches nothing, and the usual content counts", async () => {
    const options = { content: "#page > p" };
    const { findings } = await buildFiles({ "index.html": html({ body: page(1, 1) }) }, options);
    expect(findings).toMatchObject([{ rule: "content-unmatched", message: expect.stringContaining("on any page") }]);
    expect(await redates(page(1, 1), page(1, 2), options)).toBe(true);
  });

  test.each([
    ["p:first-child", '":first-child" is not supported'],
    ["h1 + p", "adjacent combinator"],
    ["main >", "lacks an element"],
    ["[a", "Cannot use --content"],
    [" ", "it is empty"],
  ])("%j is refused", async (content, cause) => {
    const failure = { code: "usage", message: expect.stringContaining(cause) };
    await expect(buildFiles({ "index.html": html() }, { content })).rejects.toMatchObject(failure);
  });
});

describe("declared dates", () => {
  const modified = (date) => `<meta property="article:modified_time" content="${date}">`;
  const itemDate = (date) => `<time itemprop="dateModified" datetime="${date}">Some day</time>`;
  const graph = [
    { "@type": "WebSite", dateModified: "2020-01-01" },
    { "@type": "WebPage", dateModified: "2021-01-01", comment: { dateModified: "2019-01-01" } },
    { "@type": ["BlogPosting"], dateModified: "2024-03-01" },
  ];

  test.each([
    [modified("2024-03-01T08:30:00+0100"), "2024-03-01T08:30:00+01:00", []],
    [modified("2024-03-01 08:30"), "2024-03-01", []],
    [modified("2018-01-01") + jsonLd({ "@graph": graph }), "2024-03-01", []],
    [
      '<script type="application/ld+json">//<![CDATA[\n{"a":"b\nc","dateModified":"2024-03-01"}\n//]]></script>',
      "2024-03-01",
      [],
    ],
    [`<script type="application/ld+json">{"a":,}</script>${modified("2024-03-01")}`, "2024-03-01", ["json-ld-invalid"]],
    [modified("1970-01-01T00:00:00Z"), undefined, ["lastmod-invalid"]],
    [modified("0001-01-01T00:00:00+00:00"), undefined, ["lastmod-invalid"]],
    [itemDate("2024-03-01T08:30:00Z"), "2024-03-01T08:30:00Z", []],
    ['<meta itemprop="dateModified" content="2024-03-01">', "2024-03-01", []],
    ['<span itemProp="datePublished dateModified" content="2024-03-01">March</span>', "2024-03-01", []],
    [
      `${itemDate("2024-03-01")}<div itemtype="https://schema.org/Comment">${itemDate("2024-04-01")}</div>`,
      "2024-03-01",
      [],
    ],
    [`<li>${itemDate("2024-03-01")}<li>${itemDate("2024-04-01")}`, undefined, []],
    [modified("2024-02-30"), undefined, ["lastmod-invalid"]],
  ])("%s gives %s", async (head, lastmod, rules) => {
    const result = await buildFiles({ "index.html": html({ head }) });
    expect(/<lastmod>(.*?)</.exec(textOf(result.out, "sitemap.xml"))?.[1]).toBe(lastmod);
    expect(result.rules).toEqual(rules);
  });
});
