// Plain lines of a large file take a quicker way. Each test holds it against the same file, spelt so that none is plain.
import { hash } from "node:crypto";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { check } from "sitemapsmith";
import { describe, expect, test } from "vitest";
import { project, SITE } from "../support/build.js";
import { folder, textOf, writeFiles } from "../support/folder.js";
import { mixed } from "../support/mixed.js";

const ROWS = 5000;
const ROBOTS = "User-agent: *\nDisallow: /shop/private/\n";
const url = (at, middle = "") => `${SITE}/shop/${middle}a-long-name-so-that-few-rows-fill-a-block-${at}`;
const PATHS = ["private/", "drafts/", "/", "undefined/", ".well-known/", "../", "a.b/", "%C3%BC%20/", "%c3%bc%20/"]
  .concat("ü /", "%7E/", "~/", "%5Bid%5D/", "a;jsessionid=1/", "it's/", "a#", `${"x".repeat(2048)}/`)
  .map((middle) => (at) => ({ url: url(at % 50, middle) }));
const DATES = ["2025-02-30", "2024-02-29", "2999-01-01", "1969-01-01", "2025-03-01T08:00Z", "2025-03-01T08:00:00"]
  .concat("2025-03-01T08:00:00.25+02:00", "2025-03-01T25:00:00Z", "2025-03", undefined)
  .map((lastmod) => (at) => ({ url: url(at), lastmod }));
const ODD = [
  ...PATHS,
  ...DATES,
  (_, other) => ({ url: url(other) }),
  (at) => ({ url: `${SITE}/outside/${at}` }),
  (at) => ({ url: `${SITE}.other.test/shop/${at}` }),
  (at) => ({ url: url(at), lastmod: "2025-01-01", changefreq: at % 3 ? "daily" : "often" }),
  (at) => ({ url: url(at), changefreq: "never", priority: [0, 0.5, 0.85, 1, 1.5][at % 5] }),
];
const rows = (seed) =>
  mixed(seed, ROWS, (at) => ({ url: url(at), lastmod: `2025-0${1 + (at % 9)}-11T08:00:00Z` }), ODD);
const jsonLines = (list) => list.map((row) => `${JSON.stringify(row)}\n`).join("");

describe("a build gives the same files, state and findings from plain lines as from others", () => {
  async function built(name, text, options) {
    const site = project();
    writeFiles(site.root, { [name]: text, "out/robots.txt": ROBOTS });
    const { findings, counts, skipped, notes } = await site.build([join(site.root, name)], options);
    // What the reader says of a block comes before what is said of its rows.
    findings.sort((a, b) => a.line - b.line);
    const said = JSON.stringify({ findings, counts, skipped, notes }).replaceAll(site.root, "");
    return { said: JSON.parse(said), files: site.snapshot(), state: textOf(site.state) };
  }

  test.each([
    ["with robots.txt and defaults", { exclude: ["shop/drafts", "none"], changefreq: "weekly" }],
    ["under a base path, split and undated", { site: `${SITE}/shop/`, splitBy: "folder", lastmod: "none" }],
    ["in another style", { urlStyle: "slash" }],
  ])("in JSON Lines, %s", async (_, options) => {
    const lines = jsonLines(rows(1)).split("\n").with(3000, "{ broken").with(4000, '"/shop/a"\r"/shop/b"').join("\n");
    const plain = await built("a.jsonl", lines, options);
    expect(plain).toEqual(await built("a.jsonl", lines.replaceAll("}\n", " }\n"), options));
    expect(Object.keys(plain.said.counts)).toEqual(expect.arrayContaining(["json-syntax", "loc-suspect"]));
  });

  test("in text with Windows line ends", async () => {
    const lines = rows(2).map((row) => `${row.url}\r\n`);
    const plain = await built("a.txt", lines.join(""));
    expect(plain).toEqual(await built("a.txt", lines.map((line) => ` ${line}`).join("")));
    expect(plain.said.skipped.duplicate).toBeGreaterThan(0);
  });
});

