import { submit } from "sitemapsmith";
import { expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { useEnvironment } from "../support/client.js";
import { deployedSite } from "../support/deployed-site.js";
import { fakeBing, fakeIndexNow } from "../support/engines.js";
import { html, textOf, writeFiles } from "../support/folder.js";
import { fakeGoogle } from "../support/google.js";

/** A site and all three engines. The endpoints are in the config file, so that no run can do without them. */
async function setUp({ config, sitemaps } = {}) {
  const site = await deployedSite();
  const indexnow = await fakeIndexNow({ key: "indexnow-key" });
  const google = await fakeGoogle({ properties: { [site.where.site]: "siteOwner" }, sitemaps });
  const bing = await fakeBing({ key: "bing-secret", site: site.where.site });
  const env = { INDEXNOW_KEY: "indexnow-key", GOOGLE_ACCESS_TOKEN: google.token, BING_API_KEY: "bing-secret" };
  useEnvironment(env);
  const endpoints = {
    indexnowEndpoint: indexnow.endpoint,
    googleEndpoint: google.endpoint,
    bingEndpoint: bing.endpoint,
  };
  const settings = config?.(site) ?? site.where;
  writeFiles(site.root, { "sitemapsmith.config.json": JSON.stringify({ ...settings, submit: endpoints }) });
  return {
    site,
    indexnow,
    bing,
    run: (line, changes) => cli(line.split(" "), { cwd: site.root, env: { ...env, ...changes } }),
    call: (options) => submit({ ...site.where, ...endpoints, ...options }),
    calls: () => [indexnow, google, bing].map(({ requests }) => requests.length),
  };
}

test("the config's build section locates the sitemap, and each engine gets a line", async () => {
  const config = ({ where }) => ({ site: where.site, build: { sources: ["dist"], name: "map.xml" } });
  const { site, run } = await setUp({ config });
  writeFiles(site.where.out, { "index.html": html(), "a.html": html({ title: "A" }) });
  expect((await run("build")).code).toBe(0);
  site.deploy();
  expect(await run("submit --indexnow --google --bing --all --wait")).toMatchObject({
    code: 0,
    stdout: `IndexNow: sent 2 URLs\nGoogle: submitted ${site.origin}/map.xml to ${site.origin}/\nBing: submitted ${site.origin}/map.xml\n`,
    stderr: "",
  });
  expect((await run("submit --indexnow")).stdout).toBe("IndexNow: no changes to send (--all sends every URL)\n");
});

test("one engine's refusal does not stop the others, and exits with 1", async () => {
  const { site, indexnow, run } = await setUp();
  await site.build([]);
  await site.publish(["/a"]);
  indexnow.replies.push([403]);
  const { code, stdout, stderr } = await run("submit --indexnow --google --bing --json --debug", {
    BING_API_KEY: "wrong-secret",
  });
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    ok: false,
    indexnow: { pending: 1, error: { code: "refused" } },
    google: { property: site.where.site },
    bing: { error: { code: "refused" } },
  });
  expect(stderr).toMatch(
    /^error: IndexNow does not accept the key.*\n {2}hint: .*\nerror: Bing does not know the key.*\n {2}hint: .*\n$/,
  );
  expect(stdout + stderr).not.toContain("secret");
});

test("an engine that cannot run does not stop the others, and exits with 2", async () => {
  const { site, run } = await setUp();
  await site.publish(["/a"]);
  expect(await run("submit --google --bing", { GOOGLE_ACCESS_TOKEN: "" })).toMatchObject({
    code: 2,
    stdout: `Bing: submitted ${site.origin}/sitemap.xml\n`,
    stderr: expect.stringContaining("Google needs credentials"),
  });
});

test("a sitemap with errors goes to Google and Bing only with --force", async () => {
  const { site, run, call, calls } = await setUp();
  await site.publish([{ loc: "/a", lastmod: "2025-01-01" }]);
  writeFiles(site.live, { "sitemap.xml": textOf(site.live, "sitemap.xml").replace("2025-01-01", "yesterday") });
  const { code, stderr } = await run("submit --google --bing");
  expect([code, calls()]).toEqual([1, [0, 0, 0]]);
  expect(stderr.match(/\[lastmod-invalid\]|has 1 error|--force/g)).toEqual([
    "[lastmod-invalid]",
    "has 1 error",
    "--force",
  ]);
  expect((await call({ bing: true, rules: { "lastmod-invalid": "warning" } })).ok).toBe(true);
  expect((await call({ google: true, bing: true, force: true })).ok).toBe(true);
  expect(calls()).toEqual([0, 2, 2]);
});

test("a sitemap that is not deployed is not submitted", async () => {
  const { site, call, calls } = await setUp();
  await site.build(["/a"]);
  expect((await call({ bing: true })).bing.error.message).toContain("404");
  expect(calls()).toEqual([0, 0, 0]);
});

test("a dry run shows what would be sent, and which key is missing", async () => {
  const { site, run, calls } = await setUp();
  await site.build([]);
  await site.build(["/a"]);
  const sitemap = `${site.origin}/sitemap.xml`;
  expect(await run("submit --indexnow --google --bing --dry-run", { BING_API_KEY: "" })).toMatchObject({
    code: 0,
    stdout: `IndexNow: would send 1 URL\n  ${site.origin}/a\nGoogle: would submit ${sitemap} to the matching property\nBing: would submit ${sitemap}\n`,
    stderr: "A real run would fail: Bing needs a key, and BING_API_KEY is not set.\n",
  });
  expect([calls(), site.requests]).toEqual([[0, 0, 0], []]);
});

test("--status shows when Google read each sitemap, and sends nothing", async () => {
  const read = {
    path: "https://e.test/a.xml",
    lastDownloaded: "2025-03-01T08:30:00.123Z",
    errors: "1",
    warnings: "1200",
  };
  const { site, run, calls } = await setUp({
    sitemaps: { "": [read, { path: "https://e.test/\u001b[2J.xml", isPending: true }] },
  });
  expect((await run("submit --indexnow --google --bing --status")).stdout.split("\n")).toEqual([
    `Google: 2 sitemaps in ${site.origin}/`,
    "  https://e.test/a.xml",
    "    last read 2025-03-01 08:30 UTC, 0 URLs, 1 error, 1,200 warnings",
    "  https://e.test/\\u001b[2J.xml",
    "    never read, pending, 0 URLs, 0 errors, 0 warnings",
    "",
  ]);
  expect(calls()).toEqual([0, 2, 0]);
});

test.each([
  [{}, "No search engine is named"],
  [{ google: true, urls: ["/a"] }, "only for --indexnow"],
  [{ bing: true, all: true }, "only for --indexnow"],
  [{ indexnow: true, all: true, urls: ["/a"] }, "cannot be combined"],
  [{ indexnow: true, wait: -1 }, "--wait cannot be"],
  [{ indexnow: true, indexnowEndpoint: "engine.test" }, "not an http(s) address"],
])("%j is refused before anything is sent", async (options, message) => {
  const { site, call, calls } = await setUp();
  await site.publish(["/a"]);
  await expect(call(options)).rejects.toMatchObject({ code: "usage", message: expect.stringContaining(message) });
  expect(calls()).toEqual([0, 0, 0]);
});
