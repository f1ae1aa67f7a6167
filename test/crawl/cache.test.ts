import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import fc from "fast-check";
import { audit } from "sitemapsmith";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { cli } from "../support/cli.js";
import { crawl, enterFolder, page, treePage } from "../support/crawl.js";
import { filesIn, textOf } from "../support/folder.js";
import { serve } from "../support/server.js";

beforeEach(() => void enterFolder());
afterEach(() => void vi.unstubAllEnvs());

const LONG_AGO = "Mon, 01 Jan 2024 00:00:00 GMT";
const byContent = (body) => ({ etag: `W/"${createHash("md5").update(body).digest("hex")}"` });
const setDay = (day) => vi.stubEnv("SOURCE_DATE_EPOCH", String(1_780_000_000 + day * 86_400));
const recrawl = (origin, options = {}) => crawl(origin, { ...options, crawl: { cache: "cache", ...options.crawl } });

/** Serves `pages`, each a body or `{ body, headers, status }`. `take()` gives the paths whose bodies were sent since the last call. */
async function serveSite(pages, { validators = byContent, repeats = true } = {}) {
  const sent = [];
  const server = await serve((request, response) => {
    const found = pages[request.url] ?? { body: "Not found", status: 404 };
    const { body, headers, status = 200 } = typeof found === "string" ? { body: found } : found;
    const own = validators(body, request.url);
    const { "if-none-match": etag, "if-modified-since": since } = request.headers;
    const isCurrent = etag ? etag === own.etag : Date.parse(since) >= Date.parse(own["last-modified"]);
    if (status === 200 && isCurrent) return response.writeHead(304, { ...own, ...(repeats && headers) }).end();
    if (status === 200) sent.push(request.url);
    response.writeHead(status, { "content-type": "text/html", ...own, ...headers }).end(body);
  });
  return { ...server, take: () => [...new Set(sent.splice(0))].sort() };
}

const smallSite = () => ({
  "/": page("Home", ["/a", "/b"]),
  "/a": page("A", ["/c"]),
  "/b": page("B"),
  "/c": page("C"),
});
const ALL = ["/", "/a", "/b", "/c"];

