import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { folder } from "../support/folder.js";
import { H, index, url, urlset } from "../support/sitemaps.js";

test("an index is followed, unless its own rows are asked for", async () => {
  const cwd = folder({ "sitemap.xml": index("/it/a.xml.gz"), "it/a.xml.gz": gzipSync(urlset(url("/a?b&amp;c"))) });
  expect(await cli(["list", "."], { cwd })).toMatchObject({ code: 0, stdout: `${H}/a?b&c\n`, stderr: "" });
  expect((await cli(["list", "sitemap.xml", "--no-follow"], { cwd })).stdout).toBe(`${H}/it/a.xml.gz\n`);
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
