import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { filesIn, folder, html, locsIn, textOf, writeFiles } from "../support/folder.js";
import { H, robots } from "./site.js";

const PACKAGE = fileURLToPath(new URL("../..", import.meta.url));
const DAY_TWO = { SOURCE_DATE_EPOCH: "1767225600" };

/** A project with this package and one framework installed. Its `build` runs the framework's own command. */
function project(framework, files) {
  const cwd = folder({ "package.json": '{ "type": "module" }', ...files });
  const installed = join(PACKAGE, "node_modules", framework);
  for (const [name, target] of Object.entries({ sitemapsmith: PACKAGE, [framework]: installed })) {
    mkdirSync(dirname(join(cwd, "node_modules", name)), { recursive: true });
    symlinkSync(target, join(cwd, "node_modules", name), "junction");
  }
  const program = join(installed, JSON.parse(readFileSync(join(installed, "package.json"), "utf8")).bin[framework]);
  const build = (variables = {}, ...args) =>
    new Promise((resolve) => {
      const env = { PATH: process.env.PATH, HOME: cwd, NO_COLOR: "1", ASTRO_TELEMETRY_DISABLED: "1", ...variables };
      execFile(process.execPath, [program, "build", ...args], { cwd, env }, (error, stdout, stderr) =>
        resolve({ failed: error !== null, output: stdout + stderr }),
      );
    });
  return { cwd, build };
}

const succeeded = { failed: false, output: expect.stringContaining("Listed") };
const datedIn = (xml) => [...xml.matchAll(/<loc>([^<]*)<\/loc>\s*<lastmod>([^<]*)/g)].map((match) => match.slice(1));
const svg = (size) => `<svg xmlns="http://www.w3.org/2000/svg" width="${size}" height="${size}"/>`;

describe("the Vite plugin", () => {
  const page = (text) =>
    html({ body: `<p>${text}</p><img src="/hill.svg"><script type="module" src="/app.js"></script>` });
  const files = (options) => ({
    "vite.config.js": `import sitemap from "sitemapsmith/vite";
      export default {
        base: "/docs/",
        build: { outDir: "www", assetsInlineLimit: 0, rollupOptions: { input: ["index.html", "about/index.html"] } },
        plugins: [sitemap(${JSON.stringify(options)})],
      };`,
    "index.html": page("Home"),
    "about/index.html": page("About"),
    "public/draft.html": html({ head: robots("noindex") }),
    "app.js": "console.log(1)",
    "hill.svg": svg(100),
  });

  test("lists the built pages, and after new asset hashes dates only the edited one", async () => {
    const { cwd, build } = project("vite", files({ site: H, sources: [["/extra"]] }));
    expect(await build()).toMatchObject(succeeded);
    expect(locsIn(textOf(cwd, "www/sitemap.xml")).sort()).toEqual([
      `${H}/docs/`,
      `${H}/docs/about/`,
      `${H}/docs/extra`,
    ]);
    const assets = filesIn(join(cwd, "www/assets"));

    writeFiles(cwd, { "app.js": "console.log(2)", "hill.svg": svg(101), "about/index.html": page("About us") });
    expect(await build(DAY_TWO)).toMatchObject(succeeded);
    expect(filesIn(join(cwd, "www/assets")).filter((name) => assets.includes(name))).toEqual([]);
    expect(datedIn(textOf(cwd, "www/sitemap.xml"))).toEqual([[`${H}/docs/about/`, "2026-01-01T00:00:00Z"]]);
  });

  test("reads the config file, under its own options", async () => {
    const config = { site: H, build: { sources: ["www", ["/extra"]], exclude: ["about"], changefreq: "daily" } };
    const { cwd, build } = project("vite", {
      ...files({ changefreq: "never" }),
      "sitemapsmith.config.json": JSON.stringify(config),
    });
    expect(await build()).toEqual({ failed: false, output: expect.not.stringContaining("duplicate") });
    expect(locsIn(textOf(cwd, "www/sitemap.xml")).sort()).toEqual([`${H}/docs/`, `${H}/docs/extra`]);
    expect(textOf(cwd, "www/sitemap.xml").match(/(?<=<changefreq>)\w+/g)).toEqual(["never", "never"]);
  });

  test("fails the build with the next step when the site is not known", async () => {
    const { build } = project("vite", files({}));
    expect(await build()).toMatchObject({ failed: true, output: expect.stringContaining('"site" in the options') });
  });

  test("does nothing after a failed build or one for the server", async () => {
    const { cwd, build } = project("vite", files({ site: H }));
    expect(await build({}, "--ssr", "app.js")).toMatchObject({ failed: false });
    writeFiles(cwd, { "app.js": "import './missing.js'" });
    expect(await build()).toMatchObject({ failed: true, output: expect.not.stringContaining("sitemapsmith") });
    expect(filesIn(join(cwd, "www"))).not.toContain("sitemap.xml");
  });
});

test("the Astro integration follows the site, base and slash style, and dates only the edited page", async () => {
  const page = (text, colour, head = "") => `---
import hill from "../hill.svg?url";
---
<html><head><title>A page</title>${head}</head><body><main><p>${text}</p><img src={hill} alt="A hill"></main></body></html>
<style>p { color: ${colour} }</style>`;
  const { cwd, build } = project("astro", {
    "astro.config.mjs": `import sitemap from "sitemapsmith/astro";
      export default {
        site: "${H}", base: "/docs", trailingSlash: "never", redirects: { "/old": "/docs/about" },
        build: { inlineStylesheets: "never" }, vite: { build: { assetsInlineLimit: 0 } },
        integrations: [sitemap()],
      };`,
    "src/hill.svg": svg(100),
    "src/pages/index.astro": page("Home", "red"),
    "src/pages/about.astro": page("About", "red"),
    "src/pages/404.astro": page("Gone", "red"),
    "src/pages/draft.astro": page("Draft", "red", robots("noindex")),
  });
  expect(await build()).toMatchObject(succeeded);
  expect(locsIn(textOf(cwd, "dist/sitemap.xml")).sort()).toEqual([`${H}/docs/`, `${H}/docs/about`]);
  const imageOfHome = () => /<img src="([^"]+)/.exec(textOf(cwd, "dist/index.html"))[1];
  const before = imageOfHome();

  writeFiles(cwd, {
    "src/hill.svg": svg(101),
    "src/pages/index.astro": page("Home", "blue"),
    "src/pages/about.astro": page("About us", "red"),
  });
  expect(await build(DAY_TWO)).toMatchObject(succeeded);
  expect(imageOfHome()).not.toBe(before);
  expect(datedIn(textOf(cwd, "dist/sitemap.xml"))).toEqual([[`${H}/docs/about`, "2026-01-01T00:00:00Z"]]);
});
