import { rmSync } from "node:fs";
import { join } from "node:path";
import { submit } from "sitemapsmith";
import { describe, expect, test } from "vitest";
import { useEnvironment } from "../support/client.js";
import { deployedSite } from "../support/deployed-site.js";
import { fakeIndexNow } from "../support/engines.js";
import { textOf, writeFiles } from "../support/folder.js";
import { serve } from "../support/server.js";

const key = "0123456789abcdef";
const pages = (count) => Array.from({ length: count }, (_, index) => `/p/${index}`);

async function setUp(basePath) {
  useEnvironment({ INDEXNOW_KEY: key });
  const [site, engine] = [await deployedSite(basePath), await fakeIndexNow({ key })];
  // A first build leaves nothing pending.
  await site.build([]);
  const run = (options) => submit({ ...site.where, indexnow: true, indexnowEndpoint: engine.endpoint, ...options });
  /** The URLs that the engine has accepted since the last call. */
  const received = () =>
    engine.batches
      .splice(0)
      .flatMap((batch) => batch.urlList)
      .sort();
  return { site, engine, run, received };
}

test("a web page that answers in place of the engine leaves the changes pending", async () => {
  const { site, run, received } = await setUp();
  await site.publish(["/a"]);
  const { origin } = await serve((_, response) => response.end("<!DOCTYPE html><title>Search</title>"));
  const { indexnow } = await run({ indexnowEndpoint: origin });
  expect(indexnow).toMatchObject({ sent: 0, pending: 1, error: { hint: expect.stringContaining("endpoint") } });
  await run();
  expect(received()).toEqual(site.urls("a"));
});

test("one added, one edited and one removed page are sent, once", async () => {
  const { site, engine, run, received } = await setUp();
  await site.publish(["/same", { loc: "/edited", lastmod: "2025-01-01" }, "/removed"]);
  await run();
  expect(received()).toEqual(site.urls("edited", "removed", "same"));
  await site.publish(["/same", { loc: "/edited", lastmod: "2025-02-01" }, "/added"]);
  expect(await run()).toMatchObject({ ok: true, indexnow: { sent: 3, batches: 1, pending: 0 } });
  expect(engine.batches).toEqual([{ host: "127.0.0.1", key, urlList: expect.any(Array) }]);
  expect(received()).toEqual(site.urls("added", "edited", "removed"));
  expect(await run()).toMatchObject({ ok: true, indexnow: { sent: 0 } });
  expect(engine.requests).toHaveLength(2);
});

test("the changes of several builds add up", async () => {
  const { site, run, received } = await setUp();
  await site.publish(["/a"]);
  await site.publish(["/a", "/b"]);
  await run();
  expect(received()).toEqual(site.urls("a", "b"));
});

test("batches hold 10,000 URLs, and those after a failure stay pending", async () => {
  const { site, engine, run, received } = await setUp();
  await site.publish(pages(20_001));
  engine.replies.push(null, [403]);
  expect(await run()).toMatchObject({ ok: false, indexnow: { sent: 10_000, pending: 10_001 } });
  expect(await run()).toMatchObject({ ok: true, indexnow: { sent: 10_001, batches: 2, pending: 0 } });
  expect(engine.batches.map((batch) => batch.urlList.length)).toEqual([10_000, 10_000, 1]);
  expect(new Set(received()).size).toBe(20_001);
});

test("an abort keeps what was accepted", async () => {
  const { site, run } = await setUp();
  await site.publish(pages(10_001));
  const controller = new AbortController();
  const onProgress = ({ stage }) => stage === "submit" && controller.abort(new Error("Stopped"));
  await expect(run({ signal: controller.signal, onProgress })).rejects.toThrow("Stopped");
  expect((await run()).indexnow).toMatchObject({ sent: 1, pending: 0 });
});

test("an addition that a build removes or edits while it is being sent is sent again", async () => {
  const { site, run, received } = await setUp();
  await site.publish(["/stays", "/removed", "/edited"]);
  const slow = await serve(async (_, response) => {
    await site.publish(["/stays", { loc: "/edited", lastmod: "2024-01-01" }]);
    response.end();
  });
  expect((await run({ indexnowEndpoint: `${slow.origin}/indexnow` })).indexnow.sent).toBe(3);
  await site.publish(["/stays"]);
  await run();
  expect(received()).toEqual(site.urls("edited", "removed"));
});