describe("a second crawl", () => {
  it("of more pages than are kept in the heap dates only those that changed", { timeout: 300_000 }, async () => {
    const paths = Array.from({ length: 10_100 }, (_, number) => (number === 0 ? "/" : `/p/${number}`));
    const pages = Object.fromEntries(paths.map((pathname) => [pathname, treePage(paths.length, { pathname })]));
    const server = await serveSite(pages);
    await recrawl(server.origin);
    // The last to be visited, and the last in the state.
    const edited = ["/p/10099", "/p/9999"];
    for (const path of edited) pages[path] = page("Another text", ["/"]);
    const result = await recrawl(server.origin);
    expect(result).toMatchObject({ urls: paths.length, dated: 2, findings: [] });
    expect(result.changedUrls).toEqual({ added: [], changed: edited.map((path) => server.origin + path), removed: [] });
  });

  it.each([
    ["ETag", byContent],
    ["Last-Modified", (body) => ({ "last-modified": new Date(1.7e12 + body.length * 1000).toUTCString() })],
  ])("downloads only the start and what changed, by %s", async (_, validators) => {
    const pages = smallSite();
    const server = await serveSite(pages, { validators });
    await recrawl(server.origin);
    server.take();
    Object.assign(pages, { "/b": page("B, edited", ["/new"]), "/new": page("New") });
    const { paths, notes } = await recrawl(server.origin);
    expect(paths).toEqual([...ALL, "/new"]);
    expect(server.take()).toEqual(["/", "/b", "/new"]);
    expect(notes.join()).toContain("3 pages were not downloaded again");
  });

  it("gives the bytes of a full crawl, whatever happens to the site", async () => {
    const path = fc.constantFrom("/", "/a", "/b", "/c/", "/c/d", "/e?page=2");
    const link = (rel) => path.map((target) => ({ link: `<${target}>; ${rel}` }));
    const headers = fc.oneof(
      fc.constantFrom({}, {}, { "x-robots-tag": "noindex" }, { "x-robots-tag": "nofollow" }),
      fc.constantFrom({ "cache-control": "no-store" }, { refresh: "0; url=/a" }),
      link('rel="canonical"'),
      link('rel="alternate"; hreflang="de"'),
    );
    const head = fc.constantFrom("", "", '<meta name="robots" content="noindex">', '<link rel="canonical" href="/a">');
    const body = fc.tuple(fc.lorem(), fc.array(path), head).map((parts) => page(...parts));
    const edit = fc.oneof(
      fc.record({ body }),
      fc.record({ headers }),
      fc.record({ status: fc.constantFrom(200, 410) }),
    );
    const days = fc.array(fc.array(fc.tuple(path, edit), { maxLength: 4 }), { minLength: 3, maxLength: 3 });
    const pages = {};
    const server = await serveSite(pages);
    let reused = 0;
    async function outcome(name, cache) {
      const options = { out: name, state: `${name}.state`, force: true, crawl: { cache } };
      const { xml, leftOut, findings, changes, notes } = await crawl(server.origin, options);
      reused += Number(notes.join().includes("not downloaded again"));
      return { xml, leftOut, findings, changes, state: textOf(`${name}.state`) };
    }
    const property = fc.asyncProperty(days, async (edits) => {
      for (const name of ["cache", "cached", "cached.state", "full", "full.state"])
        rmSync(name, { recursive: true, force: true });
      for (const name of ["/", "/a", "/b", "/c/", "/c/d", "/e?page=2"])
        pages[name] = { body: page(name, ["/a", "/c/"]) };
      pages["/always"] = page("Always there", Object.keys(pages));
      for (const [day, changes] of [[], ...edits].entries()) {
        setDay(day);
        for (const [name, change] of changes) Object.assign(pages[name], change);
        Object.assign(pages["/"], {
          status: 200,
          headers: {},
          body: pages["/"].body + '<a href="/always">all</a>'.repeat(day === 0),
        });
        expect(await outcome("cached", "cache")).toEqual(await outcome("full", false));
      }
    });
    await fc.assert(property, { seed: 22, numRuns: 15 });
    expect(reused).toBeGreaterThan(30);
  });

  it("gains the same in an audit", async () => {
    const pages = smallSite();
    const server = await serveSite(pages);
    await crawl(server.origin, { crawl: { cache: false } });
    pages["/b"] = { body: pages["/b"], headers: { "x-robots-tag": "noindex" } };
    const run = () => audit(server.origin, { sitemap: "out/sitemap.xml", crawl: { cache: "cache" } });
    const first = await run();
    server.take();
    const second = await run();
    expect(server.take()).toEqual(["/"]);
    expect(second.findings).toEqual(first.findings);
    expect(second.pages).toEqual(first.pages);
    expect(second.findings.map(({ rule }) => rule)).toContain("page-noindex");
  });

  it("gains the same with --verify, and asks for no URL that has left the list", async () => {
    const server = await serveSite(smallSite());
    const verify = (paths) =>
      recrawl(
        paths.map((path) => server.origin + path),
        { verify: true, rules: { "url-lost": "off" } },
      );
    await verify(["/a", "/b", "/c"]);
    server.take();
    expect((await verify(["/b", "/c"])).paths).toEqual(["/b", "/c"]);
    expect(server.take()).toEqual([]);
  });

  it("drops a page once its unavailable_after has passed", async () => {
    const head = '<meta name="robots" content="unavailable_after: 2026-05-30">';
    const server = await serveSite({ ...smallSite(), "/b": page("Offer", [], head) });
    setDay(0);
    expect((await recrawl(server.origin)).paths).toContain("/b");
    setDay(5);
    expect((await recrawl(server.origin)).reasons).toEqual({ "/b": "noindex" });
  });
});

