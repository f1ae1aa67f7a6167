import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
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
