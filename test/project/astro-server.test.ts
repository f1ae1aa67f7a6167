import { pathToFileURL } from "node:url";
import sitemap from "sitemapsmith/astro";
import { expect, test } from "vitest";
import { enterFolder } from "../support/crawl.js";
import { html, locsIn, textOf, writeFiles } from "../support/folder.js";

const SITE = "https://e.test";
const PAGES = Array.from({ length: 40 }, (_, index) => `/p${index}`);

/** Calls the integration as Astro does with its Node adapter, and gives the warnings. */
async function build(cwd, entry) {
  writeFiles(cwd, { "dist/client/index.html": html(), "dist/server/entry.mjs": entry });
  const at = (path) => pathToFileURL(`${cwd}/${path}`);
  const server = { server: at("dist/server/"), serverEntry: "entry.mjs" };
  const config = { site: SITE, base: "/", trailingSlash: "never", adapter: { name: "@astrojs/node" }, build: server };
  const warnings = [];
  const { hooks } = sitemap();
  hooks["astro:config:done"]({ config });
  hooks["astro:routes:resolved"]({ routes: PAGES.map((pattern) => ({ type: "page", origin: "project", pattern })) });
  await hooks["astro:build:done"]({
    dir: at("dist/client/"),
    logger: { info() {}, warn: (text) => warnings.push(text) },
  });
  return warnings.join("\n");
}

test("an app that cannot start at build time still builds, with its prerendered pages and a warning", async () => {
  const cwd = enterFolder();
  expect(await build(cwd, 'throw new Error("No database")')).toMatch(/No database.*\[page-unreachable\]/);
  expect(locsIn(textOf(cwd, "dist/client/sitemap.xml"))).toEqual([`${SITE}/`]);
});

test("pages that all fail at build time keep their entries, and do not fail the build", async () => {
  const cwd = enterFolder();
  const answering = (status) => `export const handler = ({ url }, response) =>
    response.writeHead(/^\\/p\\d+$/.test(url) ? ${status} : 404, { "content-type": "text/html" }).end(${JSON.stringify(html())}.replace("Some", url));`;
  expect(await build(cwd, answering(200))).toBe("");
  expect(await build(cwd, answering(501))).toMatch(/\[(?:page-unreachable|site-unavailable)\]/);
  expect(locsIn(textOf(cwd, "dist/client/sitemap.xml"))).toHaveLength(41);
});
