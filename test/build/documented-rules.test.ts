import { existsSync } from "node:fs";
import { audit, build } from "sitemapsmith";
import { describe, expect, test } from "vitest";
import writeXlsx from "write-excel-file/node";
import { canonical, page, robots, SITE, sitemap } from "../audit/site.js";
import { cli } from "../support/cli.js";
import { enterFolder } from "../support/crawl.js";
import { folder, writeFiles } from "../support/folder.js";
import { blocksOf, sections } from "../support/rule-examples.js";
import { serveRoutes } from "../support/server.js";

const LOSE_A_ROW = ["row-invalid", "json-syntax"];
const MET_BY_AUDIT =
  /^(?:canonical-ignored|hreflang-ignored|json-ld-invalid|page-(?:too-large|shell|unreachable)|redirect-loop|crawl-trap)$/;

/** Sets up a section's Wrong or Right example in a new current folder, and gives the options that build it. */
async function example(text, side) {
  const blocks = blocksOf(text, side);
  const captions = blocks.map(({ caption }) => caption).join();
  const files = Object.fromEntries(blocks.map(({ name = "index.html", code }) => [name, code]));
  const list = Object.keys(files).find((name) => name.startsWith("pages."));
  if (!list) files["sitemap.xml"] = sitemap(SITE, ["/"]);
  writeFiles(`${enterFolder()}/site`, files);
  const routes = Object.fromEntries(Object.entries(files).map(([name, code]) => [`/${name}`, code]));
  const server = captions.includes("crawled") && (await serveRoutes({ ...routes, "/": files["index.html"] }));
  const flags = [...captions.matchAll(/--([\w-]+) ([^ `]+)/g)].map(([, flag, value]) =>
    flag === "max-pages" ? ["crawl", { maxPages: Number(value) }] : [flag, value],
  );
  const source = server ? server.origin : `site/${list ?? ""}`;
  return { site: SITE, sources: [source], out: "out", state: false, ...Object.fromEntries(flags) };
}

const levelsOf = ({ findings }, id) => findings.filter(({ rule }) => rule === id).map(({ severity }) => severity);

const ofBuild = sections.filter(({ group }) => group === "Build");
const shown = ofBuild.filter(({ text }) => text.includes("\nWrong"));

test("only the rules that no small text can show are without examples", () => {
  expect(ofBuild.filter((rule) => !shown.includes(rule)).map(({ id }) => id)).toEqual([
    "state-stale",
    "url-lost",
    "site-unavailable",
    "sheet-unread",
    "route-unlisted",
    "site-loopback",
    "option-unknown",
  ]);
});

describe.each(shown)("$id", ({ id, text }) => {
  test("the wrong example breaks this rule alone", async () => {
    const { counts, findings } = await build(await example(text, "Wrong"));
    expect(counts).toEqual({ [id]: 1 });
    expect(findings[0]).toMatchObject({ severity: "warning", hint: expect.any(String) });
  });

  test("the right example breaks none", async () => {
    expect((await build(await example(text, "Right"))).findings).toEqual([]);
  });

  test("turned off, it is not reported, and the same URLs are listed", async () => {
    const options = await example(text, "Wrong");
    const { urls } = await build(options);
    expect(await build({ ...options, rules: { [id]: "off" } })).toMatchObject({ urls, findings: [] });
  });

  test("turned up, it is an error, which stops the build only if a row was lost", async () => {
    const result = await build({ ...(await example(text, "Wrong")), rules: { [id]: "error" } }).catch((error) => error);
    expect(levelsOf(result, id)).toEqual(["error"]);
    expect([result.code, existsSync("out/sitemap.xml")]).toEqual(
      LOSE_A_ROW.includes(id) ? ["strict", false] : [undefined, true],
    );
  });

  if (!MET_BY_AUDIT.test(id)) return;
  test("in an audit, it is a finding only when it is given a level", async () => {
    const [target] = (await example(text, "Wrong")).sources;
    const levels = [];
    for (const level of [undefined, "off", "warning", "error"]) {
      levels.push(levelsOf(await audit(target, { site: SITE, rules: { [id]: level } }), id));
    }
    expect(levels).toEqual([[], [], ["warning"], ["error"]]);
  });
});

test.each([
  [undefined, ["warning"]],
  ["off", []],
  ["error", ["error"]],
])("an unread sheet and an unknown option at the level %s", async (level, expected) => {
  enterFolder();
  const sheet = (name) => ({ sheet: name, data: [["url"], [`${SITE}/${name}`]] });
  await writeXlsx([sheet("blog"), sheet("shop")]).toFile("pages.xlsx");
  const rules = { "sheet-unread": level, "option-unknown": level };
  const result = await build({ sources: ["pages.xlsx"], state: false, inclde: "blog", rules });
  expect([levelsOf(result, "sheet-unread"), levelsOf(result, "option-unknown")]).toEqual([expected, expected]);
});

test("a rule that was turned up makes the command exit with 1", async () => {
  await example(shown[0].text, "Wrong");
  const run = async (...flags) => (await cli(["build", "site", "--site", SITE, ...flags], { cwd: process.cwd() })).code;
  expect([await run(), await run("--rule", `${shown[0].id}=error`)]).toEqual([0, 1]);
});

describe("in an audit, a fault of a page", () => {
  function audited(head, rules) {
    const files = {
      "index.html": page("Home", { head }),
      "sitemap.xml": sitemap(SITE, ["/"]),
      "robots.txt": robots(SITE),
    };
    return audit(folder(files), { site: SITE, rules });
  }

  test("is a note until its rule is given a level", async () => {
    const head = canonical("mailto:me@example.com");
    expect((await audited(head)).notes).toEqual([expect.stringContaining("mailto:")]);
    expect((await audited(head, { "canonical-ignored": "off" })).notes).toEqual([]);
    expect((await audited(head, { "canonical-ignored": "warning" })).notes).toEqual([]);
  });

  test("stays a note under a level that is meant for the sitemap's own dates", async () => {
    const head = '<meta property="article:modified_time" content="soon">';
    const result = await audited(head, { "lastmod-invalid": "error" });
    expect(result).toMatchObject({ findings: [], notes: [expect.stringContaining('"soon"')] });
  });
});
