import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { audit } from "sitemapsmith";
import { describe, expect, test } from "vitest";
import writeXlsx from "write-excel-file/node";
import { hit, logOf } from "../support/access-logs.js";
import { cli } from "../support/cli.js";
import { folder, html, writeFiles } from "../support/folder.js";
import { findingsIn, indexedIn, SITE, siteWith, storyIn } from "../support/google-site.js";

const CRAWLED = "Crawled - currently not indexed";
const TABLE = `URL,Last crawled\n${SITE}/a/,2026-02-20\n${SITE}/größe/,1970-01-01`;
const METADATA = "Property,Value\nSitemap,All known pages";
const chart = (day = "2026-03-01") => `Date,Affected pages\n2026-01-01,1\n${day},2`;

const valid = (day) => ({ "Chart.csv": chart(day), "Table.csv": TABLE, "Metadata.csv": METADATA });
const drilldown = (reason = CRAWLED, day) => ({ ...valid(day), "Metadata.csv": `${METADATA}\nIssue,"${reason}"` });
const OVERVIEW = {
  "Chart.csv": "Date,Not indexed,Indexed,Impressions\n2026-02-28,,,12\n2026-03-01,2,9,40",
  "Critical issues.csv": `Reason,Source,Validation,Pages\n${CRAWLED},Google systems,Not Started,2`,
  "Metadata.csv": METADATA,
};
const PERFORMANCE = {
  "Queries.csv": `Top queries,Clicks,Impressions,CTR,Position\nshoes,9,90,10%,1\n${SITE}/b/,1,1,100%,1\nboots,0,3,0%,9`,
  "Pages.csv": `Top pages,Clicks,Impressions,CTR,Position\n${SITE}/a/,12,3400,0.35%,4.2`,
  "Chart.csv": "Date,Clicks,Impressions,CTR,Position\n2026-03-01,1,9,11%,3\n2026-01-01,1,9,11%,3",
  "Filters.csv": "Filter,Value\nSearch type,Web\nDate,Last 3 months",
};

const zipOf = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, strToU8(text)])));
const saved = (name, content) => join(folder({ [name]: content }), name);
const zip = (files, name = "export.zip") => saved(name, zipOf(files));
const run = (...googleExport) => audit(siteWith(["/a/", "/b/", "/größe/"]).root, { site: SITE, googleExport });

async function workbook(files) {
  const cell = (text) =>
    /^\d{4}-/.test(text) ? { value: new Date(text), format: "yyyy-mm-dd" } : text.replaceAll('"', "");
  const sheets = Object.entries(files).map(([name, text]) => ({
    sheet: name.replace(".csv", ""),
    data: text.split("\n").map((line) => line.split(",").map(cell)),
  }));
  return saved("shop.test-Coverage-Drilldown-2026-03-04.xlsx", await writeXlsx(sheets).toBuffer());
}

