import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { sitemap } from "../audit/site.js";
import { project, SITE, setClock } from "../support/build.js";
import { folder, html, writeFiles } from "../support/folder.js";

const rowsOf = (dates) => dates.map((date, at) => [`/${at}.html`, `<lastmod>${date}</lastmod>`]);

/** A generator's output: a page for each date, and its own sitemap. */
function generatedSite(dates, name = "sitemap.xml") {
  const pages = dates.map((_, at) => [`${at}.html`, html({ title: `Page ${at}` })]);
  return folder({ ...Object.fromEntries(pages), [name]: sitemap(SITE, rowsOf(dates)) });
}

const times = (count, dateAt) => Array.from({ length: count }, (_, at) => dateAt(at));
const moment = (start, seconds) => new Date(Date.parse(start) + seconds * 1000).toISOString().replace(".000", "");
const WEEKLY = times(12, (at) => moment("2023-01-01T09:30:00Z", at * 7 * 86_400));

describe("the sitemap that a generator left in the folder", () => {
  it("keeps its dates when ours replaces it, until a page changes", async () => {
    const site = generatedSite(["2024-06-01", "2023-02-03T04:05:06+01:00"]);
    const { build, text } = project();
    const inPlace = async () => (await build([site], { out: site })).files[0].changed;
    expect([await inPlace(), await inPlace()]).toEqual([true, false]);
    setClock("2026-03-01T00:00:00Z");
    writeFiles(site, { "0.html": html({ title: "Edited" }), "sitemap.xml": sitemap(SITE, rowsOf(["2024-06-01"])) });
    await build([site]);
    expect(text().match(/(?<=<lastmod>)[^<]+/g)).toEqual(["2026-03-01T00:00:00Z", "2023-02-03T04:05:06+01:00"]);
  });

  it("is found under another name and in the output, and is left alone with seed: false", async () => {
    const { build, out, lastmodOf } = project({ state: false });
    const site = generatedSite(["2024-06-01"], "sitemap-0.xml");
    expect((await build([site], { seed: false })).dated).toBe(0);
    expect((await build([site])).dated).toBe(1);
    writeFiles(out, { "sitemap.xml": sitemap(SITE, rowsOf(["2022-02-02"])) });
    await build([folder({ "0.html": html() })]);
    expect(lastmodOf("/0.html")).toBe("2022-02-02");
  });

  it("gives no date once it is out of date, or when another source of dates is asked for", async () => {
    const site = generatedSite(WEEKLY);
    const { build } = project({ state: false });
    expect((await build([site], { lastmod: "git" })).dated).toBe(0);
    for (const name of ["0.html", "1.html"]) rmSync(join(site, name));
    expect((await build([site])).dated).toBe(10);
    rmSync(join(site, "2.html"));
    const { dated, notes } = await build([site]);
    expect([dated, notes.join()]).toEqual([0, expect.stringContaining("3 of its 12 dated URLs have no page")]);
  });

  it("wins over the commit that deployed every page", async () => {
    const site = generatedSite(WEEKLY);
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=A", "-c", "user.email=a@e.test", ...args], { cwd: site });
    for (const args of [
      ["init", "-q"],
      ["add", "."],
      ["commit", "-qm", "Deploy"],
    ])
      git(...args);
    const { build, lastmodOf } = project();
    await build([site]);
    expect(lastmodOf("/0.html")).toBe(WEEKLY[0]);
  });

  it("is only a note when it is broken", async () => {
    const site = folder({ "index.html": html(), "sitemap.xml": "---\nlayout: none\n---" });
    const { findings, notes } = await project().build([site], { strict: true });
    expect([findings, notes.join()]).toEqual([[], expect.stringContaining("not read whole")]);
  });
});

describe("believable dates", () => {
  const justNow = moment(new Date().toISOString().replace(/\.\d+/, ""), -90);

  it.each([
    ["weekly posts", WEEKLY, []],
    ["a post, and the lists that share its date", [...WEEKLY, ...times(3, () => "2024-01-01T10:00:00Z")], []],
    ["a day on which half the pages were edited", [...WEEKLY, ...times(12, () => "2024-01-01")], []],
    ["one edit just now", [...WEEKLY, justNow], []],
    ["one day on every page", [], times(3, () => "2024-01-01")],
    ["a build that took ten minutes", [], times(20, (at) => moment("2024-01-01T10:00:00Z", at * 30))],
    ["one day on nearly every page", ["2024-05-05"], times(9, () => "2024-01-01")],
    ["the day of a checkout on most pages", WEEKLY, times(13, () => "2022-01-01")],
    ["today on the tags and categories", WEEKLY, times(3, () => new Date().toISOString().slice(0, 10))],
    [
      "one stamp on the posts, another on the tags",
      ["2020-01-01"],
      times(16, (at) => (at < 11 ? "2021-01-01" : "2022-01-01")),
    ],
    ["a checkout among later edits", WEEKLY, times(10, (at) => moment("2022-01-01T10:00:00Z", at))],
    ["new Date() on the pages that are no posts", WEEKLY, ["2024-01-01T10:00:00.123Z", "2024-01-01T10:00:00.124Z"]],
    ["this build's time on a few pages", WEEKLY, [justNow, justNow]],
    ["this build's time on the only page", [], [justNow]],
    [
      "placeholders",
      WEEKLY,
      ["1970-01-01T00:00:00Z", "1980-01-01", "1985-10-26T08:15:00Z", "2000-01-01", "2999-01-01"],
    ],
  ])("%s", async (_, believed, doubted) => {
    const { build, text } = project();
    const { notes } = await build([generatedSite([...believed, ...doubted])]);
    expect((text().match(/(?<=<lastmod>)[^<]+/g) ?? []).sort()).toEqual(believed.toSorted());
    expect(notes.join().includes(`placeholder: ${doubted.length} date`)).toBe(doubted.length > 0);
  });
});
