import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { paths, project, SITE } from "../support/build.js";
import { folder, html } from "../support/folder.js";

test("arrays, generators, batches and functions are read in order", async () => {
  function* sync() {
    yield new URL(`${SITE}/b`);
  }
  async function* batches() {
    yield ["/c", { url: "/d" }];
  }
  const site = project();
  await site.build([["/a"], sync(), batches(), async () => new Set(["/e"])]);
  expect(site.listed()).toEqual(["/a", "/b", "/c", "/d", "/e"]);
});

test("between lists the first wins", async () => {
  const site = project();
  const result = await site.build([
    [{ loc: "/a", lastmod: "2020-01-01" }],
    [{ loc: "/a#b", lastmod: "2021-01-01", priority: 1 }],
  ]);
  expect(site.entryOf("/a")).toBe(`<url><loc>${SITE}/a</loc><lastmod>2020-01-01</lastmod></url>`);
  expect(result.skipped).toEqual({ duplicate: 1 });
});

describe("a URL in both a folder and a list", () => {
  const pages = () =>
    folder({
      "a.html": html({ body: '<main><img src="/photo.jpg" width="800"></main>' }),
      "secret.html": html({ head: '<meta name="robots" content="noindex">' }),
    });

  test("takes the list's fields and the rest from the page, in either order", async () => {
    const list = [{ loc: "/a.html", lastmod: "2020-01-01" }];
    for (const sources of [
      [pages(), list],
      [list, pages()],
    ]) {
      const site = project({ images: true });
      expect((await site.build(sources)).urls).toBe(1);
      expect(site.entryOf("/a.html")).toMatch(/2020-01-01.*photo\.jpg/);
    }
  });

  test("is vetoed by the page, however the list spells it", async () => {
    const site = project();
    const result = await site.build([["/secret.html", "/secret", "/a", "/dynamic"], pages()]);
    expect(site.listed().sort()).toEqual(["/a.html", "/dynamic"]);
    expect(result.skipped).toEqual({ noindex: 1 });
  });
});

describe("without --site", () => {
  const build = (list) => project({ site: undefined }).build([list]);

  test("the site is the origin that the URLs share", async () => {
    expect(await build([`${SITE}/a`, "/b"])).toMatchObject({ site: `${SITE}/`, urls: 2 });
  });

  test("URLs on two origins stop the build at the second", async () => {
    await expect(build([`${SITE}/a`, "https://www.e.test/b"])).rejects.toThrow(
      "sources[0]:2: this URL is on https://www.e.test",
    );
  });

  test("paths alone ask for it", async () => {
    await expect(build(["/a"])).rejects.toMatchObject({ code: "usage", hint: expect.stringContaining("--site") });
  });
});

describe("the old files stay", () => {
  async function* breaking() {
    yield* paths(5000);
    throw new Error("connection lost");
  }

  test.each([
    ["a source that breaks off", () => [breaking()], {}, "unreadable", "failed after 5,000 entries: connection lost"],
    ["a missing file", () => [["/a"], "no-such-list.txt"], {}, "unreadable", "no-such-list.txt"],
    ["an empty result", () => [[]], { force: true }, "empty", "no page or URL"],
    ["a result with everything left out", () => [["/a"]], { exclude: ["a"] }, "empty", "1 excluded"],
    [
      "a dropped field in a strict build",
      () => [[{ loc: "/a", priority: 2 }]],
      { strict: true },
      "strict",
      "1 row or field",
    ],
  ])("after %s", async (_, sources, options, code, message) => {
    const site = project();
    await site.build([["/old"]]);
    const before = site.snapshot();
    await expect(site.build(sources(), options)).rejects.toMatchObject({
      code,
      message: expect.stringContaining(message),
    });
    expect(site.snapshot()).toEqual(before);
  });

  test("after an abort, even while a source hangs", async () => {
    const stop = new AbortController();
    const hanging = () => new Promise(() => stop.abort());
    const site = project({ signal: stop.signal });
    await expect(site.build([hanging])).rejects.toMatchObject({ name: "AbortError" });
    expect(existsSync(site.out)).toBe(false);
  });
});

test("a folder without pages suggests a crawl or a list", async () => {
  const failure = project().build([folder({ "server.js": "" })]);
  await expect(failure).rejects.toMatchObject({ code: "empty", hint: expect.stringMatching(/crawl.*list/) });
});

test("a bad row is skipped with its file and line, and the counts stay exact past the findings kept", async () => {
  const file = join(folder({ "urls.txt": `/a\n\n${"ftp://e.test/b\n".repeat(150)}` }), "urls.txt");
  const result = await project().build([file]);
  expect(result).toMatchObject({ urls: 1, skipped: { invalid: 150 }, counts: { "loc-invalid": 150 } });
  expect(result.findings).toHaveLength(100);
  expect(result.findings[0]).toMatchObject({ file, line: 3 });
});
