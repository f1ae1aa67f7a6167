import { join } from "node:path";
import fc from "fast-check";
import { build } from "sitemapsmith";
import { describe, expect, test } from "vitest";
import { SITE } from "../../support/build.js";
import { folder, html, locsIn } from "../../support/folder.js";
import { differences } from "./differences.js";
import * as oracles from "./oracles.js";

const PAGES = ["index", "a", "b/index", "both", "both/index", "b/c", "b/d/index", "b/d/e", "v1.2/index", "v1.3"];
const ODD_PAGES = ["é", "x y/index", "p,q", "@me/index", "Big"];
const STEMS = ["/a", "/b", "/both", "/b/c", "/b/d", "/b/d/e", "/b/gone", "/gone", "/ab", "/v1.2", "/v1.3"];
const ODD_STEMS = ["/%C3%A9", "/x%20y", "/p,q", "/p%2Cq", "/@me", "/Big", "/big"];
const spellings = (stems) => stems.flatMap((stem) => ["", "/", ".html", "/index.html"].map((ending) => stem + ending));
const PATHS = ["/", "/index.html", "/file.txt", ...spellings(STEMS)];
const ALL_PATHS = [...PATHS, ...spellings(ODD_STEMS), "/index", "/b/index", "/a?x=1", "/b?x=1"];

function site(files, names = [...PAGES, ...ODD_PAGES]) {
  const pages = names.map((name) => [`dist/${name}.html`, html({ title: name })]);
  return folder({ ...Object.fromEntries(pages), "dist/file.txt": "text", ...files });
}

const oneOf = (...values) => fc.constantFrom(...values);
const some = (rule) => fc.array(rule, { maxLength: 5 });
const samples = (shape, numRuns) => fc.sample(fc.record(shape), { seed: 1, numRuns }).map((one, at) => [at, one]);
const ROBOTS = oneOf("noindex", "nofollow", "all");
const PLAIN = ["/", "/a", "/a/", "/a.html", "/b", "/b/", "/b/c", "/both", "/gone", "/b/d/index.html"];
const TARGETS = ["/", "/a", "/a.html", "/b/", "/index.html", "/gone.html", "/a?y=2", "https://other.test/x"];
const WILD = ["/*", "/b/*", "/a*", "/b/:name", "/:name", "/:name/*", "/b/*/e", "/*.html", "/b/:name/e"];

const redirectsFile = (statuses) =>
  some(
    fc.tuple(oneOf(...PLAIN, ...WILD), oneOf(...TARGETS, "/new/:splat", "/b/:name", "/b/d/:splat"), oneOf(...statuses)),
  ).map((rules) => rules.map((words) => words.join("  ")).join("\n"));
const headersFile = (patterns, ...lines) =>
  some(
    fc.tuple(
      oneOf(...PLAIN, ...WILD, ...patterns),
      fc.oneof(
        ROBOTS.map((value) => `X-Robots-Tag: ${value}`),
        oneOf("x-robots-tag: noarchive\n  x-robots-tag: noindex", "# A comment", "Other: a:b", ...lines),
      ),
    ),
  ).map((blocks) => blocks.map((block) => block.join("\n  ")).join("\n"));

/** What `build` lists must answer 200 there, each with a page of its own that may be indexed. */
async function expectListedPagesServed(root, hosting, oracle, count) {
  const { content } = await build({ site: SITE, sources: [join(root, "dist")], out: "-", hosting });
  const ask = await oracle(root);
  const answers = [];
  for (const loc of locsIn(content)) answers.push({ loc, ...(await ask(loc.slice(SITE.length))) });
  expect(answers.filter(({ status, robots }) => status !== 200 || /noindex/.test(robots))).toEqual([]);
  expect(new Set(answers.map(({ body }) => body)).size).toBe(count ?? answers.length);
}

