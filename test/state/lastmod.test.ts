import { execFileSync } from "node:child_process";
import { utimesSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { toXml } from "sitemapsmith";
import { describe, expect, test } from "vitest";
import { project, rulesOf, SITE, setClock } from "../support/build.js";
import { folder, html, textOf, writeFiles } from "../support/folder.js";

const [MONDAY, TUESDAY, FRIDAY] = ["2024-03-04T10:00:00Z", "2024-03-05T10:00:00Z", "2024-03-08T10:00:00Z"];

const page = (text, declared?) =>
  html({
    head: declared ? `<meta property="article:modified_time" content="${declared}">` : "",
    body: `<main><p>${text}</p><div id="side">${text.length}</div></main>`,
  });
const many = (make) => Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`${index}.html`, make(index)]));

/** A site that has been built once, on Monday. */
async function builtOnMonday(files, options?) {
  const dist = folder(files);
  const site = project(options);
  const buildAt = (time, changed = {}, extra = {}) => {
    setClock(time);
    writeFiles(dist, changed);
    return site.build([dist], extra);
  };
  return { ...site, dist, buildAt, first: await buildAt(MONDAY) };
}

test("a first build dates only the pages that declare a date, and says how the rest will get one", async () => {
  const site = await builtOnMonday({
    "a.html": page("A"),
    "b.html": page("B", "2020-01-01"),
    "c.html": page("C", "2999-01-01"),
  });
  expect(["/a.html", "/b.html", "/c.html"].map(site.lastmodOf)).toEqual([undefined, "2020-01-01", undefined]);
  expect(site.first).toMatchObject({ firstBuild: true, dated: 1, pending: 0 });
  expect(site.first.notes.join()).toMatch(/No true date is known for 2 pages.*content next changes/);
});

test("an edited page and a new one move, and nothing else does", async () => {
  const site = await builtOnMonday({ "a.html": page("A"), "b.html": page("B") });
  const result = await site.buildAt(TUESDAY, { "a.html": page("Edited"), "new.html": page("New") });
  expect(["/a.html", "/b.html", "/new.html"].map(site.lastmodOf)).toEqual([TUESDAY, undefined, TUESDAY]);
  expect(result.changes).toEqual({ added: 1, changed: 1, removed: 0 });
  const before = [site.snapshot(), textOf(site.state)];
  await site.buildAt(FRIDAY, { "a.html": page("Edited") });
  expect([site.snapshot(), textOf(site.state)]).toEqual(before);
});

test("a declared date counts only when it moves together with the content", async () => {
  const site = await builtOnMonday({
    "a.html": page("A", "2020-01-01"),
    "b.html": page("B", "2020-01-01"),
    "c.html": page("C", "2020-01-01"),
  });
  await site.buildAt(FRIDAY, {
    "a.html": page("Edited", TUESDAY),
    "b.html": page("Edited", "2020-01-01"),
    "c.html": page("C", TUESDAY),
  });
  expect(["/a.html", "/b.html", "/c.html"].map(site.lastmodOf)).toEqual([TUESDAY, FRIDAY, "2020-01-01"]);
});

test.each([MONDAY, "2024-03-04"])("pages that all declare the time of the build, %s, get no date", async (stamp) => {
  const site = await builtOnMonday(many((index) => page(`Page ${index}`, stamp)));
  expect([site.first.dated, rulesOf(site.first)]).toEqual([0, ["lastmod-uniform"]]);
  expect(
    (
      await site.buildAt(
        FRIDAY,
        many((index) => page(`Page ${index}`, FRIDAY)),
      )
    ).dated,
  ).toBe(0);
});

test("the time of a checkout long ago is not believed, now or when fewer pages share it", async () => {
  const stamped = (index) => page(`Page ${index}`, `2023-05-01T09:00:${10 + index}Z`);
  const site = await builtOnMonday({ ...many(stamped), "old.html": page("Old", "2020-01-01") });
  expect([site.first.dated, site.lastmodOf("/old.html"), rulesOf(site.first)]).toEqual([
    1,
    "2020-01-01",
    ["lastmod-uniform"],
  ]);
  const later = { ...many((index) => page(`Page ${index}`)), "0.html": stamped(0) };
  expect((await site.buildAt(FRIDAY, later)).dated).toBe(1);
});

test("when nearly every page changes at once, --content is suggested", async () => {
  const site = await builtOnMonday(many(() => page("Old")));
  const { findings } = await site.buildAt(
    FRIDAY,
    many(() => page("New")),
  );
  expect(findings).toMatchObject([{ rule: "lastmod-uniform", hint: expect.stringContaining("--content") }]);
});

test("a new selector, fingerprint version or URL style does not redate the site", async () => {
  const site = await builtOnMonday({ "a.html": page("A", "2020-01-01") });
  expect((await site.buildAt(TUESDAY, {}, { content: "main p" })).changes.changed).toBe(0);
  writeFiles(site.root, {
    "state/site.state": textOf(site.state)
      .replace(/"fingerprint":\d+/, '"fingerprint":0')
      .replace(/"fingerprint":"\w+"/, '"fingerprint":"old"'),
  });
  expect((await site.buildAt(TUESDAY, {}, { content: "main p" })).changes.changed).toBe(0);
  await site.buildAt(TUESDAY, {}, { content: "main p", urlStyle: "slash" });
  expect(site.lastmodOf("/a/")).toBe("2020-01-01");
  await site.buildAt(FRIDAY, { "a.html": page("B", "2020-01-01") }, { content: "main p", urlStyle: "slash" });
  expect(site.lastmodOf("/a/")).toBe(FRIDAY);
});

