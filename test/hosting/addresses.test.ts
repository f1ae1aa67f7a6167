import { expect, test } from "vitest";
import { SITE } from "../support/build.js";
import { built, page } from "./site.js";

const worker = (html_handling) => ({ "wrangler.jsonc": { assets: { directory: "./dist", html_handling } } });
const firebase = (settings) => ({ "firebase.json": { hosting: { public: "dist", ...settings } } });

test.each([
  ["GitHub Pages", { "dist/CNAME": "e.test\n" }, "/a.html", "/b/"],
  ["Netlify", { "netlify.toml": "" }, "/a.html", "/b/"],
  ["Cloudflare Pages", { "wrangler.toml": 'pages_build_output_dir = "dist"' }, "/a", "/b/"],
  ["a Worker", worker(), "/a", "/b/"],
  ["a Worker that adds slashes", worker("force-trailing-slash"), "/a/", "/b/"],
  ["a Worker that drops them", worker("drop-trailing-slash"), "/a", "/b"],
  ["Vercel", { "vercel.json": {} }, "/a.html", "/b/"],
  ["Vercel without slashes", { "vercel.json": { trailingSlash: false } }, "/a.html", "/b"],
  ["Vercel with clean URLs", { "vercel.json": { cleanUrls: true, trailingSlash: true } }, "/a/", "/b/"],
  ["Next on Vercel", { "vercel.json": {}, "package.json": { dependencies: { next: "16" } } }, "/a", "/b/"],
  ["Firebase", firebase(), "/a.html", "/b/"],
  ["Firebase with clean URLs", firebase({ cleanUrls: true }), "/a", "/b/"],
  ["Firebase without slashes", firebase({ cleanUrls: true, trailingSlash: false }), "/a", "/b"],
])("files are spelt as %s serves them", async (_, files, a, b) => {
  expect(await built(files)).toMatchObject({ listed: ["/", a, b], warnings: [] });
});

test("--hosting none spells files as they are named", async () => {
  expect((await built(worker(), { hosting: "none" })).listed).toEqual(["/", "/a.html", "/b/"]);
});

test("a canonical chooses among the addresses that answer", async () => {
  const result = await built({ "dist/a.html": page("A", "/a") }, { hosting: "github-pages" });
  expect(result).toMatchObject({ listed: ["/", "/a", "/b/"], warnings: [] });
});

test("canonicals that the host redirects lose, with one warning", async () => {
  const files = { "dist/a.html": page("A", "/a.html"), "dist/b/index.html": page("B", "/b") };
  expect(await built(files, { hosting: "cloudflare" })).toMatchObject({
    listed: ["/", "/a", "/b/"],
    warnings: ["canonical-ignored dist/a.html"],
    messages: [expect.stringContaining(`2 pages, such as ${SITE}/a.html, which redirects to ${SITE}/a.`)],
  });
});

test("a URL style that the host does not serve loses, with one warning", async () => {
  expect(await built({}, { hosting: "github-pages", urlStyle: "slash" })).toMatchObject({
    listed: ["/", "/a.html", "/b/"],
    warnings: ["hosting-conflict"],
    messages: [expect.stringContaining(`${SITE}/a/, which answers 404`)],
  });
});

test("robots.txt judges the address that is listed, not the file's name", async () => {
  const result = await built({ "dist/robots.txt": "User-agent: *\nDisallow: /*.html$" }, { hosting: "cloudflare" });
  expect(result.listed).toEqual(["/", "/a", "/b/"]);
});

test("Netlify serves pages in lower case, which a canonical may already know", async () => {
  const files = { "dist/Big.html": page("Big"), "dist/Tall/index.html": page("Tall", "/tall/") };
  const result = await built(files, { hosting: "netlify" });
  expect(result).toMatchObject({ listed: ["/", "/a.html", "/b/", "/big", "/tall/"], warnings: [] });
});

test("a canonical that is rewritten to its file is listed", async () => {
  const rewrites = [{ source: "/team", destination: "/a.html" }];
  const result = await built({ "vercel.json": { rewrites }, "dist/a.html": page("A", "/team") });
  expect(result).toMatchObject({ listed: ["/", "/b/", "/team"], warnings: [] });
});

test("a file that names its namesake as canonical is a copy", async () => {
  const result = await built({ "dist/b.html": page("B", "/b/") }, { hosting: "cloudflare" });
  expect(result).toMatchObject({ listed: ["/", "/a", "/b/"], warnings: [] });
  expect(result.leftOut).toEqual([`dist/b.html not-canonical: its canonical is ${SITE}/b/`]);
});

test("a file whose address shows another file is left out, with a warning", async () => {
  const result = await built({ "vercel.json": { cleanUrls: true }, "dist/b.html": page("Other") });
  expect(result).toMatchObject({ listed: ["/", "/a", "/b"], warnings: ["loc-duplicate dist/b/index.html"] });
});

test("a site below a path has its rules at the top of what is deployed", async () => {
  const files = { "dist/b/c.html": page("C"), "dist/b/d.html": page("D"), "dist/_redirects": "/b/d /b/c" };
  const result = await built(files, { source: "dist/b", site: `${SITE}/b`, hosting: "cloudflare" });
  expect(result.listed).toEqual(["/b/", "/b/c"]);
});

test("a home page that the host moves out of the sitemap's scope is a warning", async () => {
  const files = { "vercel.json": { trailingSlash: false }, "dist/b/c/index.html": page("C") };
  const result = await built(files, { source: "dist/b", site: `${SITE}/b` });
  expect(result).toMatchObject({ listed: ["/b/c"], warnings: ["loc-out-of-scope"] });
});

test("the site's links choose only among the addresses that answer", async () => {
  const files = { "dist/index.html": page("Home").replace("</h1>", '</h1><a href="/a">A</a>') };
  expect((await built(files, { hosting: "github-pages" })).listed).toContain("/a");
  expect((await built(files, { hosting: "vercel" })).listed).toContain("/a.html");
});

test("an adapter's output for Vercel brings its own routes", async () => {
  const result = await built(
    {
      ".vercel/output/static/index.html": page("Home"),
      ".vercel/output/static/a.html": page("A"),
      ".vercel/output/static/old.html": page("Old"),
      ".vercel/output/config.json": {
        routes: [{ src: "^/old\\.html$", headers: { Location: "/" }, status: 301 }, { handle: "filesystem" }],
        overrides: { "a.html": { path: "a" } },
      },
    },
    { source: ".vercel/output/static" },
  );
  expect(result).toMatchObject({ listed: ["/", "/a"], warnings: [] });
});