describe("the export of one reason", () => {
  const inFolder = (files) => Object.fromEntries(Object.entries(files).map(([name, text]) => [`pages/${name}`, text]));

  test.each([
    ["its zip", () => zip(drilldown(), "https___www.shop.test_-Coverage-Drilldown-2026-03-04 (1).zip")],
    ["a glob", () => join(folder({ "one.zip": zipOf(drilldown()) }), "*.zip")],
    ["a folder of zips", () => folder({ "one.zip": zipOf(drilldown()), "._one.zip": "\0\x05" })],
    [
      "a table with a column of notes",
      () =>
        folder({ ...drilldown(), "Table.csv": TABLE.replace("crawled", "crawled,Notes").replace("20\n", "20,mine\n") }),
    ],
    ["its folder", () => folder(drilldown())],
    ["a zip of its folder from macOS", () => zip({ ...inFolder(drilldown()), "__MACOSX/pages/._Table.csv": "\0\x05" })],
    ["its Table.csv", () => join(folder({ ...drilldown(), "other.csv": 'a,"b\n' }), "Table.csv")],
    ["all its files", () => join(folder(drilldown()), "*.csv")],
    ["its workbook", () => workbook(drilldown())],
    [
      "a table that Excel saved in Germany",
      () =>
        folder({
          ...drilldown(),
          "Table.csv": `\ufeffURL;Last crawled\r\n${SITE}/a/;20.02.2026\r\n${SITE}/größe/;01.01.1970\r\n`,
        }),
    ],
  ])("is read from %s", async (_, make) => {
    const result = await run(await make());
    expect(indexedIn(result)).toEqual({ "/": undefined, "/a/": false, "/b/": undefined, "/größe/": false });
    expect(findingsIn(result)).toEqual(["google-not-indexed /a/", "google-not-indexed /größe/"]);
    const status = { indexed: false, reason: CRAWLED, source: "export", date: "2026-03-01" };
    expect(storyIn(result, "/a/").status).toEqual({ ...status, lastCrawled: "2026-02-20" });
    expect(storyIn(result, "/größe/").status).toEqual({ ...status, lastCrawled: null });
  });

  test.each([
    [
      "German",
      "URL,Zuletzt gecrawlt",
      "Property,Wert\nProblem,Nicht gefunden (404)\nSitemap,Alle bekannten Seiten",
      "Nicht gefunden (404)",
    ],
    [
      "Portuguese",
      "URL,Último rastreamento",
      "Propriedade,Valor\nSitemap,Todas\nProblema,Bloqueada pelo robots.txt",
      "Bloqueada pelo robots.txt",
    ],
    [
      "Japanese",
      "URL,前回のクロール",
      "プロパティ,値\nサイトマップ,すべて\n問題,クロール済み - インデックス未登録",
      "クロール済み - インデックス未登録",
    ],
  ])("is read in %s", async (_, header, metadata, reason) => {
    const result = await run(zip({ "表.csv": TABLE.replace(/.*/, header), "é.csv": metadata }));
    expect(storyIn(result, "/a/").status).toMatchObject({ indexed: false, reason });
  });

  test.each([
    "Indexed, though blocked by robots.txt",
    "Page indexed without content",
    "Indexiert, obwohl durch robots.txt-Datei blockiert",
    "Se ha indexado aunque un archivo robots.txt la ha bloqueado",
  ])('lists indexed pages if the reason is "%s"', async (reason) => {
    expect(indexedIn(await run(zip(drilldown(reason))))["/a/"]).toBe(true);
  });

  test("may be empty", async () => {
    const result = await run(zip({ ...drilldown(), "Table.csv": "URL,Last crawled\n" }));
    expect(result.indexing.googleExports).toMatchObject([{ kind: "not-indexed", urls: 0 }]);
  });

  test("from a validation says nothing of the pages that passed", async () => {
    const table = `URL,Last crawled,Status\n${SITE}/a/,2026-02-20,Failed\n${SITE}/b/,2026-02-21,Passed`;
    const result = await run(zip({ ...drilldown(), "Table.csv": table }));
    expect(indexedIn(result)).toMatchObject({ "/a/": false, "/b/": undefined });
  });
});

test("a full export of indexed pages proves nothing of the pages that it lacks", async () => {
  const filler = Array.from({ length: 998 }, (_, at) => `\n${SITE}/x/${at},2026-02-01`).join("");
  const result = await run(zip({ ...valid(), "Table.csv": TABLE + filler }));
  expect(indexedIn(result)).toEqual({ "/": undefined, "/a/": true, "/b/": undefined, "/größe/": true });
  expect(result.findings).toEqual([]);
  expect(result.indexing.googleExports).toMatchObject([{ kind: "indexed", urls: 1000, cutShort: true }]);
  expect(result.notes.join("\n")).toContain("has reached that limit");
});

test("the terminal names each page, counts Google's reasons, and sees that the logs are newer", async () => {
  const soft = zip({ ...drilldown("Soft 404"), "Table.csv": `URL,Last crawled\n${SITE}/b/,2026-02-20` });
  const log = saved("access.log", logOf([hit("/b/", 2)]).replace("2024", "2026"));
  const inputs = ["--google-export", soft, "--google-export", zip(drilldown()), "--logs", log];
  const { stdout } = await cli(["audit", siteWith(["/a/", "/b/", "/größe/"]).root, "--site", SITE, ...inputs]);
  expect(stdout).toMatch(/not indexed https:\/\/www.shop.test\/b\/: "Soft 404".*\n.*has fetched the page since/);
  expect(stdout).toContain(`not indexed: ${CRAWLED} (2); Soft 404 (1)`);
});

test("of two exports that disagree, the later holds", async () => {
  const [earlier, later] = [zip(drilldown(CRAWLED, "2026-02-01")), zip(valid("2026-03-01"))];
  for (const files of [
    [earlier, later],
    [later, earlier],
  ])
    expect(indexedIn(await run(...files))["/a/"]).toBe(true);
});

test("another site's export is said to be so", async () => {
  const result = await run(zip({ ...drilldown(), "Table.csv": TABLE.replaceAll("www.", "") }));
  expect(result.findings).toEqual([]);
  expect(result.notes.join("\n")).toMatch(
    /2 of the 2 exported URLs are not under https:\/\/www.shop.test\/: the first is "https:\/\/shop/,
  );
});

