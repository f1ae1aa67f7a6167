import { expect, test } from "vitest";
import { expectSitemap, project, warningsIn } from "./project.js";

const SCRIPTS = { build: "vite build" };
const page = (text) => `<main><h1>${text}</h1></main>`;
const config = (adapter, settings = "") => `import adapter from '@sveltejs/adapter-${adapter}';
import { sveltekit } from '@sveltejs/kit/vite';
import { defineConfig } from 'vite';

export default defineConfig({
	plugins: [sveltekit({ adapter: adapter(), ${settings} })]
});
`;
const PAGES = {
  "src/app.html":
    '<!doctype html><html lang="en"><head><title>A site</title>%sveltekit.head%</head><body><div>%sveltekit.body%</div></body></html>',
  "src/routes/(site)/unlinked/+page.svelte": page("Unlinked"),
  "src/routes/draft/+page.svelte": `<svelte:head><meta name="robots" content="noindex"></svelte:head>${page("Draft")}`,
  "src/routes/old/+page.svelte": page("Old"),
  "src/routes/old/+page.js": 'import { redirect } from "@sveltejs/kit"; export const load = () => redirect(301, "./");',
  "src/routes/blog/[slug]/+page.svelte": page("A post"),
  "src/routes/blog/[slug]/+page.js": 'export const prerender = true; export const entries = () => [{ slug: "first" }];',
  "static/robots.txt": "User-agent: *\nDisallow: /cart\n",
};

test("adapter-node", async () => {
  const kit = await project("sveltekit", SCRIPTS, {
    ...PAGES,
    "vite.config.js": config("node"),
    "src/routes/+page.svelte": page('<a href="/shop/bowl">Bowl</a>'),
    "src/routes/slashed/+page.svelte": page("Slashed"),
    "src/routes/slashed/+page.js": 'export const trailingSlash = "always";',
    "src/routes/[[lang]]/terms/+page.svelte": page("Terms"),
    "src/routes/shop/[id]/+page.svelte": page("A product"),
    "src/routes/users/[name]/+page.svelte": page("A user"),
    "src/routes/api/+server.js":
      'export const GET = () => new Response("<p>Hello</p>", { headers: { "content-type": "text/html" } });',
  });
  await kit.init();
  expect(warningsIn(await kit.run("npm run build"))).toEqual(["route-unlisted /users/[name]"]);
  const paths = ["/", "/unlinked", "/slashed/", "/terms", "/blog/first", "/shop/bowl"];
  expect((await expectSitemap(await kit.start("node build"), paths)).robots).toContain("Disallow: /cart");
  expect(await kit.run("sitemapsmith audit")).not.toContain("error");
});

test("adapter-static, with a base path and compressed files", async () => {
  const kit = await project("sveltekit", SCRIPTS, {
    ...PAGES,
    "vite.config.js": config("static", "paths: { base: ['', 'docs'].join('/') }").replace(
      "adapter()",
      "adapter({ precompress: true })",
    ),
    "src/routes/+layout.js": "export const prerender = true;",
    "src/routes/+page.svelte": page("Home"),
  });
  await kit.init();
  expect(warningsIn(await kit.run("npm run build"))).toEqual([]);
  await expectSitemap(await kit.host("build", "/docs"), ["/", "/unlinked", "/blog/first"], "/docs");
});