describe("a header on a page that has not changed", () => {
  const NOINDEX = { "x-robots-tag": "noindex" };

  it("counts when it is added, and when it is removed", async () => {
    const pages = smallSite();
    const server = await serveSite(pages);
    await recrawl(server.origin);
    pages["/b"] = { body: pages["/b"], headers: NOINDEX };
    expect((await recrawl(server.origin)).reasons).toEqual({ "/b": "noindex" });
    pages["/b"].headers = {};
    const { paths, notes } = await recrawl(server.origin);
    expect(paths).toEqual(ALL);
    expect(notes.join()).not.toContain("not taken");
  });

  it("still counts when the 304 leaves it out, and that server's 304s are believed no more", async () => {
    const pages = { ...smallSite(), "/b": { body: page("B"), headers: NOINDEX } };
    const server = await serveSite(pages, { repeats: false });
    await recrawl(server.origin);
    const { reasons, notes } = await recrawl(server.origin);
    expect(reasons).toEqual({ "/b": "noindex" });
    expect(notes.join()).toContain("/b leaves out the header x-robots-tag");
    pages["/c"] = { body: pages["/c"], headers: NOINDEX };
    expect((await recrawl(server.origin)).reasons).toEqual({ "/b": "noindex", "/c": "noindex" });
  });
});

describe("validators that cannot be trusted", () => {
  it("are found out before any page is reused", async () => {
    const pages = smallSite();
    const server = await serveSite(pages, { validators: () => ({ etag: '"v1"' }) });
    await recrawl(server.origin);
    Object.assign(pages, { "/": page("New home", ["/a"]), "/c": page("C", ["/d"]), "/d": page("D") });
    const { paths, notes } = await recrawl(server.origin);
    expect(paths).toContain("/d");
    expect(notes.join()).toContain(`it answered 304 Not Modified for ${server.origin}/, which had changed`);
  });

  it("hide a change for ten days at most", async () => {
    const pages = smallSite();
    const server = await serveSite(pages, { validators: () => ({ etag: '"v1"' }) });
    setDay(0);
    await recrawl(server.origin);
    Object.assign(pages, { "/c": page("C", ["/d"]), "/d": page("D") });
    setDay(6);
    await recrawl(server.origin);
    setDay(10);
    expect((await recrawl(server.origin)).paths).toContain("/d");
  });

  it("do not hide a file that was rolled back to an older date", async () => {
    const [pages, dates] = [{ ...smallSite(), "/d": page("D") }, {}];
    const server = await serveSite(pages, { validators: (_, path) => ({ "last-modified": dates[path] ?? LONG_AGO }) });
    await recrawl(server.origin);
    pages["/c"] = page("C", ["/d"]);
    dates["/c"] = "Sun, 01 Jan 2023 00:00:00 GMT";
    expect((await recrawl(server.origin)).paths).toContain("/d");
  });

  it.each([
    ["no-store", () => ({ etag: '"a"', "cache-control": "private, no-store" })],
    ["Vary: *", () => ({ etag: '"a"', vary: "*" })],
    [
      "a date in the second of the reply",
      () => ({ etag: '"65920080-1f4"', "last-modified": LONG_AGO, date: LONG_AGO }),
    ],
    ["the date that Nix gives every file", () => ({ etag: '"1-1f4"', "last-modified": new Date(1000).toUTCString() })],
    ["no validator", () => ({})],
  ])("leave nothing on disk: %s", async (_, validators) => {
    const server = await serveSite(smallSite(), { validators });
    await recrawl(server.origin, { state: false });
    expect(filesIn(".")).toEqual(["out/sitemap.xml"]);
  });
});

