import { audit } from "sitemapsmith";
import { beforeEach, describe, expect, it } from "vitest";
import { found, robots, serveSite, sitemap } from "../audit/site.js";
import { project, setClock } from "../support/build.js";
import { cli } from "../support/cli.js";
import { crawl, enterFolder, page } from "../support/crawl.js";
import { folder, html } from "../support/folder.js";
import { serveRoutes } from "../support/server.js";
import { buildFiles, buildSource, canonical, H } from "./site.js";

beforeEach(() => void enterFolder());

const EVERY_KIND = ["pagination", "date-archives", "attachments"];
const BLOG = {
  "/": page("Blog", ["/new/", "/page/2/"]),
  "/page/2/": page("Blog - Page 2", ["/old/"]),
  "/new/": page("New post"),
  "/old/": page("Old post"),
};

/** Crawls a site whose home page links to these, each given as a title, or as a title and the class of its body. */
async function kindsAmong(pages) {
  const routes = Object.entries(pages).map(([path, given]) => {
    const [title, classes = ""] = [given].flat();
    return [path, page(title).replace("<body>", `<body class="${classes}">`)];
  });
  const server = await serveRoutes({ ...Object.fromEntries(routes), "/": page("Clay", Object.keys(pages)) });
  return (await crawl(server.origin, { without: EVERY_KIND, state: false })).reasons;
}

describe("following without listing", () => {
  it.each([
    [{ unlist: ["page/*"] }, "unlisted"],
    [{ without: ["pagination"] }, "pagination"],
  ])("finds the posts behind a page that %j leaves out", async (options, reason) => {
    const { paths, reasons, rules } = await crawl((await serveRoutes(BLOG)).origin, options);
    expect({ paths, reasons, rules }).toEqual({
      paths: ["/", "/new/", "/old/"],
      reasons: { "/page/2/": reason },
      rules: [],
    });
  });

  it("lists such pages by default, and names the flag once there are many", async () => {
    const files = (count) =>
      Object.fromEntries(Array.from({ length: count }, (_, at) => [`page/${at + 2}/index.html`, html()]));
    const [few, many] = [await buildFiles(files(9)), await buildFiles(files(10))];
    expect(few.notes.join()).not.toContain("--without");
    expect(many.urls).toBe(10);
    expect(many.notes.join()).toContain("pagination (10, such as /page/10/). --without pagination leaves them out.");
  });

  it("does not take a page for new when the flag is dropped", async () => {
    setClock("2026-03-01T00:00:00Z");
    const site = folder({ "index.html": html(), "page/2/index.html": html() });
    const { build, lastmodOf, listed } = project();
    await build([site], { without: ["pagination"] });
    await build([site]);
    expect(listed()).toEqual(["/", "/page/2/"]);
    expect(lastmodOf("/page/2/")).toBeUndefined();
  });

  it("refuses a kind that does not exist, and says that a list's rows cannot be recognised", async () => {
    const cwd = folder({ "list.txt": "/\n/page/2/\n" });
    const run = (kinds) => cli(["build", "list.txt", "--site", H, "--out", "-", "--without", kinds], { cwd });
    expect(await run("pagination,tags")).toMatchObject({ code: 2, stderr: expect.stringContaining("date-archives") });
    expect(await run("pagination,attachments")).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("no page was read"),
    });
  });
});

