import { expect, test } from "vitest";
import { alternatesOf, expectSitemap, project, SITE, warningsIn } from "./project.js";

const SCRIPTS = { build: "next build", start: "next start" };
const page = (text, more = "") => `${more}\nexport default function Page() { return <main><h1>${text}</h1></main> }`;
const posts = (
  ...slugs
) => `export const generateStaticParams = () => ${JSON.stringify(slugs.map((slug) => ({ slug })))};
  export default async function Post({ params }) { return <main><h1>Post {(await params).slug}</h1></main> }`;
const config = (settings) => `export default { experimental: { cpus: 1 }, ${settings} };`;
const ON_DEMAND = 'export const dynamic = "force-dynamic";';
const NOINDEX = "export const metadata = { robots: { index: false } };";
const APP = {
  "app/layout.js": `export const metadata = { title: "A site" };
    export default function Layout({ children }) { return <html lang="en"><body>{children}</body></html> }`,
  "app/(site)/unlinked/page.js": page("Unlinked"),
  "app/blog/[slug]/page.js": posts("first", "café"),
  "app/draft/page.js": page("Draft", NOINDEX),
};

test("the app router, on its server and as a standalone build", async () => {
  const next = await project("next", SCRIPTS, {
    ...APP,
    "next.config.mjs": config(`output: "standalone",
      redirects: async () => [{ source: "/moved", destination: "/unlinked", permanent: true }]`),
    "app/page.js": page('<a href="/shop/bowl">Bowl</a> <a href="/moved">Moved</a>'),
    "app/api/reference/page.js": page("Reference"),
    "app/today/page.js": page("Today", ON_DEMAND),
    "app/account/page.js": page("Account", ON_DEMAND + NOINDEX),
    "app/old/page.js": `import { redirect } from "next/navigation"; ${ON_DEMAND} export default () => redirect("/");`,
    "app/shop/[id]/page.js": page("A product"),
    "app/users/[name]/page.js": page("A user"),
    "app/feed/route.js":
      'export const GET = () => new Response("<p>A feed</p>", { headers: { "content-type": "text/html" } });',
    "app/sitemap.js": `export default () => [{ url: "${SITE}/only" }];`,
    "public/legacy.html": "<!doctype html><html><title>Legacy</title><body><p>An older page.</p></body></html>",
    "public/robots.txt": "User-agent: *\nDisallow: /cart\n",
  });
  expect(await next.init()).toContain("app/sitemap.js makes /sitemap.xml too");
  expect(warningsIn(await next.run("npm run build"))).toEqual(["route-unlisted /users/[name]"]);
  const paths = [
    "/",
    "/unlinked",
    "/today",
    "/blog/first",
    "/blog/caf%C3%A9",
    "/shop/bowl",
    "/legacy.html",
    "/api/reference",
  ];
  const { robots } = await expectSitemap(await next.start("npm start"), paths);
  expect(robots).toContain("Disallow: /cart");
  expect(await next.run("sitemapsmith audit")).not.toContain("error");

  // The next build meets the files of the first in public/.
  next.write({
    "app/blog/[slug]/page.js": posts("first", "café", "second"),
    "sitemapsmith.config.mjs": `export default { site: "${SITE}",
      build: { framework: "next", robots: true, sources: [async () => ["/users/ada"]] } };`,
  });
  expect(warningsIn(await next.run("npm run build"))).toEqual([]);
  const standalone = await next.start("cp -r public .next/standalone/ && node .next/standalone/server.js");
  await expectSitemap(standalone, [...paths, "/blog/second", "/users/ada"]);
});

test("the pages router, with languages, a base path and trailing slashes", async () => {
  const inLanguage = (text) => `import { useRouter } from "next/router";
    export default function Page({ slug }) { return <main><h1>${text} {slug} in {useRouter().locale}</h1></main> }`;
  const next = await project("next", SCRIPTS, {
    "next.config.mjs": config(
      'basePath: "/docs", trailingSlash: true, i18n: { locales: ["en", "it"], defaultLocale: "en" }',
    ),
    "pages/index.js": inLanguage("Home"),
    "pages/today.js": `${inLanguage("Today")}\nexport const getServerSideProps = () => ({ props: {} });`,
    "pages/old.js": page(
      "Old",
      'export const getServerSideProps = () => ({ redirect: { destination: "/", permanent: true } });',
    ),
    "pages/blog/[slug].js": `${inLanguage("Post")}
      export const getStaticPaths = () => ({ paths: [{ params: { slug: "first" } }], fallback: false });
      export const getStaticProps = ({ params }) => ({ props: params });`,
    "pages/404.js": page("Nothing here"),
    "pages/api/hello.js":
      'export default (_, response) => response.setHeader("content-type", "text/html").end("<p>Hello</p>");',
  });
  await next.init();
  expect(warningsIn(await next.run("npm run build"))).toEqual([]);
  const paths = ["/", "/it/", "/today/", "/it/today/", "/blog/first/"];
  const { sitemap } = await expectSitemap(await next.start("npm start"), paths, "/docs");
  expect(alternatesOf(sitemap, "/docs/today/")).toEqual(["en /docs/today/", "it /docs/it/today/"]);
});

test("an export of both routers", async () => {
  const next = await project("next", SCRIPTS, {
    ...APP,
    "next.config.mjs": `const output = ["ex", "port"].join("");\n${config("output")}`,
    "app/page.js": page("Home"),
    "pages/older.js": page("Older"),
  });
  await next.init();
  expect(warningsIn(await next.run("npm run build"))).toEqual([]);
  await expectSitemap(await next.host("out"), ["/", "/unlinked", "/older", "/blog/first", "/blog/caf%C3%A9"]);
});
