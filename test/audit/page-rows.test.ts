import { join } from "node:path";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { audit } from "../../src/index.js";
import { cli } from "../support/cli.js";
import { folder, textOf } from "../support/folder.js";
import { alternate, canonical, page, reply, robots, SITE, serveSite, sitemap } from "./site.js";

const NOINDEX = '<meta name="robots" content="noindex">';
const SHOP = {
  "robots.txt": robots(SITE),
  "sitemap.xml": sitemap(SITE, [
    ["/", "<lastmod>2025-03-01</lastmod>"],
    "/about/",
    "/shop/",
    "/shop/caf%C3%A9/",
    "/shop/gone/",
    "/shop/hidden/",
    "/blog/first/",
  ]),
  "index.html": page("Home", { links: ["/about/", "/shop/", "/blog/first/"] }),
  "about/index.html": page("About"),
  "shop/index.html": page("Shop", { links: ["/shop/café/"] }),
  "shop/café/index.html": page('=HYPERLINK("x"), café'),
  "shop/hidden/index.html": page("Hidden", { head: NOINDEX }),
  "shop/page/2/index.html": page("Shop, page 2"),
  "blog/first/index.html": page("First", { links: ["/blog/second/"] }),
  "blog/second/index.html": page("Second"),
  "cart/index.html": page("Cart", { head: NOINDEX }),
};

const brief = ({ url, listed, verdict, missing, section }) =>
  `${new URL(url).pathname} ${listed ? "listed" : missing ? "missing" : "other"} ${verdict} ${section}`;

test("every URL of a folder has one row, and the sections add up to the totals", async () => {
  const { pages, sections, outcomes, coverage } = await audit(folder(SHOP), { site: SITE });
  expect(pages.map(brief)).toEqual([
    "/ listed indexable /",
    "/about/ listed indexable /",
    "/shop/ listed indexable /shop/",
    "/shop/caf%C3%A9/ listed indexable /shop/",
    "/shop/gone/ listed not-found /shop/",
    "/shop/hidden/ listed noindex /shop/",
    "/blog/first/ listed indexable /blog/",
    "/blog/second/ missing indexable /blog/",
    "/cart/ other noindex /",
    "/shop/page/2/ other pagination /shop/",
  ]);
  expect(sections).toEqual([
    { section: "/shop/", listed: 4, indexable: 2, faulty: 2, missing: 0 },
    { section: "/blog/", listed: 1, indexable: 1, faulty: 0, missing: 1 },
    { section: "/", listed: 2, indexable: 2, faulty: 0, missing: 0 },
  ]);
  expect(pages[3]).toMatchObject({ depth: 2, inlinks: 1, linkedFrom: [`${SITE}/shop/`] });
  expect([pages[5].depth, pages[5].inlinks]).toEqual([undefined, 0]);
  expect([outcomes.indexable, coverage.onlyLinked]).toEqual([5, 1]);
});

test("a running site's rows hold statuses, each redirect, canonicals and translations", async () => {
  const { origin } = await serveSite((site) => ({
    "/sitemap.xml": sitemap(site, [["/", alternate("en", `${site}/`) + alternate("de", `${site}/de`)], "/old"]),
    "/": page("Home", { links: ["/print", "/dead"] }),
    "/de": page("Start"),
    "/old": reply(301, { location: "/older" }),
    "/older": reply(302, { location: "/de" }),
    "/print": page("Print", { head: canonical(`${site}/`) }),
  }));
  const { pages } = await audit(origin);
  const rowAt = (path) => pages.find(({ url }) => url === origin + path);
  expect(rowAt("/")).toMatchObject({ status: 200, title: "Home", sitemap: `${origin}/sitemap.xml`, line: 3 });
  expect(rowAt("/").translations[1]).toEqual({ hreflang: "de", href: `${origin}/de` });
  expect(rowAt("/old")).toMatchObject({ verdict: "redirect", status: 301, hops: 2, finalUrl: `${origin}/de` });
  expect(rowAt("/old").redirects.map(({ status }) => status)).toEqual([302, 200]);
  expect(rowAt("/print")).toMatchObject({ listed: false, verdict: "not-canonical", canonical: `${origin}/` });
  expect(rowAt("/dead")).toMatchObject({ listed: false, verdict: "not-found", reason: "it answers 404" });
});

test("URLs that were not compared say why, and a sample has only its own rows", async () => {
  const cwd = folder(SHOP);
  const { pages } = await audit(cwd, { site: SITE, exclude: ["/about/**"] });
  expect(pages[1]).toMatchObject({ verdict: "unchecked", reason: "--include or --exclude leaves it out" });
  const sampled = await audit(cwd, { site: SITE, sample: 3 });
  expect(sampled.pages.map(({ listed }) => listed)).toEqual([true, true, true]);
});

test("--pages writes CSV for Excel, and the terminal shows the worst sections", async () => {
  const cwd = folder(SHOP);
  const { stdout } = await cli(["audit", ".", "--site", SITE, "--pages", "out/pages.csv"], { cwd });
  expect(stdout).toContain("  /shop/: 2 of 4 listed URLs cannot be indexed\n  /blog/: 1 page is not listed\n");
  const text = textOf(cwd, "out/pages.csv");
  expect(text).toMatch(/^\ufeffurl,listed,verdict,status,finalUrl,hops,canonical,title,section,depth,inlinks,lastmod,/);
  const rows = parse(text, { columns: true, bom: true });
  expect(rows).toHaveLength(10);
  expect(rows[0]).toMatchObject({ url: `${SITE}/`, listed: "true", lastmod: "2025-03-01" });
  expect(rows[3].title).toBe(`'=HYPERLINK("x"), café`);
});

test("the library writes JSON Lines, and refuses another kind of file before it starts", async () => {
  const cwd = folder(SHOP);
  const { pages } = await audit(cwd, { site: SITE, pages: join(cwd, "pages.jsonl") });
  expect(textOf(cwd, "pages.jsonl").trimEnd().split("\n").map(JSON.parse)).toEqual(pages);
  await expect(audit("nowhere", { pages: "pages.xlsx" })).rejects.toThrow("must end in .csv or .jsonl");
});

test("one syntax error ranks above many invalid priorities", async () => {
  const rows = ["/a", "/b", "/c"].map((path) => [path, "<priority>high</priority>"]);
  const { stdout } = await cli(["check", "."], { cwd: folder({ "sitemap.xml": sitemap(SITE, [...rows, "/?a&b"]) }) });
  expect(stdout.match(/^error [\w-]+/gm)).toEqual(["error xml-syntax", "error priority-invalid"]);
});
