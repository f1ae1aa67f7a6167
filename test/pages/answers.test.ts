import { expect, test } from "vitest";
import { html } from "../support/folder.js";
import { serveRoutes } from "../support/server.js";
import { buildSource, canonical, H } from "./site.js";

const answer =
  (headers, body = html(), status = 200) =>
  (_request, response) =>
    response.writeHead(status, { "content-type": "text/html", ...headers }).end(body);

/** Crawls a preview server whose home page links to the first route. */
async function crawl(routes, options) {
  const home = html({ body: `<a href="${Object.keys(routes)[0]}">A page</a>` });
  const { origin } = await serveRoutes({ "/": home, ...routes });
  const result = await buildSource(origin, options);
  return { ...result, origin, listed: result.listed.map((url) => url.replace(origin, "")) };
}

test.each([
  ["noindex", "noindex"],
  ["GoogleBot: nofollow, noindex", "noindex"],
  [["bingbot: nofollow", "none"], "noindex"],
  ["otherbot: nofollow, googlebot: noindex", "noindex"],
  ["googlebot: unavailable_after: Wed, 03 Dec 2014 13:09:53 GMT", "noindex"],
  ["max-snippet: 20, noindex", "noindex"],
  ["bingbot: nofollow, noindex", undefined],
  ["max-image-preview: none", undefined],
  ["unavailable_after: 3 Dec 2999 13:09:53 GMT, nosnippet", undefined],
])("X-Robots-Tag %j gives %s", async (value, reason) => {
  const { reasons, listed } = await crawl({ "/a": answer({ "x-robots-tag": value }) });
  expect(reasons["/a"]).toBe(reason);
  expect(listed.includes("/a")).toBe(reason === undefined);
});

test.each([
  [{ link: '</x,y.css>; rel=preload; title="a, <b>; rel=canonical", </>; REL="Canonical"' }, "not-canonical"],
  [{ link: "</>; rel=preload; rel=canonical" }, undefined],
  [{ refresh: "0; url=/" }, "redirect"],
  [{ "content-type": "application/json" }, "not-a-page"],
])("the headers %j give %s", async (headers, reason) => {
  expect((await crawl({ "/a": answer(headers) })).reasons["/a"]).toBe(reason);
});

test("translations come from Link headers, which ignore <base>, and from the head", async () => {
  const { entries } = await crawl({
    "/en/a": answer(
      { link: "<a>; rel=alternate; hreflang=en, <../it/b>; rel=alternate; hreflang=it" },
      html({ head: '<base href="/x/y/">' }),
    ),
    "/it/b": html({
      head: '<link rel="alternate" hreflang="en" href="/en/a"><link rel="alternate" hreflang="it" type="application/rss+xml" href="/feed">',
    }),
  });
  const english = { hreflang: "en", href: `${H}/en/a` };
  expect(entries["/en/a"].alternates).toEqual([english, { hreflang: "it", href: `${H}/it/b` }]);
  expect(entries["/it/b"].alternates).toEqual([english]);
});

test("the header's charset wins over the page's", async () => {
  const body = Buffer.from(html({ body: '<img src="/\xc4\xc1.png">' }), "latin1");
  const { entries } = await crawl(
    { "/a": answer({ "content-type": "text/html; charset=KOI8-R" }, body) },
    { images: true },
  );
  expect(entries["/a"].images).toEqual([{ loc: `${H}/${encodeURIComponent("да")}.png` }]);
});

test("only links that a crawler would follow are followed", async () => {
  const body = `<a href="b">b</a><map><area href="${H}/c"></map><a href="\n /d\n">d</a>
    <a rel="external NOFOLLOW" href="/no">no</a><template><a href="/no">no</a></template>
    <noscript><a href="/no">no</a></noscript><textarea><a href="/no">no</a></textarea>`;
  const { listed } = await crawl({
    "/a": html({ head: '<base href="/base/">', body }),
    "/base/b": answer({ "x-robots-tag": "nofollow" }, html({ body: '<a href="/no">no</a>' })),
    "/c": html(),
    "/d": html(),
    "/no": html(),
  });
  expect(listed).toEqual(["/", "/a", "/base/b", "/c", "/d"]);
});

test("a canonical that the server redirects back is not listed in place of its page", async () => {
  const routes = { "/a/": html({ head: canonical("/a") }), "/a": answer({ location: "/a/" }, "", 301) };
  const { listed, rules } = await crawl(routes, { site: undefined });
  expect(listed).toEqual(["/", "/a/"]);
  expect(rules).toEqual(["canonical-ignored"]);
});
