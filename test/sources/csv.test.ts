import { gzipSync } from "node:zlib";
import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { CSV_OPTIONS, recordsOf } from "../../src/sources/table/records.js";
import { buildList, cleanRows, failure, H, lines, manyLines } from "../support/lists.js";

const HEADER = ["url", "lastmod", "changefreq", "priority"];
const BODY = [
  [`${H}/`, "2024-12-31", "daily", "1.0"],
  [`${H}/café`, "2024-01-02", "weekly", "0.8"],
  [`${H}/p?id=1&x=2`, "2023-11-05", "never", "0.25"],
];
const ROWS = ["/ 2024-12-31 daily 1.0", "/caf%C3%A9 2024-01-02 weekly 0.8", "/p?id=1&x=2 2023-11-05 never 0.25"];
const table = (delimiter = ",", rows = [HEADER, ...BODY]) => lines(...rows.map((row) => row.join(delimiter)));
const withHeader = (...names) => table(",", [names, ...BODY]);
const CSV = table();

describe("a table in text", () => {
  test.each([
    ["commas", CSV],
    ["semicolons and decimal commas", table(";").replace(/(\d)\.(\d)/g, "$1,$2")],
    ["decimal commas that nobody quoted", CSV.replace(/(\d)\.(\d)/g, "$1,$2")],
    ["tabs", table("\t")],
    ["a sep= line", `sep=~\r\n${table("~")}`],
    ["Excel's Unicode Text", Buffer.from(`\ufeff${table("\t").replaceAll("\n", "\r\n")}`, "utf16le")],
    ["a byte order mark before a quote", `\ufeff${CSV.replace(/[^,\n]+/g, '"$&"')}`],
    ["old Mac line ends", CSV.replaceAll("\n", "\r")],
    ["doubled carriage returns", CSV.replaceAll("\n", "\r\r\n")],
    ["gzip", gzipSync(CSV)],
    ["title rows", `Pages, all of them\nSite,${H}\nExported,2024-05-01\n,,,\n${CSV}`],
    ["a title with another delimiter", `Pages, posts, and products\n\n${table(";")}`],
    ["a row of group names", `Page,,Hints,\n${CSV}`],
    ["empty rows", CSV.replaceAll("\n", "\n\n,,,\n")],
    ["an empty column on each side", CSV.replace(/.+/g, ",$&,")],
    ["padding around quotes", CSV.replace(/[^,\n]+/g, ' "$&" ')],
    ["each row saved as one quoted cell", CSV.replace("daily", '""daily""').replace(/.+/g, '"$&"')],
    ["each row saved as one cell before empty ones", CSV.replace(/.+/g, "$&;;")],
    ["a repeated header", CSV.replace(`${H}/café`, `${HEADER}\n$&`)],
    ["comments and a code fence", `\`\`\`csv\n# Made by hand\n${CSV}#${H}/old,2020-01-01\n\`\`\`\n`],
    ["Markdown", table(" | ", [HEADER, HEADER.map(() => "---"), ...BODY]).replace(/.+/g, "| $& |")],
    ["exponents and full-width digits", CSV.replace("0.8", "8.0E-01").replace("1.0", "１．０")],
    ["no header", table(",", BODY)],
    ["no header and exponents", table(",", BODY).replace("1.0", "1.0E+00").replace("0.8", "8.0E-01")],
    ["no header and semicolons", table(";", BODY)],
    ["no header, an id and a flag", table(",", BODY).replace(/.+/g, "45000,$&,1")],
    ["other English names", withHeader("Address", "Last Modified (UTC)", "Change Frequency", "PRIORITY")],
    ["database names", withHeader("permalink", "updated_at", "change_freq", "priority")],
    ["French names", withHeader("Lien", "Dernière modification", "Fréquence", "Priorité")],
    ["Italian names", withHeader("Indirizzo", "Ultima modifica", "Frequenza", "Priorità")],
    ["an unknown name for the URL", withHeader("Where", ...HEADER.slice(1))],
  ])("is read the same with %s", async (_, content) => {
    expect(await cleanRows(content)).toEqual(ROWS);
  });

  test("gives back any cells that were properly quoted", async () => {
    const text = fc.string({ unit: fc.constantFrom(...'ab ,;\t"\n\ré|'), maxLength: 12 });
    const shape = [fc.array(text, { minLength: 1, maxLength: 5 }), fc.constantFrom(",", ";", "\t")] as const;
    const property = fc.asyncProperty(...shape, async (titles, delimiter) => {
      const body = titles.map((title, n) => [`"${title.replaceAll('"', '""')}"`, `"/a,${n};b"`, "2024-01-02"]);
      const rows = await cleanRows(table(delimiter, [["title", "url", "lastmod"], ...body]));
      expect(rows).toEqual(titles.map((_, n) => `/a,${n};b 2024-01-02`));
    });
    await fc.assert(property, { seed: 6, numRuns: 60 });
  });

  test("counts the lines inside cells, far into the file too", async () => {
    const body = manyLines(3000, (n) => `/page-${n},"two\r\nlines",2024-01-01`);
    const { urls, problems } = await buildList(`url,text,lastmod\n${body}/last,x,2024-02-30`);
    expect([urls, problems]).toEqual([3001, ["lastmod-invalid:6002"]]);
  });

  test("takes the usual marks of a missing value as empty", async () => {
    const rows = await cleanRows(lines("url,lastmod,priority", "/a,NULL,n/a", "/b,0000-00-00 00:00:00,-", "/c"));
    expect(rows).toEqual(["/a", "/b", "/c"]);
  });

  test("skips a row whose URL was cut by a comma, a row without a URL, and a total", async () => {
    const { rows, problems, skipped } = await buildList(
      lines("url,lastmod", "/a,2024-01-01", "/b,c,2024-01-01", ",2024-01-01", "/d,", "Total,2"),
    );
    expect(rows).toEqual(["/a 2024-01-01", "/d"]);
    expect([problems, skipped]).toEqual([["row-invalid:3", "loc-missing:4", "loc-invalid:6"], { invalid: 3 }]);
  });

  test.each([
    ["is never closed", lines("url,title", "/a,A", '/b,"B', "/c,C")],
    ["is closed by the next row", lines("title,url,price", "A,/a,1", '"B,/b,2', '15",/c,3', "D,/d,4")],
    ["is closed by a later row", lines("url,title", "/a,A", '/b,"B', "/c,C", '/d,15"')],
  ])("fails on a quote that %s", async (_, content) => {
    expect((await failure(buildList(content))).message).toBe(
      "list:3: a cell opens a double quote and does not close it.",
    );
  });

  test("asks when a .csv without a header could be a list", async () => {
    const content = lines("/a,Shoes", "/b,Hats");
    expect(await failure(buildList(content, { file: "a.csv" }))).toMatchObject({
      code: "ambiguous",
      hint: expect.stringMatching(/--from csv.*--from text/),
    });
    expect((await buildList(content, { file: "a.txt" })).notes.join()).toMatch(/read as one URL.*--from csv/);
    expect(await cleanRows(content, { from: "csv" })).toEqual(["/a", "/b"]);
    expect(await cleanRows(content, { from: "text", file: "a.csv" })).toEqual(["/a,Shoes", "/b,Hats"]);
  });
});

