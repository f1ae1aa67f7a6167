import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readJsonArray } from "../../src/sources/json/array.js";
import { textOf } from "../../src/sources/lines.js";
import { buildList, cleanRows, failure, H, lines, manyLines } from "../support/lists.js";

const ITEMS = [
  { loc: `${H}/café`, lastmod: "2024-12-31", priority: 0.8 },
  { url: "/b", changefreq: "daily", priority: null },
];
const ROWS = ["/caf%C3%A9 2024-12-31 0.8", "/b daily"];
const JSONL = lines(...ITEMS.map((item) => JSON.stringify(item)));
const PRETTY = JSON.stringify(ITEMS, null, 2);

describe("a JSON list", () => {
  test.each([
    ["JSON Lines", JSONL],
    ["JSON Lines with Windows line ends and empty lines", `\r\n${JSONL.replaceAll("\n", "\r\n\r\n")}`],
    ["JSON Lines with a comma after each", JSONL.replaceAll("\n", ",\n")],
    ["JSON Lines below a comment", `// Exported today\n${JSONL}`],
    ["gzipped JSON Lines", gzipSync(JSONL)],
    ["an array on one line", JSON.stringify(ITEMS)],
    ["an indented array", PRETTY],
    ["an array from PowerShell, in UTF-16", Buffer.from(`\ufeff${PRETTY}`, "utf16le")],
    ["an array in a code fence", `\`\`\`json\n${PRETTY}\n\`\`\`\n`],
    ["an array with comments", `// Pages\n${PRETTY.replace("0.8", '0.8 // "high" }')}`],
    ["an array with commas before its brackets", PRETTY.replace(/\n *[}\]]/g, ",$&")],
    ["an array with Python's NaN", PRETTY.replace("null", "NaN")],
    ["objects as jq prints them", lines(...ITEMS.map((item) => JSON.stringify(item, null, 2)))],
    ["an API's reply on one line", JSON.stringify({ total: 2, tags: ["a"], items: ITEMS })],
    ["an API's nested reply", JSON.stringify({ data: { pages: ITEMS } }, null, 2)],
  ])("is read from %s", async (_, content) => {
    expect(await cleanRows(content)).toEqual(ROWS);
  });

  test("may hold only strings", async () => {
    expect(await cleanRows('["/a,b", "/c"]')).toEqual(["/a,b", "/c"]);
    expect(await cleanRows(lines('"\\/a"', '"\\/caf\\u00e9"'))).toEqual(["/a", "/caf%C3%A9"]);
  });

  test("takes the names of table columns as keys, and says so", async () => {
    const item = { Page: "Home", Link: "/a", date: "2020-01-01", updated_at: 45657, image: "/a.png|/b.png", data: "x" };
    const { rows, findings, notes } = await buildList(JSON.stringify([item]));
    expect([rows, findings]).toEqual([["/a 2024-12-31 /a.png /b.png"], []]);
    expect(notes.join()).toMatch(/^Keys of list: .*"updated_at" as lastmod/);
  });

  test("finds the URL by its value, and follows --column", async () => {
    expect(await cleanRows('[{"where":"/a","logo":"/a.png"}]')).toEqual(["/a"]);
    const content = '[{"url":"/old","next":"/new","lastmod":"2020-01-01"}]';
    expect(await cleanRows(content, { column: { loc: "next", lastmod: "" } })).toEqual(["/new"]);
    expect((await failure(buildList(content, { column: { loc: "nxt" } }))).hint).toBe('Did you mean "next"?');
  });

  test("settles the order of day and month for the whole list", async () => {
    const dated = (...dates) => lines(...dates.map((lastmod, n) => JSON.stringify({ loc: `/${n}`, lastmod })));
    expect(await cleanRows(dated("01/02/2024", "13/02/2024"))).toEqual(["/0 2024-02-01", "/1 2024-02-13"]);
    expect((await failure(buildList(dated("01/02/2024")))).code).toBe("ambiguous");
  });

  test("skips malformed lines with their numbers, the first one too", async () => {
    const good = manyLines(6000, (n) => `{"loc":"/page-${n}"}`);
    const { urls, problems, skipped } = await buildList(`{"loc":/a}\n${good}{"loc":"/b\n"}\n{"title":"x"}\n`);
    expect(problems).toEqual(["json-syntax:1", "json-syntax:6002", "json-syntax:6003", "loc-missing:6004"]);
    expect([urls, skipped]).toEqual([6000, { invalid: 4 }]);
  });

  test.each([
    ["an object", '{"loc":"/c"', '"priority":0.5}'],
    ["a list", '{"loc":"/c","images":["/1.png"', '"/2.png"]}'],
    ["a list of objects", '{"loc":"/c","images":[{"loc":"/1.png"}', '{"loc":"/2.png"}]}'],
  ])("never joins two broken lines into %s, even after a line of two rows", async (_, first, second) => {
    const { rows, problems } = await buildList(lines('{"loc":"/good"}', '{"loc":"/a"},{"loc":"/b"}', first, second));
    expect([rows, problems]).toEqual([["/good"], ["json-syntax:2", "json-syntax:3", "json-syntax:4"]]);
  });

  test("reports a bad item of an array on its line", async () => {
    const { rows, problems } = await buildList('[\n"/a",\nnull,\n{\n"loc": "/b",\n"priority": Infinity}, 7]');
    expect([rows, problems]).toEqual([
      ["/a", "/b"],
      ["loc-missing:3", "priority-invalid:4", "loc-missing:6"],
    ]);
  });

  test.each([
    ['[\n"/a",\n"/b"', "list:3: the JSON ends inside its array."],
    ['[\n"/a",\n{"loc":\n"/b', "list:4: the JSON ends inside the item that starts on line 3."],
    ['[\n"/a,\n"/b"]', 'list:2: ""/a," is not valid JSON.'],
    ["[\n{'loc': '/a'}]", `list:2: "{'loc': '/a'}" is not valid JSON.`],
  ])("fails on the array %j", async (content, message) => {
    expect(await failure(buildList(content))).toMatchObject({ code: "unreadable", message });
  });

  test("is cut into the items that JSON.parse finds, however its bytes arrive", async () => {
    const context = { options: {}, note() {} };
    const items = fc.array(fc.oneof(fc.array(fc.jsonValue()), fc.string(), fc.integer(), fc.constant(null)));
    const property = fc.asyncProperty(
      items,
      fc.integer({ min: 1, max: 40 }),
      fc.nat(2),
      async (array, size, indent) => {
        const bytes = Buffer.from(" ".repeat(256) + JSON.stringify(array, null, indent));
        async function* chunks() {
          for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
        }
        const found = [];
        for await (const { rows } of readJsonArray(textOf(chunks()), "list", context)) found.push(...rows);
        expect(found).toEqual(JSON.parse(bytes.toString()));
      },
    );
    await fc.assert(property, { seed: 6, numRuns: 200 });
  });
});

