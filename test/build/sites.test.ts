import { join } from "node:path";
import { buildSites, check } from "sitemapsmith";
import { expect, test } from "vitest";
import { paths, rulesOf } from "../support/build.js";
import { cli } from "../support/cli.js";
import { filesIn, folder, html, locsIn, textOf, writeFiles } from "../support/folder.js";
import { serveRoutes } from "../support/server.js";

const [COM, DE, FR] = ["https://shop.test", "https://de.test", "https://fr.test"];
const PRODUCTS = [
  { loc: `${COM}/shoes`, lang: "en", group: "1" },
  { loc: `${DE}/schuhe`, lang: "de", group: "1" },
  { loc: `${FR}/chaussures`, lang: "fr", group: "1" },
  { loc: `${DE}/nur-hier`, lang: "de", group: "2" },
];
const SHOES = { de: `${DE}/schuhe`, en: `${COM}/shoes`, fr: `${FR}/chaussures` };

function workspace(root = folder()) {
  const text = (site) => textOf(root, new URL(site).host.replace(":", "-"), "sitemap.xml");
  const withState = (own) => ({
    state: join(root, "states", `${new URL(own.site).port || new URL(own.site).host}.state`),
    ...own,
  });
  return {
    root,
    text,
    build: async (sites, options) => (await buildSites({ out: root, ...options, sites: sites.map(withState) })).sites,
    linksOf(url) {
      const entry = text(url)
        .split("\n")
        .find((line) => line.startsWith(`<url><loc>${url}<`));
      return Object.fromEntries(
        [...entry.matchAll(/hreflang="(.*?)" href="(.*?)"/g)].map(([, code, href]) => [code, href]),
      );
    },
  };
}

const at = (...sites) => sites.map((site) => ({ site }));

test("one list gives each site its own URLs, linked across the domains by their group", async () => {
  const { root, build, text, linksOf } = workspace();
  const sites = await build(at(COM, DE, FR), { sources: [PRODUCTS] });
  expect(sites.map(({ urls, findings, skipped }) => [urls, findings, skipped])).toEqual([
    [1, [], {}],
    [2, [], {}],
    [1, [], {}],
  ]);
  expect(locsIn(text(DE))).toEqual([`${DE}/schuhe`, `${DE}/nur-hier`]);
  for (const url of Object.values(SHOES)) expect(linksOf(url)).toEqual(SHOES);
  expect(linksOf(`${DE}/nur-hier`)).toEqual({});
  expect((await check(root)).findings).toEqual([]);
});

test("the order of the sites does not show in the files, and a second run changes none", async () => {
  const [one, other] = [workspace(), workspace()];
  await one.build(at(COM, DE, FR), { sources: [PRODUCTS] });
  await other.build(at(FR, DE, COM), { sources: [PRODUCTS] });
  expect([COM, DE, FR].map(other.text)).toEqual([COM, DE, FR].map(one.text));
  const again = await one.build(at(COM, DE, FR), { sources: [PRODUCTS] });
  expect(again.map(({ files }) => files[0].changed)).toEqual([false, false, false]);
});

test("a URL on none of the sites is still a warning", async () => {
  const sites = await workspace().build(at(COM, DE, FR), { sources: [[...PRODUCTS, "https://else.test/a"]] });
  expect(rulesOf(sites[0])).toEqual(["loc-out-of-scope"]);
});

test("languages pairs equal paths across the domains, and only those that exist", async () => {
  const { build, linksOf } = workspace();
  const sites = [
    { site: COM, sources: [["/only-english"]] },
    { site: DE, sources: [["/fr/both"]] },
  ];
  const languages = { en: COM, de: DE, fr: `${DE}/fr`, it: "https://it.test" };
  await build(sites, { sources: [["/both"]], languages, xDefault: "en" });
  const links = {
    en: `${COM}/both`,
    de: `${DE}/both`,
    fr: `${DE}/fr/both`,
    it: "https://it.test/both",
    "x-default": `${COM}/both`,
  };
  for (const url of [links.en, links.de, links.fr]) expect(linksOf(url)).toEqual(links);
  expect(Object.keys(linksOf(`${COM}/only-english`))).toEqual(["en", "it", "x-default"]);
});