describe("columns", () => {
  test("are named in the summary", async () => {
    const { notes } = await buildList(lines("Title,Priorité,Link", "Home,1,/a"));
    expect(notes).toContain('Columns of list: "Link" as loc, "Priorité" as priority.');
  });

  test.each([
    ["Created,url\n2024-01-01,/a", '"Created"'],
    ["/a,45657,daily", "2"],
    ["/a,2020-01-01,2024-01-01", "2"],
  ])("that may be the lastmod of %j get a warning, and are not guessed", async (content, column) => {
    const { rows, findings } = await buildList(content);
    expect(rows.join()).not.toMatch(/\d/);
    expect(findings).toMatchObject([{ hint: expect.stringContaining(`--column lastmod=${column}.`) }]);
    expect(await cleanRows(content, { column: { lastmod: "" } })).toEqual(rows);
  });

  test("go by content where a usual name holds something else", async () => {
    const content = lines("Page,Address,Web,data,photo", `Home,1 High St,${H}/a,{},${H}/a.png`);
    expect(await cleanRows(content)).toEqual(["/a /a.png"]);
  });

  test("prefer the more exact of two names", async () => {
    expect(await cleanRows(lines("date,link,updated,url", "2020-01-01,/x,2024-01-01,/a"))).toEqual(["/a 2024-01-01"]);
  });

  test("are not guessed when two hold URLs, or none", async () => {
    expect(await failure(buildList(lines("From,To", "/a,/b")))).toEqual({
      code: "ambiguous",
      message: 'In list, both "From" and "To" hold URLs.',
      hint: 'Say which to list, as in --column loc="From"',
    });
    expect((await failure(buildList(lines("Page,Views", "Home,3", "About us,4")))).hint).toBe(
      'Name it with --column loc=NAME. Its columns are "Page", "Views".',
    );
    expect((await failure(buildList(lines("Fruit;Count", "apple;3")))).hint).toContain('"Fruit", "Count"');
  });

  test("are chosen by name, number or letter, or turned off", async () => {
    const content = lines("url,New URL,lastmod,Checked", "/old,/new,2020-01-01,2024-01-01");
    expect(await cleanRows(content, { column: { loc: "new url", lastmod: "4" } })).toEqual(["/new 2024-01-01"]);
    expect(await cleanRows(content, { column: { url: "B", lastmod: "" } })).toEqual(["/new"]);
  });

  test("that do not exist get a suggestion", async () => {
    expect((await failure(buildList(CSV, { column: { lastmod: "lastmd" } }))).hint).toBe('Did you mean "lastmod"?');
    expect((await failure(buildList(CSV, { column: { priorty: "A" } }))).hint).toBe('Did you mean "priority"?');
  });

  test.each([
    ["/a.png,/b.png", "/a.png /b.png"],
    [`${H}/a ${H}/b`, "/a /b"],
    ["/a.png | /b.png", "/a.png /b.png"],
    ["/a.png;\n/b.png", "/a.png /b.png"],
    ["a.png, b.png", "/a.png /b.png"],
    ['[""/a.png"",""/b.png""]', "/a.png /b.png"],
    ["/w_100,h_50/my cat.png", "/w_100,h_50/my%20cat.png"],
  ])("of images may hold %j", async (cell, images) => {
    expect(await cleanRows(lines("url,Image 1,Image 2", `/p,"${cell}",/c.png`))).toEqual([`/p ${images} /c.png`]);
  });

  test("pair translations by lang and group", async () => {
    const rows = await cleanRows(lines("URL;Langue;Groupe", "/shoes;en;7", "/scarpe;it;7"));
    expect(rows).toEqual(["/shoes en it", "/scarpe en it"]);
  });
});