test("pages that were listed by a list before are not taken for new", async () => {
  const site = project();
  await site.build([["/a.html"]]);
  expect((await site.build([folder({ "a.html": page("A"), "b.html": page("B") })])).dated).toBe(0);
});

test("an old sitemap only fills in what neither a page nor a list knows", async () => {
  const old = toXml(
    ["a", "b", "c"].map((name) => ({
      loc: `/${name}.html`,
      lastmod: "2019-01-01",
      priority: 0.3,
      images: ["/gone.png"],
    })),
    { site: SITE },
  );
  const dist = folder({ "a.html": page("A"), "b.html": page("B", "2020-01-01"), "c.html": page("C") });
  const site = project({ images: true });
  await site.build([join(folder({ "old.xml": old }), "old.xml"), dist, [{ loc: "/c.html", lastmod: "2021-01-01" }]]);
  expect(["/b.html", "/c.html"].map(site.lastmodOf)).toEqual(["2020-01-01", "2021-01-01"]);
  expect(site.entryOf("/a.html")).toMatch(/<lastmod>2019-01-01<\/lastmod><priority>0.3<\/priority><\/url>$/);
});

test("old pages that a wider selection brings in are not dated as new", async () => {
  const site = await builtOnMonday(
    { "a.html": page("A"), "drafts/b.html": page("B"), "c.pdf": "%PDF-1" },
    { exclude: ["drafts"] },
  );
  expect(await site.buildAt(FRIDAY, {}, { exclude: [], documents: true })).toMatchObject({ urls: 3, dated: 0 });
  expect(await site.buildAt(FRIDAY, { "d.html": page("D") }, { exclude: [], documents: true })).toMatchObject({
    dated: 1,
  });
});

test("a document is dated when its bytes change", async () => {
  const site = await builtOnMonday({ "a.pdf": "%PDF-1", "b.pdf": "%PDF-1" }, { documents: true });
  await site.buildAt(FRIDAY, { "a.pdf": "%PDF-2" });
  expect(["/a.pdf", "/b.pdf"].map(site.lastmodOf)).toEqual([FRIDAY, undefined]);
});

test("mtime is used only on request, and none drops every date while changes are still noticed", async () => {
  const site = await builtOnMonday({ "a.html": page("A", "2020-01-01") }, { lastmod: "none" });
  expect(await site.buildAt(TUESDAY, { "a.html": page("B") })).toMatchObject({ dated: 0, changes: { changed: 1 } });
  utimesSync(join(site.dist, "a.html"), new Date(MONDAY), new Date(MONDAY));
  await site.buildAt(FRIDAY, {}, { lastmod: "mtime" });
  expect(site.lastmodOf("/a.html")).toBe(MONDAY);
});

describe("in a git repository", () => {
  function repository() {
    const root = folder();
    const git = (date, ...args) =>
      execFileSync(
        "git",
        ["-c", "user.name=Test", "-c", "user.email=test@e.test", "-c", "commit.gpgsign=false", ...args],
        {
          cwd: root,
          env: { ...process.env, GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date },
          stdio: "pipe",
        },
      );
    git(MONDAY, "init");
    for (const [date, files] of [
      [MONDAY, { "www/a.html": page("A"), "www/ü b.html": page("B") }],
      [TUESDAY, { "www/a.html": page("Edited") }],
    ]) {
      writeFiles(root, files);
      git(date, "add", ".");
      git(date, "commit", "-m", "Edit");
    }
    writeFiles(root, { "www/untracked.html": page("U") });
    return { root, git };
  }

  test("a first build takes each tracked file's last commit", async () => {
    const site = project();
    await site.build([join(repository().root, "www")]);
    expect(["/a.html", "/%C3%BC%20b.html", "/untracked.html"].map(site.lastmodOf)).toEqual([
      TUESDAY,
      MONDAY,
      undefined,
    ]);
  });

  test("a shallow clone is not trusted", async () => {
    const { root, git } = repository();
    git(FRIDAY, "clone", "--depth", "1", pathToFileURL(root).href, "clone");
    const result = await project().build([join(root, "clone", "www")]);
    expect(result.dated).toBe(0);
    expect(result.findings).toMatchObject([{ rule: "lastmod-unknown", message: expect.stringContaining("shallow") }]);
  });

  test("asking for git outside a repository is a warning", async () => {
    const result = await project({ lastmod: "git" }).build([folder({ "a.html": page("A") })]);
    expect([result.dated, rulesOf(result)]).toEqual([0, ["lastmod-unknown"]]);
  });
});

test("a list that comes too late to update an old sitemap is told so", async () => {
  const old = join(folder({ "old.xml": toXml([{ loc: "/a", lastmod: "2020-01-01" }], { site: SITE }) }), "old.xml");
  const [site, update] = [project(), [{ loc: "/a", lastmod: "2021-01-01" }]];
  expect((await site.build([old, update])).notes.join()).toContain("give sources[1] first");
  expect((await site.build([update, old])).notes.join()).not.toContain("first row");
  expect(site.lastmodOf("/a")).toBe("2021-01-01");
});
