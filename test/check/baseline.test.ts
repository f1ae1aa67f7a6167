import { readFileSync } from "node:fs";
import { join } from "node:path";
import { check } from "sitemapsmith";
import { describe, expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { folder, textOf, writeFiles } from "../support/folder.js";
import { serveRoutes } from "../support/server.js";
import { alternate, H, index, url, urlset } from "../support/sitemaps.js";

const VERSION_1 = readFileSync(new URL("../fixtures/version-1.baseline.json", import.meta.url), "utf8");
const ROWS = [
  url("/a#top"),
  url("/find?a&b&c"),
  url("/dated", "<lastmod>2024-03-01 10:00</lastmod><priority>high</priority>"),
  url("/en", alternate("en", "/en") + alternate("de", "/de")),
  url("/de"),
];
const filesOf = (a, b = []) => ({
  "sitemap.xml": index("/a.xml", "/parts/b.xml"),
  "a.xml": urlset(...a),
  "parts/b.xml": urlset(...b),
  "robots.txt": `Sitemap: ${H}/sitemap.xml`,
});
const baselineWith = (text = VERSION_1) => join(folder({ "baseline.json": text }), "baseline.json");
const against = (files, baseline, options = {}) => check(folder(files), { site: H, baseline, ...options });
const fragments = (count, from = 0) => Array.from({ length: count }, (_, at) => url(`/${from + at}#top`));

test("a baseline is written sorted, one finding a line, as version 1", async () => {
  const file = join(folder(), "new/baseline.json");
  const { summary, baseline } = await against(filesOf(ROWS), file, { updateBaseline: true });
  expect(textOf(file)).toBe(VERSION_1);
  expect([summary, baseline]).toMatchObject([
    { errors: 0, warnings: 0 },
    { known: 7, added: 7 },
  ]);
});

describe("known findings stay known", () => {
  const ALL_KNOWN = { findings: [], baseline: { known: 7, gone: 0, unchecked: 0 } };

  test("when lines move, and a generator stamps another time", async () => {
    const rows = [url("/new"), ...ROWS.toReversed().map((row) => row.replace("10:00", "11:30"))];
    expect(await against(filesOf(rows), baselineWith())).toMatchObject(ALL_KNOWN);
  });

  test("when their URLs move to another file of the index", async () => {
    const { findings, baseline } = await against(filesOf([url("/new")], ROWS), baselineWith());
    expect(findings).toEqual([]);
    expect(baseline).toMatchObject({ known: 6, goneFindings: [{ rule: "empty", file: "parts/b.xml" }] });
  });

  test("on a preview of the folder", async () => {
    const routes = Object.entries(filesOf(ROWS)).map(([path, text]) => [`/${path}`, text]);
    const { origin } = await serveRoutes(Object.fromEntries(routes));
    expect(await check(origin, { site: H, baseline: baselineWith() })).toMatchObject(ALL_KNOWN);
  });

  test("from any working directory", async () => {
    const root = folder({ "baseline.json": VERSION_1 });
    writeFiles(join(root, "dist"), filesOf(ROWS));
    const args = ["check", "../sitemap.xml", "--site", H, "--baseline", "../../baseline.json"];
    const { code, stdout } = await cli(args, { cwd: join(root, "dist/parts") });
    expect([code, stdout]).toEqual([0, expect.stringMatching(/7 known findings, 0 gone.*\n.*No new problems/)]);
  });

  test("when a fault lies across two pieces of a long file", async () => {
    const rows = Array.from({ length: 3000 }, (_, at) => url(`/${at}?a&b`, `<!--${"x".repeat(500)}-->`));
    const file = baselineWith("");
    await against(filesOf(rows, [url("/b")]), file, { updateBaseline: true });
    expect(textOf(file).match(/"xml-syntax","url"/g)).toHaveLength(3000);
  });

  test.each([
    ["Windows line ends and a byte order mark", `\ufeff${VERSION_1.replaceAll("\n", "\r\n")}`],
    ["a formatter's layout", JSON.stringify(JSON.parse(VERSION_1), null, "\t")],
    ["a comma left by an edit", VERSION_1.replace("2}", "2},")],
  ])("in a baseline with %s", async (_name, text) => {
    expect(await against(filesOf(ROWS), baselineWith(text))).toMatchObject(ALL_KNOWN);
  });
});

test("a new finding counts though another is gone, far past the findings that are kept", async () => {
  const file = baselineWith("");
  await against(filesOf(fragments(500), [url("/b")]), file, { updateBaseline: true, maxFindings: 1 });
  const { findings, counts, baseline } = await against(filesOf(fragments(500, 2), [url("/b")]), file, {
    maxFindings: 1,
  });
  expect([counts, findings.map((finding) => finding.url)]).toEqual([{ "loc-fragment": 2 }, [`${H}/500#top`]]);
  expect(baseline).toMatchObject({ known: 498, gone: 2, goneFindings: [{ url: `${H}/0#top` }] });
  expect(baseline.knownFindings).toHaveLength(1);
});

test("one more finding with the same facts is new", async () => {
  const file = baselineWith(VERSION_1.replace(',"count":2', ""));
  expect((await against(filesOf(ROWS), file)).counts).toEqual({ "xml-syntax": 1 });
});

test("an update removes what is gone, and keeps what was not looked at", async () => {
  const file = baselineWith();
  const files = { ...filesOf([url("/dated", "<priority>high</priority>")]), "parts/b.xml": "<urlset><url>" };
  const { baseline } = await against(files, file, { updateBaseline: true, rules: { "priority-invalid": "off" } });
  expect(baseline).toMatchObject({ gone: 1, unchecked: 6, goneFindings: [{ rule: "lastmod-invalid" }] });
  expect(textOf(file).match(/lastmod-invalid|priority-invalid|loc-fragment/g)).toEqual([
    "loc-fragment",
    "priority-invalid",
  ]);
});

test("a token in a URL is not stored", async () => {
  const file = baselineWith("");
  await against(filesOf([url("/a?token=hush#top")]), file, { updateBaseline: true });
  expect(textOf(file)).toContain("/a?token=***#top");
});

const CONFLICT = VERSION_1.replace(/^.*"empty".*$/m, "<<<<<<< HEAD\n$&\n=======\n>>>>>>> main");

test.each([
  ["empty", "", /damaged: it is empty/],
  ["cut short", VERSION_1.slice(0, 200), /damaged: it is not valid JSON/],
  ["in conflict", CONFLICT, /line 5 has the marker of a merge conflict/],
  ["misspelt", VERSION_1.replace('"file"', '"fil"'), /finding 1 has a wrong or missing "fil"/],
  ["without a version", VERSION_1.replace('"version": 1,', ""), /"version"/],
])("a baseline that is %s is an error, and an update mends it", async (_name, text, message) => {
  const file = baselineWith(text);
  await expect(against(filesOf(ROWS), file)).rejects.toThrow(message);
  await against(filesOf(ROWS), file, { updateBaseline: true });
  expect(textOf(file)).toBe(VERSION_1);
});

test.each([
  ["another file", '{ "name": "my-site" }', /is not a baseline/],
  ["a later version", VERSION_1.replace('"version": 1', '"version": 2'), /version 2, from a later release/],
])("an update does not replace %s", async (_name, text, message) => {
  const file = baselineWith(text);
  await expect(against(filesOf(ROWS), file, { updateBaseline: true })).rejects.toThrow(message);
  expect(textOf(file)).toBe(text);
});

test.each([
  [["--baseline", "none.json"], /no such file.*\n.*--update-baseline/],
  [["--update-baseline"], /needs --baseline/],
  [["--baseline", "b.json", "--report", "./b.json"], /name one file/],
])("%s cannot run", async (flags, message) => {
  const { code, stderr } = await cli(["check", ".", ...flags], { cwd: folder(filesOf(ROWS)) });
  expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
});

test.each([
  [
    "pretty",
    /\/new#top[\s\S]*gone: loc-fragment https:\/\/e.test\/a#top\n.*6 known findings, 1 gone.*\n.*1 new warning/,
  ],
  ["markdown", /check failed[\s\S]*\/new#top[\s\S]*Gone since the baseline: 1.*\n\n.*\/a#top[\s\S]*6 known/],
  ["github", /^::warning.*\/new#top.*\n::notice title=Gone.*\/a#top\n.*6 known/],
  ["junit", /failures="1"[\s\S]*\/new#top[\s\S]*6 known.*\ngone: .*\/a#top/],
  ["csv", /,baseline\r\n.*\/new#top,new\r\n(?:.*,known\r\n){6}.*\/a#top,gone\r\n$/],
  ["json", /"known": 6,\s+"gone": 1,\s+"unchecked": 0/],
])("%s tells new, known and gone apart, and a new warning fails", async (format, expected) => {
  const cwd = folder({ ...filesOf([url("/new#top"), ...ROWS.slice(1)]), "b.json": VERSION_1 });
  const { code, stdout } = await cli(["check", ".", "--site", H, "--baseline", "b.json", "--format", format], { cwd });
  expect([code, stdout]).toEqual([1, expect.stringMatching(expected)]);
});