describe("the export of performance", () => {
  test("gives clicks, which are not added up over exports", async () => {
    const result = await run(zip(PERFORMANCE), folder(PERFORMANCE));
    expect(indexedIn(result)).toEqual({ "/": undefined, "/a/": true, "/b/": undefined, "/größe/": undefined });
    const period = { source: "export", from: "2026-01-01", to: "2026-03-01" };
    expect(storyIn(result, "/a/").traffic).toEqual({ clicks: 12, impressions: 3400, ...period });
  });

  const twice = ["Clicks", "Impressions", "CTR", "Position"].map((it) => `Last 28 days ${it},Previous 28 days ${it}`);
  test.each([
    [
      "in French, from a spreadsheet",
      "Pages les plus populaires;Clics;Impressions;CTR;Position",
      ";12;3\u202f400;0,35 %;4,2",
    ],
    ["in a language whose words are unknown", "Σελίδες,Κλικ,Εμφανίσεις,CTR,Θέση", ",12,3400,0.35%,4.2"],
    ["with its columns moved", "URL,Impressions,Clicks", ',"3,400",12'],
    ["as a comparison of two periods", `Top pages,${twice}`, ",12,7,3400,900,0.35%,1%,4.2,5"],
  ])("is read %s", async (_, header, cells) => {
    const result = await run(saved("Pages.csv", `${header}\n${SITE}/a/${cells}\n`));
    expect(storyIn(result, "/a/").traffic).toEqual({ clicks: 12, impressions: 3400, source: "export" });
  });
});

test.each([
  ["the same host", SITE],
  ["an old host", "https://old.test"],
])("a lost URL of %s that had clicks comes before an error with more", async (_, origin) => {
  const rows = [`${origin}/unseen/,0,9`, `${origin}/sold/,3,9`, `${SITE}/a/,500,900`];
  const clicks = saved("Pages.csv", `Top pages,Clicks,Impressions\n${rows.join("\n")}\n`);
  const old = saved("old.txt", `${origin}/unseen/\n${origin}/sold/\n`);
  const { root } = siteWith(["/a/"]);
  writeFiles(root, { "a/index.html": html({ head: '<meta name="robots" content="noindex">' }) });
  const { stdout } = await cli(["audit", root, "--site", SITE, "--against", old, "--google-export", clicks]);
  expect(stdout).toMatch(/url-lost.*\/sold\/.*\(3 clicks\).*\/unseen\/.*page-noindex.*500 clicks/s);
});

describe("is refused", () => {
  const either = "could list indexed pages or pages that are not indexed";

  test.each([
    ["a table without its metadata", () => saved("Table.csv", TABLE), either],
    ["a table beside the overview's metadata", () => folder({ ...drilldown(), ...OVERVIEW }), either],
    [
      "a table with nothing but metadata that names no reason",
      () => folder({ "Table.csv": TABLE, "Metadata.csv": METADATA }),
      either,
    ],
    [
      "one of two tables with one metadata",
      () => join(folder({ ...valid(), "Table (1).csv": TABLE }), "Table (1).csv"),
      either,
    ],
    ["a reason's zip that names no reason", () => zip(valid(), "shop.test-Coverage-Drilldown-2026-03-04.zip"), either],
    [
      "another report's table",
      () => zip({ ...valid(), "Metadata.csv": "Property,Value\nIssue,Image too small" }),
      either,
    ],
    ["another report's zip", () => zip(drilldown(), "shop.test-AMP-Issue-2026-03-04.zip"), "of the AMP-Issue report"],
    ["the table of queries", () => saved("Queries.csv", PERFORMANCE["Queries.csv"]), 'Its columns are "Top queries, '],
    [
      "a date that can be read two ways",
      () => folder({ ...valid(), "Table.csv": `URL,Last crawled\n${SITE}/a/,02/03/2026` }),
      'Table.csv:2: "02/03/2026" could have',
    ],
    [
      "a count that is none",
      () => saved("Pages.csv", PERFORMANCE["Pages.csv"].replace("3400", "3.4K")),
      'Pages.csv:2: "3.4K"',
    ],
    ["a zip that is cut short", () => saved("export.zip", zipOf(valid()).slice(0, 200)), "Cannot unpack"],
    ["a zip too large to be an export", () => zip({ "Table.csv": " ".repeat(26 * 1024 ** 2) }), "more than 25.0 MB"],
    ["a folder of other things", () => folder({ "notes.txt": "" }), "holds no zip, workbook or CSV file"],
    ["a reason that was left empty", () => folder(drilldown("")), either],
    ["a missing file", () => join(folder(), "export.zip"), "no such file"],
  ])("%s", async (_, make, message) => {
    await expect(run(make())).rejects.toThrow(message);
  });

  test("the overview, with the way to the right export", async () => {
    const { code, stderr } = await cli(["audit", siteWith([]).root, "--google-export", zip(OVERVIEW)]);
    expect(code).toBe(2);
    expect(stderr).toContain("has counts and no URLs");
    expect(stderr).toContain('click a reason under "Why pages aren\'t indexed"');
  });
});
