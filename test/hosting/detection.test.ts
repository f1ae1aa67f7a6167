import { build } from "sitemapsmith";
import { expect, onTestFinished, test, vi } from "vitest";
import { built } from "./site.js";

const WORKFLOW = "steps:\n  - uses: actions/upload-pages-artifact@v3\n    with:\n      path: ./dist\n";

test.each([
  [{ "netlify.toml": '[build]\npublish = "dist/"' }, "Netlify, by netlify.toml"],
  [{ "dist/_redirects": "/api/* /.netlify/functions/:splat 200" }, "Netlify, by dist/_redirects"],
  [{ "dist/_headers": "https://x.pages.dev/*\n  X-Robots-Tag: noindex" }, "Cloudflare, by dist/_headers"],
  [{ "dist/_routes.json": "{}" }, "Cloudflare, by dist/_routes.json"],
  [{ "dist/CNAME": "E.test" }, "GitHub Pages, by dist/CNAME"],
  [{ ".github/workflows/deploy.yml": WORKFLOW }, "GitHub Pages, by .github/workflows/deploy.yml"],
  [{ "firebase.json": { hosting: [{ public: "admin" }, { public: "dist" }] } }, "Firebase, by firebase.json"],
])("%j gives the host away", async (files, host) => {
  expect(await built(files)).toMatchObject({ host: expect.stringContaining(host), warnings: [] });
});

test.each([
  [{}],
  [{ "netlify.toml": '[build]\npublish = "docs"' }],
  [{ "wrangler.toml": 'main = "api.js"' }],
  [{ "firebase.json": { firestore: { rules: "firestore.rules" } } }],
  [{ "dist/CNAME": "other.test" }],
  [{ ".github/workflows/deploy.yml": WORKFLOW.replace("dist", "coverage") }],
  [{ "vercel.json": { redirects: [{ source: "/(.*)", destination: "https://e.test/$1" }] } }],
])("%j is not about this site", async (files) => {
  expect(await built(files)).toMatchObject({ host: "", listed: ["/", "/a.html", "/b/"], warnings: [] });
});

test("the site's address and the host's own build outrank leftover files", async () => {
  const leftover = { "vercel.json": { trailingSlash: false } };
  expect((await built(leftover, { site: "https://x.pages.dev" })).listed).toEqual(["/", "/a", "/b/"]);
  vi.stubEnv("CF_PAGES", "1");
  onTestFinished(() => vi.unstubAllEnvs());
  expect(await built(leftover)).toMatchObject({
    listed: ["/", "/a", "/b/"],
    host: expect.stringContaining("CF_PAGES"),
  });
});

test("--hosting without a folder is said to be of no use", async () => {
  const { notes } = await build({ site: "https://e.test", sources: [["/a.html"]], out: "-", hosting: "cloudflare" });
  expect(notes).toEqual(["--hosting applies only to a folder, so it was not used."]);
});

test("a monorepo's config counts for the folder that it names", async () => {
  const app = { ".git/HEAD": "", "web/package.json": "{}", "web/out/a.html": "<!doctype html><title>A</title><p>A" };
  const listed = async (config) => (await built({ ...app, "vercel.json": config }, { source: "web/out" })).listed;
  expect(await listed({ cleanUrls: true, outputDirectory: "web/out" })).toEqual(["/a"]);
  expect(await listed({ cleanUrls: true })).toEqual(["/a.html"]);
});

test("_redirects alone is a warning where Netlify and Cloudflare differ", async () => {
  expect(await built({ "dist/_redirects": "/old /b/" })).toMatchObject({
    listed: ["/", "/a.html", "/b/"],
    warnings: ["hosting-conflict dist/_redirects"],
    messages: [expect.stringContaining("Netlify or Cloudflare, and they differ on 1 page")],
  });
  expect((await built({ "dist/_redirects": "/old /b/" }, { exclude: ["/a.html"] })).warnings).toEqual([]);
});

test("a line that only Netlify reads does not rule Cloudflare out", async () => {
  const { warnings, host } = await built({ "dist/_redirects": "/* /404.html 404" });
  expect([warnings, host]).toEqual([["hosting-conflict dist/_redirects"], expect.stringContaining("Netlify")]);
});

test("rules in the folder leave pages out beside another host's config", async () => {
  const files = { "vercel.json": { cleanUrls: true, trailingSlash: false }, "dist/_redirects": "/a / 301!" };
  expect(await built(files)).toMatchObject({ listed: ["/", "/b"], warnings: ["hosting-conflict dist/_redirects"] });
});
