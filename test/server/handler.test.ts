import { PassThrough } from "node:stream";
import { runInNewContext } from "node:vm";
import { gunzipSync } from "node:zlib";
import { build as bundle } from "esbuild";
import express from "express";
import { Hono } from "hono";
import { toXml } from "sitemapsmith";
import { sitemapHandler } from "sitemapsmith/handler";
import { toNodeHandler } from "sitemapsmith/node";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { locsIn } from "../support/folder.js";
import { ask, faultsOf, filesOf, layoutOf, listedBy, paths, SITE } from "../support/served.js";
import { serve } from "../support/server.js";

const handlerOf = (entries, options) => sitemapHandler({ site: SITE, entries, ...options });

/** Gives a function that moves the clock on by some seconds. */
function clock() {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => vi.useRealTimers());
  return (seconds) => vi.setSystemTime(Date.now() + seconds * 1000);
}

/** A handler whose `source` is a mock, and whose `rebuilt()` waits for the rebuilds behind responses. */
function watched(options) {
  const [source, onError, rebuilds] = [vi.fn(() => ["/first"]), vi.fn(), []];
  const handler = handlerOf(source, { ttl: 60, onError, waitUntil: (work) => rebuilds.push(work), ...options });
  return { handler, source, onError, rebuilt: () => Promise.all(rebuilds) };
}

describe("the files", () => {
  test("a small site is one urlset, spelt as a build spells it", async () => {
    const entries = ["/", "/a b?x=1&y=2&utm_source=z", { loc: "/ü", lastmod: 1_700_000_000, images: ["/i.png"] }];
    expect(await filesOf(handlerOf(entries))).toEqual({ "sitemap.xml": toXml(entries, { site: SITE }) });
  });

  test("a larger one is a valid index of files, from any kind of source", async () => {
    async function* entries() {
      yield paths(3);
      yield* ["en", "it"].map((lang) => ({ loc: `/${lang}`, lang, group: 1 }));
    }
    const handler = handlerOf(entries, { maxUrls: 4 });
    expect(await layoutOf(handler)).toEqual({ "sitemap-1.xml": [...paths(3), "/en"], "sitemap-2.xml": ["/it"] });
    expect(await faultsOf(handler)).toEqual([]);
  });

  test("no URL comes from the request's host", async () => {
    const headers = { host: "other.test", "x-forwarded-host": "other.test" };
    const response = await ask(handlerOf(paths(2), { maxUrls: 1 }), "/sitemap.xml", { headers });
    expect(locsIn(await response.text())).toEqual([`${SITE}/sitemap-1.xml`, `${SITE}/sitemap-2.xml`]);
  });

  test("a base path may be in the request or not", async () => {
    const handler = handlerOf(paths(2), { site: `${SITE}/shop`, maxUrls: 1 });
    expect(await filesOf(handler, "/shop/sitemap.xml")).toEqual(await filesOf(handler));
    expect(await listedBy(handler)).toEqual(["/shop/p1", "/shop/p2"]);
  });

  test("groups are served from their folders", async () => {
    const handler = handlerOf(["/blog/a", "/b"], { splitBy: "folder" });
    expect(locsIn(await (await ask(handler, "/blog/sitemap.xml")).text())).toEqual([`${SITE}/blog/a`]);
  });

  test("a text sitemap has its own type", async () => {
    const response = await ask(handlerOf(["/a"], { format: "txt" }), "/sitemap.txt");
    expect(response.headers.get("content-type")).toBe("text/plain; charset=utf-8");
    expect(await response.text()).toBe(`${SITE}/a\n`);
  });

  test("a bad row is reported with its number, and the rest are served", async () => {
    const onFinding = vi.fn();
    expect(await listedBy(handlerOf(["/a", "https://other.test/b"], { onFinding }))).toEqual(["/a"]);
    expect(onFinding.mock.calls).toMatchObject([[{ rule: "loc-out-of-scope", line: 2 }]]);
  });

  test.each([{ site: undefined }, { entries: undefined }, { ttl: -1 }, { ttl: "1h" }, { maxUrls: 50_001 }])(
    "a wrong option is thrown at once: %o",
    (wrong) => expect(() => handlerOf(["/a"], wrong)).toThrow(expect.objectContaining({ code: "usage" })),
  );
});

