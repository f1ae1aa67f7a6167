import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { SITE } from "../support/build.js";
import { cli } from "../support/cli.js";
import { filesIn, folder, textOf, writeFiles } from "../support/folder.js";
import { mixed } from "../support/mixed.js";

const ROWS = 6000;
const NOW = "2026-03-01T00:00:00Z";
const WIDE = "a-long-name-so-that-few-rows-fill-a-block";
const ROBOTS = "User-agent: *\nDisallow: /private/\nDisallow: /closed.jpg\n";

/** Runs a command on one thread and on three, each in its own copy of the files, and expects no difference. */
async function sameOnThreads(files, ...steps) {
  const [alone, shared] = await Promise.all(
    ["1", "3"].map(async (threads) => {
      const cwd = folder(files);
      const env = {
        SITEMAPSMITH_THREADS: threads,
        NODE_DEBUG: "sitemapsmith",
        SOURCE_DATE_EPOCH: String(Date.parse(NOW) / 1000),
      };
      const runs = [];
      let helped = 0;
      for (const step of steps) {
        if (!Array.isArray(step)) {
          writeFiles(cwd, step);
          continue;
        }
        const { code, stdout, stderr } = await cli(step, { cwd, env });
        helped = Number(/threads did (\d+)/.exec(stderr)?.[1] ?? 0);
        runs.push({ code, stdout, stderr: stderr.replace(/^SITEMAPSMITH .*\n| in [\d.]+ m?s/gm, "") });
      }
      const written = filesIn(cwd).filter((path) => !(path in files));
      return { helped, runs, written: Object.fromEntries(written.map((path) => [path, textOf(join(cwd, path))])) };
    }),
  );
  expect(shared.runs).toEqual(alone.runs);
  expect(shared.written).toEqual(alone.written);
  expect(alone.helped).toBe(0);
  return { helped: shared.helped, ...shared.runs.at(-1) };
}

