import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";
import { paths, SITE } from "../support/build.js";
import { cli, startCli } from "../support/cli.js";
import { filesIn, folder, html, locsIn, textOf, writeFiles } from "../support/folder.js";

const EXAMPLE = fileURLToPath(new URL("../../examples/site", import.meta.url));
const noindex = html({ head: '<meta name="robots" content="noindex">' });

test("the summary says what was listed, written and left out, and what comes next", async () => {
  const cwd = folder({ "dist/index.html": html(), "dist/draft.html": noindex });
  const { code, stdout, stderr } = await cli(["build", "dist", "--site", SITE, "--explain", "--state", "s"], { cwd });
  expect([code, stderr]).toEqual([0, ""]);
  expect(stdout.replaceAll("\\", "/").split("\n")).toEqual([
    "Left out as noindex:",
    expect.stringMatching(/^ {2}dist\/draft\.html: .*noindex/),
    "",
    `Listed 1 URL in ${SITE}/sitemap.xml`,
    "  Files     dist/sitemap.xml (1 URL, 190 B, written)",
    "  Left out  1 noindex",
    "  Dates     no URL has a lastmod",
    "  Changes   first build, with nothing to compare",
    "  State     s",
    expect.stringContaining("No true date is known for 1 page"),
    expect.stringMatching(/^Next: .*--robots/),
    "",
  ]);
});

test("the submit command that the summary gives finds the build's changes", async () => {
  const cwd = folder({ "dist/index.html": html() });
  const run = (words) => cli(words, { cwd, env: { INDEXNOW_KEY: "0123456789abcdef" } });
  const build = ["build", "dist", "--site", SITE, "--name", "map.xml", "--robots"];
  await run(build);
  writeFiles(cwd, { "dist/new.html": html() });
  const command = /sitemapsmith (submit .*)/.exec((await run(build)).stdout)[1];
  expect((await run([...command.split(" "), "--dry-run"])).stdout).toContain(`${SITE}/new.html`);
});

test("the example site has two languages with translated slugs, and images", async () => {
  const cwd = folder();
  const { stdout } = await cli(
    ["build", EXAMPLE, "--site", "https://example.com", "--out", ".", "--images", "--json"],
    { cwd },
  );
  expect(JSON.parse(stdout)).toMatchObject({
    urls: 6,
    skipped: { noindex: 1, "not-canonical": 1, "error-page": 1 },
    findings: [],
  });
  expect(textOf(cwd, "sitemap.xml")).toMatch(/first-firing\.html<.*vase\.svg.*"it" href="[^"]*prima-cottura\.html"/);
});

test("with --out -, stdout holds only the sitemap and nothing is stored", async () => {
  const cwd = folder();
  const { stdout, stderr } = await cli(["build", "-", "--out", "-"], { cwd, input: `${SITE}/a\nftp://b\n` });
  expect(stdout).toMatch(/^<\?xml.*<\/urlset>\n$/s);
  expect(stderr).toMatch(/warning: stdin:2: .*\[loc-invalid\].*Listed 1 URL/s);
  expect(filesIn(cwd)).toEqual([]);
});

test("a closed pipe ends quietly", async () => {
  const { child, done } = startCli(["build", "-", "--site", SITE, "--out", "-"], { input: paths(40_000).join("\n") });
  child.stdout.once("data", () => child.stdout.destroy());
  expect(await done).toMatchObject({ code: 0, stderr: expect.not.stringContaining("EPIPE") });
});

test("terminal escapes in the input are shown as text", async () => {
  const { stdout, stderr } = await cli(["build", "-", "--site", SITE, "--explain"], {
    input: '"/a"\n{"loc":"/\\u001b[2Jb"}\n',
  });
  expect(stderr).toContain("\\u001b[2Jb");
  expect(stdout + stderr).not.toContain("\x1b");
});

test("a refusal exits with 1, and is JSON under --json", async () => {
  const { code, stdout } = await cli(["build", "-", "--site", SITE, "--strict", "--json"], { input: "/a\nftp://b\n" });
  expect([code, JSON.parse(stdout)]).toMatchObject([
    1,
    { error: { code: "strict" }, findings: [{ severity: "error", line: 2 }] },
  ]);
});

test("with a key set, the IndexNow key file is written and the key is not shown", async () => {
  const cwd = folder({ "urls.txt": `${SITE}/a` });
  const key = "0123456789abcdef";
  const { stdout, stderr } = await cli(["build", "urls.txt", "--json"], { cwd, env: { INDEXNOW_KEY: key } });
  expect(textOf(cwd, `${key}.txt`)).toBe(key);
  expect(stdout + stderr).not.toContain(key);
});

test.each([
  ["a mistyped command", ["biuld"], "Did you mean build?"],
  ["a mistyped flag", ["build", "dist", "--gzpi"], "Did you mean --gzip?"],
  ["a mistyped choice", ["build", "dist", "--url-style", "claen"], 'Did you mean "clean"?'],
  ["a missing folder", ["build", "dsit", "--site", SITE], "Cannot read dsit: no such file or folder"],
  ["no --site", ["build", "dist"], "--site https://example.com"],
  ["--site without a scheme", ["build", "dist", "--site", "e.test"], "--site https://e.test"],
  ["a file for --out", ["build", "dist", "--site", SITE, "--out", "map.xml"], "--name"],
  ["an output that cannot be made", ["build", "dist", "--site", SITE, "--out", "dist/index.html/x"], "Cannot write"],
])("%s exits with 2 and a way out", async (_, args, message) => {
  const cwd = folder({ "dist/index.html": html() });
  const { code, stdout, stderr } = await cli(args, { cwd });
  expect([code, stdout, stderr]).toEqual([2, "", expect.stringContaining(message)]);
  expect(stderr).not.toMatch(/^ +at /m);
  expect(filesIn(cwd)).toEqual(["dist/index.html"]);
});

