import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { gunzipSync } from "node:zlib";
import { parse } from "csv-parse/sync";
import { describe, expect, test } from "vitest";
import { validateXML } from "xmllint-wasm";
import { image, SITE, sitemap } from "../audit/site.js";
import { cli } from "../support/cli.js";
import { folder, textOf } from "../support/folder.js";

const badDate = (path, value = "soon") => [path, `<lastmod>${value}</lastmod>`];
/** Two errors of one rule, on lines 3 and 4, and a warning. */
const FAULTY = sitemap(SITE, [badDate("/a"), badDate("/b", "later"), "/c#top"]);
const WARNED = sitemap(SITE, ["/a#top", "/b#top"]);

function check(content, flags = [], { name = "sitemap.xml", ...options } = {}) {
  return cli(["check", ...flags, "--", name], { cwd: folder({ [name]: content }), ...options });
}

/** Makes stdout look like a terminal of this width. */
function terminal(columns) {
  return ["--import", `data:text/javascript,Object.assign(process.stdout, { isTTY: true, columns: ${columns} })`];
}

describe("pretty", () => {
  test("groups by rule, the most harmful first, with the value, a code frame and each hint once", async () => {
    const { code, stdout } = await check(FAULTY);
    expect(code).toBe(1);
    expect(stdout.match(/^(?:error|warning) [\w-]+:|\(\d+\)$/gm)).toEqual([
      "error lastmod-invalid:",
      "(2)",
      "warning loc-fragment:",
      "(1)",
    ]);
    expect(stdout).toMatch(/^ {2}sitemap\.xml:3:\d+: .*"soon"/m);
    expect(stdout.match(/hint:/g)).toHaveLength(2);
    expect(stdout).toMatch(/✖ 2 errors and 1 warning in 1 file with 3 URLs\.\n$/);
    expect(stdout).toBe(stripVTControlCharacters(stdout));
  });

  test("counts exactly, and says what it left out", async () => {
    const { stdout } = await check(
      sitemap(
        SITE,
        Array.from({ length: 1234 }, (_, index) => badDate(`/${index}`)),
      ),
    );
    expect(stdout).toContain("(1,234)");
    expect(stdout.match(/^ {2}sitemap\.xml:/gm)).toHaveLength(10);
    expect(stdout).toContain("… and 1,224 more");
    expect(stdout).toContain("--max-findings");
  });

  test("fits a narrow terminal, in colour, with the caret under its place even after wide characters", async () => {
    const oneLine = sitemap(SITE, [["/a", "<!--日本--><lastmod>soon</lastmod>"], `/${"b".repeat(500)}`]).replaceAll(
      "\n",
      "",
    );
    const { stdout } = await check(oneLine, [], { nodeArgs: terminal(60) });
    expect(stdout).toContain("\u001b[31m");
    const lines = stripVTControlCharacters(stdout)
      .replace(/[日本]/g, "__")
      .split("\n");
    expect(lines.filter((line) => line.length > 60)).toEqual([]);
    const caretLine = lines.findIndex((line) => line.endsWith("^"));
    expect(lines[caretLine - 1].slice(lines[caretLine].length - 1)).toMatch(/^(?:<lastmod>)?soon/);
    expect(lines[caretLine - 1]).toContain("____");
  });
});

test("JSON has the documented keys", async () => {
  const report = JSON.parse((await check(FAULTY, ["--format", "json", "--max-findings", "1"])).stdout);
  expect(report).toMatchObject({ counts: { "lastmod-invalid": 2, "loc-fragment": 1 }, omitted: 1 });
  expect(report.summary).toEqual({ files: 1, urls: 3, errors: 2, warnings: 1 });
  expect(Object.keys(report.findings[0])).toEqual([
    "rule",
    "severity",
    "message",
    "hint",
    "file",
    "line",
    "column",
    "url",
    "field",
    "value",
  ]);
});

