import { audit, check, diff, read, SitemapError, submit, toXml } from "sitemapsmith";
import { sitemapHandler } from "sitemapsmith/handler";
import { openSitemap } from "sitemapsmith/store";
import { describe, expect, onTestFinished, test } from "vitest";
import { project, rulesOf, SITE } from "../support/build.js";
import { cli } from "../support/cli.js";
import { folder, html } from "../support/folder.js";

const site = () => folder({ "index.html": html(), "sitemap.xml": toXml(["/"], { site: SITE }) });

/** Makes each call of the library, and gives all that it said. */
const CALLS = Object.entries({
  build: async (options) => (await project().build([["/"]], options)).findings,
  check: async (options) => (await check(site(), options)).findings,
  audit: async (options) => (await audit(site(), { site: SITE, ...options })).findings,
  submit: async (options) =>
    (await submit({ site: SITE, indexnow: true, dryRun: true, urls: ["/"], ...options })).notes,
  diff: async (options, said = []) =>
    (await diff(site(), site(), { ...options, onFinding: (it) => said.push(it) })) && said,
  read: async (options, said = []) =>
    (await read(site(), { ...options, onFinding: (it) => said.push(it) }).next()) && said,
  toXml: async (options, said = []) =>
    toXml(["/"], { site: SITE, ...options, onFinding: (it) => said.push(it) }) && said,
  sitemapHandler: async (options, said = []) =>
    sitemapHandler({ site: SITE, entries: ["/"], ...options, onFinding: (it) => said.push(it) }) && said,
  async openSitemap(options) {
    const sitemap = await openSitemap({ site: SITE, store: `${folder()}/map.db`, ...options });
    onTestFinished(() => sitemap.close());
    return (await sitemap.upsert(["/"])).findings;
  },
});

describe.each(CALLS)("%s", (_, call) => {
  test("warns of an unknown option, names the nearest, and goes on", async () => {
    expect(JSON.stringify(await call({ sitte: SITE }))).toMatch(/\\"sitte\\" does not exist.*Did you mean \\"site\\"/);
    expect(JSON.stringify(await call({}))).not.toContain("does not exist");
  });

  test("refuses a value of the wrong type by name", async () => {
    await expect(call({ site: 42 })).rejects.toMatchObject({ code: "usage", message: '--site cannot be "42".' });
  });
});

test("no value of any type makes build throw anything but its own error", async () => {
  const { stdout } = await cli(["build", "--help"]);
  const flags = [...stdout.matchAll(/^ {2}--([a-z-]+)/gm)].map(([, flag]) =>
    flag.replace(/-(.)/g, (_, letter) => letter.toUpperCase()),
  );
  const keys = [...flags, "sources", "defaults", "transform", "crawl", "rules", "signal", "onProgress"];
  expect(keys.length).toBeGreaterThan(50);
  for (const key of keys) {
    for (const value of [-1.5, [7], [[7]], [{ match: 7 }], { en: 7, header: 7 }, Symbol.for("odd")]) {
      const outcome = await project({ dryRun: true })
        .build([["/"]], { [key]: value })
        .catch((error) => error);
      if (outcome instanceof Error) expect(outcome, `${key}: ${outcome.stack}`).toBeInstanceOf(SitemapError);
    }
  }
});

test("a lone text stands for a list, and null for nothing", async () => {
  const site = project({ exclude: "drafts", dropParam: "ref", languages: "en,it", gzip: null });
  const list = `${folder({ "urls.txt": "/a?ref=x\n/it/a\n/drafts/b" })}/urls.txt`;
  expect((await site.build(list)).findings).toEqual([]);
  expect(site.linksOf("/a")).toEqual({ en: "/a", it: "/it/a" });
  expect(site.listed()).toEqual(["/a", "/it/a"]);
});

test("a key that is misplaced or misspelt inside crawl is named with its path", async () => {
  const { findings } = await project().build([["/"]], { inclde: ["a"], timeout: 3, crawl: { rat: 1 } });
  expect(findings.map(({ field, hint }) => [field, hint])).toEqual([
    ["inclde", 'Did you mean "include"?'],
    ["timeout", 'Move it into "crawl".'],
    ["crawl.rat", 'Did you mean "rate"?'],
  ]);
  expect(rulesOf(await project().build([["/"]], { mine: 1, rules: { "option-unknown": "off" } }))).toEqual([]);
});

test("a header of the wrong type is refused without being shown", async () => {
  const refusal = await check(site(), { crawl: { header: { cookie: "s3cret" } } }).catch((error) => error);
  expect(refusal.message).toBe("--header must be a list of texts.");
});

test("the shared keys of a config are no unknown options to a command that lacks them", async () => {
  const config = { site: SITE, out: "public", state: false, rules: { empty: "off" }, crawl: { rate: 1 } };
  const cwd = folder({ "sitemapsmith.config.json": JSON.stringify(config), "urls.txt": "/a" });
  for (const args of [
    ["build", "urls.txt", "--json"],
    ["check", "public", "--max-warnings", "0"],
    ["list", "public", "--format", "csv"],
  ]) {
    const { code, stdout, stderr } = await cli(args, { cwd });
    expect([code, stdout + stderr]).toEqual([0, expect.not.stringContaining("option-unknown")]);
  }
});
