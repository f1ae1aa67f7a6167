import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { audit } from "sitemapsmith";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { cli, startCli } from "./cli.js";
import { useEnvironment } from "./client.js";
import { filesIn, folder, html, writeFiles } from "./folder.js";
import { crawled, fakeGoogle, GCLOUD_PROJECT, GCLOUD_TOKEN, GOOGLE_ACCOUNT, googleError, rpcError } from "./google.js";
import { findingsIn, indexedIn, SITE, siteWith, storyIn } from "./google-site.js";

const DOMAIN = "sc-domain:shop.test";
const INDEXED = crawled("PASS", "Submitted and indexed");
const NOT_INDEXED = crawled("NEUTRAL", "Crawled - currently not indexed");
const HOME_SHOWN = [[`${SITE}/`, 5, 50]];
const FIXTURE = new URL("../fixtures/google-answers-1.json", import.meta.url);

const numbered = (section, count) => Array.from({ length: count }, (_, at) => `/${section}/${at}/`);
const notesOf = ({ notes }) => notes.join("\n");

function setTime(time) {
  vi.useFakeTimers({ toFake: ["Date"], now: new Date(time) });
  onTestFinished(() => void vi.useRealTimers());
}

/** What `audit --google` promises. `afterEach` is given the fake's exchanges when a test ends. */
export function googleContract(afterEach = () => {}) {
  async function setUp(pages, { index = {}, ...world } = {}) {
    const site = siteWith(pages);
    const byUrl = Object.fromEntries(Object.entries(index).map(([path, status]) => [encodeURI(SITE + path), status]));
    const google = await fakeGoogle({
      properties: { [DOMAIN]: "siteFullUser" },
      traffic: HOME_SHOWN,
      index: byUrl,
      ...world,
    });
    onTestFinished(() => afterEach(google.exchanges));
    useEnvironment({ GOOGLE_APPLICATION_CREDENTIALS: google.keyFile() });
    const state = join(folder(), "google.json");
    const run = (options) =>
      audit(site.root, { site: SITE, google: true, googleEndpoint: google.endpoint, googleState: state, ...options });
    /** The paths inspected since the last call. */
    const asked = () => google.inspected.splice(0).map(({ url }) => decodeURI(url.slice(SITE.length)));
    const args = ["audit", site.root, "--site", SITE, "--google", "--google-endpoint", google.endpoint];
    return { site, google, state, run, asked, args, index: byUrl };
  }

  test("pages that Google has shown count as indexed, and the others are inspected", async () => {
    setTime("2026-03-01T20:00:00Z");
    const index = {
      "/größe/": crawled("PASS", "Submitted and indexed", { googleCanonical: `${SITE}/größe/` }),
      "/thin/": NOT_INDEXED,
      "/twin/": crawled("NEUTRAL", "Duplicate, Google chose different canonical than user", {
        googleCanonical: `${SITE}/`,
      }),
      "/was-down/": crawled("FAIL", "Server error (5xx)", { pageFetchState: "SERVER_ERROR", lastCrawlTime: undefined }),
    };
    const traffic = [...HOME_SHOWN, [`${SITE}/#offers`, 2, 30]];
    const { run, asked, google } = await setUp([...Object.keys(index), "/fresh/"], { index, traffic });
    const result = await run();
    expect(asked().sort()).toEqual(["/fresh/", "/größe/", "/thin/", "/twin/", "/was-down/"]);
    expect(indexedIn(result)).toEqual({
      "/": true,
      "/größe/": true,
      "/thin/": false,
      "/twin/": false,
      "/was-down/": false,
      "/fresh/": false,
    });
    expect(findingsIn(result)).toEqual([
      "google-canonical /twin/",
      "google-not-indexed /fresh/",
      "google-not-indexed /thin/",
      "google-not-indexed /was-down/",
    ]);
    const about = (path) => result.findings.find(({ url }) => url === SITE + path);
    expect(about("/thin/")).toMatchObject({ severity: "warning", value: "Crawled - currently not indexed", line: 5 });
    expect(about("/thin/").message).toContain("Last crawled 2026-02-20, as of 2026-03-01.");
    expect(about("/twin/").target).toBe(`${SITE}/`);
    expect(about("/fresh/").message).toContain("Never crawled");
    expect(about("/was-down/").message).not.toContain("crawled");
    expect(result.pages.find(({ url }) => url === `${SITE}/thin/`).lastCrawled).toBe("2026-02-20T04:05:06Z");
    expect(storyIn(result, "/").traffic).toEqual({
      clicks: 7,
      impressions: 50,
      source: "search-analytics",
      from: "2026-02-02",
      to: "2026-03-01",
    });
    expect(notesOf(result)).not.toContain("sample");
    expect(new Set(google.exchanges.map(({ scope }) => scope))).toEqual(
      new Set(["https://www.googleapis.com/auth/webmasters.readonly"]),
    );
  });

  test("Search Analytics is read past its first 25,000 rows", async () => {
    const filler = numbered("x", 25_000).map((path) => [`https://m.shop.test${path}`, 1, 1]);
    const { run, asked, google } = await setUp([], { traffic: [...filler, ...HOME_SHOWN] });
    expect(indexedIn(await run())).toEqual({ "/": true });
    expect(asked()).toEqual([]);
    expect(google.exchanges.slice(1).map(({ body }) => JSON.parse(body).startRow)).toEqual([0, 25_000, 25_001]);
  });

  test("inspections go to recent pages, then evenly to each section, at under 600 a minute", async () => {
    setTime("2026-03-01T20:00:00Z");
    const old = [...numbered("shop", 30), ...numbered("blog", 8), "/help/0/"].map((path) => [path, "2024-05-06"]);
    const { run, asked, google } = await setUp({ ...Object.fromEntries(old), "/shop/new/": "2026-02-27" });
    const result = await run({ maxInspections: 9 });
    expect(google.inspected.at(-1).at - google.inspected[1].at).toBeGreaterThan(550);
    const paths = asked();
    expect(paths[0]).toBe("/shop/new/");
    const count = (section) => paths.filter((path) => path.startsWith(section)).length;
    expect(["/shop/", "/blog/", "/help/"].map(count)).toEqual([4, 4, 1]);
    expect(result.indexing.google).toMatchObject({
      shown: 1,
      answered: 9,
      unanswered: 31,
      remaining: 31,
      stoppedBy: "limit",
    });
    expect(result.indexing.funnel.total.indexed).toEqual({ yes: 1, no: 9, unknown: 31 });
    expect(notesOf(result)).toContain("rests on a sample");
  });

  test("a page that is new in the sitemap goes first, then one that changed, then those never asked about", async () => {
    setTime("2026-03-01T20:00:00Z");
    const pages = Object.fromEntries(numbered("a", 12).map((path) => [path, "2024-05-06"]));
    const { run, asked, site } = await setUp(pages);
    await run({ maxInspections: 2 });
    const [changed, same] = asked();
    site.rewrite({ ...pages, [changed]: "2026-03-02", "/a/undated/": undefined });
    setTime("2026-03-02T20:00:00Z");
    await run({ maxInspections: 0 });
    await run({ maxInspections: 3 });
    const paths = asked();
    expect(paths.slice(0, 2)).toEqual(["/a/undated/", changed]);
    expect(paths).not.toContain(same);
  });

  test("a page whose fault the audit sees is inspected last, and gets no second finding", async () => {
    const { run, asked, site } = await setUp(["/a/", "/b/", "/c/"], { index: { "/b/": INDEXED, "/c/": INDEXED } });
    writeFiles(site.root, { "a/index.html": html({ head: '<meta name="robots" content="noindex">' }) });
    expect(findingsIn(await run())).toEqual(["page-noindex /a/"]);
    expect(asked().at(-1)).toBe("/a/");
  });

  test("the day's quota ends at 2,000, and returns at midnight Pacific time", async () => {
    const { run, asked, state } = await setUp(numbered("a", 5));
    const quota = { [DOMAIN]: { day: "2026-07-01", spent: 1998 } };
    writeFileSync(state, JSON.stringify({ format: "sitemapsmith-google", version: 1, quota, answers: [], seen: "" }));
    setTime("2026-07-01T20:00:00Z");
    const result = await run();
    const first = asked();
    expect(first).toHaveLength(2);
    expect(notesOf(result)).toContain("is used up, and 3 URLs are still due");
    setTime("2026-07-02T06:59:00Z");
    await run();
    expect(asked()).toEqual([]);
    setTime("2026-07-02T07:00:00Z");
    expect((await run()).indexing.google).toMatchObject({ answered: 5, inspected: 3, remaining: 0 });
    expect([...first, ...asked()].sort()).toEqual(numbered("a", 5));
  });

  test("a quota that something else has used up is no failure, and no secret is stored", async () => {
    const { google, args } = await setUp(numbered("a", 30), { quota: 2 });
    const cwd = folder();
    const { code, stdout } = await cli(args, { cwd, env: { GOOGLE_APPLICATION_CREDENTIALS: google.keyFile() } });
    expect(code).toBe(0);
    expect(stdout).toContain("28 URLs are still due");
    expect(google.exchanges.filter(({ status }) => status === 429).length).toBeLessThan(17);
    expect(filesIn(cwd)).toEqual([".sitemapsmith/www.shop.test.google.json"]);
    const stored = readFileSync(join(cwd, filesIn(cwd)[0]), "utf8");
    expect(JSON.parse(stored).answers).toHaveLength(2);
    expect(stored + stdout).not.toMatch(/ya29|PRIVATE KEY/);
  });

  test("a spent quota of Search Analytics leaves the remembered answers", async () => {
    const { run, google } = await setUp(["/a/"]);
    await run();
    google.replies.push(null, null, ...Array(4).fill(googleError(403, "quotaExceeded")));
    const result = await run();
    expect(indexedIn(result)).toEqual({ "/": undefined, "/a/": false });
    expect(notesOf(result)).toContain("Run it again in 15 minutes");
  });

  test("Ctrl-C keeps the answers so far, and the next run goes on", async () => {
    const { google, state, args, run, asked } = await setUp(numbered("a", 60));
    const env = { GOOGLE_APPLICATION_CREDENTIALS: google.keyFile() };
    const { child, done } = startCli([...args, "--google-state", state], { env });
    await vi.waitUntil(() => google.inspected.length >= 4, { timeout: 30_000 });
    child.kill("SIGINT");
    const { code, stderr } = await done;
    expect(code).toBe(130);
    expect(stderr).toContain("answers so far are kept");
    expect(stderr).not.toContain("error");
    const kept = JSON.parse(readFileSync(state, "utf8")).answers.map(({ url }) => url.slice(SITE.length));
    expect(kept).toEqual(expect.arrayContaining(asked().slice(0, 2)));
    await run({ maxInspections: 3 });
    expect(asked().filter((path) => !kept.includes(path))).toHaveLength(3);
  });

  test("two audits at once ask for each URL once", async () => {
    const { run, asked } = await setUp(numbered("a", 3));
    await Promise.all([run(), run()]);
    expect(asked().sort()).toEqual(numbered("a", 3));
  });

  test("answers say their age, and are renewed after a week, or a month if indexed", async () => {
    const { run, asked } = await setUp(["/in/", "/out/"], { index: { "/in/": INDEXED, "/out/": NOT_INDEXED } });
    const on = async (day) => {
      setTime(`${day}T20:00:00Z`);
      return { result: await run(), paths: asked().sort() };
    };
    await on("2026-03-01");
    const { result, paths } = await on("2026-03-07");
    expect(paths).toEqual([]);
    expect(result.findings[0].message).toContain("as of 2026-03-01 (6 days ago)");
    expect(notesOf(result)).toContain("The oldest is of 2026-03-01 (6 days ago)");
    expect((await on("2026-03-08")).paths).toEqual(["/out/"]);
    expect((await on("2026-03-31")).paths).toEqual(["/in/", "/out/"]);
  });

  test("a page that Google has shown since is no longer called not indexed", async () => {
    const traffic = [...HOME_SHOWN];
    const { run } = await setUp(["/a/"], { traffic });
    setTime("2026-03-01T20:00:00Z");
    await run();
    traffic.push([`${SITE}/a/`, 0, 3]);
    setTime("2026-05-01T20:00:00Z");
    const result = await run({ maxInspections: 0 });
    expect([indexedIn(result)["/a/"], result.findings]).toEqual([true, []]);
  });

  test("a URL for which Google fails or has no verdict stays unknown, and is asked for again", async () => {
    const index = { "/a/": () => rpcError(500, "INTERNAL"), "/b/": { verdict: "VERDICT_UNSPECIFIED" }, "/c/": INDEXED };
    const { run, asked } = await setUp(Object.keys(index), { index });
    const result = await run();
    expect(indexedIn(result)).toEqual({ "/": true, "/a/": undefined, "/b/": undefined, "/c/": true });
    expect(notesOf(result)).toContain("2 inspections failed");
    asked();
    await run();
    expect(asked().sort()).toEqual(["/a/", "/b/"]);
  });

  test("an outage of Google ends the inspections before the quota does", async () => {
    const pages = numbered("a", 40);
    const { run, asked } = await setUp(pages, {
      index: Object.fromEntries(pages.map((path) => [path, () => rpcError(500, "INTERNAL")])),
    });
    expect((await run()).indexing.google).toMatchObject({ stoppedBy: "failures", remaining: 40 });
    expect(asked().length).toBeLessThan(27);
  });

  test("a token that expires on the way loses no answer", async () => {
    const { run, google, state } = await setUp(numbered("a", 5));
    google.replies.push(...Array(7).fill(null), ...Array(3).fill(googleError(401, "authError")));
    await expect(run()).rejects.toMatchObject({ code: "refused", hint: expect.stringContaining("get a new one") });
    expect(JSON.parse(readFileSync(state, "utf8")).answers).toHaveLength(2);
  });

  test("a URL-prefix property is asked only about its own URLs", async () => {
    const property = `${SITE}/blog/`;
    const { run, asked } = await setUp(["/blog/a/", "/b/"], { properties: { [property]: "siteOwner" }, traffic: [] });
    expect(notesOf(await run({ property }))).toContain("not asked about 2 listed URLs outside");
    expect(asked()).toEqual(["/blog/a/"]);
  });

  test("a token from gcloud names its project, and the site's headers stay with the site", async () => {
    const { run, google } = await setUp(["/a/"], { properties: { [`${SITE}/`]: "siteOwner" } });
    useEnvironment({ GOOGLE_ACCESS_TOKEN: GCLOUD_TOKEN, GOOGLE_CLOUD_QUOTA_PROJECT: GCLOUD_PROJECT });
    const result = await run({ crawl: { header: ["Cookie: a=b"] } });
    expect(result.indexing.google).toMatchObject({ property: `${SITE}/`, inspected: 1 });
    expect(google.requests.filter(({ headers }) => headers.cookie)).toEqual([]);
  });

  test.each([
    ["no credentials", { env: {} }, "Set GOOGLE_APPLICATION_CREDENTIALS"],
    ["a token with no project", { env: { GOOGLE_ACCESS_TOKEN: GCLOUD_TOKEN } }, "set GOOGLE_CLOUD_QUOTA_PROJECT"],
    ["no property", { properties: {} }, `Add ${GOOGLE_ACCOUNT} as a Full user`],
    ["a property that is not the account's", { property: SITE }, "must match to the letter"],
    ["another site's property", { property: "sc-domain:other.test" }, "Correct --property"],
    ["a token of another scope", { reply: googleError(403, "insufficientPermissions") }, "webmasters.readonly"],
  ])("with %s, the refusal says what to do", async (_, { env, property, reply, ...world }, hint) => {
    const { run, google } = await setUp(["/a/"], world);
    if (env) useEnvironment(env);
    if (reply) google.replies.push(null, reply);
    await expect(run({ property })).rejects.toMatchObject({ hint: expect.stringContaining(hint) });
  });

  describe("the file of answers", () => {
    test("of format version 1 opens whole", async () => {
      setTime("2026-03-02T20:00:00Z");
      const { run, asked, state } = await setUp({
        "/größe/": "2026-01-15",
        "/thin/": undefined,
        "/twin/": undefined,
        "/fresh/": undefined,
      });
      copyFileSync(FIXTURE, state);
      const result = await run();
      expect(asked()).toEqual([]);
      expect(findingsIn(result)).toEqual([
        "google-canonical /twin/",
        "google-not-indexed /fresh/",
        "google-not-indexed /thin/",
      ]);
      expect(JSON.parse(readFileSync(state, "utf8"))).toEqual(JSON.parse(readFileSync(FIXTURE, "utf8")));
    });

    test.each([
      ["is cut short", (text) => text.slice(0, 300), "is damaged"],
      ["is something else", () => '{"name":"shop"}', "not a file of Google's answers"],
      ["is of a later version", (text) => text.replace('"version":1', '"version":2'), "format version 2"],
    ])("that %s is refused and left as it is", async (_, change, message) => {
      const { run, state, google } = await setUp(["/a/"]);
      const text = change(readFileSync(FIXTURE, "utf8"));
      writeFileSync(state, text);
      await expect(run()).rejects.toMatchObject({ code: "state", message: expect.stringContaining(message) });
      expect([readFileSync(state, "utf8"), google.requests]).toEqual([text, []]);
    });
  });
}
