import { describe, expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { folder, html, locsIn, textOf, writeFiles } from "../support/folder.js";
import { serveRoutes } from "../support/server.js";

const SITE = "https://e.test";
const uses = (name) => ({ "package.json": JSON.stringify({ dependencies: { [name]: "*" } }) });
const JEKYLL = { "_config.yml": `url: ${SITE}\nbaseurl: /blog\ndestination: www\n`, "www/index.html": html() };

test("build and audit find the framework, its folder and its site", async () => {
  const cwd = folder(JEKYLL);
  expect(await cli(["build"], { cwd })).toMatchObject({ code: 0 });
  expect(locsIn(textOf(cwd, "www/sitemap.xml"))).toEqual([`${SITE}/blog/`]);
  const { code, stdout } = await cli(["audit", "--format", "json"], { cwd });
  expect([code, JSON.parse(stdout).site]).toEqual([0, `${SITE}/blog/`]);
});

test("submit finds what a config with a framework built", async () => {
  const cwd = folder(JEKYLL);
  const env = { INDEXNOW_KEY: "0123456789abcdef" };
  await cli(["init", "--site", SITE, "--write"], { cwd });
  await cli(["build"], { cwd, env });
  const { code, stdout, stderr } = await cli(["submit", "--indexnow", "--all", "--dry-run"], { cwd, env });
  expect([code, stdout], stderr).toEqual([0, expect.stringContaining("1 URL")]);
});

test("an argument takes the place of the config's framework, and the config's sources add to it", async () => {
  const config = { site: SITE, build: { framework: "jekyll", sources: [["/extra"]] } };
  const cwd = folder({ ...JEKYLL, "urls.txt": "/a\n", "sitemapsmith.config.json": JSON.stringify(config) });
  const listed = async (...args) => locsIn((await cli(["build", ...args, "--out", "-"], { cwd })).stdout).sort();
  expect(await listed()).toEqual([`${SITE}/blog/`, `${SITE}/blog/extra`]);
  expect(await listed("urls.txt")).toEqual([`${SITE}/a`]);
});

test.each(["next", "vite", "@react-router/dev", "@sveltejs/kit"])(
  "a %s project that is not built says so",
  async (name) => {
    const { code, stderr } = await cli(["build", "--site", SITE], { cwd: folder(uses(name)) });
    expect([code, stderr]).toEqual([2, expect.stringContaining("has not been built")]);
  },
);

test("no file is written that would break the next build of a Next page at /sitemap.xml", async () => {
  const cwd = folder({
    ...uses("next"),
    ".next/required-server-files.json": '{ "config": { "basePath": "" } }',
    ".next/server/pages-manifest.json": '{ "/": "", "/sitemap.xml": "" }',
  });
  const { code, stderr } = await cli(["build", "--site", SITE], { cwd });
  expect([code, stderr]).toEqual([2, expect.stringContaining("has a page at /sitemap.xml")]);
});

test("a loopback address in a project's public folder is a warning that names --site", async () => {
  const { origin } = await serveRoutes({ "/": html() });
  const warnings = async (...flags) => (await cli(["build", origin, ...flags], { cwd: folder(uses("next")) })).stderr;
  expect(await warnings("--out", "public")).toMatch(/\[site-loopback\]\n.*--site/);
  expect(await warnings("--out", "public", "--site", SITE)).toBe("");
  expect(await warnings("--out", "scratch")).toBe("");
});

describe("a route that gave no URL", () => {
  const PATHS = [":slug", "about", "shop/:id", "shop/:id/reviews/:page?", "files/*", ":lang?/terms"];
  const routes = Object.fromEntries(PATHS.map((path) => [path, { path }]));
  const FILES = {
    ...uses("@react-router/dev"),
    "build/client/about/index.html": html(),
    "build/client/404.html": html(),
  };

  async function unlisted(build, files = {}) {
    const cwd = folder({
      ...FILES,
      "build/client/assets/manifest-1.js": `window.__reactRouterManifest=${JSON.stringify({ routes })};`,
      "sitemapsmith.config.json": JSON.stringify({ site: SITE, build: { framework: "react-router", ...build } }),
      ...files,
    });
    const { findings } = JSON.parse((await cli(["build", "--json"], { cwd })).stdout);
    return findings.filter(({ rule }) => rule === "route-unlisted").map(({ value }) => value);
  }
  const ALL = ["/[[lang]]/terms", "/[slug]", "/files/[...rest]", "/shop/[id]", "/shop/[id]/reviews/[[page]]"];

  test("is named, although an error page or a page of another route fits its pattern", async () => {
    expect(await unlisted({})).toEqual(ALL);
  });

  test("comes with a config that silences it when pasted", async () => {
    const cwd = folder({
      ...FILES,
      "build/client/assets/manifest-1.js": JSON.stringify({ routes: { a: { path: "shop/:id" } } }),
    });
    const build = async () => JSON.parse((await cli(["build", "--site", SITE, "--json"], { cwd })).stdout);
    const example = /build: \{.*/.exec((await build()).findings[0].hint)[0];
    writeFiles(cwd, {
      "sitemapsmith.config.mjs": `const loadRows = () => [{ id: 7 }]; export default { ${example} };`,
    });
    expect((await build()).findings).toEqual([]);
    expect(locsIn(textOf(cwd, "build/client/sitemap.xml")).sort()).toEqual([`${SITE}/about/`, `${SITE}/shop/7`]);
  });

  test("is silenced by its own URLs", async () => {
    expect(await unlisted({ sources: [["/terms", "/shop/café/reviews", "/files/a/b"]] })).toEqual([
      "/[slug]",
      "/shop/[id]",
    ]);
  });

  test("is silenced by excluding it, by robots.txt or by the rule's level", async () => {
    const robots = { "build/client/robots.txt": "User-agent: *\nDisallow: /files/\n" };
    expect(await unlisted({ exclude: ["shop", "/[slug]"] }, robots)).toEqual(["/[[lang]]/terms"]);
    expect(await unlisted({ rules: { "route-unlisted": "off" } })).toEqual([]);
  });
});