describe("a build on several threads gives the same files, state and findings as on one", () => {
  const path = (at) => `/${["en", "de", "shop"][at % 3]}/${WIDE}-${Math.floor(at / 3)}`;
  const row = (at, fields) =>
    JSON.stringify({ url: SITE + path(at), updated_at: `2025-01-${10 + (at % 19)}T08:00:00Z`, id: at, ...fields });
  const oddRows = [
    (_, other) => row(other),
    (at) => row(at, { url: `${SITE}/größe?a=${at % 40}&b='2'` }),
    (at) => row(at, { url: `${SITE}/%7e${at % 9}` }),
    (at) => row(at, { url: `${SITE}/~${at % 9}` }),
    (at) => row(at, { url: `${SITE}/private/${at}` }),
    (at) => row(at, { url: `${SITE}/drafts/${at}` }),
    (at) => row(at, { url: `${SITE}/blog//undefined/${at % 20}` }),
    (at) => row(at, { url: `https://other.test/${at}` }),
    (at) => row(at, { updated_at: "2025-02-30" }),
    (at) => row(at, { updated_at: 1_700_000_000 + at }),
    (at) => row(at, { updated_at: `2025-0${1 + (at % 9)}-01T08:00:00.25+0${at % 9}:00` }),
    (at) => row(at, { updated_at: "2025-12-01", priority: at % 2 ? 7 : 0.5 }),
    (at) => row(at, { images: [`/${at}.jpg`, at % 700 < 20 ? "/closed.jpg" : "/b.jpg"] }),
    (at) => row(at, { videos: [{ title: "Füße", description: "a\nb", thumbnailLoc: "/t.jpg", contentLoc: "/v.mp4" }] }),
    (at) => row(at, { news: { publication: { name: "N", language: "en" }, title: "T", publicationDate: NOW } }),
    (at, other) => row(at, { lang: "en", alternates: [{ hreflang: "de", href: `/drafts/${other % 50}` }] }),
    (at, other) => row(at, { lang: "en", alternates: [{ hreflang: "fr", href: path(other) }] }),
    (at) => row(at, { group: at % 30 }),
    (at) => row(at).slice(0, -9),
    () => "",
    (at) => JSON.stringify(path(at)),
  ];
  const list = (seed) => `${mixed(seed, ROWS, (at) => row(at), oddRows).join("\n")}\n`;
  const build = (...args) => ["build", ...args, "--out", "out", "--max-urls", "1500", "--json", "--explain"];

  test("from JSON Lines with duplicates and faulty rows, and again after a change", async () => {
    const args = build("a.jsonl", "--site", SITE, "--exclude", "drafts", "--exclude", "none", "--priority", "depth");
    const files = { "a.jsonl": list(1), "out/robots.txt": ROBOTS };
    const { helped, stdout } = await sameOnThreads(files, args, { "a.jsonl": list(2) }, args);
    const { skipped, counts, changes } = JSON.parse(stdout);
    expect(helped).toBeGreaterThan(2);
    expect(Object.keys(skipped).sort()).toEqual(["blocked", "duplicate", "excluded", "invalid", "out-of-scope"]);
    expect(Object.keys(counts)).toEqual(expect.arrayContaining(["json-syntax", "loc-suspect", "media-unreachable"]));
    expect(changes.changed).toBeGreaterThan(0);
  });

  test("from two lists, sorted by language", async () => {
    const files = { "a.jsonl": list(3), "b.jsonl.gz": gzipSync(list(4).replaceAll("\n", "\r\n")) };
    const flags = ["--site", SITE, "--languages", "en,de", "--split-by", "language", "--max-bytes", "100KB"];
    const { helped, code } = await sameOnThreads(files, build("a.jsonl", "b.jsonl.gz", ...flags));
    expect([code, helped > 5]).toEqual([0, true]);
  });

  test("for two sites from one list", async () => {
    const sites = [SITE, "https://other.test"].map((site, at) => ({ site, out: `out-${at}` }));
    const config = `export default ${JSON.stringify({ build: { sources: ["a.jsonl"] }, sites })};`;
    const { helped, code } = await sameOnThreads({ "a.jsonl": list(3), "sitemapsmith.config.mjs": config }, [
      "build",
      "--json",
    ]);
    expect([code, helped > 2]).toEqual([0, true]);
  });

  const lines = mixed(5, ROWS * 3, (at) => SITE + path(at), [
    (_, other) => SITE + path(other),
    (at) => `${SITE}/é?a=${at % 90}&amp;b`,
    () => "# a remark",
    () => "Blog",
    () => "",
  ]);

  test("from text that turns to Windows-1252 near its end", async () => {
    const text = Buffer.concat([
      Buffer.from(`${lines.join("\n")}\n`),
      Buffer.from(`${SITE}/caf\xe9\n${lines.slice(0, 2000).join("x\n")}`, "latin1"),
    ]);
    const { helped, stdout } = await sameOnThreads(
      { "a.txt": text },
      build("a.txt", "--site", SITE, "--format", "txt"),
    );
    expect(helped).toBeGreaterThan(5);
    expect(JSON.parse(stdout).counts.encoding).toBe(1);
  });

  test("when a late row shows a new key, and later ones the order of day and month", async () => {
    const late = {
      3000: { lastmod_date: "2024-05-06" },
      4000: { lastmod: "03/04/2024" },
      5500: { lastmod: "25/04/2024" },
    };
    const rows = Array.from({ length: ROWS }, (_, at) => row(at, at in late && { updated_at: undefined, ...late[at] }));
    const { helped, stdout } = await sameOnThreads({ "a.jsonl": rows.join("\n") }, build("a.jsonl"));
    expect(helped).toBeGreaterThan(0);
    expect(JSON.parse(stdout).notes.join()).toContain("with the day first");
  });

  test("when a row of a second site, and then damage, end the build", async () => {
    const text = lines.with(9000, "https://other.test/").filter((line) => line !== "Blog");
    const files = { "a.txt.gz": gzipSync(text.join("\n")).subarray(0, -20) };
    const { helped, stderr } = await sameOnThreads(files, build("a.txt.gz"));
    expect(helped).toBeGreaterThan(2);
    expect(stderr).toContain("this URL is on https://other.test");
  });
});