describe("the cache", () => {
  const cacheFiles = (folder = "cache") => filesIn(folder).filter((path) => !path.endsWith(".gitignore"));

  it.each([
    ["an option", { images: true }],
    ["a header", { crawl: { header: ["Cookie: member=2"] } }],
  ])("is not used after a change of %s", async (_, options) => {
    const server = await serveSite(smallSite());
    await recrawl(server.origin, { crawl: { header: ["Cookie: member=1"] } });
    server.take();
    await recrawl(server.origin, { ...options, crawl: { header: ["Cookie: member=1"], ...options.crawl } });
    expect(server.take()).toEqual(ALL);
  });

  it("is not used by another release", async () => {
    const server = await serveSite(smallSite());
    const root = fileURLToPath(new URL("../..", import.meta.url));
    for (const part of ["dist/cli", "dist/base"]) cpSync(join(root, part), join("release", part), { recursive: true });
    symlinkSync(join(root, "node_modules"), "release/node_modules", "junction");
    async function downloadsOf(version) {
      writeFileSync("release/package.json", JSON.stringify({ type: "module", version }));
      const args = ["release/dist/cli/main.js", "build", server.origin, "--cache", "cache"];
      await promisify(execFile)(process.execPath, args, { env: {} });
      return server.take();
    }
    await downloadsOf("7.0.0");
    expect(await downloadsOf("7.0.0")).toEqual(["/"]);
    expect(await downloadsOf("7.0.1")).toEqual(ALL);
  });

  it("is replaced after a change of robots.txt", async () => {
    const pages = smallSite();
    const server = await serveSite(pages);
    await recrawl(server.origin);
    pages["/robots.txt"] = "User-agent: Googlebot\nDisallow: /b\n";
    expect((await recrawl(server.origin)).reasons).toEqual({ "/b": "blocked" });
    expect(cacheFiles()).toHaveLength(1);
  });

  it("may be damaged anywhere, or cut short", async () => {
    const server = await serveSite(smallSite());
    const { xml } = await recrawl(server.origin);
    const file = join("cache", cacheFiles()[0]);
    const whole = readFileSync(file, "latin1");
    const damages = [
      whole.replaceAll('/b"', '/x"'),
      whole.slice(0, -40),
      whole.replace("\n", ""),
      "\0\xff\n\t".repeat(99),
      "",
    ];
    for (const damaged of damages) {
      writeFileSync(file, damaged, "latin1");
      expect(await recrawl(server.origin)).toMatchObject({ xml, findings: [], leftOut: [] });
    }
  });

  it("may be shared by crawls that run at once", async () => {
    const server = await serveSite(smallSite());
    const several = () => Promise.all(["one", "two", "three"].map((out) => recrawl(server.origin, { out })));
    for (const { paths } of [...(await several()), ...(await several())]) expect(paths).toEqual(ALL);
    expect(cacheFiles()).toHaveLength(1);
  });

  it("is a note when it cannot be written", async () => {
    const server = await serveSite(smallSite());
    writeFileSync("cache", "a file");
    const { paths, notes } = await recrawl(server.origin);
    expect(paths).toEqual(ALL);
    expect(notes.join()).toMatch(/cannot be written.*--no-cache/);
  });

  it("lies in the user's cache folder, ignored by git and without secrets, unless --no-cache is given", async () => {
    const server = await serveSite(smallSite());
    const home = process.cwd();
    const address = server.origin.replace("//", "//me:hunter2@");
    const run = (...flags) =>
      cli(["build", address, "--header", "X-Key: sesame", ...flags], { env: { XDG_CACHE_HOME: home } });
    await run("--no-cache");
    expect(filesIn(home)).toEqual([]);
    await run();
    expect(textOf("sitemapsmith/crawls/.gitignore")).toBe("*\n");
    expect(textOf(cacheFiles(home)[0])).not.toMatch(/hunter2|sesame|Basic/);
    server.take();
    expect(await run()).toMatchObject({ code: 0 });
    expect(server.take()).toEqual(["/"]);
  });
});