test("no source, and no built site to find, exits with 2 and a way out", async () => {
  const { code, stdout, stderr } = await cli(["build"], { cwd: folder({ "notes.md": "" }) });
  expect([code, stdout, stderr]).toEqual([2, "", expect.stringContaining("There is no source")]);
});

describe.each(["build", "check", "audit"])("%s of a path that is not there", (command) => {
  test.each([
    ["shop.example.de/it", "https://shop.example.de/it"],
    ["localhost:3000", "http://localhost:3000"],
    ["products.csv", undefined],
    ["sitemap.xml.gz", undefined],
  ])("takes %s for the address %s", async (path, address) => {
    const { code, stderr } = await cli([command, path]);
    expect([code, /scheme too: (\S+)/.exec(stderr)?.[1]]).toEqual([2, address]);
  });
});

describe("the config file", () => {
  test("takes true for a flag whose value is optional", async () => {
    const config = { site: SITE, submit: { indexnow: true, wait: true, dryRun: true } };
    const cwd = folder({ "sitemapsmith.config.json": JSON.stringify(config) });
    expect(await cli(["submit", "/a"], { cwd })).toMatchObject({ code: 0 });
  });

  test("in TypeScript takes functions, and flags win over it", async () => {
    const cwd = folder({
      "sitemapsmith.config.ts": `import { defineConfig, type Entry } from "sitemapsmith";
        setInterval(() => {}, 1000);
        export default defineConfig({
          site: new URL("https://wrong.test"),
          out: "public",
          build: { sources: [async () => ["/a", "/b"]], transform: (entry: Entry) => (entry.loc.endsWith("b") ? null : entry) },
        });`,
    });
    expect((await cli(["build", "--site", SITE], { cwd })).code).toBe(0);
    expect(locsIn(textOf(cwd, "public/sitemap.xml"))).toEqual([`${SITE}/a`]);
  });

  test.for(["ts", "mjs"])("in .%s imports the app's modules, which use the paths of tsconfig.json", async (ending) => {
    const cwd = folder({
      "tsconfig.json": '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }',
      "src/db.ts": 'export const rows: string[] = ["/bowl"];',
      "src/products.ts": 'export { rows as products } from "@/db";',
      [`sitemapsmith.config.${ending}`]: `import { products } from "./src/products.ts";
        export default { site: "${SITE}", build: { sources: [products] } };`,
    });
    expect(await cli(["build"], { cwd })).toMatchObject({ code: 0 });
    expect(locsIn(textOf(cwd, "sitemap.xml"))).toEqual([`${SITE}/bowl`]);
  });

  test("loads beside a tsconfig.json that extends a file which is not there yet", async () => {
    const cwd = folder({
      "tsconfig.json": '{ "extends": "./.svelte-kit/tsconfig.json" }',
      "sitemapsmith.config.ts": `export default { site: "${SITE}", build: { sources: [["/bowl"]] } };`,
    });
    expect(await cli(["build"], { cwd })).toMatchObject({ code: 0 });
  });

  test("with a source that never ends is named as the cause", async () => {
    const config = `export default { site: "${SITE}", build: { sources: [() => new Promise(() => {})] } };`;
    const { code, stderr } = await cli(["build"], { cwd: folder({ "sitemapsmith.config.mjs": config }) });
    expect([code, stderr]).toEqual([2, expect.stringContaining("never settled")]);
  });

  test("in JSON may be UTF-16, with comments and a trailing comma", async () => {
    const json = `\ufeff{\r\n// Production\r\n"site": "${SITE}/café", "build": { "sources": ["urls.txt"], "exclude": "b", },\r\n}`;
    const cwd = folder({ "sitemapsmith.config.json": Buffer.from(json, "utf16le"), "urls.txt": "/a\n/b" });
    await cli(["build"], { cwd });
    expect(locsIn(textOf(cwd, "sitemap.xml"))).toEqual([`${SITE}/caf%C3%A9/a`]);
  });

  test.each([
    ['{ "sitte": "x" }', 'Did you mean "site"?'],
    ['{ "build": { "max-urls": 5 } }', 'Did you mean "maxUrls"?'],
    ['{ "gzip": true }', 'Move it into the "build" section.'],
    ['{ "build": { "concurrency": 2 } }', 'Move it into "crawl".'],
    ['{ "crawl": { "maxPages": "many" } }', '"crawl.maxPages" must be a whole number, not "many"'],
    ['{ "build": { "sources": "dist" } }', "sources must be a list"],
    ['{\n"crawl": {\n"header": secret\n}\n}', "not valid JSON on line 3"],
    ['{\n// Staging\n"gzip": true,\n"header": secret\n}', "not valid JSON on line 4"],
    ['{\n"site": "x",\n', "it ends too early"],
    ["[]", "does not hold an object"],
  ])("%s is refused", async (config, message) => {
    const { code, stderr } = await cli(["build"], { cwd: folder({ "sitemapsmith.config.json": config }) });
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
    expect(stderr).not.toContain("secret");
  });
});