test("sites with language folders of their own are not paired with each other", async () => {
  const { build, linksOf } = workspace();
  const sites = await build(at(COM, DE), { sources: [["/en/a", "/it/a"]], languages: ["en", "it"] });
  expect(sites.flatMap(rulesOf)).toEqual([]);
  expect(linksOf(`${DE}/en/a`)).toEqual({ en: `${DE}/en/a`, it: `${DE}/it/a` });
});

test("a page's link to another site is returned, or dropped if that page is not listed", async () => {
  const link = (code, href) => `<link rel="alternate" hreflang="${code}" href="${href}">`;
  const page = (name) =>
    html({ title: name, head: link("en", `${COM}/${name}.html`) + link("de", `${DE}/${name}.html`) });
  const { root, build, linksOf } = workspace();
  writeFiles(root, {
    "shop.test/a.html": page("a"),
    "shop.test/b.html": page("b"),
    "de.test/a.html": html({ lang: "de" }),
    "de.test/b.html": html({ lang: "de", head: '<meta name="robots" content="noindex">' }),
  });
  const sites = [COM, DE].map((site) => ({ site, sources: [join(root, new URL(site).host)] }));
  const [com, de] = await build(sites, { out: undefined });
  expect(linksOf(`${DE}/a.html`)).toEqual({ en: `${COM}/a.html`, de: `${DE}/a.html` });
  expect(linksOf(`${COM}/b.html`)).toEqual({});
  expect([rulesOf(com), rulesOf(de)]).toEqual([["hreflang-return"], []]);
});

test("a shared address of one of the sites is crawled for that site alone", async () => {
  const servers = [
    await serveRoutes({ "/": html({ body: '<a href="/a">A</a>' }), "/a": html({ title: "A" }) }),
    await serveRoutes({ "/": html() }),
  ];
  const origins = servers.map(({ origin }) => origin);
  const sites = await workspace().build(at(...origins), { sources: origins });
  expect(sites.map(({ urls }) => urls)).toEqual([2, 1]);
});

const pairs = (site, lang, count) => paths(count).map((path) => ({ loc: site + path, lang, group: path }));
function* cutOff() {
  yield* pairs(DE, "de", 1500).map((row) => ({ ...row, loc: `${row.loc}-new` }));
  throw new Error("connection lost");
}

test.each([
  ["whose source breaks off", cutOff, "unreadable"],
  ["that comes back empty", [], "empty"],
  ["that loses most of its URLs", pairs(DE, "de", 3), "shrink"],
])("a site %s keeps its files, and the others keep their links to it", async (_, broken, code) => {
  const { root, build, text, linksOf } = workspace();
  const run = (german, count) =>
    build([
      { site: COM, sources: [pairs(COM, "en", count)] },
      { site: DE, sources: [german] },
      { site: FR, sources: [pairs(FR, "fr", count)] },
    ]);
  await run(pairs(DE, "de", 30), 30);
  const before = text(DE);
  const [com, de, fr] = await run(broken, 31);
  expect(de).toMatchObject({ site: `${DE}/`, error: { code } });
  expect(text(DE)).toBe(before);
  for (const site of [com, fr])
    expect(site).toMatchObject({ changes: { added: 1, changed: 0, removed: 0 }, findings: [] });
  expect(com.notes).toContainEqual(expect.stringContaining("follow its last sitemap"));
  expect(linksOf(`${FR}/p/29`)).toEqual({ en: `${COM}/p/29`, de: `${DE}/p/29`, fr: `${FR}/p/29` });
  expect(linksOf(`${FR}/p/30`)).toEqual({ en: `${COM}/p/30`, fr: `${FR}/p/30` });
  expect(filesIn(root).filter((path) => /lock|tmp/.test(path))).toEqual([]);
});

test("an abort while a site waits for the others writes nothing", async () => {
  const { root, build } = workspace();
  const stop = new AbortController();
  const sites = [
    { site: COM, sources: [["/a"]] },
    { site: DE, sources: [() => void stop.abort() ?? ["/a"]] },
  ];
  await expect(build(sites, { signal: stop.signal })).rejects.toThrow(/abort/);
  expect(filesIn(root)).toEqual([]);
});

