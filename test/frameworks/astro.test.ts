import { expect, test } from "vitest";
import { alternatesOf, expectSitemap, project, warningsIn } from "./project.js";

const SCRIPTS = { build: "astro build" };
const page = (text, script = "", head = "") =>
  `---\n${script}\n---\n<html><head><title>A site</title>${head}</head><body><main><h1>${text}</h1></main></body></html>`;
const config = (adapter, settings) => `// @ts-check
import { defineConfig } from 'astro/config';
${adapter ? `import adapter from '@astrojs/${adapter}';` : ""}

// https://astro.build/config
export default defineConfig({
	redirects: { '/moved': '/' },
	${settings}
});
`;
const NOINDEX = '<meta name="robots" content="noindex">';
const ON_DEMAND = "export const prerender = false;";
const STATIC = {
  "src/pages/index.astro": page('<a href="/shop/bowl/">Bowl</a>'),
  "src/pages/unlinked.astro": page("Unlinked"),
  "src/pages/draft.astro": page("Draft", "", NOINDEX),
  "src/pages/404.astro": page("Nothing here"),
  "src/pages/blog/[slug].astro": page("A post", 'export const getStaticPaths = () => [{ params: { slug: "first" } }];'),
};
const HYBRID = {
  ...STATIC,
  "src/pages/today.astro": page("Today", ON_DEMAND),
  "src/pages/account.astro": page("Account", ON_DEMAND, NOINDEX),
  "src/pages/old.astro": page("Old", `${ON_DEMAND} return Astro.redirect("/");`),
  "src/pages/shop/[id].astro": page("A product", ON_DEMAND),
  "src/pages/users/[name].astro": page("A user", ON_DEMAND),
  "src/pages/api/hello.js": `${ON_DEMAND} export const GET = () => new Response("<p>Hello</p>", { headers: { "content-type": "text/html" } });`,
};
const PATHS = ["/", "/unlinked/", "/blog/first/", "/today/", "/shop/bowl/"];

test("a static site, with languages and a base path", async () => {
  const astro = await project("astro", SCRIPTS, {
    ...STATIC,
    "astro.config.mjs": config("", "base: '/docs', i18n: { locales: ['en', 'it'], defaultLocale: 'en' },"),
    "src/pages/it/unlinked.astro": page("Senza link"),
  });
  await astro.init();
  expect(warningsIn(await astro.run("npm run build"))).toEqual([]);
  const paths = ["/", "/unlinked/", "/it/unlinked/", "/blog/first/"];
  const { sitemap } = await expectSitemap(await astro.host("dist", "/docs"), paths, "/docs");
  expect(alternatesOf(sitemap, "/docs/unlinked/")).toEqual(["en /docs/unlinked/", "it /docs/it/unlinked/"]);

  astro.write({ "src/pages/blog/second.md": "# The second post\n\nIt has some text." });
  await astro.run("npm run build");
  await expectSitemap(await astro.host("dist", "/docs"), [...paths, "/blog/second/"], "/docs");
  expect(await astro.run("sitemapsmith build")).toContain("Listed 5 URLs in https://e.test/docs/sitemap.xml");
});

test("the Node adapter", async () => {
  const astro = await project("astro", SCRIPTS, {
    ...HYBRID,
    "astro.config.mjs": config("node", "adapter: adapter({ mode: 'standalone' }),"),
  });
  await astro.init();
  expect(warningsIn(await astro.run("npm run build"))).toEqual(["route-unlisted /users/[name]"]);
  await expectSitemap(await astro.start("node dist/server/entry.mjs"), PATHS);
  expect(await astro.run("sitemapsmith build --no-state")).toContain("Listed 5 URLs");

  astro.write({
    "src/middleware.js":
      "export const onRequest = (context, next) => context.isPrerendered ? next() : process.exit(3);",
  });
  const withoutServer = await astro.run("npm run build");
  expect(withoutServer).toContain("ended with exit code 3");
  expect(warningsIn(withoutServer)).toContain("route-unlisted /today");
});

test("the Vercel adapter", async () => {
  const astro = await project("astro", SCRIPTS, {
    ...HYBRID,
    "astro.config.mjs": config("vercel", "adapter: adapter(), trailingSlash: 'always',"),
    // As Vercel does: the static files first, then the function.
    "vercel.mjs": `import { existsSync, readFileSync } from "node:fs";
      import { createServer } from "node:http";
      const folder = "./.vercel/output/functions/_render.func/";
      const app = await import(folder + JSON.parse(readFileSync(folder + ".vc-config.json")).handler);
      createServer(async ({ url }, response) => {
        const file = ".vercel/output/static" + url.replace(/\\/$/, "/index.html");
        if (existsSync(file)) return response.end(readFileSync(file));
        const answer = await app.default.fetch(new Request("http://localhost" + url));
        response.writeHead(answer.status).end(await answer.text());
      }).listen(process.env.PORT, "127.0.0.1");`,
  });
  await astro.init();
  expect(warningsIn(await astro.run("npm run build"))).toEqual(["route-unlisted /users/[name]"]);
  await expectSitemap(await astro.start("node vercel.mjs"), PATHS);
});
