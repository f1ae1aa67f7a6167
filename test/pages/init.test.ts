import { expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { filesIn, folder, html, locsIn, textOf, writeFiles } from "../support/folder.js";
import { H } from "./site.js";

const uses = (...names) => ({
  "package.json": JSON.stringify({
    scripts: { build: "make" },
    devDependencies: Object.fromEntries(names.map((name) => [name, "*"])),
  }),
});
const POSTBUILD = '"postbuild": "sitemapsmith build"';
const CNAME = { CNAME: "e.test\n" };

test.each([
  [
    "Next",
    { ...uses("next"), ...CNAME, "next.config.ts": "export default { output: 'export' }" },
    "out",
    "/a",
    POSTBUILD,
  ],
  [
    "Astro",
    {
      ...uses("astro", "vite"),
      "astro.config.mjs": `// site: "https://old.test"\nexport default { site: "${H}", base: "/x/" }`,
    },
    "dist",
    "/x/a.html",
    "sitemapsmith/astro",
  ],
  [
    "Nuxt",
    { ...uses("nuxt"), "nuxt.config.ts": `({ site: { url: "${H}" } })` },
    ".output/public",
    "/a.html",
    "sitemapsmith/nuxt",
  ],
  ["SvelteKit", { ...uses("vite", "@sveltejs/kit", "@sveltejs/adapter-static"), ...CNAME }, "build", "/a", POSTBUILD],
  [
    "Vite",
    { ...uses("vite"), ...CNAME, "svelte.config.js": "", "vite.config.js": "({ outDir: `www` })" },
    "www",
    "/a.html",
    POSTBUILD,
  ],
  ["Eleventy", { ...uses("@11ty/eleventy"), ...CNAME }, "_site", "/a.html", POSTBUILD],
  ["Hugo", { "hugo.toml": `baseURL = '${H}/x/'\r\n` }, "public", "/x/a.html", "hugo && sitemapsmith build"],
  [
    "Jekyll",
    { "_config.yml": `baseurl: "/x" # path\nurl: ${H}\n` },
    "_site",
    "/x/a.html",
    "jekyll build && sitemapsmith",
  ],
])("a %s project gets a config that builds its pages", async (name, files, out, path, line) => {
  const cwd = folder(files);
  const { code, stdout } = await cli(["init"], { cwd });
  expect(code).toBe(0);
  expect(stdout).toContain(`Found ${name}, which builds into ${out}.`);
  expect(stdout).toContain(line);
  writeFiles(cwd, { [`${out}/a.html`]: html() });
  expect(await cli(["build"], { cwd })).toMatchObject({ code: 0 });
  expect(locsIn(textOf(cwd, out, "sitemap.xml"))).toEqual([H + path]);
});

test("an app that renders on demand is told the same line, and no site is invented", async () => {
  const cwd = folder(uses("next"));
  expect((await cli(["init"], { cwd })).stdout).toContain(POSTBUILD);
  expect(textOf(cwd, "sitemapsmith.config.mjs")).toContain("// site:");
});

test("an existing config is left alone", async () => {
  const cwd = folder({ ...uses("vite"), "sitemapsmith.config.json": "{ }" });
  expect((await cli(["init"], { cwd })).stdout).toContain("sitemapsmith.config.json already exists");
  expect(filesIn(cwd)).toEqual(["package.json", "sitemapsmith.config.json"]);
  expect(textOf(cwd, "sitemapsmith.config.json")).toBe("{ }");
});

test("--indexnow prints a new key that a build accepts, and stores it nowhere", async () => {
  const cwd = folder({ "public/index.html": html() });
  const key = /INDEXNOW_KEY=(\w+)/.exec((await cli(["init", "--site", H, "--indexnow"], { cwd })).stdout)[1];
  expect(JSON.parse(textOf(cwd, "sitemapsmith.config.json"))).toEqual({ site: H, build: { sources: ["public"] } });
  const env = { INDEXNOW_KEY: key };
  await cli(["build"], { cwd, env });
  expect(textOf(cwd, `public/${key}.txt`)).toBe(key);
  expect((await cli(["init", "--indexnow"], { cwd, env })).stdout).not.toMatch(/[\da-f]{32}/);
});

test("the submit command that --indexnow prints is one that runs", async () => {
  const cwd = folder({ "public/index.html": html() });
  const { stdout } = await cli(["init", "--site", H, "--indexnow"], { cwd });
  await cli(["build"], { cwd });
  const args = /"sitemapsmith (submit.*?)"/.exec(stdout)[1].split(" ");
  expect(await cli([...args, "--dry-run"], { cwd })).toMatchObject({ code: 0 });
});

test("a bad --site writes nothing", async () => {
  const cwd = folder();
  expect(await cli(["init", "--site", "e.test"], { cwd })).toMatchObject({ code: 2 });
  expect(filesIn(cwd)).toEqual([]);
});