test("SARIF points each result at its rule and place, and keeps its fingerprint when lines move", async () => {
  const runOf = async (xml) =>
    JSON.parse((await check(xml, ["--format", "sarif"], { name: "my site/a.xml" })).stdout).runs[0];
  const { tool, results } = await runOf(FAULTY);
  expect(results.map(({ ruleIndex, level }) => [tool.driver.rules[ruleIndex].id, level])).toEqual([
    ["lastmod-invalid", "error"],
    ["lastmod-invalid", "error"],
    ["loc-fragment", "warning"],
  ]);
  expect(results[0].locations).toMatchObject([
    { physicalLocation: { artifactLocation: { uri: "my%20site/a.xml" }, region: { startLine: 3 } } },
  ]);
  const prints = (list) => list.map(({ partialFingerprints }) => partialFingerprints["sitemapsmith/v1"]);
  expect(new Set(prints(results)).size).toBe(3);
  expect(prints((await runOf(FAULTY.replace("<url>", "\n\n<url>"))).results)).toEqual(prints(results));
});

describe("a SARIF fingerprint", () => {
  const FUTURE = badDate("/a", "2030-01-01");
  async function results(rows, { name = "sitemap.xml", today = "2026-03-01" } = {}) {
    const cwd = folder({ "sitemap.xml": sitemap(SITE, rows) });
    const env = { SOURCE_DATE_EPOCH: String(Date.parse(today) / 1000) };
    const { stdout } = await cli(["check", name, "--format", "sarif"], { cwd, env });
    const all = JSON.parse(stdout).runs[0].results;
    return {
      texts: all.map(({ message }) => message.text),
      prints: all.map(({ partialFingerprints }) => partialFingerprints["sitemapsmith/v1"]),
    };
  }

  test("stays when the message, the line and the spelling of the file's path change", async () => {
    const before = await results([FUTURE, "/b", "/b"]);
    const after = await results(["/new", FUTURE, "/b", "/b"], { name: "./sitemap.xml", today: "2026-04-01" });
    expect(after.texts.map((text, index) => text === before.texts[index])).toEqual([false, false]);
    expect(after.prints).toEqual(before.prints);
  });

  test("tells two findings on one URL apart, and stays when the other is mended", async () => {
    const both = await results([["/a", image("one.png") + image("two.png")]]);
    expect(new Set(both.prints).size).toBe(2);
    expect((await results([["/a", image("two.png")]])).prints).toEqual([both.prints[1]]);
  });

  test("tells findings apart that have the same facts", async () => {
    expect(new Set((await results(["/a?b&c", "/d?e&f", "/g", "/g", "/g"])).prints).size).toBe(4);
  });
});

test.each([
  ["errors", FAULTY, [], 1, 'tests="2" failures="1"'],
  ["warnings", WARNED, ["--max-warnings", "2"], 0, 'tests="1" failures="0"'],
  ["too many warnings", WARNED, ["--max-warnings", "1"], 1, 'tests="1" failures="1"'],
  ["a rule that is off", WARNED, ["--rule", "loc-fragment=off"], 0, 'tests="1" failures="0"'],
])("JUnit agrees with the exit code for %s", async (_name, xml, flags, exitCode, totals) => {
  const { code, stdout } = await check(xml, ["--format", "junit", ...flags]);
  expect(code).toBe(exitCode);
  expect(stdout).toContain(totals);
  expect(stdout.includes("<failure")).toBe(exitCode === 1);
});