describe("HTTP", () => {
  const handler = handlerOf(paths(50), { ttl: 300 });
  const get = (headers) => ask(handler, "/sitemap.xml", { headers });

  test("HEAD has the headers of GET and no body", async () => {
    const [full, head] = [await get(), await ask(handler, "/sitemap.xml?x=1", { method: "HEAD" })];
    expect(Object.fromEntries(full.headers)).toEqual({
      "cache-control": "public, max-age=300",
      "content-length": String((await full.arrayBuffer()).byteLength),
      "content-type": "application/xml; charset=utf-8",
      etag: expect.stringMatching(/^W\/"\w+"$/),
      vary: "Accept-Encoding",
    });
    expect([[...head.headers], head.body]).toEqual([[...full.headers], null]);
  });

  test("an ETag gives 304 on any instance, until the content changes", async () => {
    const etag = (await get()).headers.get("etag");
    for (const given of [etag, etag.slice(2), `"other", ${etag}`, "*"]) {
      const response = await get({ "if-none-match": given });
      expect([response.status, response.headers.get("etag"), response.body]).toEqual([304, etag, null]);
    }
    const conditional = { headers: { "if-none-match": etag } };
    expect((await ask(handlerOf(paths(50)), "/sitemap.xml", conditional)).status).toBe(304);
    expect((await ask(handlerOf(paths(51)), "/sitemap.xml", conditional)).status).toBe(200);
  });

  test.each(["gzip", "br, GZIP;q=0.5", "*"])("Accept-Encoding: %s gets gzip", async (accepted) => {
    const response = await get({ "accept-encoding": accepted });
    expect(response.headers.get("content-encoding")).toBe("gzip");
    expect(String(gunzipSync(await response.arrayBuffer()))).toBe(await (await get()).text());
  });

  test.each(["br", "identity", "gzip; q=0", "*, gzip;q=0.0"])("Accept-Encoding: %s does not", async (accepted) => {
    expect((await get({ "accept-encoding": accepted })).headers.has("content-encoding")).toBe(false);
  });

  test.each([
    ["compress is false", { compress: false }, () => {}],
    ["Next runs it", {}, () => vi.stubEnv("NEXT_RUNTIME", "nodejs")],
    ["Cloudflare runs it", {}, () => vi.stubGlobal("navigator", { userAgent: "Cloudflare-Workers" })],
  ])("gzip is left to the host when %s", async (_, options, enterHost) => {
    enterHost();
    const hosted = handlerOf(["/a"], options);
    vi.unstubAllEnvs().unstubAllGlobals();
    const response = await ask(hosted, "/sitemap.xml", { headers: { "accept-encoding": "gzip" } });
    expect(await response.text()).toContain("<urlset");
  });

  test("other paths and methods do not wake the source", async () => {
    const { handler, source } = watched();
    for (const path of ["/", "/about", "/sitemap.xml/x", "/a/sitemap.xml", "/sitemapper.xml", "/%"]) {
      expect((await ask(handler, path)).status, path).toBe(404);
    }
    const post = await ask(handler, "/sitemap.xml", { method: "POST" });
    expect([post.status, post.headers.get("allow")]).toEqual([405, "GET, HEAD"]);
    expect(source).not.toHaveBeenCalled();
    expect((await ask(handler, "/sitemap-9.xml")).status).toBe(404);
  });
});