test("all sends the unchanged URLs too", async () => {
  const { site, run, received } = await setUp();
  await site.publish(["/a", "/b"]);
  await run();
  received();
  await site.publish(["/a", "/c"]);
  expect((await run({ all: true })).indexnow).toMatchObject({ sent: 4, pending: 0 });
  expect(received()).toEqual(site.urls("", "a", "b", "c"));
});

test("without a state the changes are unknown, and all takes the live sitemap", async () => {
  const { site, run, received } = await setUp();
  await site.publish(["/a", "/b?x=1&y=2", "/c"], { state: false, maxUrls: 2 });
  for (const path of [site.where.out, site.where.state]) rmSync(path, { recursive: true });
  expect((await run()).indexnow.error).toMatchObject({ code: "state", hint: expect.stringContaining("--all") });
  await run({ all: true });
  expect(received()).toEqual(site.urls("", "a", "b?x=1&y=2", "c"));
});

test("a site under a base path sends keyLocation", async () => {
  const { site, engine, run } = await setUp("/docs/");
  await site.publish(["/a"]);
  await run();
  const [keyLocation, page] = site.urls(`${key}.txt`, "a");
  expect(engine.batches).toEqual([{ host: "127.0.0.1", key, keyLocation, urlList: [page] }]);
});

test("CI with its state on the live site sends each deploy's changes", async () => {
  const { site, run, received } = await setUp();
  const state = `${site.origin}/sitemap.state`;
  for (const [rows, expected] of [
    [["/a", "/b"], []],
    [["/a", "/c"], site.urls("b", "c")],
    [["/a", "/c"], []],
  ]) {
    await site.publish(rows, { state });
    // The job that submits starts from a fresh checkout.
    rmSync(site.where.out, { recursive: true });
    expect((await run({ state })).ok).toBe(true);
    expect(received()).toEqual(expected);
  }
});

test("a dry run lists the URLs, asks nobody and keeps them pending", async () => {
  const { site, engine, run } = await setUp();
  await site.build(["/a", "/b"]);
  const state = textOf(site.where.state);
  expect((await run({ dryRun: true })).indexnow).toEqual({
    sent: 0,
    batches: 0,
    pending: 2,
    urls: site.urls("a", "b"),
  });
  expect([engine.requests, site.requests, textOf(site.where.state)]).toEqual([[], [], state]);
});

describe("URLs that are given", () => {
  test("are spelt, sent once, and leave the state alone", async () => {
    const { site, run, received } = await setUp();
    await site.publish(["/pending"]);
    await run({ urls: ["/grün tee#top", `${site.origin}/b?utm_source=x`, "b"] });
    expect(received()).toEqual(site.urls("b", "gr%C3%BCn%20tee"));
    expect((await run()).indexnow.sent).toBe(1);
  });

  test("go in one request for each site, and headers only to the first", async () => {
    const { site, engine, run } = await setUp();
    const other = await deployedSite();
    for (const each of [site, other]) writeFiles(each.live, { [`${key}.txt`]: `\ufeff${key}\r\n` });
    await run({
      site: undefined,
      state: false,
      urls: [...site.urls("a"), ...other.urls("b"), ...site.urls("c")],
      crawl: { header: ["Cookie: a=b"] },
    });
    expect(engine.batches.map((batch) => batch.urlList)).toEqual([site.urls("a", "c"), other.urls("b")]);
    expect([site, other, engine].map(({ requests }) => requests[0].headers.cookie)).toEqual([
      "a=b",
      undefined,
      undefined,
    ]);
  });

  test("are all held back if one is no address", async () => {
    const { site, engine, run } = await setUp();
    await site.publish(["/a"]);
    const { indexnow } = await run({ urls: ["/a", "mailto:x@site.test"] });
    expect(indexnow.error.message).toBe('"mailto:x@site.test" is not the address of a page.');
    expect(engine.requests).toEqual([]);
  });
});

