import { describe, expect, test } from "vitest";
import { SITE } from "../support/build.js";
import { built, page } from "./site.js";

const NOINDEX = [{ key: "X-Robots-Tag", value: "noindex" }];
const firebase = (settings) => ({ "firebase.json": { hosting: { public: "dist", ...settings } } });

test("one _redirects file hides a page on Cloudflare, and not on Netlify", async () => {
  const files = { "dist/_redirects": "# Moved\n/b/ /a" };
  expect((await built(files, { hosting: "netlify" })).listed).toContain("/b/");
  expect((await built(files, { hosting: "cloudflare" })).leftOut).toEqual([
    `dist/b/index.html redirect: it redirects (302) to ${SITE}/a, by dist/_redirects:2`,
  ]);
});

test.each([
  ["netlify", { "dist/_redirects": "/b /a 301!" }, "redirect", "dist/_redirects:1"],
  ["netlify", { "dist/_redirects": "/b/* /404.html 410!" }, "status", "dist/_redirects:1"],
  ["netlify", { "netlify.toml": '\n[[redirects]]\nfrom = "/b"\nto = "/"\nforce = true' }, "redirect", "netlify.toml:2"],
  ["netlify", { "dist/_headers": "/b/*\n  X-Robots-Tag: noindex" }, "noindex", "dist/_headers:1"],
  ["netlify", { "dist/_headers": "/b/*\n  Basic-Auth: a:b" }, "status", "dist/_headers:1"],
  ["cloudflare", { "dist/_headers": "https://e.test/b/*\n  X-Robots-Tag: none" }, "noindex", "dist/_headers:1"],
  ["vercel", { "vercel.json": { redirects: [{ source: "/b/(.*)", destination: "/" }] } }, "redirect", "vercel.json:3"],
  ["vercel", { "vercel.json": { headers: [{ source: "/b/(.*)", headers: NOINDEX }] } }, "noindex", "vercel.json:3"],
  [
    "firebase",
    firebase({ redirects: [{ source: "/b", destination: "/", type: "302" }] }),
    "redirect",
    "firebase.json:5",
  ],
  ["firebase", firebase({ headers: [{ regex: "/b/.*", headers: NOINDEX }] }), "noindex", "firebase.json:5"],
])("%s leaves a page out for %j", async (hosting, files, reason, rule) => {
  const { leftOut, warnings } = await built(files, { hosting });
  expect(leftOut).toEqual([expect.stringMatching(`^dist/b/index.html ${reason}: .*, by ${rule}$`)]);
  expect(warnings).toEqual([]);
});

test("a page that is forced away is not listed by its file's name", async () => {
  expect((await built({ "dist/_redirects": "/a /b/ 301!" })).listed).toEqual(["/", "/b/"]);
});

test("a redirect between a page's own spellings only respells it", async () => {
  expect((await built({ "dist/_redirects": "/a.html /a 301!" })).listed).toEqual(["/", "/a", "/b/"]);
});

test("Netlify does not send a page into the folder that it is already in", async () => {
  expect((await built({ "dist/_redirects": "/* /b/:splat 301!" }, { hosting: "netlify" })).listed).toEqual(["/b/"]);
});

test("Firebase's ** also stands for no folder", async () => {
  expect((await built(firebase({ headers: [{ source: "**/*.html", headers: NOINDEX }] }))).listed).toEqual([
    "/",
    "/b/",
  ]);
});

test("a file that is not deployed is not listed", async () => {
  expect((await built(firebase({ ignore: ["b/**"] }))).listed).toEqual(["/", "/a.html"]);
});

test("a canonical in a Link header counts", async () => {
  const files = { "dist/_headers": `/b/\n  Link: <${SITE}/>; rel="canonical"` };
  expect((await built(files, { hosting: "cloudflare" })).listed).toEqual(["/", "/a"]);
});

test.each([
  ["netlify", { "dist/_redirects": "/* /index.html 200" }],
  ["cloudflare", { "dist/_redirects": "/* /index.html 200" }],
  ["vercel", { "vercel.json": { rewrites: [{ source: "/(.*)", destination: "/index.html" }] } }],
  ["firebase", firebase({ rewrites: [{ source: "**", destination: "/index.html" }] })],
  ["netlify", { "dist/_redirects": "https://old.test/* https://e.test/:splat 301!\n/ /de/ 302! Language=de" }],
  ["cloudflare", { "dist/_headers": "https://:project.pages.dev/*\n  X-Robots-Tag: noindex" }],
  ["cloudflare", { "dist/_headers": "/*\n  X-Robots-Tag: otherbot: noindex" }],
  [
    "vercel",
    { "vercel.json": { headers: [{ source: "/(.*)", has: [{ type: "host", value: "x.test" }], headers: NOINDEX }] } },
  ],
])("%s hides nothing for %j", async (hosting, files) => {
  expect(await built(files, { hosting })).toMatchObject({ leftOut: [], warnings: [] });
});

describe("a warning with its line", () => {
  const byCountry = { source: "/(.*)", destination: "/de", has: [{ type: "header", key: "x-vercel-ip-country" }] };

  test.each([
    ["netlify", { "dist/_redirects": "\n/* /de/ 302! Country=de" }, "dist/_redirects:2", "3 pages, such as"],
    ["netlify", { "dist/_redirects": "/b/* https://x.test/:splat 200!" }, "dist/_redirects:1", `1 page, ${SITE}/b/`],
    ["vercel", { "vercel.json": { redirects: [byCountry] } }, "vercel.json:3", "depends on the visitor"],
    ["netlify", { "dist/_redirects": "/x /y\r\n/lonely\r\n" }, "dist/_redirects:2", "no valid target"],
    ["netlify", { "dist/_headers": "X-Robots-Tag: noindex" }, "dist/_headers:1", "no path above it"],
    ["cloudflare", { "dist/_redirects": "/b/ / 301!" }, "dist/_redirects:1", '"301!" is none of'],
    ["cloudflare", { "dist/_redirects": Buffer.from("\ufeff/b/ /\n/a /", "utf16le") }, "dist/_redirects:1", "UTF-8"],
    ["netlify", { "netlify.toml": '[build]\npublish = "dist\n' }, "netlify.toml:2", "cannot be read"],
    ["vercel", { "vercel.json": '{\n"cleanUrls": true\n"a": 1}' }, "vercel.json:3", "comma expected"],
    ["vercel", { "vercel.json": "[".repeat(50_000) }, "vercel.json:1", "nested too deeply"],
    ["cloudflare", { "dist/_headers": `/${"a".repeat(50_000)}\n  A: b` }, "dist/_headers:1", "too long"],
    ["vercel", { "vercel.json": { cleanUrls: "yes" } }, "vercel.json:2", '"cleanUrls" cannot be "yes"'],
    [
      "vercel",
      { "vercel.json": { redirects: [{ source: "/(", destination: "/" }] } },
      "vercel.json:3",
      "cannot be read",
    ],
    ["firebase", firebase({ redirects: [{ source: "/b" }] }), "firebase.json:5", '"destination" is missing'],
  ])("%s, case %#", async (hosting, files, place, message) => {
    expect(await built(files, { hosting })).toMatchObject({
      leftOut: [],
      warnings: [`hosting-rule ${place}`],
      messages: [expect.stringContaining(message)],
    });
  });
});

test("a byte order mark, tabs and Windows line ends change nothing", async () => {
  const files = { "dist/_redirects": "\ufeff/é\t/b/\t301!\r\n", "dist/é.html": page("Moved") };
  expect(await built(files, { hosting: "netlify" })).toMatchObject({ listed: ["/", "/a.html", "/b/"], warnings: [] });
});
