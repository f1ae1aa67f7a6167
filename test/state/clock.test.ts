import { utimesSync } from "node:fs";
import { join } from "node:path";
import { check, toXml } from "sitemapsmith";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { project, rulesOf, SITE, setClock } from "../support/build.js";
import { folder, html, writeFiles } from "../support/folder.js";

const TODAY = "2026-03-10T12:00:00Z";

/** A site of one page, with ways to build it under a system clock and a SOURCE_DATE_EPOCH. */
async function onePage() {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const [site, dist] = [project(), folder()];
  async function buildAt(system, text, fixed?) {
    vi.setSystemTime(new Date(system));
    vi.unstubAllEnvs();
    if (fixed) setClock(fixed);
    writeFiles(dist, { "index.html": html({ body: `<p>${text}</p>` }) });
    const rules = rulesOf(await site.build([dist]));
    return [site.lastmodOf("/"), ...rules];
  }
  await buildAt("2026-01-01", "First");
  await buildAt("2026-02-01", "Second");
  return buildAt;
}

describe("a wrong SOURCE_DATE_EPOCH", () => {
  test.each([
    ["2036-07-18", "lastmod-future"],
    ["1970-01-01T00:00:01Z", "lastmod-invalid"],
    ["1980-01-01", "lastmod-invalid"],
  ])("of %s gives way to the system's clock, and is named only when a page changed", async (fixed, rule) => {
    const buildAt = await onePage();
    expect(await buildAt(TODAY, "Second", fixed)).toEqual(["2026-02-01T00:00:00Z"]);
    expect(await buildAt(TODAY, "Third", fixed)).toEqual([TODAY, rule]);
  });

  test("of an older commit moves no date back", async () => {
    expect(await (await onePage())(TODAY, "First", "2026-01-01")).toEqual([TODAY]);
  });
});

describe("a wrong system clock", () => {
  test("that was ahead has its date dropped by the next build, with one warning", async () => {
    const buildAt = await onePage();
    await buildAt("2036-07-18", "Third");
    expect(await buildAt(TODAY, "Third")).toEqual([undefined, "lastmod-future"]);
    expect(await buildAt(TODAY, "Third")).toEqual([undefined]);
    expect(await buildAt(TODAY, "Fourth")).toEqual([TODAY]);
  });

  test("that is a little behind moves no date back", async () => {
    expect(await (await onePage())("2026-01-31T20:00:00Z", "Third")).toEqual(["2026-02-01T00:00:00Z"]);
  });

  test("that has lost the time drops no date, and dates no edit", async () => {
    const buildAt = await onePage();
    expect(await buildAt("2000-01-02", "Second")).toEqual(["2026-02-01T00:00:00Z"]);
    await expect(buildAt("2000-01-02", "Third")).rejects.toThrow(/clock says 2000-01-02/);
    expect(await buildAt("2000-01-02", "Third", TODAY)).toEqual([TODAY]);
  });
});

describe.each(["0001-01-01", "1601-01-01", "1969-12-31T23:59:59Z", "1970-01-01", "1970-01-01T01:00:00+01:00"])(
  "%s",
  (lastmod) => {
    test("is not written, and does not fail a strict build", async () => {
      const site = project({ strict: lastmod > "1000" });
      expect(rulesOf(await site.build([[{ loc: "/a", lastmod }]]))).toEqual(["lastmod-invalid"]);
      expect(site.lastmodOf("/a")).toBeUndefined();
    });

    test("is reported by check", async () => {
      const xml = toXml([{ loc: `${SITE}/a`, lastmod: "1970-01-02" }]);
      const root = folder({ "good.xml": xml, "old.xml": xml.replace("1970-01-02", lastmod) });
      expect((await check(join(root, "good.xml"))).findings).toEqual([]);
      expect((await check(join(root, "old.xml"))).findings).toMatchObject([
        { rule: "lastmod-invalid", ...(lastmod > "1000" && { severity: "warning" }) },
      ]);
    });
  },
);

test("files whose times were set to zero get no date by --lastmod mtime", async () => {
  const [site, dist] = [project({ lastmod: "mtime" }), folder({ "index.html": html() })];
  utimesSync(join(dist, "index.html"), 1, 1);
  expect([rulesOf(await site.build([dist])), site.lastmodOf("/")]).toEqual([["lastmod-invalid"], undefined]);
});
