import { existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { paths, project, SITE } from "../support/build.js";
import { cli } from "../support/cli.js";
import { filesIn, folder, html, textOf, writeFiles } from "../support/folder.js";
import { serve } from "../support/server.js";

const pendingIn = (state) =>
  textOf(state)
    .match(/^[-+~] \S+/gm)
    ?.map((line) => line.replace(SITE, "")) ?? [];
const rewrite = (site, change) => writeFiles(site.root, { "state/site.state": change(textOf(site.state)) });

describe("pending changes", () => {
  test("start empty and add up across builds", async () => {
    const site = project();
    expect((await site.build([["/a", "/b", "/c", "/d"]])).pending).toBe(0);
    await site.build([["/a", { loc: "/b", lastmod: "2024-01-01" }, "/c", "/d", "/new"]]);
    const result = await site.build([
      [{ loc: "/a", priority: 1 }, { loc: "/b", lastmod: "2024-01-01" }, { loc: "/d", images: ["/i.png"] }, "/new"],
    ]);
    expect(result).toMatchObject({ changes: { added: 0, changed: 1, removed: 1 }, pending: 4 });
    expect(pendingIn(site.state)).toEqual(["~ /b", "~ /d", "+ /new", "- /c"]);
  });

  test("do not pile up when URLs come and go", async () => {
    const site = project();
    for (const list of [
      ["/a", "/b"],
      ["/a", "/1"],
      ["/a", "/2"],
      ["/a", "/b"],
    ])
      await site.build([list]);
    expect(pendingIn(site.state)).toEqual(["~ /b"]);
  });

  test("forget the oldest removals beyond 100,000, and say so", async () => {
    const site = project();
    await site.build([["/a", "/b"]]);
    rewrite(site, (text) =>
      text.replace(
        "end\n",
        `${paths(100_000)
          .map((path) => `- ${SITE}${path}\n`)
          .join("")}end\n`,
      ),
    );
    const { pending, notes } = await site.build([["/a"]]);
    expect([pending, notes[0]]).toEqual([100_000, expect.stringContaining("oldest removal")]);
    expect([pendingIn(site.state)[0], pendingIn(site.state).at(-1)]).toEqual(["- /p/1", "- /b"]);
  });
});

describe("the file", () => {
  test("of version 1 opens whole", async () => {
    const site = project({ maxUrls: 3, content: "main" });
    writeFiles(site.root, {
      "state/site.state": readFileSync(new URL("../fixtures/version-1.state", import.meta.url)),
    });
    const pages = folder({ "page.html": html({ body: "<main>Unchanged</main>" }) });
    const list = [
      "/crawled",
      { loc: "/added", images: ["/i.png"] },
      { loc: "/edited", lastmod: "2024-03-01" },
      "/plain",
    ];
    expect(await site.build([list, pages])).toMatchObject({
      changes: { added: 0, changed: 0, removed: 0 },
      pending: 3,
    });
    expect([site.listed("sitemap-1.xml"), site.listed("sitemap-3.xml")]).toEqual([
      ["/plain", "/page.html", "/edited"],
      ["/added", "/crawled"],
    ]);
    expect(site.lastmodOf("/page.html")).toBe("2024-03-05T10:00:00Z");
  });

  test("with the first release's fingerprints redates nothing, and notices the next edit", async () => {
    const site = project();
    writeFiles(site.root, {
      "state/site.state": readFileSync(new URL("../fixtures/version-1-fingerprints.state", import.meta.url)),
    });
    const page = (text) => [
      `${text[0].toLowerCase()}.html`,
      `<!doctype html><html><main><p>${text}</p><div class="f">Made in Bath</div></main>`,
    ];
    const buildOf = (...texts) => site.build([folder(Object.fromEntries(texts.map(page)))]);
    expect(await buildOf("A", "b", "c")).toMatchObject({ changes: { changed: 0 }, dated: 1, pending: 1 });
    expect(site.lastmodOf("/a.html")).toBe("2024-03-05T10:00:00Z");
    expect(await buildOf("A", "B", "c")).toMatchObject({ changes: { changed: 1 }, dated: 2, pending: 2 });
  });

  test("survives a checkout on Windows", async () => {
    const site = project();
    await site.build([paths(3000)]);
    rewrite(site, (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`);
    expect((await site.build([paths(3000)])).changes).toEqual({ added: 0, changed: 0, removed: 0 });
  });

  test("holds no local path, credential or unlisted page", async () => {
    const pages = folder({ "a.html": html(), "draft.html": html({ head: '<meta name="robots" content="noindex">' }) });
    const site = project();
    await site.build([pages, ["https://user:secret@e.test/b?PHPSESSID=secret"]]);
    expect(textOf(site.state)).toContain(`${SITE}/b\n`);
    expect(textOf(site.state)).not.toMatch(/secret|draft|sitemapsmith-test/);
  });

  test.each([
    ["cut short", (text) => text.slice(0, -4), "is cut short after line 5"],
    ["empty", () => "", "is not a state file"],
    ["in a merge conflict", (text) => text.replace("= ", "<<<<<<< HEAD\n= "), "is damaged on line 4"],
    ["naming a file outside the output", (text) => text.replace('"path":"', '"path":"../'), "is damaged on line 3"],
    ["from a newer release", (text) => text.replace("state 2", "state 3"), "has format 3"],
    ["of another site", (text) => text.replaceAll("e.test", "f.test"), "belongs to https://f.test/"],
  ])("when %s is an error until --init-state", async (_, damage, message) => {
    const site = project();
    await site.build([["/a", "/b"]]);
    rewrite(site, damage);
    const before = [site.snapshot(), textOf(site.state)];
    const expected = {
      code: "state",
      message: expect.stringContaining(message),
      hint: expect.stringContaining("--init-state"),
    };
    await expect(site.build([["/c"]])).rejects.toMatchObject(expected);
    expect([site.snapshot(), textOf(site.state)]).toEqual(before);
    expect(await site.build([["/c"]], { initState: true })).toMatchObject({ urls: 1, pending: 0 });
  });

  test("is by default one for each site and output, and moves with the checkout", async () => {
    const parent = folder({ "old/urls.txt": "/a\n" });
    const run = (where, ...flags) => cli(["build", "urls.txt", "--json", ...flags], { cwd: join(parent, where) });
    await run("old", "--site", SITE, "--out", "one");
    await run("old", "--site", SITE, "--out", "two");
    await run("old", "--site", "https://f.test", "--out", "one", "--no-state");
    renameSync(join(parent, "old"), join(parent, "new"));
    expect(JSON.parse((await run("new", "--site", SITE, "--out", "./two/")).stdout).firstBuild).toBe(false);
    expect(filesIn(join(parent, "new", ".sitemapsmith"))).toEqual([
      expect.stringMatching(/^e\.test-one-/),
      expect.stringMatching(/^e\.test-two-/),
    ]);
  });
});

describe("on the live site", () => {
  async function liveSite(answer) {
    const { origin } = await serve((_, response) => {
      const [status, body] = answer();
      response.writeHead(status, { "retry-after": "0" }).end(body);
    });
    return () => project({ state: `${origin}/sitemap.state` });
  }

  test("a 404 is a first build, and each later build's pending is its difference from the live state", async () => {
    let live = [404, ""];
    const freshCheckout = await liveSite(() => live);
    const counts = [];
    for (const list of [["/a"], ["/a", "/b", "/c"], ["/a", "/b"], ["/a", "/b"]]) {
      const site = freshCheckout();
      counts.push((await site.build([list])).pending);
      live = [200, site.text("sitemap.state")];
    }
    expect(counts).toEqual([0, 2, 1, 0]);
  });

  test.each([
    [403, "Forbidden"],
    [503, "Busy"],
    [200, "<!doctype html><title>Home</title>"],
  ])("a %s is an error that names --init-state", async (status, body) => {
    const site = (await liveSite(() => [status, body]))();
    await expect(site.build([["/a"]])).rejects.toMatchObject({
      code: "state",
      hint: expect.stringContaining("--init-state"),
    });
    expect(existsSync(site.out)).toBe(false);
    await site.build([["/a"]], { initState: true });
    expect(site.files()).toEqual(["sitemap.state", "sitemap.xml"]);
  });
});

test.each(["urls.txt", "out/sitemap.txt", "out/about.html", "out/robots.txt"])(
  "a fresh state does not replace %s",
  async (path) => {
    const site = project({ format: "txt", initState: true });
    writeFiles(site.root, { "urls.txt": "/a\n", [path]: "/a\n" });
    const built = site.build([join(site.root, "urls.txt")], { state: join(site.root, path) });
    await expect(built).rejects.toThrow("--state must be a file of its own");
    expect(textOf(site.root, path)).toBe("/a\n");
  },
);