describe("a Screaming Frog export", () => {
  const body = [
    `"${H}/","text/html; charset=UTF-8","200","Indexable","","Tue, 31 Dec 2024 10:00:00 GMT"`,
    `"${H}/copy","text/html","200","Non-Indexable","${H}/",""`,
    `"${H}/old","text/html","301","Non-Indexable","",""`,
    `"${H}/slow","","0","Non-Indexable","",""`,
    `"${H}/app.css","text/css","200","Indexable","",""`,
  ];

  test.each([
    '"Address","Content Type","Status Code","Indexability","Canonical Link Element 1","Last Modified"',
    '"Adresse","Type de contenu","Code HTTP","Indexabilité","Élément de lien canonique 1","Dernière modification"',
  ])("lists only indexable pages under %s", async (header) => {
    const { rows, skipped, findings } = await buildList(lines('"Internal - All"', header, ...body));
    expect([rows, findings]).toEqual([["/ 2024-12-31T10:00:00Z"], []]);
    expect(skipped).toEqual({ status: 2, "non-indexable": 1, "not-a-page": 1 });
  });

  test.each([
    ["HTTP codes leave rows out", [200, 404, 301], ["/a"]],
    ["so do codes that a script wrote as decimals", ["200.0", "404.0", "301.0"], ["/a"]],
    ["a shop's flags do not", [1, 0, 1], ["/a", "/b", "/c"]],
    ["a shop's own codes do not", [100, 110, 300], ["/a", "/b", "/c"]],
  ])("in a column that is just called Status, %s", async (_, [a, b, c], listed) => {
    expect((await buildList(lines("URL,Status", `/a,${a}`, `/b,${b}`, `/c,${c}`))).rows).toEqual(listed);
  });
});

