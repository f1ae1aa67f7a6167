import { gzipSync } from "node:zlib";
import { diff } from "sitemapsmith";
import { describe, expect, test } from "vitest";
import writeWorkbook from "write-excel-file/node";
import { cli } from "../support/cli.js";
import { folder } from "../support/folder.js";
import { lines } from "../support/lists.js";
import { fileWith, H, index, readAll, url, urlset } from "../support/sitemaps.js";

test("an index is followed, unless its own rows are asked for", async () => {
  const cwd = folder({
    "sitemap.xml": index("/it/sitemap.xml.gz"),
    "it/sitemap.xml.gz": gzipSync(urlset(url("/a?b&amp;c"))),
  });
  expect(await cli(["list", "."], { cwd })).toMatchObject({ code: 0, stdout: `${H}/a?b&c\n`, stderr: "" });
  for (const target of ["sitemap.xml", "."]) {
    expect((await cli(["list", target, "--no-follow"], { cwd })).stdout).toBe(`${H}/it/sitemap.xml.gz\n`);
  }
});

test("JSON Lines keep values as found", async () => {
  const input = urlset(url("/a", "<lastmod>soon</lastmod><changefreq>Daily</changefreq><priority>0.50</priority>"));
  const { stdout } = await cli(["list", "-", "--format", "jsonl"], { input });
  expect(JSON.parse(stdout)).toEqual({ loc: `${H}/a`, lastmod: "soon", changefreq: "Daily", priority: 0.5 });
});

test("a value can neither add a line, drive the terminal nor become a formula", async () => {
  const input = urlset(url("/a\nb\u009b2J"), url("=1+1", "<priority>0,5</priority>"));
  expect((await cli(["list", "-"], { input })).stdout).toBe(`${H}/a\\u000ab\\u009b2J\n=1+1\n`);
  const { stdout } = await cli(["list", "-", "--format", "csv"], { input });
  expect(stdout.split("\n")).toEqual([
    "loc,lastmod,changefreq,priority",
    `${H}/a\\u000ab\\u009b2J,,,`,
    `'=1+1,,,"0,5"`,
    "",
  ]);
});

test("a repair is a warning, a loss exits with 1, and a missing file with 2", async () => {
  const input = urlset(url("/a&b"), url("/c"));
  expect(await cli(["list", "-"], { input })).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("warning: stdin:3:27"),
  });
  const cut = await cli(["list", "-"], { input: input.slice(0, -25) });
  expect(cut).toMatchObject({ code: 1, stdout: `${H}/a&b\n`, stderr: expect.stringContaining("truncated") });
  expect(await cli(["list", "example.com"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("https://example.com"),
  });
});

describe("a list that build reads", () => {
  const sitemap = urlset(url("/a", "<lastmod>2024-12-31</lastmod>"), url("/b"));
  const same = { added: [], removed: [], changed: [], unchanged: 2 };
  const table = [
    ["Page", "Modified"],
    [`${H}/a`, "31.12.2024"],
    [`${H}/b`, ""],
  ];

  test.each([
    ["a table", async () => lines(...table.map((row) => row.join(";"))), {}],
    [
      "a table whose columns are chosen",
      async () => `A,B\n${H}/x,/a\n${H}/y,/b\n`.replace("B\n", "B,C\n").replace("/a", "/a,2024-12-31"),
      { column: { loc: "B", lastmod: "C" }, site: H, from: "csv" },
    ],
    ["a workbook", () => writeWorkbook(table).toBuffer(), {}],
    ["JSON", async () => JSON.stringify([{ url: `${H}/a`, lastModified: "Dec 31, 2024" }, "/b"]), {}],
    ["its own CSV", async () => (await cli(["list", "-", "--format", "csv"], { input: sitemap })).stdout, {}],
    ["its own JSON Lines", async () => (await cli(["list", "-", "--format", "jsonl"], { input: sitemap })).stdout, {}],
  ])("compares with a sitemap: %s", async (_, content, options) => {
    expect(await diff(fileWith(await content(), "list"), fileWith(sitemap), options)).toEqual(same);
  });

  test("may be an access log", async () => {
    const log = lines(
      ...[200, 404].map((status) => `192.0.2.1 - - [01/Mar/2024:10:00:00 +0000] "GET /${status} HTTP/1.1" ${status} 5`),
    );
    expect((await readAll(fileWith(log), { site: H })).locs).toEqual(["/200"]);
  });

  test("is printed without its header, and what was left out is said", async () => {
    const input = lines(
      "Address,Status Code",
      `${H}/é?utm_source=a,200`,
      `${H}/gone,404`,
      "https://other.test/,200",
      "Total,3",
    );
    const { code, stdout, stderr } = await cli(["list", "-"], { input });
    expect([code, stdout]).toEqual([0, lines(`${H}/é?utm_source=a`, "https://other.test/")]);
    expect(stderr).toMatch(/^warning: stdin:5: "Total".*Left out of stdin: 1 status, 1 invalid\.\n$/s);
  });

  test.each([
    ["paths without a site", "/a\n/b\n", {}, "not-a-sitemap"],
    ["a server's error", "Not Found\n", { site: H }, "not-a-sitemap"],
    ["a cut array", `["${H}/a",`, {}, "not-a-sitemap"],
    ["cut gzip data", gzipSync(`${H}/a\n${H}/b`).subarray(0, -6), {}, "compression"],
  ])("is not taken for whole with %s", async (_, content, options, rule) => {
    expect((await readAll(fileWith(content), options)).error).toMatchObject({
      code: "unreadable",
      findings: [{ rule }],
    });
  });
});