describe("a check finds the same in plain records as in others", () => {
  async function checked(list, gap, close, options, files) {
    const records = list.map(({ url: loc, ...fields }) => {
      const children = Object.entries({ loc, ...fields }).filter(([, value]) => value !== undefined);
      return `<url>${gap}${children.map(([name, value]) => `<${name}>${value}</${name}>${gap}`).join("")}${close}`;
    });
    const xml = `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n${records.join("")}</urlset>`;
    const root = folder({ "shop/sitemap.xml": xml, ...files });
    const result = await check(root, { maxFindings: 9999, ...options });
    const text = JSON.stringify(result, (key, value) => (["excerpt", "bytes"].includes(key) ? undefined : value));
    return JSON.parse(text.replaceAll(root, ""));
  }
  async function sameInBoth(list, gap, options, files) {
    const plain = await checked(list, gap, "</url>\n", options, files);
    expect(plain).toEqual(await checked(list, gap, "</url >\n", options, files));
    return Object.keys(plain.counts);
  }

  test("on one line each, in a folder that robots.txt partly closes", async () => {
    const rules = await sameInBoth(rows(3), "", { site: SITE }, { "robots.txt": ROBOTS });
    expect(rules).toEqual(expect.arrayContaining(["loc-blocked", "loc-out-of-scope", "loc-duplicate", "loc-too-long"]));
  });

  test("when they are indented", async () => {
    expect(await sameInBoth(rows(4), "\r\n  ")).toEqual(expect.arrayContaining(["lastmod-future", "lastmod-invalid"]));
  });

  test("when dates begin late and never differ, and there is one URL too many", async () => {
    const list = Array.from({ length: 50_001 }, (_, at) => ({
      url: `${SITE}/${at}`,
      lastmod: at > 49_000 ? "2025-01-01" : undefined,
    }));
    expect((await sameInBoth(list, "")).sort()).toEqual(["lastmod-uniform", "too-many-urls"]);
  });
});

describe.each([
  ["its state", {}],
  ["its files", { state: false }],
  ["its gzipped files", { state: false, gzip: true }],
])("a large rebuild tells from %s what has changed", (_, options) => {
  const list = Array.from({ length: ROWS }, (_, at) => ({ url: url(at), lastmod: "2025-01-01" }));

  test("when rows were edited, removed, added and moved", async () => {
    const site = project({ ...options, maxUrls: 3000 });
    await site.build([list]);
    const edited = list.map((row, at) => (at % 1250 === 7 ? { ...row, lastmod: "2025-01-02" } : row));
    const next = [...edited.slice(4500), { url: url(-1) }, ...edited.slice(0, 2000), ...edited.slice(2002, 4500)];
    const { changedUrls } = await site.build([next]);
    expect(changedUrls).toEqual({
      added: [url(-1)],
      changed: [7, 1257, 2507, 3757].map((at) => url(at)),
      removed: [url(2000), url(2001)],
    });
  });
});

test("a rebuild mends a file in which one byte was changed", async () => {
  const site = project({ state: false });
  const list = Array.from({ length: ROWS }, (_, at) => url(at));
  await site.build([list]);
  const [path, before] = [join(site.out, "sitemap.xml"), site.text()];
  writeFileSync(path, before.replace("-4321<", "-432x<"));
  const { changedUrls } = await site.build([list]);
  expect(changedUrls).toEqual({ added: [url(4321)], changed: [], removed: [url("432x")] });
  expect(readFileSync(path, "utf8")).toBe(before);
});

describe("a gzipped rebuild gives the bytes of a first build", () => {
  const list = Array.from({ length: 10_000 }, (_, at) => `${SITE}/${hash("sha1", String(at))}`);
  function flipLateByte(path) {
    const bytes = readFileSync(path);
    bytes[bytes.length - 100] ^= 1;
    writeFileSync(path, bytes);
  }

  test.each([
    ["when nothing has changed", false, list, {}],
    ["when the last URL has changed", true, list.with(-1, `${SITE}/${"0".repeat(40)}`), {}],
    ["at another level", true, list, { gzipLevel: 7 }],
    ["when the file was damaged", true, list, {}, flipLateByte],
    ["when something was added to the file", true, list, {}, (path) => appendFileSync(path, Buffer.alloc(8))],
  ])("%s", async (_, changed, next, options, spoil) => {
    const [site, fresh] = [project({ gzip: true }), project({ gzip: true })];
    const { path } = (await site.build([list])).files.at(-1);
    spoil?.(join(site.out, path));
    expect((await site.build([next], options)).files.at(-1).changed).toBe(changed);
    await fresh.build([next], options);
    expect(readFileSync(join(site.out, path)).equals(readFileSync(join(fresh.out, path)))).toBe(true);
  });
});
