import { readFileSync } from "node:fs";
import fc from "fast-check";
import { check } from "sitemapsmith";
import { describe, expect, test } from "vitest";
import { Decoder } from "../../src/base/decode.js";
import { cli } from "../support/cli.js";
import { folder } from "../support/folder.js";
import { buildList, cleanRows, failure, manyLines } from "../support/lists.js";
import { fileWith, H, readAll, url, urlset } from "../support/sitemaps.js";

const latin1 = (text) => Buffer.from(text, "latin1");
const labelled = (label, path) => urlset(url(path)).replace("UTF-8", label);
const MIR = "\xec\xe8\xf0";

describe("a list in a legacy encoding", () => {
  test.each([
    ["windows-1250", "\xb3\xf3d\x9f", "łódź"],
    ["CP1251", MIR, "мир"],
    // The second byte of this one is a backslash.
    ["cp932", "\x95\\", "表"],
    ["gbk", "\xd6\xd0\xce\xc4", "中文"],
    ["cp949", "\x8cc", "똠"],
    ["mac_roman", "caf\x8e", "café"],
  ])("is read right with --encoding %s, and gets a warning without", async (encoding, bytes, word) => {
    for (const list of [`/a\n/${bytes}\n`, `url,n\n/a,1\n/${bytes},2\n`, `["/a",\n{"url":"/${bytes}"}]`]) {
      expect(await cleanRows(latin1(list), { encoding })).toEqual(["/a", `/${encodeURI(word)}`]);
    }
    expect((await buildList(latin1(`/a\n/${bytes}\n`), { strict: true })).problems).toEqual(["encoding:2"]);
  });

  test("shows the first URL that the assumption affects, however late, and names the flag", async () => {
    const list = `url,title\n/a,Caf\xe9\n${manyLines(9000, (at) => `/page-${at},Page`)}/${MIR},x\n/\xe9,y\n`;
    const { findings } = await buildList(latin1(list));
    const [message, hint] = [expect.stringContaining('"/ìèð"'), expect.stringContaining("--encoding")];
    expect(findings).toMatchObject([{ rule: "encoding", severity: "warning", line: 9003, message, hint }]);
  });

  test("gets the warning when only its other cells are affected", async () => {
    expect((await buildList(latin1("url,title\n/a,Caf\xe9\n"))).findings).toMatchObject([{ rule: "encoding" }]);
  });

  test("loses the rows that are not valid in the encoding that was named", async () => {
    const { rows, problems } = await buildList(latin1("/a\n/b\xff\n"), { encoding: "shift_jis" });
    expect([rows, problems]).toEqual([["/a"], ["loc-invalid:2"]]);
  });

  test("may have been joined to one in UTF-8", async () => {
    const { rows } = await buildList(latin1("/\xc3\xa0\n/\xe9\x80\n/\xc3\xbc\n"));
    expect(rows).toEqual(["/%C3%A0", "/%C3%A9%E2%82%AC", "/%C3%BC"]);
  });

  test("--encoding leaves UTF-8 and a byte order mark alone, and refuses an unknown name", async () => {
    expect(await cleanRows("/é", { encoding: "gbk" })).toEqual(["/%C3%A9"]);
    expect(await cleanRows(Buffer.from("\ufeff/é", "utf16le"), { encoding: "gbk" })).toEqual(["/%C3%A9"]);
    expect((await failure(buildList("/a", { encoding: "ansi" }))).message).toBe('--encoding cannot be "ansi".');
  });
});

describe("a sitemap", () => {
  test.each([
    ["a true label", latin1(labelled("cp1251", `/${MIR}`)), "/мир"],
    ["a true label after an empty line", latin1(`\n${labelled("cp1251", `/${MIR}`)}`), "/мир"],
    ["a false label", labelled("cp1251", "/мир"), "/мир"],
    ["UTF-16 without a mark", Buffer.from(labelled("UTF-16", "/мир"), "utf16le"), "/мир"],
    ["a label that browsers refuse", latin1(labelled("iso-2022-kr", "/\xd6\xd0")), "/中"],
    ["no label", latin1(urlset(url("/\xd6\xd0"))), "/中"],
  ])("with %s, given --encoding gbk", async (_, content, path) => {
    expect((await readAll(fileWith(content), { encoding: "gbk" })).locs).toEqual([path]);
  });

  test("without a label is repaired only once its encoding is named", async () => {
    const before = latin1(urlset(url(`/${MIR}?a&b`)));
    const file = fileWith(before);
    const { fixed, notes, findings } = await check(file, { fix: true });
    expect([fixed, readFileSync(file), notes[0]]).toEqual([[], before, expect.stringContaining("--encoding")]);
    expect(findings).toContainEqual(expect.objectContaining({ rule: "encoding", line: 3, url: `${H}/ìèð?a&b` }));
    expect((await check(file, { fix: true, encoding: "cp1251" })).findings).toEqual([]);
    expect(readFileSync(file, "utf8")).toBe(urlset(url(`/${encodeURI("мир")}?a&amp;b`)));
  });

  test.each([
    ["list", "sitemap.xml"],
    ["diff", "other.xml", "sitemap.xml"],
    ["check", "sitemap.xml"],
    ["audit", "."],
  ])("takes --encoding in %s", async (...args) => {
    const cwd = folder({ "sitemap.xml": latin1(urlset(url(`/${MIR}`))), "other.xml": urlset(), "index.html": "" });
    expect((await cli([...args, "--encoding", "cp1251"], { cwd })).stdout).toContain(`${H}/мир`);
  });
});

test("text is the same however its bytes arrive", async () => {
  const encode = fc.constantFrom(
    (text) => Buffer.from(text),
    (text) => Buffer.from(`\ufeff${text}`),
    (text) => Buffer.from(text, "utf16le"),
    (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  );
  const anyText = fc.string({ unit: "grapheme", maxLength: 400, size: "max" }).map((text) => `/a${text}`);
  const property = fc.asyncProperty(anyText, encode, fc.integer({ min: 1, max: 300 }), async (text, encoded, size) => {
    const [bytes, decoder] = [encoded(text), new Decoder()];
    let decoded = "";
    for (let at = 0; at < bytes.length; at += size) decoded += await decoder.write(bytes.subarray(at, at + size));
    expect(decoded + (await decoder.end())).toBe(text);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