test.each([
  ["one inside another", at(COM, `${COM}/de/`), {}, /overlap/],
  ["one output", [COM, DE].map((site) => ({ site, out: "public" })), {}, /both be written to public/],
  ["one state", at(COM, DE), { state: "all.state" }, /share one state/],
  ["stdin as a shared source", at(COM, DE), { sources: ["-"] }, /only once/],
  ["an iterator as a shared source", at(COM, DE), { sources: [["/a"].values()] }, /only once/],
  [
    "languages that only one knows",
    [{ site: COM, languages: { en: "", de: DE } }, { site: DE }],
    {},
    /whose own differ/,
  ],
  ["an entry without a site", [{ out: "public" }], {}, /each have a "site"/],
])("sites with %s are refused before any is built", async (_, sites, options, reason) => {
  await expect(buildSites({ sources: [["/a"]], dryRun: true, ...options, sites })).rejects.toThrow(reason);
});

function configured(sites) {
  const rows = PRODUCTS.map(({ loc, lang, group }) => `${loc},${lang},${group}\n`).join("");
  const config = { out: "public", sites, build: { sources: ["products.csv"] } };
  const cwd = folder({ "products.csv": `url,lang,group\n${rows}`, "sitemapsmith.config.json": JSON.stringify(config) });
  return {
    ...workspace(join(cwd, "public")),
    cwd,
    run: (...args) => cli(args, { cwd, env: { INDEXNOW_KEY: args[0] === "submit" ? "a1b2c3d4e5f6" : "" } }),
  };
}

test("the config's sites get a folder and a state each, and submit finds the changes of each", async () => {
  const { cwd, run } = configured(at(COM, DE, FR));
  expect(await run("build")).toMatchObject({ code: 0, stderr: "" });
  expect(filesIn(join(cwd, "public"))).toEqual(["de", "fr", "shop"].map((name) => `${name}.test/sitemap.xml`));
  expect(filesIn(join(cwd, ".sitemapsmith")).filter((name) => name.endsWith(".state"))).toHaveLength(3);
  writeFiles(cwd, { "products.csv": `${textOf(cwd, "products.csv")}${FR}/neuf,fr,3\n` });
  await run("build");
  const { code, stdout } = await run("submit", "--indexnow", "--dry-run", "--json");
  expect(code).toBe(0);
  expect(JSON.parse(stdout).sites.map(({ indexnow }) => indexnow.urls.includes(`${FR}/neuf`))).toEqual([
    false,
    false,
    true,
  ]);
});

test("one site that fails gives exit code 1, and all that cannot run give 2", async () => {
  const { cwd, run } = configured([{ site: COM }, { site: DE, sources: ["missing.csv"] }, { site: FR }]);
  const { code, stdout, stderr } = await run("build", "--json");
  expect(code).toBe(1);
  expect(JSON.parse(stdout).sites.map(({ urls, error }) => urls ?? error.code)).toEqual([1, "unreadable", 1]);
  expect(stderr).toMatch(/error: https:\/\/de\.test\/: .*missing\.csv.*1 of 3 sites failed/s);
  expect(filesIn(join(cwd, "public"))).toEqual(["fr.test/sitemap.xml", "shop.test/sitemap.xml"]);
  expect((await run("build", "nothing.csv")).code).toBe(2);
});

test("--site writes one of the sites with all its links, and flags win over its keys", async () => {
  const { cwd, run } = configured([{ site: COM }, { site: DE, name: "karte.xml" }, { site: FR }]);
  expect((await run("build", "--site", DE, "--out", "one", "--name", "map.xml")).code).toBe(0);
  expect(filesIn(cwd).filter((path) => path.endsWith(".xml"))).toEqual(["one/map.xml"]);
  expect(textOf(cwd, "one/map.xml")).toContain(`href="${FR}/chaussures"`);
  expect(await run("build", "--site", "https://else.test")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("not among"),
  });
});

test("a mistyped key of a site is named with its place", async () => {
  const { stderr } = await configured([{ site: COM }, { site: DE, exlude: ["a"] }]).run("build");
  expect(stderr).toMatch(/unknown key "sites\[1\]\.exlude".*Did you mean "exclude"/s);
});
