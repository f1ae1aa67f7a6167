import { expect, test } from "vitest";
import { html, textOf } from "../support/folder.js";
import { alternatesOf, expectSitemap, project, SITE, warningsIn } from "./project.js";

const NOINDEX = '<meta name="robots" content="noindex">';
const markdown = (title, front = "") =>
  `---\ntitle: ${title}\n${front}\n---\n\n# ${title}\n\nSome words about ${title}.\n`;

/** Sets up a project that has no package.json, and gives the one line that `init` names. */
async function lineOf(site) {
  return /^ {2}(.* && sitemapsmith build)$/m.exec(await site.init())[1];
}

test("Vite", async () => {
  const vite = await project(
    "vite",
    { build: "vite build" },
    {
      "vite.config.js":
        'export default { base: "/docs/", build: { rollupOptions: { input: ["index.html", "unlinked/index.html"] } } };',
      "index.html": html({ body: '<div id="app"></div><script type="module" src="/app.js"></script>' }),
      "unlinked/index.html": html({ body: "<p>Unlinked</p>" }),
      "public/draft.html": html({ head: NOINDEX }),
      "app.js": 'document.querySelector("#app").textContent = "Home";',
    },
  );
  await vite.init();
  await vite.run("npm run build");
  await expectSitemap(await vite.host("dist", "/docs"), ["/", "/unlinked/"], "/docs");
});

test("Docusaurus", async () => {
  const site = await project(
    "docusaurus",
    { build: "docusaurus build" },
    {
      "package.json": JSON.stringify({
        scripts: { build: "docusaurus build" },
        dependencies: { "@docusaurus/core": "*" },
      }),
      "docusaurus.config.mjs": `export default { title: "A site", url: "${SITE}", baseUrl: "/site/", trailingSlash: true,
      future: { v4: true, faster: true }, presets: [["classic", { blog: false }]] };`,
      "src/pages/index.md": markdown("Home"),
      "src/pages/unlinked.md": markdown("Unlinked"),
      "docs/intro.md": markdown("Intro"),
      "docs/draft.md": markdown("Draft", "unlisted: true"),
    },
  );
  expect(await site.init()).toContain("Docusaurus writes a sitemap.xml of its own");
  expect(warningsIn(await site.run("npm run build"))).toEqual([]);
  await expectSitemap(await site.host("build", "/site"), ["/", "/unlinked/", "/docs/intro/"], "/site");
});

test("VitePress", async () => {
  const site = await project(
    "vitepress",
    { "docs:build": "vitepress build docs" },
    {
      "docs/.vitepress/config.mts": `export default { cleanUrls: true,
      locales: { root: { label: "English", lang: "en" }, it: { label: "Italiano", lang: "it" } } };`,
      "docs/index.md": markdown("Home"),
      "docs/it/index.md": markdown("Casa"),
      "docs/guide/index.md": markdown("Guide"),
      "docs/guide/unlinked.md": markdown("Unlinked"),
      "docs/draft.md": markdown("Draft", "head: [[meta, { name: robots, content: noindex }]]"),
    },
  );
  await site.init();
  expect(warningsIn(await site.run("npm run docs:build"))).toEqual([]);
  const { sitemap } = await expectSitemap(await site.host("docs/.vitepress/dist"), [
    "/",
    "/it/",
    "/guide/",
    "/guide/unlinked",
  ]);
  expect(alternatesOf(sitemap, "/")).toEqual(["en /", "it /it/"]);
});

const ELEVENTY = {
  "eleventy.config.js": 'export const config = { dir: { input: "src", output: "www" } };',
  "src/_includes/page.njk": html({ head: `{% if hidden %}${NOINDEX}{% endif %}`, body: "{{ content | safe }}" }),
  "src/index.md": markdown("Home", "layout: page.njk"),
  "src/draft.md": markdown("Draft", "layout: page.njk\nhidden: true"),
  "src/404.md": markdown("Not found", "layout: page.njk\npermalink: 404.html"),
};

test("Eleventy", async () => {
  const site = await project("eleventy", {}, ELEVENTY);
  await site.init();
  expect(warningsIn(await site.run("npm run build"))).toEqual([]);
  await expectSitemap(await site.host("www"), ["/"]);
  site.write({ "src/blog/first.md": markdown("First", "layout: page.njk") });
  await site.run("npm run build");
  await expectSitemap(await site.host("www"), ["/", "/blog/first/"]);
});

test("Hugo", async () => {
  const layout = html({
    lang: "{{ site.Language.Lang }}",
    title: "{{ .Title }}",
    head: `{{ if .Params.hidden }}${NOINDEX}{{ end }}`,
    body: "{{ .Content }}",
  });
  const site = await project("vite", undefined, {
    "hugo.toml": `baseURL = "${SITE}/"\ndisableKinds = ["taxonomy", "term"]\n[languages.en]\nweight = 1\n[languages.it]\nweight = 2\n`,
    "layouts/all.html": layout,
    "layouts/404.html": html({ title: "Not found" }),
    "content/_index.md": markdown("Home"),
    "content/_index.it.md": markdown("Casa"),
    "content/unlinked.md": markdown("Unlinked", "aliases: [/old]"),
    "content/unlinked.it.md": markdown("Senza link"),
    "content/draft.md": markdown("Draft", "hidden: true"),
  });
  expect(warningsIn(await site.run(await lineOf(site)))).toEqual([]);
  const { sitemap } = await expectSitemap(await site.host("public"), ["/", "/it/", "/unlinked/", "/it/unlinked/"]);
  expect(alternatesOf(sitemap, "/unlinked/")).toEqual(["en /unlinked/", "it /it/unlinked/"]);
});

test("Jekyll", async () => {
  const site = await project("vite", undefined, {
    "_config.yml": "baseurl: /blog\npermalink: pretty\n",
    "_layouts/page.html": html({ head: `{% if page.hidden %}${NOINDEX}{% endif %}`, body: "{{ content }}" }),
    "index.md": markdown("Home", "layout: page"),
    "draft.md": markdown("Draft", "layout: page\nhidden: true"),
    "404.md": markdown("Not found", "layout: page\npermalink: /404.html"),
    "_posts/2026-01-02-first.md": markdown("First", "layout: page"),
  });
  expect(warningsIn(await site.run(await lineOf(site)))).toEqual([]);
  await expectSitemap(await site.host("_site", "/blog"), ["/", "/2026/01/02/first/"], "/blog");
});

test("MkDocs", async () => {
  const site = await project("vite", undefined, {
    "mkdocs.yml": `site_name: A site\nsite_url: ${SITE}/docs/\nnav: [index.md]\n`,
    "docs/index.md": markdown("Home"),
    "docs/unlinked.md": markdown("Unlinked"),
  });
  expect(warningsIn(await site.run(await lineOf(site)))).toEqual([]);
  const { sitemap } = await expectSitemap(await site.host("site", "/docs"), ["/", "/unlinked/"], "/docs");
  expect(textOf(site.cwd, "site/sitemap.xml.gz")).toBe(sitemap);
});