describe("Cloudflare Workers", () => {
  const MODES = ["auto-trailing-slash", "force-trailing-slash", "drop-trailing-slash", "none"];
  const wrangler = (assets) => ({ "wrangler.json": JSON.stringify({ assets: { directory: "dist", ...assets } }) });

  test.each(MODES)("finds files with %s", async (html_handling) => {
    for (const not_found_handling of ["none", "single-page-application"]) {
      const root = site({ ...wrangler({ html_handling, not_found_handling }), "dist/.assetsignore": "b/d/e.html\n" });
      expect(await differences(root, undefined, oracles.workers, ALL_PATHS)).toEqual([]);
      await expectListedPagesServed(root, undefined, oracles.workers, PAGES.length + ODD_PAGES.length - 1);
    }
  });

  const rules = {
    "dist/_redirects": redirectsFile(["", "200", "301", "308 # moved", "301!", "404", "302 Country=de"]),
    "dist/_headers": headersFile(
      ["https://:app.pages.dev/*", "https://e.test/b/*", "https://:sub.test/a"],
      "! X-Robots-Tag",
    ),
  };
  test.each(samples(rules, 12))("applies set %i of rules", async (_, files) => {
    expect(await differences(site({ ...wrangler(), ...files }), "cloudflare", oracles.workers, PATHS)).toEqual([]);
  });

  test("stops reading rules at its limit", async () => {
    const rules = Array.from({ length: 110 }, (_, index) => `/old/${index} /a`);
    const root = site({ ...wrangler(), "dist/_redirects": ["/x/* /a", ...rules].join("\n") });
    const paths = rules.map((rule) => rule.split(" ")[0]);
    expect(await differences(root, undefined, oracles.workers, paths)).toEqual([]);
  });
});

describe("Cloudflare Pages", () => {
  test.each([[{}], [{ "dist/404.html": "" }], [{ "dist/b/404.html": "" }]])("finds files beside %j", async (files) => {
    const root = site(files);
    expect(await differences(root, "cloudflare", oracles.pages, ALL_PATHS)).toEqual([]);
    await expectListedPagesServed(root, "cloudflare", oracles.pages, PAGES.length + ODD_PAGES.length);
  });
});

describe("Netlify", () => {
  const table = (from, to, status, force) =>
    `[[redirects]]\nfrom="${from}"\nto="${to}"\nstatus=${status}\nforce=${force}`;
  const rules = {
    "dist/_redirects": redirectsFile([
      ...["", "200", "200!", "301!", "302 # moved", "404", "410!"],
      ...["302! Country=de", "302! Language=de", "200! Role=admin", "302! Cookie=x"],
    ]),
    "dist/_headers": headersFile(["/B/*", "/b/*.html"]),
    "netlify.toml": some(fc.tuple(oneOf(...PLAIN, ...WILD), oneOf(...TARGETS), oneOf(200, 301), fc.boolean())).map(
      (tables) =>
        ["[build.processing.html]\npretty_urls=false", ...tables.map((words) => table(...words))]
          .concat('[[headers]]\nfor="/b/d/*"\nvalues={X-Robots-Tag=["noindex","nofollow"]}')
          .join("\n"),
    ),
  };
  test.each(samples(rules, 50))("applies set %i of rules", async (_, files) => {
    const root = site(files);
    expect(await differences(root, "netlify", oracles.netlify, PATHS)).toEqual([]);
  });
});

const SPELLINGS = [true, false].flatMap((cleanUrls) =>
  [true, false, undefined].map((trailingSlash) => ({ cleanUrls, trailingSlash })),
);
const robotsHeader = ROBOTS.map((value) => [{ key: "X-Robots-Tag", value }]);

