import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { audit } from "sitemapsmith";
import { describe, expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { folder } from "../support/folder.js";
import { blocksOf, sections } from "../support/rule-examples.js";
import { serve } from "../support/server.js";
import { canonical, found, image, page, reply, robots, SITE, sitemap, wrapUrls } from "./site.js";

/** A folder whose home page is listed, and links to every other listed path. */
function siteListing(rows, files = {}, site = SITE) {
  return folder({
    "robots.txt": robots(site),
    "sitemap.xml": sitemap(site, ["/", ...rows]),
    "index.html": page("Home", { links: rows.map((row) => site + [row].flat()[0]) }),
    ...files,
  });
}

test("the folder may be given as a file URL", async () => {
  const { outcomes } = await audit(pathToFileURL(siteListing([])), { site: SITE });
  expect(outcomes.indexable).toBe(1);
});

test("relative links lead where a browser would go, however far they climb", async () => {
  const starts = ["", "./", "../", ".././", "../../", "../../../../", "../x/../", "/"];
  const links = starts.map((start, number) => `${start}gone-${number}.html`);
  const site = siteListing(["/a/b/c.html"], { "a/b/c.html": page("Deep", { links }) });
  const paths = links.map((link) => new URL(link, `${SITE}/a/b/c.html`).pathname);
  expect(found(await audit(site, { site: SITE }))).toEqual(paths.map((path) => `link-broken ${path}`).sort());
});

describe("the examples in the manual", () => {
  const examples = sections.filter(({ text, group }) => group === "Audit" && text.includes("\nWrong"));

  function auditExample(example, rules = {}) {
    const { "sitemap.xml": rows = "", ...files } = Object.fromEntries(
      example
        .split(/^<!-- /m)
        .slice(1)
        .map((part) => part.split(" -->\n")),
    );
    const xml = wrapUrls(`<url><loc>${SITE}/</loc></url>\n${rows}`);
    return audit(siteListing(["/a"], { ...files, "sitemap.xml": xml }), { site: SITE, rules });
  }

  test("cover the rules", () => expect(examples).toHaveLength(12));

  test.each(examples)("$id", async ({ id: rule, text }) => {
    const severity = /^\w+(?=\.)/m.exec(text)[0];
    const [wrong, right] = ["Wrong", "Right"].map((side) => blocksOf(text, side)[0].code);
    // The home page links to the page that is missing.
    const rules = rule === "page-status" ? { "link-broken": "off" } : {};
    expect((await auditExample(wrong, rules)).findings).toMatchObject([{ rule, severity: severity.toLowerCase() }]);
    expect((await auditExample(right)).findings).toEqual([]);
  });
});

describe("finding the file of a URL", () => {
  test.each([
    ["/a", "a.html"],
    ["/a/", "a.html"],
    ["/a", "a/index.html"],
    ["/a/index.html", "a/index.html"],
    ["/a?page=2", "a.html"],
    ["/caf%c3%a9%20bar", "café bar.html"],
    ["/caf%E9", "café.html"],
    ["/%40team%2Ca", "@team,a.html"],
    ["/guide.pdf", "guide.pdf"],
    ["/notes.txt", "notes.txt"],
  ])("%s is %s", async (path, file) => {
    expect(found(await audit(siteListing([path], { [file]: page("A") }), { site: SITE }))).toEqual([]);
  });

  test.each([
    ["/a.html", "a/index.html"],
    ["/a/index.html", "a.html"],
    ["/A", "a.html"],
    ["/a/", "a/b.txt"],
    ["/a%00", "a"],
  ])("%s is not %s", async (path, file) => {
    const result = await audit(siteListing([path], { [file]: page("A") }), { site: SITE });
    expect(found(result)).toContain(`page-status ${path}`);
  });

  test("a redirect at /a.html does not hide the page at /a/", async () => {
    const files = { "a.html": '<meta http-equiv="refresh" content="0; url=/a/">', "a/index.html": page("A") };
    const result = await audit(siteListing(["/a/", "/a.html"], files), { site: SITE });
    expect(found(result)).toEqual(["page-redirect /a.html"]);
  });

  test("a file outside the folder does not count", async () => {
    const root = folder({ "outside.txt": "", "dist/sitemap.xml": sitemap(SITE, ["/..%2Foutside.txt"]) });
    expect((await audit(join(root, "dist"), { site: SITE })).counts["page-status"]).toBe(1);
  });
});

test("another spelling of the canonical is a warning, unless the rule is set to error", async () => {
  const root = siteListing(["/a"], { "a/index.html": page("A", { head: canonical(`${SITE}/a/`) }) });
  const rule = "page-not-canonical";
  expect((await audit(root, { site: SITE })).findings).toMatchObject([{ rule, severity: "warning" }]);
  expect((await audit(root, { site: SITE, rules: { [rule]: "error" } })).summary.errors).toBe(1);
});

test("unlisted documents and excluded pages are reported only on request", async () => {
  const root = siteListing(["/shop/boots"], { "guide.pdf": "%PDF", "drafts/a.html": page("Draft") });
  const exclude = ["drafts", "shop"];
  expect(found(await audit(root, { site: SITE }))).toEqual([
    "link-broken /shop/boots",
    "page-status /shop/boots",
    "page-unlisted /drafts/a.html",
  ]);
  expect(found(await audit(root, { site: SITE, exclude }))).toEqual([]);
  expect(found(await audit(root, { site: SITE, exclude, documents: true }))).toEqual(["page-unlisted /guide.pdf"]);
});

test("a folder causes no request, until its media on other hosts are asked for", async () => {
  const [production, cdn] = [await serve(reply(404)), await serve(reply(404))];
  const site = production.origin;
  const root = siteListing(
    [["/a", image(`${site}/a.png`) + image(`${cdn.origin}/b.png`)]],
    { "a.html": page("A"), "a.png": "" },
    site,
  );
  expect((await audit(root, { site })).findings).toEqual([]);
  expect(cdn.requests).toEqual([]);
  expect(found(await audit(root, { site, externalMedia: true }), site)).toEqual(["media-unreachable /a"]);
  expect(production.requests).toEqual([]);
});

test("a robots.txt below a base path is noted, since no crawler reads it there", async () => {
  const site = `${SITE}/docs`;
  const root = siteListing(
    ["/a"],
    { "a.html": page("A"), "robots.txt": robots(site, "User-agent: *\nDisallow: /docs/a") },
    site,
  );
  const { findings, notes } = await audit(root, { site });
  expect(findings).toEqual([]);
  expect(notes).toEqual([expect.stringContaining("disallows 1 listed URL")]);
});

describe("without --site", () => {
  test.each([SITE, `${SITE}/docs/v2`])("the address %s is taken from the sitemap", async (site) => {
    const result = await audit(
      siteListing(["/a/", "/a/b"], { "a/index.html": page("A"), "a/b.html": page("B") }, site),
    );
    expect(result).toMatchObject({ site: `${site}/`, findings: [] });
    expect(result.notes.join()).toContain(`served at ${site}/`);
  });

  test("the pages' canonicals expose a sitemap that was built for another host", async () => {
    const files = { "index.html": page("Home", { head: canonical(`${SITE}/`) }) };
    const result = await audit(folder({ ...files, "sitemap.xml": sitemap("http://staging.example.com", ["/"]) }));
    expect(result).toMatchObject({ site: `${SITE}/`, counts: { "loc-out-of-scope": 1 } });
  });
});

describe("what cannot be audited", () => {
  test.each([
    ["a host without its scheme", () => ["example.com"], "unreadable", "https://example.com"],
    ["a lone sitemap", () => [join(siteListing([]), "sitemap.xml")], "usage", "--sitemap"],
    ["a folder without a sitemap", () => [folder({ "index.html": page("Home") })], "unreadable", ""],
    ["an empty sample", () => [siteListing([]), { sample: 0 }], "usage", "1 or more"],
  ])("%s", async (_name, argumentsFor, code, hint) => {
    await expect(audit(...argumentsFor())).rejects.toMatchObject({ code, hint: expect.stringContaining(hint) });
  });
});

test("the command takes its config section, and exits with 1 on an error", async () => {
  const config = JSON.stringify({ site: SITE, audit: { exclude: ["drafts"], format: "json" } });
  const cwd = siteListing(["/gone"], { "drafts/a.html": page("Draft"), "sitemapsmith.config.json": config });
  const { code, stdout } = await cli(["audit", "."], { cwd });
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    summary: { files: 1, urls: 2, errors: 1, warnings: 1 },
    findings: [{ rule: "page-status", file: "sitemap.xml", line: 4, url: `${SITE}/gone` }, { rule: "link-broken" }],
    coverage: { both: 1, onlyListed: 1, onlyLinked: 0 },
  });
});
