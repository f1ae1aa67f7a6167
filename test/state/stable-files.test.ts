import { statSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { paths, project, SITE } from "../support/build.js";
import { textOf, writeFiles } from "../support/folder.js";

const touched = ({ files, removedFiles }) => [
  ...files
    .slice(1)
    .filter((file) => file.changed)
    .map((file) => file.path),
  ...removedFiles,
];

test.each([false, true])("the same URLs in another order touch no file (gzip: %s)", async (gzip) => {
  const site = project({ maxUrls: 10, gzip });
  await site.build([paths(35)]);
  const identities = () =>
    [...site.files().map((path) => join(site.out, path)), site.state].map((path) => statSync(path).ino);
  const before = identities();
  expect((await site.build([paths(35).reverse()])).files.map((file) => file.changed)).toEqual(Array(5).fill(false));
  expect(identities()).toEqual(before);
});

test("shuffled input too large for memory keeps its files", async () => {
  const site = project({ maxUrls: 20_000 });
  await site.build([paths(70_000)]);
  expect(touched(await site.build([paths(70_000).sort()]))).toEqual([]);
});

test("a URL added at the front changes one file", async () => {
  const site = project({ maxUrls: 10 });
  await site.build([paths(35)]);
  expect(touched(await site.build([["/first", ...paths(35)]]))).toEqual(["sitemap-4.xml"]);
});

test("any one addition, edit or removal rewrites at most two files, and none is lost or overfull", async () => {
  const site = project({ maxUrls: 6, maxBytes: 900 });
  const rows = new Map(paths(30).map((loc) => [loc, { loc }]));
  await site.build([rows.values()]);
  for (const [number, images] of fc.sample(fc.tuple(fc.nat(40), fc.integer({ min: -3, max: 5 })), {
    seed: 3,
    numRuns: 120,
  })) {
    const loc = `/p/${number}`;
    if (images < 0) rows.delete(loc);
    else rows.set(loc, { loc, images: paths(images) });
    expect(touched(await site.build([rows.values()])).length).toBeLessThanOrEqual(2);
    const parts = site.files().filter((path) => path !== "sitemap.xml");
    expect(parts.flatMap(site.listed).sort()).toEqual([...rows.keys()].sort());
    expect(Math.max(...parts.map((path) => site.text(path).length))).toBeLessThanOrEqual(900);
  }
});

test("files do not crumble as a site thins out", async () => {
  const site = project({ maxUrls: 20, force: true });
  await site.build([paths(400)]);
  const { files } = await site.build([paths(400).filter((_, index) => index % 10 === 0)]);
  expect(files.length - 1).toBeLessThanOrEqual(6);
});

describe.each([
  ["with a state", {}],
  ["without a state", { state: false }],
])("%s", (_, options) => {
  test.each(["xml", "txt"])("a smaller rebuild removes our old %s files and no others", async (format) => {
    const site = project({ ...options, maxUrls: 2, format });
    const foreign = { "sitemap-7.xml": "<urlset/>", "sitemap-8.txt": SITE, "sitemap-blog.xml": "<urlset/>" };
    writeFiles(site.out, foreign);
    await site.build([paths(6)]);
    await site.build([paths(2)]);
    expect(site.files()).toEqual([...Object.keys(foreign), `sitemap.${format}`]);
  });

  test("files in folders go when the split does", async () => {
    const site = project(options);
    await site.build([["/a/1", "/b/1"]], { splitBy: "folder", gzip: true });
    expect((await site.build([["/a/1", "/b/1"]])).removedFiles).toEqual(["a/sitemap.xml.gz", "b/sitemap.xml.gz"]);
  });

  test("losing most URLs is refused, with examples, until it is forced", async () => {
    const site = project({ ...options, maxUrls: 60, gzip: true });
    await site.build([paths(100)]);
    const before = site.snapshot();
    const refusal = {
      code: "shrink",
      message: expect.stringContaining(`(96%). The old files were kept. Lost:\n${SITE}/p/4\n`),
    };
    await expect(site.build([paths(4)])).rejects.toMatchObject(refusal);
    await expect(site.build([paths(89)], { maxShrink: "10%" })).rejects.toMatchObject({ code: "shrink" });
    expect(site.snapshot()).toEqual(before);
    expect((await site.build([paths(50)])).changes).toEqual({ added: 0, changed: 0, removed: 50 });
    expect((await site.build([paths(4)], { force: true })).urls).toBe(4);
  });
});

test("a site of under 20 URLs may shrink freely, and another tool's sitemap is no baseline", async () => {
  const site = project();
  writeFiles(site.out, {
    "sitemap.xml": paths(50)
      .map((path) => `<url><loc>${SITE}${path}</loc></url>`)
      .join("\n"),
  });
  expect((await site.build([paths(19)])).firstBuild).toBe(true);
  expect((await site.build([paths(1)])).changes.removed).toBe(18);
});

test("two sitemaps in one folder leave each other alone", async () => {
  const site = project({ state: false, maxUrls: 1 });
  await site.build([["/a", "/b"]], { name: "sitemap-2024.xml" });
  expect((await site.build([["/c"]])).removedFiles).toEqual([]);
  expect(site.files()).toHaveLength(4);
});

test("a state cannot be made to remove a file that is not ours", async () => {
  const site = project();
  await site.build([["/a"]]);
  writeFiles(site.root, {
    "out/index.html": "Home",
    "state/site.state": textOf(site.state).replace('"path":"sitemap.xml"', '"path":"index.html"'),
  });
  await site.build([["/a"]]);
  expect(site.files()).toEqual(["index.html", "sitemap.xml"]);
});

test("a file that was deleted or edited by hand is written again", async () => {
  const site = project();
  await site.build([["/a"]]);
  const before = site.snapshot();
  writeFiles(site.out, { "sitemap.xml": `${site.text()}junk` });
  await site.build([["/a"]]);
  expect(site.snapshot()).toEqual(before);
});
