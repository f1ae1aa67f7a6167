import { join } from "node:path";
import { audit, check } from "sitemapsmith";
import { expect, test } from "vitest";
import { folder } from "../support/folder.js";
import { found, image, page, reply, robots, SITE, serveSite, sitemap } from "./site.js";

const NOINDEX = { head: '<meta name="robots" content="noindex">' };

/** A running site with a noindex page, an orphan, an unlisted page and a missing image. Each has a port of its own. */
function faultySite(changes = (_origin) => ({})) {
  return serveSite((origin) => ({
    "/robots.txt": robots(origin),
    "/sitemap.xml": sitemap(origin, ["/", ["/a", image(`${origin}/lost.png`)], "/hidden", "/orphan"]),
    "/": page("Home", { links: ["/a", "/hidden"] }),
    "/a": page("A", { links: ["/unlisted"] }),
    "/hidden": page("Hidden", NOINDEX),
    "/orphan": page("Orphan"),
    "/unlisted": page("Unlisted"),
    ...changes(origin),
  }));
}

async function accepted() {
  const baseline = join(folder(), "baseline.json");
  const result = await audit((await faultySite()).origin, { baseline, updateBaseline: true });
  expect(result.baseline.added).toBe(4);
  return baseline;
}

const goneRules = ({ baseline }) => baseline.goneFindings.map(({ rule }) => rule);

test("a new orphan is found though the old one is gone", async () => {
  const siteWith = (orphan) =>
    folder({
      "index.html": page("Home"),
      [`${orphan}.html`]: page(orphan),
      "sitemap.xml": sitemap(SITE, ["/", `/${orphan}.html`]),
    });
  const options = { site: SITE, baseline: join(folder(), "baseline.json") };
  await audit(siteWith("old"), { ...options, updateBaseline: true });
  const result = await audit(siteWith("new"), options);
  expect(found(result)).toEqual(["page-orphan /new.html"]);
  expect(result.baseline.goneFindings).toEqual([{ rule: "page-orphan", url: `${SITE}/old.html`, count: 1 }]);
});

test("findings stay known on another port, and when another entry names the image first", async () => {
  const { origin } = await faultySite((origin) => ({
    "/sitemap.xml": sitemap(origin, [["/", image(`${origin}/lost.png`)], "/a", "/hidden", "/orphan"]),
  }));
  const result = await audit(origin, { baseline: await accepted() });
  expect(result).toMatchObject({ findings: [], baseline: { known: 4, gone: 0, unchecked: 0 } });
});

const mended = (origin) => ({
  "/sitemap.xml": sitemap(origin, ["/", "/a", "/hidden", "/orphan"]),
  "/a": page("A", { links: ["/orphan"] }),
  "/hidden": page("Hidden"),
});

test.each([
  ["a whole audit", {}, ["media-unreachable", "page-noindex", "page-orphan", "page-unlisted"]],
  ["a sample that holds the page", { sample: 4 }, ["page-noindex"]],
  ["a crawl that is cut", { crawl: { maxPages: 1 } }, []],
  ["an audit of other paths", { include: ["/a"] }, []],
])("%s calls gone only what it looked at", async (_name, options, gone) => {
  const result = await audit((await faultySite(mended)).origin, { ...options, baseline: await accepted() });
  expect(goneRules(result)).toEqual(gone);
  expect(result.baseline.unchecked).toBe(4 - gone.length);
});

test("a page that now fails has not lost its noindex", async () => {
  const { origin } = await faultySite(() => ({ "/hidden": reply(500) }));
  const result = await audit(origin, { baseline: await accepted() });
  expect([found(result, origin), goneRules(result)]).toEqual([["page-status /hidden"], []]);
});

test("a check leaves an audit's findings alone", async () => {
  const { baseline } = await check((await faultySite(mended)).origin, { baseline: await accepted() });
  expect(baseline).toMatchObject({ gone: 0, unchecked: 4 });
});

test("a lost URL is gone once it redirects, and not while it is refused or no old site is given", async () => {
  const baseline = join(folder(), "baseline.json");
  async function auditWith(route, options = {}) {
    const { origin } = await faultySite(() => ({ "/old": route }));
    const against = join(folder({ "old.txt": `${origin}/old\n${origin}/a` }), "old.txt");
    return goneRules(await audit(origin, { baseline, against, ...options }));
  }
  await auditWith(reply(404), { updateBaseline: true });
  expect(await auditWith(reply(403))).toEqual([]);
  expect(await auditWith(reply(301, { location: "/a" }), { against: undefined })).toEqual([]);
  expect(await auditWith(reply(301, { location: "/a" }))).toEqual(["url-lost"]);
});
