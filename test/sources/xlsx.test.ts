import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import writeWorkbook from "write-excel-file/node";
import { cli } from "../support/cli.js";
import { folder } from "../support/folder.js";
import { buildList, cleanRows, failure, H } from "../support/lists.js";

const date = (time) => ({ value: new Date(`${time}Z`), type: Date, format: "dd/mm/yyyy hh:mm" });
const workbook = (sheets) => writeWorkbook(Object.entries(sheets).map(([sheet, data]) => ({ sheet, data }))).toBuffer();

/** A workbook with the cell B2 written as given. */
async function withCell(xml) {
  const parts = unzipSync(
    await workbook({
      Pages: [
        ["url", "lastmod"],
        ["/a", 1],
      ],
    }),
  );
  const sheet = "xl/worksheets/sheet1.xml";
  return zipSync({ ...parts, [sheet]: strToU8(strFromU8(parts[sheet]).replace(/<c r="B2".*?<\/c>/, xml)) });
}

describe("a workbook", () => {
  const pages = [
    ["Our pages"],
    [],
    [null, "Adresse", "Modifié le", "Priorité"],
    [null, ` ${H}/日本語 `, date("2024-02-01T00:00:00"), 0.8],
    [],
    [null, "/b", date("2024-07-15T23:59:59"), "0,5"],
    [null, "/c", 45657, 0],
  ];

  test("is read below its titles, with date cells and serial numbers", async () => {
    const rows = ["/%E6%97%A5%E6%9C%AC%E8%AA%9E 2024-02-01 0.8", "/b 2024-07-15 0.5", "/c 2024-12-31 0.0"];
    expect(await cleanRows(await workbook({ pages }))).toEqual(rows);
    const zoned = await cleanRows(await workbook({ pages }), { timezone: "Europe/Paris" });
    expect(zoned).toEqual(rows.with(1, "/b 2024-07-15T23:59:59+02:00 0.5"));
  });

  test("reports a bad cell by its row in the sheet", async () => {
    const { problems } = await buildList(await workbook({ pages: [...pages, [null, "/d", "soon"]] }));
    expect(problems).toEqual(["lastmod-invalid:8"]);
  });

  test.each([
    ["in the far corner", '</row><row r="1048576"><c r="XFD1048576"><v>1</v></c>', ["loc-missing:1048576"]],
    ["in the last column", '<c r="XFD2"><v>1</v></c>', []],
  ])("is read with a stray cell %s", async (_, stray, problems) => {
    const file = await withCell(`<c r="B2"><v>45657</v></c>${stray}`);
    expect(await buildList(file)).toMatchObject({ rows: ["/a 2024-12-31"], problems });
  });

  test("is read when its rows and cells do not say where they are", async () => {
    const file = await withCell('<c><v>45657</v></c></row><row><c t="str"><v>/b</v></c><c/><c><v>45658</v></c>');
    expect(await cleanRows(file)).toEqual(["/a 2024-12-31", "/b"]);
  });

  test("reports a failed formula", async () => {
    expect((await buildList(await withCell('<c r="B2" t="e"><v>#REF!</v></c>'))).problems).toEqual([
      "lastmod-invalid:2",
    ]);
  });

  test("reports a formula that was saved without a result", async () => {
    const { findings } = await buildList(await withCell('<c r="B2"><f>TODAY()</f><v></v></c>'));
    expect(findings).toMatchObject([{ message: expect.stringContaining("#UNCALCULATED!"), line: 2 }]);
  });

  test("gives the hyperlink of a title, and the text of a URL whose link is stale", async () => {
    const sheets = { Cover: [["Hello"]], "R&D": [[], [null, "Page"], [null, "Shoes"], [null, "/new"], [null, "Hats"]] };
    const parts = unzipSync(await workbook(sheets));
    const links = '<hyperlinks><hyperlink ref="B3" r:id="a"/><hyperlink r:id="b" ref="B4"/></hyperlinks>';
    const sheet = strFromU8(parts["xl/worksheets/sheet2.xml"])
      .replace("</sheetData>", `$&${links}`)
      .replace(/<c r="B5".*?<\/c>/, `<c r="B5" t="str"><f>HYPERLINK("${H}/hats","Hats")</f><v>Hats</v></c>`);
    const targets = `<Relationship Id="a" Target="${H}/s?a=1&amp;b=2"/><Relationship Target="${H}/old" Id="b"/>`;
    const file = zipSync({
      ...parts,
      "xl/worksheets/sheet2.xml": strToU8(sheet),
      "xl/worksheets/_rels/sheet2.xml.rels": strToU8(`<Relationships>${targets}</Relationships>`),
    });
    expect(await cleanRows(file)).toEqual(["/s?a=1&b=2", "/new", "/hats"]);
  });

  test("keeps the day of an ISO date cell in any zone", async () => {
    const cwd = folder({ "a.xlsx": await withCell('<c r="B2" t="d"><v>2024-12-31T00:30:00</v></c>') });
    const { stdout } = await cli(["build", "a.xlsx", "--site", H, "--out", "-"], { cwd, env: { TZ: "Asia/Tokyo" } });
    expect(stdout).toContain("<lastmod>2024-12-31</lastmod>");
  });

  test("gives its first sheet of URLs and warns of others, unless --sheet picks one", async () => {
    const file = await workbook({ Notes: [["Site", H]], Shop: [["/a"], ["/b"]], Blog: [["/c"], ["/d"]] });
    const { rows, findings } = await buildList(file);
    expect(rows).toEqual(["/a", "/b"]);
    expect(findings).toMatchObject([{ message: 'Only the sheet "Shop" is read. URLs are also in "Blog".' }]);
    expect(await cleanRows(file, { sheet: "blog" })).toEqual(["/c", "/d"]);
    expect(await cleanRows(file, { sheet: "3" })).toEqual(["/c", "/d"]);
    expect((await failure(buildList(file, { sheet: "Products" }))).hint).toBe(
      'Its sheets are "Notes", "Shop", "Blog".',
    );
  });

  test("is refused beyond its limits", async () => {
    const large = Buffer.concat([await workbook({ pages }), Buffer.alloc(25 * 1024 * 1024)]);
    expect((await failure(buildList(large))).message).toBe("list is larger than 25.0 MB, the limit for a workbook.");
    const swollen = Buffer.from(zipSync({ "xl/workbook.xml": strToU8("<workbook/>") }, { level: 0 }));
    const sizeInDirectory = swollen.indexOf("PK\x01\x02") + 24;
    swollen.writeUInt32LE(2 ** 30, sizeInDirectory);
    expect(await failure(buildList(swollen))).toMatchObject({ code: "limit", hint: expect.stringContaining("CSV") });
  });

  test.each(["<v", "v"])("is refused when a tag goes on and on with %j", async (part) => {
    const { message } = await failure(buildList(await withCell(`<c r="B2"><v${part.repeat(200_000)}/></c>`)));
    expect(message).toBe("Cannot read the workbook list: a tag in xl/worksheets/sheet1.xml is longer than 16 KB.");
  });

  test("is read with prefixed tags and a long tag after its cells, and refused when its sheet is cut", async () => {
    const parts = unzipSync(await workbook({ pages: [["url"], ["/a"], ["/b"]], empty: [[]] }));
    const path = "xl/worksheets/sheet1.xml";
    const xml = strFromU8(parts[path])
      .replace("</sheetData>", `$&<conditionalFormatting sqref="${"A1 ".repeat(20_000)}"/>`)
      .replace(/<(\/?)(?=\w)/g, "<$1x:")
      .replace("xmlns=", "xmlns:x=");
    const withSheet = (text) => zipSync({ ...parts, [path]: strToU8(text) });
    expect(await cleanRows(withSheet(xml))).toEqual(["/a", "/b"]);
    expect((await failure(buildList(withSheet(xml.replace(/<x:row r="3".*/s, ""))))).message).toContain("no end");
  });

  test("is refused when it is cut, or another kind of archive", async () => {
    const cut = (await workbook({ pages })).subarray(0, 1000);
    expect((await failure(buildList(cut))).message).toMatch(/^Cannot read the workbook list/);
    const other = zipSync({ "content.xml": strToU8("<a/>") });
    expect((await failure(buildList(other))).message).toBe("list is a zip archive, but not an xlsx workbook.");
  });
});
