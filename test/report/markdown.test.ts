import { DomUtils, parseDocument } from "htmlparser2";
import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { expect, test } from "vitest";
import { SITE, sitemap } from "../audit/site.js";
import { cli } from "../support/cli.js";
import { folder, textOf, writeFiles } from "../support/folder.js";

const rendered = (markdown) =>
  parseDocument(micromark(markdown, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] }));
const escaped = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

test("a site's text stays text", async () => {
  const values = [
    "[a](https://e.test) ![b](c) <img src=x> </details> <!-- &amp;",
    "`a` ``b`` ` *c* __d__ ~~e~~ \\ | [^1] $x$ `",
    "www.e.test https://e.test a@e.test @octocat #1 GH-1 :smile:",
  ];
  const rows = [...values, "a\n# b\n::error::c ##[error]d"].map((value, at) => [
    `/${at}`,
    `<lastmod>${escaped(value)}</lastmod>`,
  ]);
  const cwd = folder({ "_a_`b.xml": sitemap(SITE, rows) });
  const { stdout } = await cli(["check", "_a_`b.xml", "--format", "markdown"], { cwd });
  const page = rendered(stdout);
  const tags = new Set(DomUtils.findAll(() => true, page).map(({ name }) => name));
  expect([...tags].sort()).toEqual(["code", "h2", "h3", "li", "p", "strong", "ul"]);
  for (const value of [...values, "_a_`b.xml:3"]) expect(DomUtils.textContent(page)).toContain(value);
  // GitHub makes mentions, references, emoji and maths of any text that is not code.
  for (const code of DomUtils.getElementsByTagName("code", page)) DomUtils.removeElement(code);
  expect(DomUtils.textContent(page)).not.toMatch(/[@#$]|GH-|:smile/);
  expect(stdout).not.toMatch(/^\s*::|##\[/m);
});

test("it fits GitHub's limit with any number of findings, and a long list hides no other", async () => {
  const long = Array.from({ length: 1500 }, (_, at) => [`/${at}`, `<lastmod>${"語".repeat(100)}</lastmod>`]);
  const cwd = folder({ "sitemap.xml": sitemap(SITE, [...long, "/last#top"]) });
  await cli(["check", "sitemap.xml", "--report", "summary.md", "--max-findings", "5000"], { cwd });
  const text = textOf(cwd, "summary.md");
  expect(Buffer.byteLength(text)).toBeLessThan(512 * 1024);
  expect(text.match(/^- .*語/gm).length + Number(/and ([\d,]+) more/.exec(text)[1].replace(",", ""))).toBe(1500);
  expect(text).toContain("/last#top");
});

test.each([[[]], [["--no-state"]]])("a build %j names the URLs added, changed and removed", async (flags) => {
  const cwd = folder({ "urls.csv": "url,lastmod\n/same,2024-01-01\n/edited,2024-01-01\n/old,2024-01-01\n" });
  const build = () => cli(["build", "urls.csv", "--site", SITE, "--markdown", ...flags], { cwd });
  expect((await build()).stdout).toContain("first build");
  writeFiles(cwd, { "urls.csv": "url,lastmod\n/same,2024-01-01\n/edited,2024-02-02\n/new,2024-01-01\n" });
  const folds = DomUtils.getElementsByTagName("details", rendered((await build()).stdout));
  expect(folds.map((fold) => DomUtils.textContent(fold).replace(/\s+/g, " ").trim())).toEqual([
    `Added: 1 URL ${SITE}/new`,
    `Changed: 1 URL ${SITE}/edited`,
    `Removed: 1 URL ${SITE}/old`,
  ]);
});

test("a refused build says why", async () => {
  const cwd = folder({ "urls.txt": "https://other.test/\n" });
  const { code, stdout } = await cli(["build", "urls.txt", "--site", SITE, "--markdown"], { cwd });
  expect([code, stdout]).toEqual([1, expect.stringMatching(/not built[\s\S]*loc-out-of-scope/)]);
});