describe("rebuilding", () => {
  test("concurrent requests share one build, which lasts for the ttl", async () => {
    const pass = clock();
    const { handler, source } = watched();
    await Promise.all(paths(20).map(() => listedBy(handler)));
    pass(59);
    await listedBy(handler);
    expect(source).toHaveBeenCalledOnce();
  });

  test("a slow source keeps nobody waiting once there is a copy", async () => {
    const pass = clock();
    const { handler, source, rebuilt } = watched();
    await listedBy(handler);
    const slow = new PassThrough({ objectMode: true });
    source.mockReturnValue(slow);
    pass(61);
    expect([await listedBy(handler), await listedBy(handler)]).toEqual([["/first"], ["/first"]]);
    slow.end("/second");
    await rebuilt();
    expect(await listedBy(handler)).toEqual(["/second"]);
    expect(source).toHaveBeenCalledTimes(2);
  });

  function* breaksOff() {
    yield paths(2000);
    throw new Error("password hunter2 refused");
  }
  const FAILURES = [
    ["fails halfway", breaksOff, "unreadable"],
    ["is empty", () => [], "empty"],
    ["never ends", () => new Promise(() => {}), "limit"],
  ];
  const timeoutFor = (code) => ({ timeout: code === "limit" ? 0.05 : 120 });

  test.each(FAILURES)("a source that %s leaves the last good copy, and is given a rest", async (_, failing, code) => {
    const pass = clock();
    const { handler, source, onError, rebuilt } = watched(timeoutFor(code));
    await vi.waitFor(() => listedBy(handler), { timeout: 20_000 });
    source.mockClear().mockImplementation(failing);
    pass(61);
    await listedBy(handler);
    await rebuilt();
    expect(await listedBy(handler)).toEqual(["/first"]);
    expect([source.mock.calls.length, onError.mock.lastCall[0].code]).toEqual([1, code]);
    pass(31);
    await listedBy(handler);
    expect(source).toHaveBeenCalledTimes(2);
  });

  test.each(FAILURES)("with no copy, a source that %s gives 503 without the cause", async (_, failing, code) => {
    const { handler, source, onError } = watched(timeoutFor(code));
    source.mockImplementationOnce(failing);
    const response = await ask(handler, "/sitemap.xml");
    expect(response.status).toBe(503);
    expect(Object.fromEntries(response.headers)).toMatchObject({ "cache-control": "no-store", "retry-after": "30" });
    expect(await response.text()).toBe("The sitemap is not available yet.\n");
    expect(onError.mock.calls).toMatchObject([[{ code }]]);
    await vi.waitFor(async () => expect(await listedBy(handler)).toEqual(["/first"]), { timeout: 20_000 });
  });

  test("an iterator is served, and the error says why it cannot be rebuilt", async () => {
    const { handler, onError, rebuilt } = watched({ entries: paths(2).values(), ttl: 0 });
    expect([await listedBy(handler), await listedBy(handler)]).toEqual([paths(2), paths(2)]);
    await rebuilt();
    expect(onError.mock.calls[0][0].message).toContain("only once");
  });
});

describe("hosts", () => {
  const large = () => handlerOf(paths(3), { maxUrls: 2 });
  const overHttp = (origin) => (request) => fetch(origin + new URL(request.url).pathname);

  test("it bundles without Node, and runs with web globals alone", async () => {
    const stdin = { contents: 'export * from "sitemapsmith/handler"', resolveDir: import.meta.dirname };
    const settings = { bundle: true, write: false, format: "iife", globalName: "bundled", logLevel: "silent" };
    const { outputFiles } = await bundle({ stdin, platform: "browser", ...settings });
    expect(outputFiles[0].text).not.toContain('"node:');
    const web = { URL, Response, Blob, TextEncoder, TextDecoder, AbortController, CompressionStream };
    const globals = { ...web, crypto, performance, setTimeout, clearTimeout };
    const edge = runInNewContext(`${outputFiles[0].text}; bundled`, globals);
    const handler = edge.sitemapHandler({ site: SITE, entries: paths(3), exclude: ["p2"] });
    expect(await listedBy(handler)).toEqual(["/p1", "/p3"]);
  });

  test("Hono", async () => {
    const handler = large();
    const app = new Hono().get("/:file{sitemap.*\\.xml}", (context) => handler(context.req.raw));
    expect(await listedBy(app.fetch)).toEqual(paths(3));
  });

  test("node:http, with the globals left alone", async () => {
    const before = [Request, Response];
    const { origin } = await serve(toNodeHandler(large()));
    expect(await listedBy(overHttp(origin))).toEqual(paths(3));
    expect((await fetch(`${origin}/other`)).status).toBe(404);
    expect([Request, Response]).toEqual(before);
  });

  test("Express gets every other request, body and all", async () => {
    const app = express().use(toNodeHandler(large()));
    app.use(express.text(), (request, response) => response.send(`app ${request.body ?? request.path}`));
    const { origin } = await serve(app);
    const textAt = async (path, init) => (await fetch(origin + path, init)).text();
    expect(await listedBy(overHttp(origin))).toEqual(paths(3));
    expect(await textAt("/about")).toBe("app /about");
    expect(await textAt("/sitemap-other.xml")).toBe("app /sitemap-other.xml");
    expect(await textAt("/form", { method: "POST", body: "hello" })).toBe("app hello");
  });
});

test("a waitUntil that throws is reported, and costs no visitor the good copy", async () => {
  const fault = new TypeError("Illegal invocation");
  const { handler, onError } = watched({
    ttl: 0,
    waitUntil: () => {
      throw fault;
    },
  });
  await ask(handler, "/sitemap.xml");
  expect((await ask(handler, "/sitemap.xml")).status).toBe(200);
  expect(onError).toHaveBeenCalledWith(fault);
});
