import { describe, expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { folder } from "../support/folder.js";
import { buildList, cleanRows, failure, H, lines, manyLines } from "../support/lists.js";

const column = (...dates) => lines("url\tlastmod", ...dates.map((date, n) => `/${n}\t${date}`));
const datesOf = async (dates, options) => (await cleanRows(column(...dates), options)).map((row) => row.split(" ")[1]);

describe("a date in a table", () => {
  test.each([
    "2024-12-31",
    "2024/12/31",
    "20241231",
    "31.12.2024",
    "31.12.24",
    "31/12/2024",
    "31-12-2024",
    "12/31/2024",
    "12/31/24",
    "31 Dec 2024",
    "31-Dec-24",
    "December 31st, 2024",
    "mardi 31 décembre 2024",
    "31 dicembre 2024",
    "31. Dezember 2024",
    "2024年12月31日",
    "２０２４-１２-３１",
    "45657",
    "45657,75",
    "2024-12-31 23:30:00",
    "2024-12-31T23:30",
    "12/31/2024 11:30 PM",
    "31/12/2024 23h30",
    "31/12/2024 23.30.15",
    "31.12.2024, 23:30 Uhr",
    "2024-12-31 23:30:00 IST",
  ])("%s is 2024-12-31", async (date) => {
    expect(await datesOf([date])).toEqual(["2024-12-31"]);
  });

  test.each([
    ["2024-12-31 10:20:30+01", "2024-12-31T10:20:30+01:00"],
    ["2024-12-31 10:20:30.123456 +0530", "2024-12-31T10:20:30.123456+05:30"],
    ["2024-12-31 10:20:30 UTC", "2024-12-31T10:20:30Z"],
    ["2024-12-31T10:20:30+0000", "2024-12-31T10:20:30Z"],
    ["2024-12-31T10:20Z", "2024-12-31T10:20:00Z"],
    ["20241231T102030Z", "2024-12-31T10:20:30Z"],
    ["Tue, 31 Dec 2024 10:20:30 -0500", "2024-12-31T10:20:30-05:00"],
    ["Tue Dec 31 2024 10:20:30 GMT+0100 (Central European Time)", "2024-12-31T10:20:30+01:00"],
    ["Tue Dec 31 10:20:30 2024 +0100", "2024-12-31T10:20:30+01:00"],
    ["Tue Dec 31 10:20:30 UTC 2024", "2024-12-31T10:20:30Z"],
    ["1700000000", "2023-11-14T22:13:20Z"],
    ["1700000000500", "2023-11-14T22:13:20.500Z"],
  ])("%s is %s", async (date, spelt) => {
    expect(await datesOf([date])).toEqual([spelt]);
  });

  test.each(["2024-02-30", "31/02/2024", "13/13/2024", "2024", "2024-12", "1.7E+09", "2024-12-31 25:00", "soon"])(
    "%s is dropped with its line, and the URL kept",
    async (date) => {
      expect(await buildList(column(date))).toMatchObject({ rows: ["/0"], problems: ["lastmod-invalid:2"] });
    },
  );

  test("gets the offset that --timezone had at that time", async () => {
    const dates = ["2024-01-15 12:00", "45488.5", "2024-03-31 01:30", "31/03/2024 03:30", "2024-07-15"];
    expect(await datesOf(dates, { timezone: "Europe/Rome" })).toEqual([
      "2024-01-15T12:00:00+01:00",
      "2024-07-15T12:00:00+02:00",
      "2024-03-31T01:30:00+01:00",
      "2024-03-31T03:30:00+02:00",
      "2024-07-15",
    ]);
  });

  test("does not depend on the machine's zone or locale", async () => {
    const cwd = folder({ "a.txt": column("2024-12-31 23:30:00", "45657", "1 May 2024", "1700000000") });
    for (const TZ of ["Pacific/Kiritimati", "America/Los_Angeles"]) {
      const env = { TZ, LC_ALL: "tr_TR.UTF-8" };
      const { stdout } = await cli(["build", "a.txt", "--site", H, "--out", "-"], { cwd, env });
      expect(stdout.match(/(?<=<lastmod>)[^<]+/g)).toEqual([
        "2024-12-31",
        "2024-12-31",
        "2024-05-01",
        "2023-11-14T22:13:20Z",
      ]);
    }
  });
});

describe("the order of day and month", () => {
  test("is settled for the column by any row", async () => {
    expect(await datesOf(["01/02/2024", "31/12/2024"])).toEqual(["2024-02-01", "2024-12-31"]);
    expect(await datesOf(["12/31/24 9:00 AM", "1/2/24"])).toEqual(["2024-12-31", "2024-01-02"]);
  });

  test("is settled by the last of many rows, which keep their order and lines", async () => {
    const content = `url,lastmod\n/bad,soon\n${manyLines(9000, (n) => `/page-${n},01/02/2024`)}/last,12/31/2024`;
    const { rows, problems, notes } = await buildList(content);
    expect(rows.slice(1, -1)).toEqual(Array.from({ length: 9000 }, (_, n) => `/page-${n} 2024-01-02`));
    expect(problems).toEqual(["lastmod-invalid:2"]);
    expect(notes).toContain('Dates are read with the month first, as in "12/31/2024" (list:9003).');
  });

  test.each(["01/02/2024", "01.02.2024", "24-03-01"])("is asked for when only %s could show it", async (date) => {
    expect(await failure(buildList(column("2024-12-31", "45/01/2024", date)))).toEqual({
      code: "ambiguous",
      message: `No date in list shows the order, so "${date}" (list:4) could have its day or its month first.`,
      hint: expect.stringContaining("--date-order dmy"),
    });
  });

  test("is asked for when rows disagree and it matters", async () => {
    expect((await failure(buildList(column("31/12/2024", "01/02/2024", "12/31/2024")))).message).toMatch(
      /"31\/12\/2024" \(list:2\) has the day first and "12\/31\/2024" \(list:4\) the month/,
    );
    expect(await datesOf(["31/12/2024", "12/30/2024", "05/05/2024"])).toEqual([
      "2024-12-31",
      "2024-12-30",
      "2024-05-05",
    ]);
  });

  test("follows --date-order, and reports a row that cannot", async () => {
    expect(await buildList(column("01/02/2024", "31/12/2024"), { dateOrder: "mdy" })).toMatchObject({
      rows: ["/0 2024-01-02", "/1"],
      problems: ["lastmod-invalid:3"],
    });
  });
});
