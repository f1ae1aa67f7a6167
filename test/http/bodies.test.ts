import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { clientFor } from "../support/client.js";
import { serve } from "../support/server.js";

const TEXT = "Grüße aus Köln. ".repeat(500);

function serveEncoded(coding, body) {
  return serve((_, response) => response.writeHead(200, { "content-encoding": coding }).end(body));
}

/** A body that never ends. `closed` resolves when the client hangs up. */
async function serveEndless(everyMs) {
  const closes = [];
  const server = await serve((_, response) => {
    const timer = setInterval(() => response.write("x".repeat(100)), everyMs);
    closes.push(once(response, "close").then(() => clearInterval(timer)));
  });
  return { ...server, closed: () => Promise.all(closes) };
}

test.each([
  ["gzip", "gzip", gzipSync(TEXT)],
  ["gzip under its old name", "X-Gzip", gzipSync(TEXT)],
  ["deflate", "deflate", deflateSync(TEXT)],
  ["deflate without its header", "deflate", deflateRawSync(TEXT)],
  ["brotli", "br", brotliCompressSync(TEXT)],
  ["gzip inside brotli", "gzip, br", brotliCompressSync(gzipSync(TEXT))],
  ["plain text labelled as gzip", "gzip", TEXT],
  ["a charset given as the coding", "UTF-8", TEXT],
])("reads %s", async (_, coding, body) => {
  const { origin } = await serveEncoded(coding, body);
  expect((await clientFor(origin).get("/")).text).toBe(TEXT);
});

test("an empty body labelled as gzip is empty", async () => {
  const { origin } = await serveEncoded("gzip", "");
  expect((await clientFor(origin).get("/")).text).toBe("");
});

test.each([
  ["gzip", gzipSync(TEXT).subarray(0, 40)],
  ["br", brotliCompressSync(TEXT).subarray(0, 20)],
  ["br", Buffer.from("not brotli at all")],
])("a damaged %s body is an error, and is not asked for again", async (coding, body) => {
  const { origin, requests } = await serveEncoded(coding, body);
  await expect(clientFor(origin).get("/")).rejects.toMatchObject({ reason: "its compressed body is damaged" });
  expect(requests).toHaveLength(1);
});

test("the size limit counts inflated bytes", async () => {
  const { origin } = await serveEncoded("gzip", gzipSync(Buffer.alloc(5_000_000)));
  const { client, get } = clientFor(origin);
  await expect(get("/")).rejects.toMatchObject({ code: "limit", reason: "its body is larger than 976.6 KB" });
  const stream = async (response) => {
    for await (const chunk of response.chunks(100_000)) expect(chunk.length).toBeLessThanOrEqual(100_000);
  };
  await expect(client.fetch(origin, stream)).rejects.toMatchObject({ code: "limit" });
});

test("a body of exactly the limit is whole, and one byte more is cut", async () => {
  const { origin } = await serve((_, response) => response.end("12345"));
  const { client } = clientFor(origin);
  const prefix = (size) => client.fetch(origin, (response) => response.prefix(size));
  expect(await prefix(5)).toEqual({ bytes: Buffer.from("12345"), truncated: false });
  expect(await prefix(4)).toEqual({ bytes: Buffer.from("1234"), truncated: true });
});

test("a body that is not wanted is not downloaded", async () => {
  const { origin, closed } = await serveEndless(5);
  const { client } = clientFor(origin, { concurrency: 1 });
  expect(await client.fetch(origin, (response) => response.status)).toBe(200);
  expect((await client.fetch(origin, (response) => response.prefix(150))).truncated).toBe(true);
  expect(await closed()).toHaveLength(2);
});

test("a body that trickles in runs into the timeout", async () => {
  const { origin } = await serveEndless(20);
  await expect(clientFor(origin, { timeout: 0.2 }).get("/", { retries: 0 })).rejects.toMatchObject({
    code: "network",
    message: `Could not fetch ${origin}/: it timed out after 0.2 seconds.`,
    hint: expect.stringContaining("--timeout"),
  });
});

test("the time that the reader takes does not count against the server", async () => {
  const { origin } = await serve((_, response) => response.end(Buffer.alloc(500_000)));
  const response = await clientFor(origin, { timeout: 2 }).client.open(origin);
  let size = 0;
  for await (const chunk of response.chunks(500_000)) {
    if (size === 0) await sleep(2100);
    size += chunk.length;
  }
  expect(size).toBe(500_000);
});

test("repeated headers stay apart", async () => {
  const lines = ["otherbot: noindex", "nofollow, noarchive"];
  const { origin } = await serve((_, response) =>
    response.writeHead(200, { "X-Robots-Tag": lines, Link: "</a>" }).end(),
  );
  const response = await clientFor(origin).get("/");
  expect(response.headerLines("x-robots-tag")).toEqual(lines);
  expect(response.headerLines("link")).toEqual(["</a>"]);
  expect(response.headerLines("refresh")).toEqual([]);
});