describe("Vercel", () => {
  test.each(SPELLINGS)("spells with %j", async (config) => {
    const root = site({ "vercel.json": JSON.stringify(config) });
    const paths = [...ALL_PATHS.filter((path) => !path.includes("?")), "/.well-known/a", "/file.txt/", "/a.html/"];
    // Vercel's routes send /index.html to "//" here, which no browser could follow.
    const asked = config.cleanUrls && config.trailingSlash ? paths.filter((path) => !path.startsWith("/index")) : paths;
    expect(await differences(root, undefined, oracles.vercel, asked)).toEqual([]);
    await expectListedPagesServed(root, undefined, oracles.vercel);
  });

  const plain = oneOf(...PLAIN, "/(.*)", "/b/(c|d)", "/((?!b/).*)", "/a{/}?");
  const named = oneOf("/b/:name", "/b/:name*", "/:name+", "/b/:name?", "/:name(a|both).html", "/b/:name(.*)");
  const route = fc.oneof(
    fc.record({ source: plain, destination: oneOf(...TARGETS) }),
    fc.record({ source: named, destination: oneOf("/new/:name*", "/b/d/:name", "https://other.test/:name") }),
  );
  const extra = oneOf({}, { permanent: false }, { statusCode: 301 }, { has: [{ type: "cookie", key: "a" }] });
  const rules = {
    cleanUrls: fc.boolean(),
    trailingSlash: oneOf(false, undefined),
    redirects: some(fc.tuple(route, extra).map((parts) => Object.assign({}, ...parts))),
    rewrites: some(route),
    headers: some(fc.record({ source: fc.oneof(plain, named), headers: robotsHeader })),
  };
  test.each(samples(rules, 50))("applies set %i of rules", async (_, config) => {
    const root = site({ "vercel.json": JSON.stringify(config) });
    expect(await differences(root, "vercel", oracles.vercel, PATHS)).toEqual([]);
  });
});

describe("Firebase", () => {
  const config = (hosting) => ({ "firebase.json": JSON.stringify({ hosting: { public: "dist", ...hosting } }) });

  test.each(SPELLINGS)("spells with %j", async (settings) => {
    const root = site(config(settings));
    // The emulator finds no file for an escaped comma. We list a comma as it is.
    const paths = ALL_PATHS.filter((path) => !path.includes("%2C"));
    const found = await differences(root, undefined, oracles.firebase, paths);
    // With cleanUrls alone, the docs redirect /b to /b/ and the emulator serves both. We list /b/, which suits both.
    const isDisputed = settings.cleanUrls && settings.trailingSlash === undefined;
    expect(
      found.filter(({ ours, theirs }) => !(isDisputed && /\/(?:$|\?)/.test(ours) && /index $/.test(theirs))),
    ).toEqual([]);
    await expectListedPagesServed(root, undefined, oracles.firebase);
  });

  const pattern = fc.oneof(
    fc.record({
      source: oneOf(
        ...PLAIN,
        "**",
        "/b/**",
        "b/*",
        "**/*.html",
        "/@(a|both)",
        "/b{,/**}",
        "!/b/**",
        "/{a,gone}",
        "/a*",
      ),
    }),
    fc.record({ regex: oneOf("^/b/.*$", "^/(a|both)(\\.html)?$") }),
  );
  const merged = (...parts) => fc.tuple(...parts).map((values) => Object.assign({}, ...values));
  const rules = {
    trailingSlash: oneOf(true, false, undefined),
    redirects: some(
      fc.oneof(
        merged(pattern, fc.record({ destination: oneOf(...TARGETS), type: oneOf(301, 302, undefined) })),
        oneOf(
          { source: "/b/:name", destination: "/new/:name" },
          { source: "/b/d/:rest*", destination: "/new/:rest*" },
          { regex: "^/b/(d)/(.+)$", destination: "/:2/:1" },
        ),
      ),
    ),
    rewrites: some(merged(pattern, fc.record({ destination: oneOf("/index.html", "/a.html", "/gone.html") }))),
    headers: some(merged(pattern, fc.record({ headers: robotsHeader }))),
  };
  test.each(samples(rules, 30))("applies set %i of rules", async (_, settings) => {
    expect(await differences(site(config(settings)), "firebase", oracles.firebase, PATHS)).toEqual([]);
  });
});
