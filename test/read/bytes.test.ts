import { join } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Decoder, decodeBytes } from "../../src/base/decode.js";
import { openFile } from "../../src/read/bytes.js";
import { folder } from "../support/folder.js";

const LINES = Buffer.from(Array.from({ length: 30_000 }, (_, n) => `https://e.test/${n * 7919}\n`).join(""));

async function drain(content, options = {}) {
  const taken = [];
  let error: unknown;
  try {
    const { chunks } = await openFile(join(folder({ file: content }), "file"), options);
    for await (const chunk of chunks) taken.push(chunk);
  } catch (thrown) {
    error = thrown;
  }
  return { bytes: Buffer.concat(taken), error };
}

describe("opening bytes", () => {
  test.each([
    ["plain", LINES],
    ["gzipped", gzipSync(LINES)],
    ["gzipped twice", gzipSync(gzipSync(LINES))],
    ["in two gzip members", Buffer.concat([gzipSync(LINES.subarray(0, 999)), gzipSync(LINES.subarray(999))])],
    ["gzipped and padded with zeros", Buffer.concat([gzipSync(LINES), Buffer.alloc(200_000)])],
  ])("a file that is %s is read whole", async (_, content) => {
    const { bytes, error } = await drain(content);
    expect(error).toBeUndefined();
    expect(bytes.equals(LINES)).toBe(true);
  });

  test("cut gzip data gives all that inflates, and then fails", async () => {
    const { bytes, error } = await drain(gzipSync(LINES).subarray(0, -100));
    expect(bytes.length).toBeGreaterThan(LINES.length - 2000);
    expect(error).toMatchObject({ code: "unreadable", message: expect.stringContaining("cut short") });
  });

  test("a wrong gzip checksum is a failure", async () => {
    const packed = gzipSync(LINES);
    packed[packed.length - 6] ^= 1;
    expect((await drain(packed)).error).toMatchObject({ message: expect.stringContaining("damaged") });
  });

  test("the limit counts inflated bytes", async () => {
    const { bytes, error } = await drain(gzipSync(LINES), { maxBytes: 100_000 });
    expect([bytes.length, error.code]).toEqual([100_000, "limit"]);
  });

  test("a missing file is named", async () => {
    await expect(openFile("absent.xml")).rejects.toThrow("Cannot read absent.xml: no such file or folder.");
  });
});

describe("telling the encoding", () => {
  const declared = (label) => `<?xml version="1.0" encoding="${label}"?>`;
  const latin1 = (text) => Buffer.from(text, "latin1");

  test.each([
    ["UTF-8 with a mark", Buffer.from("\ufeffcafé"), "café", "utf-8"],
    ["UTF-16 with a mark", Buffer.from("\ufeff日本😀", "utf16le"), "日本😀", "utf-16le"],
    ["UTF-16 without a mark", Buffer.from("/café", "utf16le"), "/café", "utf-16le"],
    ["big-endian UTF-16", Buffer.from("/café", "utf16le").swap16(), "/café", "utf-16be"],
    ["Windows-1252", latin1("caf\xe9 \x80"), "café €", "windows-1252"],
    ["one stray byte in UTF-8", latin1("\xe9 \xc3\xa9"), "é é", "windows-1252"],
    ["a true label", latin1(`${declared("cp1251")}\xec\xe8\xf0`), `${declared("cp1251")}мир`, "windows-1251"],
    ["a false label", Buffer.from(`${declared("latin1")}é`), `${declared("latin1")}é`, "utf-8"],
  ])("%s", (_, bytes, text, encoding) => {
    const decoder = new Decoder();
    expect([decoder.end(bytes), decoder.encoding]).toEqual([text, encoding]);
  });

  test("long stretches of ASCII between other characters decode as plain UTF-8 does", () => {
    const ascii = fc.oneof(fc.nat(3000), fc.integer({ min: 1019, max: 1025 })).map((length) => "x".repeat(length));
    const property = fc.property(fc.array(fc.tuple(ascii, fc.constantFrom("é", "語", "😀"))), (parts) => {
      const text = parts.flat().join("");
      expect(decodeBytes(Buffer.from(text))).toBe(text);
    });
    fc.assert(property, { seed: 3, numRuns: 300 });
  });

  test("any chunking gives the same text and the same verdict", () => {
    const piece = fc.oneof(
      fc.string({ unit: "grapheme" }).map((text) => Buffer.from(text)),
      fc.uint8Array({ maxLength: 4 }),
      fc.constant(Buffer.from("x".repeat(200))),
    );
    const start = fc.constantFrom("", "\xff\xfe", "\xef\xbb\xbf", declared("latin1"), declared("shift_jis"));
    const property = fc.property(start, fc.array(piece), fc.integer({ min: 1, max: 9 }), (head, pieces, size) => {
      const bytes = Buffer.concat([latin1(head), ...pieces]);
      const [whole, cut] = [new Decoder(), new Decoder()];
      let text = "";
      for (let at = 0; at < bytes.length; at += size) text += cut.write(bytes.subarray(at, at + size));
      expect(text + cut.end()).toBe(whole.end(bytes));
      expect({ ...cut }).toEqual({ ...whole });
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  test("an empty file is empty text", () => {
    expect(decodeBytes(Buffer.alloc(0))).toBe("");
  });
});