test("a phrase among URLs is reported and not listed", async () => {
  const table = lines("url,title", "/a,A", "Shoes / Boots,", "/b,B", "See notes.,", "/c,C");
  expect(await buildList(table)).toMatchObject({
    rows: ["/a", "/b", "/c"],
    problems: ["loc-invalid:3", "loc-invalid:5"],
  });
});

test("a column with a usual name is used although only some of its rows are URLs", async () => {
  const table = lines("Landing page,Sessions", "/a,3", "(not set),1", "/b,2", "Grand total,6");
  expect((await buildList(table)).rows).toEqual(["/a", "/b"]);
});

test("records are cut as the parser alone would cut them, wherever the pieces end", async () => {
  const marks = fc.string({ unit: fc.constantFrom("a", "é", " ", '"', ",", "\t", "|", "\n"), maxLength: 4 });
  const quoted = marks.map((text) => `"${text.replaceAll('"', '""')}"`);
  const cell = fc.oneof(quoted, fc.constantFrom("", "a", " a ", 'a"', "#"), quoted, marks);
  const table = fc.array(fc.array(cell, { maxLength: 4 }), { minLength: 1, maxLength: 6 });
  const settled = (read) =>
    read().then(
      (rows) => rows.map((row) => row.map((it) => it.trim())),
      ({ code }) => code,
    );
  await fc.assert(
    fc.asyncProperty(
      table,
      fc.constantFrom(",", "\t", "|"),
      fc.integer({ min: 1, max: 4 }),
      async (rows, delimiter, size) => {
        const text = lines(...rows.map((row) => row.join(delimiter)));
        const pieces = text.match(new RegExp(`(?:.*\n){1,${size}}`, "g"));
        const inPieces = async () => {
          const records = [];
          for await (const batch of recordsOf(pieces, delimiter, 2)) records.push(...batch);
          return records;
        };
        expect(await settled(inPieces)).toEqual(await settled(async () => parse(text, { ...CSV_OPTIONS, delimiter })));
      },
    ),
    { seed: 1, numRuns: 1000 },
  );
});

describe("a last row with too few cells", () => {
  const full = `url,title,lastmod\n${manyLines(300, (at) => `/${at},A,2024-01-01`)}`;

  test.each([
    ["a short file", "url,title,lastmod\n/a,A,2024-01-01\n/products/sho", 3],
    ["a long file", `${full}/b,Ti`, 302],
    ["a file with stray quotes", `${full}/a, "A" b,2024-01-01\n/b`, 303],
  ])("gets a warning at the end of %s", async (_, content, line) => {
    const { findings } = await buildList(content);
    expect(findings).toMatchObject([
      { rule: "row-invalid", line, message: expect.stringMatching(/of 3 cells and no line end/) },
    ]);
  });

  test.each([
    ["it has a line end", `${full}/b\n`],
    ["earlier rows are short too", `${full}/a,A\n/b`],
    ["a comment follows", `${full}/b\n# end`],
  ])("is whole when %s", async (_, content) => {
    expect(await cleanRows(content)).toContain("/b");
  });
});

test("images that advertools joined are told apart", async () => {
  const csv = `loc,lastmod,image_loc\n${H}/a,2024-01-02 03:04:05+00:00,${H}/1@2x.jpg@@${H}/2.jpg\n`;
  expect(await cleanRows(csv)).toEqual(["/a 2024-01-02T03:04:05Z /1@2x.jpg /2.jpg"]);
});

test("lines are counted through a long run of empty ones after a stray quote", async () => {
  const csv = `url,title,lastmod\n/a, "A" b,2024-01-01\n${"\n".repeat(300_000)}/b,B,soon\n`;
  expect((await buildList(csv)).problems).toEqual(["lastmod-invalid:300003"]);
});
