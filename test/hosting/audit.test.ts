import { join } from "node:path";
import { audit, build } from "sitemapsmith";
import { expect, test } from "vitest";
import { found, robots, sitemap } from "../audit/site.js";
import { SITE } from "../support/build.js";
import { page, projectWith } from "./site.js";

const OPTIONS = { site: SITE, rules: { "page-orphan": "off", "page-unlisted": "off" } };

function audited(paths, files, hosting?) {
  const root = projectWith({ "dist/sitemap.xml": sitemap(SITE, paths), "dist/robots.txt": robots(SITE), ...files });
  return audit(join(root, "dist"), { ...OPTIONS, hosting });
}

test("listed URLs are judged as the host answers them", async () => {
  const files = {
    "dist/_redirects": "/old /older\n/older /b/",
    "dist/_headers": "/b/\n  X-Robots-Tag: noindex",
    "dist/404.html": page("Not found"),
    "dist/a.pdf": "",
  };
  const result = await audited(["/", "/a.html", "/a.pdf", "/b/", "/old", "/gone"], files, "cloudflare");
  expect(found(result, SITE)).toEqual([
    "page-noindex /b/",
    "page-redirect /a.html",
    "page-redirect /old",
    "page-status /gone",
  ]);
  expect(result.findings.map(({ message }) => message)).toContainEqual(
    expect.stringContaining(
      `${SITE}/old redirects (302) to ${SITE}/older and on to ${SITE}/b/, which cannot be indexed`,
    ),
  );
});

test("an address that only the home page's fallback answers is missing", async () => {
  expect(found(await audited(["/", "/gone"], {}, "cloudflare"), SITE)).toEqual(["page-status /gone"]);
});

test("what a function answers is not checked", async () => {
  const result = await audited(["/", "/shop/1"], { "dist/_redirects": "/shop/* /.netlify/functions/shop 200" });
  expect(result).toMatchObject({ findings: [], outcomes: { indexable: 1, unchecked: 1 } });
});

test("the links of a home page that answers outside the scope still count", async () => {
  const root = projectWith({
    "vercel.json": { trailingSlash: false },
    "dist/b/index.html": page("Docs").replace("</h1>", '</h1><a href="/b/c.html">C</a>'),
    "dist/b/c.html": page("C"),
    "dist/b/sitemap.xml": sitemap(SITE, ["/b/c.html"]),
  });
  expect((await audit(join(root, "dist/b"), { site: `${SITE}/b` })).findings).toEqual([]);
});

test("a damaged config is a finding", async () => {
  expect((await audited(["/"], { "vercel.json": "{" })).findings).toMatchObject([{ rule: "hosting-rule", line: 1 }]);
});

test.each(["netlify", "cloudflare", "vercel", "firebase", "github-pages"])(
  "what build lists for %s passes the audit",
  async (hosting) => {
    const odd = ["Big.html", "a,b.html", "é f/index.html", "v1.2.html", "v1.3/index.html", "x.htm"];
    const dist = join(projectWith(Object.fromEntries(odd.map((name) => [`dist/${name}`, page(name)]))), "dist");
    expect((await build({ site: SITE, sources: [dist], hosting, robots: true, state: false })).urls).toBe(9);
    expect((await audit(dist, { site: SITE, hosting, rules: { "page-orphan": "off" } })).findings).toEqual([]);
  },
);