test("a slug does not stand in for a link that is empty", async () => {
  const posts = JSON.stringify([
    { slug: "a", link: "/blog/a" },
    { slug: "draft", link: null },
  ]);
  expect(await buildList(posts)).toMatchObject({ rows: ["/blog/a"], problems: ["loc-missing:1"] });
});

test("a date that is an object is read if it is MongoDB's, and else reported", async () => {
  const items = lines('{"url":"/a","updatedAt":{"$date":"2024-12-31T10:00:00Z"}}', '{"url":"/b","updatedAt":{"t":1}}');
  expect(await buildList(items)).toMatchObject({
    rows: ["/a 2024-12-31T10:00:00Z", "/b"],
    problems: ["lastmod-invalid:2"],
  });
});

describe("a crawler's export in JSON", () => {
  const crawl = (key, ...values) =>
    lines(...values.map((value, at) => JSON.stringify({ url: `/${at}`, [key]: value })));

  test.each([
    ["status", [404, 200, 301], ["/1"]],
    ["statusCode", [404, "200", null], ["/1", "/2"]],
    ["Indexability", ["Indexable", "Non-Indexable"], ["/0"]],
    ["status", [100, 300, "sold"], ["/0", "/1", "/2"]],
  ])("with the key %s and the values %j", async (key, values, rows) => {
    expect(await cleanRows(crawl(key, ...values))).toEqual(rows);
  });

  test("is known although its first record fills a batch alone, and names the line of each row left out", async () => {
    const gone = JSON.stringify({ url: "/gone", status: 404, body_text: "x".repeat(70_000) });
    const { leftOut } = await buildList(
      `${gone}\n${crawl("status", 200, 500)}`.replace('"/0"', `"/0","t":"${"x".repeat(70_000)}"`),
      { explain: true },
    );
    expect(leftOut).toMatchObject([
      { url: "/gone", reason: "status", line: 1 },
      { url: "/1", line: 3 },
    ]);
  });
});
