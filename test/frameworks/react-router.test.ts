import { expect, test } from "vitest";
import { expectSitemap, project, warningsIn } from "./project.js";

const SCRIPTS = { build: "react-router build", start: "react-router-serve ./build/server/index.js" };
const page = (text, more = "") => `${more}\nexport default function Page() { return <main><h1>${text}</h1></main> }`;
const files = (settings, routes = "", base = "/") => ({
  "react-router.config.js": `export default { ${settings} };`,
  "vite.config.js": `import { reactRouter } from "@react-router/dev/vite";
    export default { base: "${base}", plugins: [reactRouter()] };`,
  "app/root.jsx": `import { Meta, Outlet, Scripts } from "react-router";
    export default () => <html lang="en"><head><title>A site</title><Meta /></head><body><Outlet /><Scripts /></body></html>;`,
  "app/routes.js": `import { index, layout, route } from "@react-router/dev/routes";
    export default [index("home.jsx"), layout("frame.jsx", [route("unlinked", "unlinked.jsx")]),
      route("draft", "draft.jsx"), route("blog/:slug", "post.jsx"), ${routes}];`,
  "app/home.jsx": page('<a href="shop/bowl">Bowl</a>'),
  "app/frame.jsx": 'import { Outlet } from "react-router"; export default () => <Outlet />;',
  "app/unlinked.jsx": page("Unlinked"),
  "app/draft.jsx": page("Draft", 'export const meta = () => [{ name: "robots", content: "noindex" }];'),
  "app/post.jsx": page("A post"),
});
const ON_DEMAND = `route("shop/:id", "product.jsx"), route("users/:name", "user.jsx"), route("old", "old.jsx"), route("api", "api.js")`;
const SERVED = {
  "app/product.jsx": page("A product"),
  "app/user.jsx": page("A user"),
  "app/old.jsx": page("Old", 'import { redirect } from "react-router"; export const loader = () => redirect("/");'),
  "app/api.js":
    'export const loader = () => new Response("<p>Hello</p>", { headers: { "content-type": "text/html" } });',
};

test.each([
  ["a server", ""],
  ["a server with a basename", "/docs"],
])("%s", async (_, base) => {
  const settings = `prerender: ["/blog/first"], basename: "${base}/"`;
  const app = await project("react-router", SCRIPTS, { ...files(settings, ON_DEMAND, `${base}/`), ...SERVED });
  await app.init();
  expect(warningsIn(await app.run("npm run build"))).toEqual(["route-unlisted /users/[name]"]);
  await expectSitemap(await app.start("npm start"), ["/", "/unlinked", "/blog/first/", "/shop/bowl"], base);
});

test("prerendered pages without a server", async () => {
  const app = await project("react-router", SCRIPTS, files('ssr: false, prerender: ["/", "/draft", "/blog/first"]'));
  await app.init();
  expect(warningsIn(await app.run("npm run build"))).toEqual(["route-unlisted /unlinked"]);
  await expectSitemap(await app.host("build/client"), ["/", "/blog/first/"]);
});