describe("text from the input stays text", () => {
  const value = "\u009b2J\u202e ##[error]x %0A&#10;::stop-commands::x {0} [a](b) ]]&gt;&lt;b&gt;;=1+1";
  const hostile = sitemap(SITE, [badDate("/a", value)]);
  const report = async (format, name) => {
    const { stdout } = await check(hostile, ["--format", format], { name });
    expect(stdout).not.toMatch(/[^\P{Cc}\r\n]|\u202e/u);
    return stdout;
  };

  test.each(["pretty", "json"])("%s forms no workflow command", async (format) => {
    const text = await report(format, "::error::\u001b[2J.xml");
    expect(text).toContain("stop-commands");
    expect(text).not.toMatch(/^\s*::|##\[/m);
  });

  test("GitHub gets one command a finding", async () => {
    const commands = (await report("github", "a,line=9::b.xml"))
      .split("\n")
      .filter((line) => line.startsWith("::error"));
    expect(commands).toEqual([
      expect.stringMatching(/^::error file=a%2Cline=9%3A%3Ab\.xml,line=3,col=\d+,title=lastmod-invalid::.*%250A/),
    ]);
  });

  test("SARIF gets no placeholder or link", async () => {
    expect(JSON.parse(await report("sarif", "a.xml")).runs[0].results[0].message.text).toContain("{{0}} \\[a\\](b)");
  });

  test("JUnit stays well-formed", async () => {
    const contents = await report("junit", '<a href="x">&.xml');
    const { valid } = await validateXML({ xml: [{ fileName: "report.xml", contents }], normalization: "format" });
    expect(valid).toBe(true);
    expect(contents).not.toContain("<b>");
  });

  test("CSV holds no formula", async () => {
    const rows = parse(await report("csv", "=SUM(1,2).xml"), { columns: true });
    expect(rows).toMatchObject([{ rule: "lastmod-invalid", file: "'=SUM(1,2).xml", line: "3", url: `${SITE}/a` }]);
    expect(rows[0].message).toContain(";'=1+1");
  });
});

describe("--report", () => {
  test("takes the format from the file's name, makes its folder and leaves stdout empty", async () => {
    const cwd = folder({ "sitemap.xml": FAULTY });
    const env = { SOURCE_DATE_EPOCH: "1767225600" };
    const { code, stdout, stderr } = await cli(["check", "sitemap.xml", "--report", "out/report.html"], { cwd, env });
    expect({ code, stdout }).toEqual({ code: 1, stdout: "" });
    expect(stderr).toContain("2 errors and 1 warning in 1 file with 3 URLs. The report is in out/report.html");
    expect(textOf(cwd, "out/report.html")).toMatch(/^<!doctype html>[\s\S]*1 January 2026[\s\S]*needs fixing/);
  });

  test.each([
    ["the sitemap itself", "./sitemap.xml", "is one of the sitemaps"],
    ["a folder", ".", "it is a folder"],
    ["a path through a file", join("sitemap.xml", "report.json"), "Cannot write the report"],
  ])("refuses %s", async (_name, report, message) => {
    const cwd = folder({ "sitemap.xml": FAULTY });
    const { code, stderr } = await cli(["check", "sitemap.xml", "--report", report], { cwd });
    expect(code).toBe(2);
    expect(stderr).toContain(message);
    expect(textOf(cwd, "sitemap.xml")).toBe(FAULTY);
  });
});

test.each([
  ["json", (text) => JSON.parse(text).findings.length],
  ["sarif", (text) => JSON.parse(text).runs[0].results.length],
  ["csv", (text) => parse(text, { columns: true }).length],
  ["junit", (text) => text.match(/sitemap\.xml:\d+/g).length],
  ["github", (text) => text.match(/^::error /gm).length],
  ["pretty", (text) => text.match(/^ {2}sitemap\.xml:\d+/gm).length],
  [
    "html",
    (text) =>
      [...text.matchAll(/"(?!about)[\w-]+" type="application.gzip">(.*?)</g)].flatMap(
        ([, data]) => JSON.parse(gunzipSync(Buffer.from(data, "base64"))).items,
      ).length,
  ],
])("a %s report of many writes holds every finding once", async (format, count) => {
  const cwd = folder({
    "sitemap.xml": sitemap(
      SITE,
      Array.from({ length: 2000 }, (_, at) => badDate(`/${at}`)),
    ),
  });
  await cli(["check", "sitemap.xml", "--format", format, "--max-findings", "2000", "--report", "out"], { cwd });
  expect(count(textOf(cwd, "out"))).toBe(2000);
});