describe("a check on several threads gives the same findings as on one", () => {
  const NAMESPACE = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"';
  const entry = (loc, rest = "") => `<url><loc>${loc}</loc>${rest}</url>`;
  const link = (code, href) => `<xhtml:link rel="alternate" hreflang="${code}" href="${href}"/>`;
  const loc = (file, at) => `${SITE}/${file}/${at}`;
  function urlset(file, ...more) {
    const entries = mixed(file, 300, (at) => entry(loc(file, at), `<lastmod>2025-0${1 + (at % 9)}-01</lastmod>`), [
      (_, other) => entry(loc(file, other)),
      (at) => entry(loc(file, at), "<lastmod>yesterday</lastmod>"),
      (at) => entry(loc(file, at), "<lastmod>2025-03</lastmod>"),
      (at) => entry(`${SITE}/private/${file}/${at} b&c`),
      (at, other) => entry(loc(file, at), link("en", loc(file, at)) + link("de", loc(other % 12, other))),
    ]);
    return `<urlset ${NAMESPACE} xmlns:xhtml="http://www.w3.org/1999/xhtml">\n${[...entries, ...more].join("\n")}\n</urlset>`;
  }
  const index = (names) =>
    `<sitemapindex ${NAMESPACE}>${names.map((name) => `<sitemap><loc>${SITE}/${name}</loc></sitemap>`).join("\n")}</sitemapindex>`;
  const parts = {
    ...Object.fromEntries([0, 1, 2, 3, 4].map((file) => [`${file}.xml`, urlset(file)])),
    "repeats.xml": urlset(5, entry(loc(1, 7)), entry(loc(4, 8))),
    "packed.xml.gz": gzipSync(urlset(6)),
    "cut.xml": urlset(7).slice(0, -500),
    "abroad.xml": urlset(8, entry("https://other.test/")),
    "nested.xml": index(["9.xml"]),
    "page.xml": "<html></html>",
    "10.xml": urlset(10),
    "11.xml": urlset(11),
  };
  // Threads begin with the last two.
  const names = ["absent.xml", "0.xml", ...Object.keys(parts)];
  const files = { ...parts, "9.xml": urlset(9), "robots.txt": ROBOTS, "sitemap.xml": index(names) };
  const check = (...args) => ["check", "sitemap.xml", "--site", SITE, "--format", "json", ...args];

  test("with duplicates and translations across files, and more findings than are kept", async () => {
    const { helped, stdout } = await sameOnThreads(files, check("--max-findings", "8"));
    const { counts, omitted } = JSON.parse(stdout);
    expect(helped).toBeGreaterThan(1);
    expect(Object.keys(counts)).toEqual(expect.arrayContaining(["loc-duplicate", "hreflang-return", "loc-blocked"]));
    expect(omitted).toBeGreaterThan(0);
  });

  test("with all findings kept, and the repeating file among the last", async () => {
    const reordered = {
      ...files,
      "sitemap.xml": index([...names.filter((name) => name !== "repeats.xml"), "repeats.xml"]),
    };
    const baseline = ["--baseline", "known.json", "--update-baseline"];
    const { helped } = await sameOnThreads(reordered, check("--max-findings", "9999"), check(...baseline));
    expect(helped).toBeGreaterThan(0);
  });
});

test("a number of threads that is none is refused", async () => {
  const cwd = folder({ "a.txt": `${SITE}/a` });
  const { code, stderr } = await cli(["build", "a.txt"], { cwd, env: { SITEMAPSMITH_THREADS: "many" } });
  expect([code, stderr]).toEqual([2, expect.stringContaining("SITEMAPSMITH_THREADS")]);
});
