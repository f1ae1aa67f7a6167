import { symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { folder, html, textOf } from "../support/folder.js";
import { buildFiles, buildSource, canonical, H, robots } from "./site.js";

const pages = (...paths) => Object.fromEntries(paths.map((path) => [path, html()]));

describe("files", () => {
  test.each([
    ["auto", ["/", "/a.html", "/b/"]],
    ["file", ["/", "/a.html", "/b/"]],
    ["clean", ["/", "/a", "/b"]],
    ["slash", ["/", "/a/", "/b/"]],
  ])("are spelt in the style %s", async (urlStyle, listed) => {
    expect(await buildFiles(pages("index.html", "a.html", "b/index.html"), { urlStyle })).toMatchObject({ listed });
  });

  test("are listed in the order of their addresses", async () => {
    const { entries } = await buildFiles(pages("a/index.html", "a/b.html", "index.html"));
    expect(Object.keys(entries)).toEqual(["/", "/a/", "/a/b.html"]);
  });

  test("with odd names get addresses that lead to them", async () => {
    const { listed } = await buildFiles(pages("a b.html", "100%.html", "%41.html", "c#.html", "ü/[1].HTM"));
    expect(listed).toEqual(["/%2541.html", "/%C3%BC/%5B1%5D.HTM", "/100%25.html", "/a%20b.html", "/c%23.html"]);
  });

  test.runIf(process.platform === "linux")(
    "whose names are not UTF-8 are reported, and the rest is built",
    async () => {
      const root = folder(pages("index.html"));
      writeFileSync(Buffer.from(`${root}/caf\xe9.html`, "latin1"), html());
      expect(await buildSource(root)).toMatchObject({ listed: ["/"], skipped: { invalid: 1 }, rules: ["loc-invalid"] });
    },
  );

  test("of tools, and our own page of links, are passed over", async () => {
    const root = folder(pages("index.html", ".well-known/a.html", "node_modules/x/a.html", ".git/a.html", "._a.html"));
    await buildSource(root, { out: root, html: true });
    expect(textOf(root, "sitemap.html")).toContain("<a ");
    expect(await buildSource(root)).toMatchObject({ listed: ["/", "/.well-known/a.html"], leftOut: [] });
  });

  test("that are documents are listed on request, and never respelt", async () => {
    const files = { ...pages("index.html"), "a.pdf": "%PDF", "b.DOCX": "PK", "c.zip": "PK" };
    expect((await buildFiles(files)).listed).toEqual(["/"]);
    expect((await buildFiles(files, { documents: true, urlStyle: "slash" })).listed).toEqual([
      "/",
      "/a.pdf",
      "/b.DOCX",
    ]);
  });

  test("that spell to one address are listed once, and the loser is named", async () => {
    const result = await buildFiles(pages("a.html", "a/index.html", "b/index.htm", "b/index.html"), {
      urlStyle: "slash",
    });
    expect(result.listed).toEqual(["/a/", "/b/"]);
    expect(result.reasons).toEqual({ "/a.html": "duplicate", "/b/index.htm": "duplicate" });
    expect(result.rules).toEqual(["loc-duplicate", "loc-duplicate"]);
  });

  test("cannot get another file's address listed by naming it as canonical", async () => {
    const { listed, reasons } = await buildFiles({
      "index.html": html(),
      "a.html": html({ head: canonical("/a/") }),
      "a/index.html": html({ head: robots("noindex") }),
    });
    expect(listed).toEqual(["/"]);
    expect(reasons).toEqual({ "/a.html": "not-canonical", "/a/index.html": "noindex" });
  });
});

describe.skipIf(process.platform === "win32")("symbolic links", () => {
  test("are followed as a server would, but not in circles or to nowhere", async () => {
    const root = folder(pages("index.html", "v2/a.html"));
    const links = {
      latest: "v2",
      "copy.html": "index.html",
      "v2/up": "..",
      "v2/out": "../..",
      "gone.html": "x",
      me: "me",
    };
    for (const [path, target] of Object.entries(links)) symlinkSync(target, join(root, path));
    expect((await buildSource(root)).listed).toEqual(["/", "/copy.html", "/latest/a.html", "/v2/a.html"]);
  });

  test("between every two of many folders do not multiply", async () => {
    const names = [..."abcdefghijkl"];
    const root = folder(pages(...names.map((name) => `${name}/index.html`)));
    for (const from of names) for (const to of names) symlinkSync(`../${to}`, join(root, from, to));
    expect((await buildSource(root)).urls).toBe(names.length ** 2);
  });
});

describe("charsets", () => {
  const page = (declaration, name) =>
    Buffer.concat([Buffer.from(`<html><head>${declaration}</head><body><img src="/`), name, Buffer.from('.png">')]);
  const hex = (digits) => Buffer.from(digits, "hex");
  const utf16 = Buffer.from('\ufeff<img src="/é€.png">', "utf16le");

  test.each([
    ["undeclared UTF-8", page("", Buffer.from("é€")), "é€"],
    ["undeclared windows-1252", page("", hex("e980")), "é€"],
    ["ISO-8859-1, which browsers read as windows-1252", page("<meta charset=iso-8859-1>", hex("e980")), "é€"],
    ["a late declaration", page(`<!--${" ".repeat(2000)}--><meta charset="koi8-r">`, hex("c4c1")), "да"],
    ["http-equiv", page('<meta http-equiv="Content-Type" content="text/html; charset=Shift_JIS">', hex("93fa")), "日"],
    ["ISO-2022-JP, which is all ASCII bytes", page("<meta charset=iso-2022-jp>", hex("1b2442467c1b2842")), "日"],
    ["a byte order mark over a declaration", Buffer.from('\ufeff<meta charset=latin1><img src="/é.png">'), "é"],
    ["UTF-16LE", utf16, "é€"],
    ["UTF-16BE", Buffer.from(utf16).swap16(), "é€"],
  ])("%s is read", async (_, bytes, name) => {
    const { entries } = await buildFiles({ "index.html": bytes }, { images: true });
    expect(entries["/"].images).toEqual([{ loc: `${H}/${encodeURIComponent(name)}.png` }]);
  });
});

describe("the site's address", () => {
  const publishedAt = (base, prefix = "") => ({
    [`${prefix}index.html`]: html({ head: canonical(`${base}/`) }),
    [`${prefix}a.html`]: html({ head: canonical(`${base}/a`) }),
    [`${prefix}b c/index.html`]: html({ head: canonical(`${base}/b%20c/`) }),
  });
  const failureOf = (files) => buildFiles(files).catch((error) => error);

  test("is inferred from canonicals, with its base path", async () => {
    const files = { ...publishedAt(`${H}/docs`), "copy.html": html({ head: canonical("https://other.test/story") }) };
    expect((await buildFiles(files, { site: undefined })).listed).toEqual(["/docs/", "/docs/a", "/docs/b%20c/"]);
  });

  test("is not guessed when they disagree or are relative", async () => {
    const split = { ...publishedAt("https://a.test/x", "x/"), ...publishedAt("https://b.test/y", "y/") };
    for (const files of [split, publishedAt("")]) {
      await expect(buildFiles(files, { site: undefined })).rejects.toMatchObject({ code: "usage" });
    }
  });

  test.each(["https://www.e.test", `${H}/docs`])(
    "is suggested, once, when every canonical is under %s",
    async (base) => {
      const { code, findings } = await failureOf(publishedAt(base));
      expect(code).toBe("empty");
      expect(findings).toMatchObject([
        { rule: "page-not-canonical", hint: expect.stringContaining(`--site ${base}.`) },
      ]);
    },
  );

  test("is suggested for a subfolder when each is published somewhere of its own", async () => {
    const { findings } = await failureOf({ ...publishedAt(`${H}/de/v1`, "de/"), ...publishedAt(`${H}/it/v1`, "it/") });
    expect(findings[0].hint).toContain(`de with --site ${H}/de/v1.`);
  });

  test("is not blamed when a layout gives every page the home page's canonical", async () => {
    const page = html({ head: canonical(`${H}/`) });
    const { findings } = await buildFiles({ "index.html": page, "a.html": page, "b.html": page, "c.html": page });
    expect(findings).toMatchObject([{ message: `3 pages name ${H}/ as canonical, so they are left out.` }]);
  });
});

test("the empty shell of a single-page app is listed, with advice", async () => {
  const body = '<noscript>Please enable JavaScript.</noscript><div id="app"></div><script src="/app.js"></script>';
  const { listed, findings } = await buildFiles({ "index.html": html({ body }) });
  expect(listed).toEqual(["/"]);
  expect(findings).toMatchObject([{ rule: "page-shell", hint: expect.stringContaining("--render") }]);
});

test("a page beyond the size limit is judged by its start", async () => {
  const { listed, rules } = await buildFiles({ "index.html": html({ body: `<!--${" ".repeat(17 * 2 ** 20)}-->` }) });
  expect({ listed, rules }).toEqual({ listed: ["/"], rules: ["page-too-large"] });
});

test("threads give the same sitemap and state as one thread", async () => {
  const body = (index) => `<main><img src="/${index}.png">${`<p>Page <b>${index}</b></p>`.repeat(2000)}</main>`;
  const files = Array.from({ length: 600 }, (_, index) => [`site/${index}.html`, html({ body: body(index) })]);
  const cwd = folder(Object.fromEntries(files));
  const results = [];
  for (const cores of [1, 8]) {
    const preload = `import os from "node:os"; import { syncBuiltinESMExports } from "node:module";
      os.availableParallelism = () => ${cores}; syncBuiltinESMExports();
      process.on("worker", () => console.error("thread"));`;
    const nodeArgs = ["--import", `data:text/javascript,${encodeURIComponent(preload)}`];
    const args = ["build", "site", "--site", H, "--images", "--out", `${cores}`, "--state", `${cores}/state`];
    expect((await cli(args, { cwd, nodeArgs })).stderr.includes("thread")).toBe(cores > 1);
    results.push([textOf(cwd, `${cores}/sitemap.xml`), textOf(cwd, `${cores}/state`)]);
  }
  expect(results[1]).toEqual(results[0]);
});