describe("nothing is sent before the deploy is live", () => {
  test.each([
    ["a missing key file", undefined, "it answers 404 Not Found"],
    ["a catch-all page in place of the key file", "<!doctype html>", "it holds something other than the key"],
  ])("%s", async (_, content, reason) => {
    const { site, engine, run } = await setUp();
    await site.build(["/a"]);
    if (content) writeFiles(site.live, { [`${key}.txt`]: content });
    const { indexnow } = await run({ force: true });
    expect(indexnow.error.message).toBe(
      `The IndexNow key file ${site.origin}/<INDEXNOW_KEY>.txt is not live: ${reason}.`,
    );
    expect([indexnow.pending, engine.requests]).toEqual([1, []]);
  });

  test("an old file under an unchanged index, unless forced", async () => {
    const { site, engine, run } = await setUp();
    await site.publish(["/a"], { gzip: true });
    await site.build(["/a", "/b"], { gzip: true });
    expect((await run()).indexnow.error).toMatchObject({
      code: "refused",
      message: `The sitemap ${site.origin}/sitemap-1.xml.gz is not live: it differs from the one that was built.`,
      hint: expect.stringContaining("--wait"),
    });
    expect(engine.requests).toEqual([]);
    expect(await run({ force: true })).toMatchObject({ ok: true, notes: [expect.stringContaining("--force")] });
  });

  test("a host may minify and inflate the files", async () => {
    const { site, run } = await setUp();
    await site.publish(["/a"], { gzip: true });
    for (const name of ["sitemap.xml", "sitemap-1.xml.gz"])
      writeFiles(site.live, { [name]: textOf(site.live, name).replace(/<!--.*?-->|\n/g, "") });
    expect((await run()).ok).toBe(true);
  });

  test("wait polls until the deploy arrives", async () => {
    const { site, run } = await setUp();
    await site.build(["/a"]);
    const onProgress = ({ stage }) => stage === "wait" && site.deploy();
    expect((await run({ wait: true, onProgress })).indexnow).toMatchObject({ sent: 1 });
  });

  test("wait gives up in time", async () => {
    const { site, run } = await setUp();
    await site.publish(["/a"]);
    rmSync(join(site.live, "sitemap.xml"));
    expect((await run({ wait: 0.1 })).indexnow.error.message).toContain(
      "is not live after 0.1 seconds: it answers 404",
    );
  });
});

describe("the engine's answer", () => {
  const fourTimes = (reply) => Array(4).fill(reply);

  test.each([
    ["400", [[400]], "refused", "could not read the request (400 Bad Request)", "--indexnow-endpoint"],
    [
      "403",
      [[403, { message: `Bad key ${key}` }]],
      "refused",
      'the key (403 Forbidden: "Bad key ***")',
      "bot challenge",
    ],
    [
      "403 while verifying",
      [[403, { errorCode: "SiteVerificationNotCompleted" }]],
      "refused",
      "still verifying",
      "again",
    ],
    ["422", [[422]], "refused", "not on the key's host", "--site"],
    ["429 each time", fourTimes([429]), "network", "too many requests", "less often"],
    ["429 for an hour", [[429, undefined, { "retry-after": "3600" }]], "network", "too many requests", "in 60 minutes"],
    ["500 each time", fourTimes([500]), "network", "a fault of its own", "later"],
    ["a redirect", [[301, undefined, { location: "/indexnow" }]], "refused", "301 Moved Permanently", "endpoint"],
  ])("%s is explained, and keeps the change pending", async (_, replies, code, message, hint) => {
    const { site, engine, run } = await setUp();
    await site.publish(["/a"]);
    engine.replies.push(...replies);
    const { error } = (await run()).indexnow;
    expect(error).toMatchObject({
      code,
      message: expect.stringContaining(message),
      hint: expect.stringContaining(hint),
    });
    expect(engine.requests).toHaveLength(replies.length);
    expect((await run()).indexnow.sent).toBe(1);
  });

  test("429 and 503 are retried, and 202 is accepted with a note", async () => {
    const { site, engine, run } = await setUp();
    await site.publish(["/a"]);
    engine.replies.push([429], [503], [202]);
    expect(await run()).toMatchObject({ ok: true, indexnow: { pending: 0 }, notes: [expect.stringContaining("202")] });
  });
});

test.each([
  ["", "INDEXNOW_KEY is not set"],
  ["short", "8 to 128"],
  ["../../secret-file", "8 to 128"],
])("the key %j is refused", async (value, message) => {
  const { site, run } = await setUp();
  await site.publish(["/a"]);
  useEnvironment({ INDEXNOW_KEY: value });
  expect((await run()).indexnow.error).toMatchObject({ code: "usage", message: expect.stringContaining(message) });
});