describe("kinds of page", () => {
  it.each([
    ["Hugo", { "/posts/": "Posts", "/posts/page/2/": "Posts", "/posts/page/3/": "Posts" }],
    ["Jekyll", { "/blog/": "Blog", "/blog/page2/": "Page 2 of 3 for Blog" }],
    ["Astro", { "/blog/": "Blog", "/blog/2/": "Blog", "/blog/3/": "Blog" }],
    ["Pelican", { "/tag/ash.html": "Ash", "/tag/ash2.html": "Ash", "/index2.html": "Clay" }],
    ["Drupal", { "/news": "News", "/news?page=1": "News", "/news?page=2": "News" }],
    ["Joomla", { "/news": "News", "/news?start=20": "News" }],
    ["a shop", { "/c?id=7": "Mugs", "/c?id=7&page=2": "Mugs 21-40", "/c?id=7&page=3": "Mugs 41-60" }],
    ["a German blog", { "/blog/": "Blog", "/blog/2/": "Blog – Seite 2" }],
    [
      "WordPress",
      { "/a/": ["A", "postid-1"], "/a/2/": ["A", "postid-1 paged-2"], "/a/comment-page-1/": ["A", "postid-1"] },
    ],
  ])("knows the later pages of %s", async (_, pages) => {
    const later = Object.keys(pages).slice(1);
    expect(await kindsAmong(pages)).toEqual(Object.fromEntries(later.map((path) => [path, "pagination"])));
  });

  it("knows date archives by the posts below them, by their name, or by what WordPress says", async () => {
    const archives = {
      "/2026/": "2026",
      "/2026/03/": "March",
      "/2026/03/01/": "1 March",
      "/archives/2025/12/": "December",
      "/2024_05_01_archive.html": "May",
      "/?m=202301": ["Januar", "archive date hfeed"],
    };
    const reasons = await kindsAmong({ ...archives, "/2026/03/01/bowls/": "Bowls" });
    expect(reasons).toEqual(Object.fromEntries(Object.keys(archives).map((path) => [path, "date-archives"])));
  });

  it("knows attachments", async () => {
    const pages = { "/a/pot/": ["Pot", "attachment single single-attachment postid-2"], "/?attachment_id=3": "Mug" };
    expect(await kindsAmong(pages)).toEqual({ "/a/pot/": "attachments", "/?attachment_id=3": "attachments" });
  });

  it.each([
    ["pages with ids", { "/page/2": "About", "/page/3": "Contact", "/?page=12": "Prices" }],
    ["numbered comics", { "/comics/": "Comics", "/comics/1/": "Comics", "/comics/2/": "Comics" }],
    ["chapters", { "/book/": "Book", "/book/2/": "Chapter 2", "/page-2/": "The second page", "/mp3": "MP3" }],
    [
      "years",
      { "/conference/2026/": "2026", "/conference/2026/talks/": "Talks", "/tag/2022/": "2022", "/1984/": "1984" },
    ],
    ["posts named by their day", { "/diary/2026/03/01/": "Rain", "/letters/2026/04/": "April's letter" }],
    [
      "odd posts",
      { "/x/": "X", "/x/page-2/": ["Page 2", "single postid-7"], "/attachment/": ["Theory", "attachment date"] },
    ],
  ])("keeps %s", async (_, pages) => {
    expect(await kindsAmong(pages)).toEqual({});
  });
});

describe("an audit", () => {
  const serveBlog = (listed) =>
    serveSite((origin) => ({ ...BLOG, "/robots.txt": robots(origin), "/sitemap.xml": sitemap(origin, listed) }));

  it("asks for the post that is missing, and only counts the pagination", async () => {
    const { origin } = await serveBlog(["/", "/new/"]);
    const result = await audit(origin);
    expect(found(result, origin)).toEqual(["page-unlisted /old/"]);
    expect(result.notes).toEqual(["1 page is not in the sitemap, and need not be: pagination (1, such as /page/2/)."]);
    expect(result.coverage.onlyLinked).toBe(1);
  });

  it("expects none of what the flags name, and still follows its links", async () => {
    const { origin } = await serveBlog(["/", "/old/"]);
    const { findings, notes } = await audit(origin, { unlist: ["new", "drafts"], without: ["pagination"] });
    expect(findings).toEqual([]);
    expect(notes).toEqual([expect.stringContaining('Nothing matches --unlist "drafts".')]);
  });
});

describe("globs", () => {
  const PATHS = ["/", "/2023/01/", "/2023/01/post/", "/2023/01/post/photo/", "/tag/a/", "/list?sort=new"];

  it.each([
    ["20*/*/*/*", ["/2023/01/post/photo/"]],
    ["tag/*/*", []],
    ["index.html", []],
    ["*.html", []],
    [" tag ", ["/tag/a/"]],
    ["*new", []],
    ["*sort=*", ["/list?sort=new"]],
  ])("%j matches the same URLs in a crawl and in a list", async (glob, matched) => {
    const { origin } = await serveRoutes(Object.fromEntries(PATHS.map((path) => [path, page(path, PATHS)])));
    for (const flag of ["exclude", "unlist"]) {
      for (const source of [origin, PATHS]) {
        const { reasons, notes } = await buildSource(source, { [flag]: [glob] });
        expect(Object.keys(reasons)).toEqual(matched);
        expect(notes.join().includes(`Nothing matches --${flag} "${glob}"`)).toBe(matched.length === 0);
      }
    }
  });

  it("match a folder's pages by their files and by their addresses", async () => {
    const files = { "index.html": html(), "a/index.html": html(), "b/index.htm": html(), "d/index.html": html() };
    const { listed, notes } = await buildFiles(
      { ...files, "c.html": html({ head: canonical(`${H}/c`) }) },
      { exclude: ["a/index.html", "b/index.html", "c"], unlist: ["/d/"] },
    );
    expect(listed).toEqual(["/"]);
    expect(notes.join()).not.toContain("Nothing matches");
  });
});
