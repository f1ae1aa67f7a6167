import { describe, expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { filesIn, folder, textOf } from "../support/folder.js";

const SITE = "https://e.test";
const manifest = (dependency, more = {}) => JSON.stringify({ ...more, dependencies: { [dependency]: "*" } }, null, 2);
const contentsOf = (cwd) => Object.fromEntries(filesIn(cwd).map((file) => [file, textOf(cwd, file)]));

/** Runs `init --write` twice, of which the second must change nothing. */
async function written(files) {
  const cwd = folder(files);
  const { code, stdout } = await cli(["init", "--site", SITE, "--write"], { cwd });
  const after = contentsOf(cwd);
  await cli(["init", "--site", SITE, "--write"], { cwd });
  expect([code, contentsOf(cwd)]).toEqual([0, after]);
  return { stdout, after };
}

test("without --write, no file of the project changes", async () => {
  const files = { "package.json": manifest("astro"), "astro.config.mjs": "export default {};" };
  const cwd = folder(files);
  expect((await cli(["init"], { cwd })).stdout).toContain("integrations: [sitemapsmith()]");
  expect(contentsOf(cwd)).toEqual({ ...files, "sitemapsmith.config.mjs": expect.any(String) });
});

describe("the scripts", () => {
  const CHAINED = { build: "next build && sitemapsmith build" };
  test.each([
    ["npm", { "package-lock.json": "{}" }, {}, { build: "next build", postbuild: "sitemapsmith build" }],
    [
      "npm with a postbuild",
      {},
      { postbuild: "tidy" },
      { build: "next build", postbuild: "tidy && sitemapsmith build" },
    ],
    ["npm that ignores scripts", { ".npmrc": "ignore-scripts=true\n" }, {}, CHAINED],
    ["pnpm", { "pnpm-lock.yaml": "" }, {}, CHAINED],
    ["yarn", { "yarn.lock": "" }, {}, CHAINED],
  ])("of %s", async (_, files, more, scripts) => {
    const { after } = await written({
      ...files,
      "package.json": manifest("next", { scripts: { build: "next build", ...more } }),
    });
    expect(JSON.parse(after["package.json"]).scripts).toEqual(scripts);
  });

  test("keep their file's tabs, line ends and byte order mark, and the change is shown", async () => {
    const text = (more) =>
      `\ufeff{\r\n\t"scripts": {\r\n\t\t"build": "vite build"${more}\r\n\t},\r\n\t"dependencies": {"vite": "*"}\r\n}`;
    const { after, stdout } = await written({ "package.json": text("") });
    expect(after["package.json"]).toBe(text(',\r\n\t\t"postbuild": "sitemapsmith build"'));
    expect(stdout).toContain('Changed package.json:\n  + \t\t"postbuild": "sitemapsmith build"\n');
  });
});

describe("a framework's config", () => {
  const IMPORT = "import sitemapsmith from 'sitemapsmith/astro'";
  test.each([
    [
      "with comments",
      "// @ts-check\nimport mdx from 'mdx'; // why\n\nexport default defineConfig({\n  // integrations: [],\n  integrations: [\n    mdx() // last ]\n  ]\n});\n",
      `// @ts-check\nimport mdx from 'mdx'; // why\n${IMPORT};\n\nexport default defineConfig({\n  // integrations: [],\n  integrations: [\n    mdx(), // last ]\n    sitemapsmith()\n  ]\n});\n`,
    ],
    [
      "with the key only further in",
      "import a from 'a'\r\nexport default {\r\n\tvite: { integrations: [/]/, `}`] },\r\n}\r\n",
      `import a from 'a'\r\n${IMPORT}\r\nexport default {\r\n\tvite: { integrations: [/]/, \`}\`] },\r\n\tintegrations: [sitemapsmith()],\r\n}\r\n`,
    ],
    [
      "in a typed variable",
      "import type { Config } from 'astro/config';\nconst config: Config = { integrations: [a()] };\nexport default config;",
      `import type { Config } from 'astro/config';\n${IMPORT};\nconst config: Config = { integrations: [a(), sitemapsmith()] };\nexport default config;`,
    ],
  ])("%s gains only the plugin", async (_, before, expected) => {
    const { after } = await written({ "package.json": manifest("astro"), "astro.config.ts": before });
    expect(after["astro.config.ts"]).toBe(expected);
  });

  test.each([
    "export default defineConfig({ ...shared });",
    "export default defineConfig({ integrations });",
    "export default defineConfig({ integrations: [a()].concat(more) });",
    "export default defineConfig(() => ({}));",
    "const config = {}; config.integrations = []; export default config;",
    "module.exports = {};",
    "export default { unclosed: [",
    Buffer.from("// caf\xe9\nexport default {};", "latin1"),
  ])("that cannot be edited safely is left, with the lines to add: %s", async (config) => {
    const { after, stdout } = await written({ "package.json": manifest("astro"), "astro.config.mjs": config });
    expect(after["astro.config.mjs"]).toBe(String(config));
    expect(stdout).toMatch(/astro.config.mjs cannot be edited safely.*integrations: \[sitemapsmith\(\)\]/s);
  });

  test("of SvelteKit 2 has its adapter wrapped", async () => {
    const config = (line, adapter) =>
      `import adapter from "@sveltejs/adapter-auto";${line}\nconst config = { kit: { adapter: ${adapter}, alias: {} } };\nexport default config;\n`;
    const { after } = await written({
      "package.json": manifest("@sveltejs/kit"),
      "svelte.config.js": config("", "adapter({ a: 1 })"),
    });
    expect(after["svelte.config.js"]).toBe(
      config('\nimport withSitemap from "sitemapsmith/sveltekit";', "withSitemap(adapter({ a: 1 }))"),
    );
  });
});

test("Nuxt 2, which the module would break, gets a script", async () => {
  const project = { scripts: { build: "nuxt generate" }, dependencies: { nuxt: "^2.15.8" } };
  const { after } = await written({ "package.json": JSON.stringify(project), "nuxt.config.js": "export default {}" });
  expect([after["nuxt.config.js"], JSON.parse(after["package.json"]).scripts.postbuild]).toEqual([
    "export default {}",
    "sitemapsmith build",
  ]);
});

test("our own config keeps its values, and gains what it lacks", async () => {
  const { after, stdout } = await written({
    "hugo.toml": "baseURL = 'https://example.org/'",
    "sitemapsmith.config.json": '{\n  // Ours\n  "site": "https://old.test",\n  "build": { "robots": false }\n}',
  });
  expect(after["sitemapsmith.config.json"]).toBe(
    '{\n  // Ours\n  "site": "https://old.test",\n  "build": { "robots": false, "framework": "hugo" }\n}',
  );
  expect(stdout).toContain("The config names the site https://old.test");
  expect(stdout).toContain("hugo.toml gives Hugo the address https://example.org/");
});

test("a workflow that builds the site caches the state, and another is left alone", async () => {
  const workflow = (more, last) =>
    `jobs:\n  deploy:\n    steps:\n      - uses: actions/checkout@v4\n${more}      - name: Build\n        run: |\n          npm ci\n          ${last}\n`;
  const { after } = await written({
    "package.json": manifest("vite", { scripts: { build: "vite build" } }),
    ".github/workflows/deploy.yml": workflow("", "npm run build"),
    ".github/workflows/test.yml": workflow("", "npm test"),
  });
  const cache = /^ {6}- uses: actions\/cache@v4\n {8}with:\n {10}path: .sitemapsmith\n.*run_id.*\n.*restore-keys.*\n/m;
  expect(after[".github/workflows/deploy.yml"]).toBe(
    workflow(cache.exec(after[".github/workflows/deploy.yml"])?.[0], "npm run build"),
  );
  expect(after[".github/workflows/test.yml"]).toBe(workflow("", "npm test"));
});

test.each([
  [
    "next",
    { "src/app/robots.ts": "export default () => ({ rules: {} })" },
    `Have it give the line: Sitemap: ${SITE}/sitemap.xml`,
  ],
  [
    "@sveltejs/kit",
    { "src/routes/sitemap.xml/+server.ts": "" },
    "src/routes/sitemap.xml/+server.ts makes /sitemap.xml too",
  ],
  ["@astrojs/sitemap", { "astro.config.mjs": "export default {}" }, "sitemap-index.xml beside our sitemap.xml"],
  ["next", { "netlify.toml": '[build]\ncommand = "next build"' }, "also run directly in netlify.toml"],
  ["next-sitemap", { "next.config.js": "" }, "whichever runs last"],
])("another maker is named in a project with %s", async (dependency, files, words) => {
  expect((await written({ "package.json": manifest(dependency), ...files })).stdout).toContain(words);
});
