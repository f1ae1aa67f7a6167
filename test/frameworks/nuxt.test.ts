import { expect, test } from "vitest";
import { expectSitemap, project, warningsIn } from "./project.js";

const SCRIPTS = { build: "nuxt build", generate: "nuxt generate" };
const page = (text, script = "") =>
  `${script && `<script setup>${script}</script>`}<template><main><h1>${text}</h1></main></template>`;
const config = (settings) => `export default defineNuxtConfig({
  compatibilityDate: '2025-07-15',
  telemetry: false,
  devtools: { enabled: false },
  ${settings}
})
`;
const PAGES = {
  "app/pages/index.vue": page('<NuxtLink to="/blog/first">First</NuxtLink>'),
  "app/pages/(site)/unlinked.vue": page("Unlinked"),
  "app/pages/draft.vue": page("Draft", 'useHead({ meta: [{ name: "robots", content: "noindex" }] })'),
  "app/pages/old.vue": page("Old", 'await navigateTo("/", { redirectCode: 301 })'),
  "app/pages/blog/[slug].vue": page("A post"),
  "app/pages/users/[name].vue": page("A user"),
  "server/api/hello.js": 'export default defineEventHandler(() => "<p>Hello</p>");',
  "public/robots.txt": "User-agent: *\nDisallow: /cart\n",
};

test("a server", async () => {
  const nuxt = await project("nuxt", SCRIPTS, {
    ...PAGES,
    "nuxt.config.ts": config("routeRules: { '/hidden': { headers: { 'x-robots-tag': 'noindex' } } }"),
    "app/pages/hidden.vue": page("Hidden"),
  });
  await nuxt.init();
  expect(warningsIn(await nuxt.run("npm run build"))).toEqual(["route-unlisted /users/[name]"]);
  const origin = await nuxt.start("node .output/server/index.mjs");
  expect((await expectSitemap(origin, ["/", "/unlinked", "/blog/first"])).robots).toContain("Disallow: /cart");
  expect(await nuxt.run("sitemapsmith build", { code: 2 })).toContain("would not be served");
  expect(await nuxt.run("sitemapsmith audit")).not.toContain("error");
});

test("nuxt generate, with a base path", async () => {
  const nuxt = await project("nuxt", SCRIPTS, { ...PAGES, "nuxt.config.ts": config("app: { baseURL: '/docs/' }") });
  await nuxt.init();
  expect(warningsIn(await nuxt.run("npm run generate"))).toEqual(["route-unlisted /users/[name]"]);
  await expectSitemap(await nuxt.host(".output/public", "/docs"), ["/", "/unlinked/", "/blog/first/"], "/docs");
});
