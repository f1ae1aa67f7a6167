import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { folder, locsIn } from "../support/folder.js";
import { buildList, buildSource, cleanRows, failure, H, lines, manyLines } from "../support/lists.js";

const LIST = lines(`${H}/`, `${H}/café`, "/b");
const ROWS = ["/", "/caf%C3%A9", "/b"];

describe("a text list", () => {
  test.each([
    ["Windows line ends", LIST.replaceAll("\n", "\r\n")],
    ["old Mac line ends", LIST.replaceAll("\n", "\r")],
    ["no last line end", LIST.trimEnd()],
    ["a byte order mark", `\ufeff${LIST}`],
    ["UTF-16", Buffer.from(`\ufeff${LIST}`, "utf16le")],
    ["big-endian UTF-16 without a mark", Buffer.from(LIST, "utf16le").swap16()],
    ["gzip under a plain name", gzipSync(LIST)],
    ["padding and empty lines", `\n \n${LIST.replaceAll("\n", " \t\n\n  ")}`],
    ["marks of no width", LIST.replaceAll("\n", "\u200b\n\u200e")],
    ["comments", `# Pages, by hand\n${LIST}# ${H}/old\n`],
    ["a code fence", `\`\`\`text\n${LIST}\`\`\`\n`],
    ["quotes", LIST.replace(/.+/g, '"$&"')],
    ["a header below a title", `Our pages, March\n\nURL\n${LIST}`],
    ["a header with a rule, as psql prints it", ` url \n-------\n${LIST}`],
    ["a header that is repeated", `url\n${LIST.replace("/b", "url\n/b")}`],
  ])("is read the same with %s", async (_, content) => {
    expect(await cleanRows(content)).toEqual(ROWS);
  });

  test.each([
    [["/a,b", "/c;d", "/e"]],
    [["/p,12,shoes.html", "/p,13,hats.html"]],
    [["/a;v=1", "/b;v=2"]],
    [["/at/51.5,0.12", "/at/48.8,0.35"]],
    [["/r?days=2024-01-01,2024-01-31", "/r?days=2024-02-01,2024-02-29"]],
    [["/a", "/b", "/archive,2024-01-01"]],
    [["/tags/a,page", "/tags/b,url"]],
  ])("is never cut inside %j", async (paths) => {
    const urls = paths.map((path) => H + path);
    expect(await cleanRows(lines(...urls), { file: "urls.txt" })).toEqual(paths);
    expect(await cleanRows(lines("url", ...urls), { file: "urls.csv" })).toEqual(paths);
  });

  test("does not list an unknown heading above full URLs", async () => {
    const { rows, notes } = await buildList(lines("Liste", `${H}/a`, `${H}/b`));
    expect(rows).toEqual(["/a", "/b"]);
    expect(notes).toContain('Columns of list: "Liste" as loc.');
  });

  test("takes bare words as paths", async () => {
    expect(await cleanRows(lines("about", "/contact", "blog/a"))).toEqual(["/about", "/contact", "/blog/a"]);
  });

  test("reports bad rows on their lines, far into the file too", async () => {
    const text = `#REF!\n\n${manyLines(9000, (n) => `${H}/page-${n}`)}not a url\n`.replaceAll("\n", "\r\n");
    const { urls, problems } = await buildList(text);
    expect([urls, problems]).toEqual([9000, ["loc-invalid:1", "loc-invalid:9003"]]);
  });

  test("warns when its lines look like columns with spaces between them", async () => {
    expect((await buildList(lines("/a 2024-01-01", "/b 2024-01-02"))).problems).toEqual(["loc-unescaped:1"]);
  });

  test("gets a warning when it is empty beside other sources", async () => {
    const sources = [join(folder({ "urls.txt": "\n" }), "urls.txt"), ["/a"]];
    expect((await buildSource(undefined, { sources })).findings).toMatchObject([{ message: "The file is empty." }]);
  });

  test("comes from stdin", async () => {
    const { code, stdout } = await cli(["build", "-", "--site", H, "--out", "-"], { input: gzipSync(LIST) });
    expect([code, locsIn(stdout)]).toEqual([0, ROWS.map((path) => H + path)]);
  });
});

describe("a source that cannot be a list", () => {
  test.each([
    ["an old Excel file", Buffer.from("d0cf11e0a1b11ae1", "hex")],
    ["a PDF", "%PDF-1.7\n"],
    ["rich text", "{\\rtf1\\ansi /a}"],
    ["an HTML page", "<!DOCTYPE html><title>Hello</title>"],
    ["compressed with something other than gzip", "BZh91AY&SY"],
    ["binary data", Buffer.from(Array.from({ length: 999 }, (_, at) => at % 31))],
  ])("is named as %s", async (what, content) => {
    expect(await failure(buildList(content))).toMatchObject({
      code: "unreadable",
      message: expect.stringContaining(`list is ${what}`),
    });
  });

  test("fails when its gzip data is cut", async () => {
    const packed = gzipSync(manyLines(5000, (n) => `/page-${n}`));
    expect((await failure(buildList(packed.subarray(0, -500)))).message).toBe("The gzip data of list is cut short.");
  });

  test("fails on a line beyond the limit", async () => {
    expect(await failure(buildList(gzipSync(`/a\n/${"x".repeat(34_000_000)}`)))).toMatchObject({
      code: "limit",
      message: "list:2: a row is longer than 33,554,432 characters.",
    });
  });

  test("is a missing file, or a host without its scheme", async () => {
    expect((await failure(buildSource(join(folder(), "urls.txt")))).message).toMatch(/urls.txt: no such file/);
    expect((await failure(buildSource("example.com"))).hint).toContain("https://example.com");
  });

  test("is of another kind than --from says", async () => {
    expect((await failure(buildSource(folder(), { from: "csv" }))).message).toMatch(/is a folder, so --from csv/);
    expect((await failure(buildList("/a", { from: "postgres" }))).message).toMatch(/is a file, so --from postgres/);
  });
});

test("the headings of sections in a list of full URLs are reported and not listed", async () => {
  const list = lines("Blog", `${H}/a`, `${H}/b`, "", "Shoes / Boots", `${H}/c`, `${H}/d`, "e.html");
  expect(await buildList(list)).toMatchObject({
    rows: ["/a", "/b", "/c", "/d", "/e.html"],
    problems: ["loc-invalid:1", "loc-invalid:5"],
  });
});
