import fc from "fast-check";
import { toXml } from "sitemapsmith";
import { openSitemap } from "sitemapsmith/store";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { textOf } from "./folder.js";
import { ask, faultsOf, filesOf, layoutOf, listedBy, paths, SITE } from "./served.js";

const HOUR_MS = 3_600_000;
const FIXTURES = `${import.meta.dirname}/../fixtures/store`;

function article(loc, hoursAgo = 1) {
  const publicationDate = new Date(Date.now() - hoursAgo * HOUR_MS);
  return { loc, news: { publication: { name: "The Post", language: "en" }, publicationDate, title: "Tea & 🍰" } };
}

const link = (hreflang, href) => ({ hreflang, href });
const translated = (group, ...languages) => languages.map((lang) => ({ loc: `/${lang}/${group}`, lang, group }));

/** Each path's hreflang links, as `code path` joined by commas. */
async function linksOf(handler) {
  const xml = Object.values(await filesOf(handler))
    .join("")
    .replaceAll(SITE, "");
  const rows = [...xml.matchAll(/<url><loc>(.*?)<.*/g)].map(([row, path]) => {
    const links = [...row.matchAll(/hreflang="(.*?)" href="(.*?)"/g)];
    return [path, links.map(([, code, href]) => `${code} ${href}`).join(", ")];
  });
  return Object.fromEntries(rows);
}

/** What every kind of store must do. `newStore()` gives an empty one as `{ store, run(sql) }`. */
export function storeContract(newStore) {
  async function open(options = {}) {
    const place = options.store ? options : await newStore();
    const sitemap = await openSitemap({ site: SITE, ...options, store: place.store });
    onTestFinished(() => sitemap.close());
    return { ...sitemap, store: place.store, run: place.run };
  }

  describe("entries", () => {
    test("an empty store answers 503, before its first URL and after its last", async () => {
      const { handler, upsert, remove } = await open();
      const status = async () => (await ask(handler, "/sitemap.xml")).status;
      expect(await status()).toBe(503);
      await upsert(["/a"]);
      expect(await status()).toBe(200);
      await remove(["/a"]);
      expect(await status()).toBe(503);
    });

    test("a date under another name is reported, once", async () => {
      const { upsert } = await open();
      const { added, findings } = await upsert(["/a", "/b"].map((url) => ({ url, updated_at: "2024-12-31" })));
      expect(added).toBe(2);
      expect(findings).toMatchObject([{ message: 'The date in "updated_at" is not used.', line: 1 }]);
    });

    test("they are written to the byte as a build writes them", async () => {
      const video = {
        thumbnailLoc: "/t.jpg",
        title: "<b>'?\\ \"\u0000",
        description: "日本語\n$1",
        contentLoc: "/v.mp4",
      };
      const entries = [
        "/a b?x=1&y=2&utm_source=z#top",
        { url: "/ü", lastmod: 1_700_000_000, changefreq: "Daily", priority: 0.85, img: "/i.png", videos: video },
        { loc: "/desktop", alternates: [{ media: "(max-width: 640px)", href: "https://m.example.com/" }] },
        `/${"long".repeat(500)}`,
        ...translated("shoes", "it", "en"),
      ];
      const { handler, upsert } = await open({ xDefault: "en" });
      await upsert(entries);
      expect(await filesOf(handler)).toEqual({ "sitemap.xml": toXml(entries, { site: SITE, xDefault: "en" }) });
      expect(await faultsOf(handler)).toEqual([]);
    });

    test("a write counts what it did, whatever the spelling, and the last word on a URL wins", async () => {
      const { handler, upsert, remove } = await open();
      await upsert(["/same", { loc: "/~a", priority: 1 }, "/%C3%BC"]);
      const again = [`${SITE}/same`, "/~a", { loc: "/%7Ea", lastmod: "2024-01-02" }, "/new"];
      expect(await upsert(again)).toEqual({ added: 1, changed: 1, removed: 0, unchanged: 1, findings: [] });
      expect(await remove([new URL(`${SITE}/ü`), "/never"])).toMatchObject({ removed: 1, unchanged: 1 });
      expect(await listedBy(handler)).toEqual(["/same", "/%7Ea", "/new"]);
      expect((await filesOf(handler))["sitemap.xml"]).toContain("<lastmod>2024-01-02</lastmod></url>");
    });

    test.each([
      [
        "https://other.test/x",
        'Entry 2: "https://other.test/x" is not under https://example.com/. Nothing was changed.',
      ],
      [{ loc: "/x", lastmod: "2024-02-30" }, 'Entry 2: The lastmod "2024-02-30" is not valid. Nothing was changed.'],
      [{ loc: "/x", videos: {} }, "Entry 2: A video is not valid: it has no"],
      [null, 'Entry 2: "null" has no URL.'],
      [{ loc: "/x", images: paths(99) }, `The entry for ${SITE}/x takes`],
    ])("one bad entry refuses its batch: %#", async (bad, message) => {
      const { handler, upsert } = await open({ maxBytes: 2000 });
      await upsert(["/kept"]);
      const refusal = { code: "invalid-entry", message: expect.stringContaining(message) };
      await expect(upsert(["/good", bad])).rejects.toMatchObject(refusal);
      await upsert(["/later"]);
      expect(await listedBy(handler)).toEqual(["/kept", "/later"]);
    });

    test("a URL of another site refuses a removal", async () => {
      const { handler, upsert, remove } = await open();
      await upsert(["/a"]);
      await expect(remove(["/a", "https://other.test/"])).rejects.toMatchObject({ code: "invalid-entry" });
      await expect(remove("/a")).rejects.toMatchObject({ code: "usage" });
      expect(await listedBy(handler)).toEqual(["/a"]);
    });

    test("filters, defaults and a base path apply", async () => {
      const site = `${SITE}/shop`;
      const { handler, upsert } = await open({ site, exclude: ["cart"], changefreq: "weekly", maxUrls: 1 });
      await upsert(["/a", "/shop/b", "/cart/1"]);
      expect(await layoutOf(handler)).toEqual({ "sitemap-1.xml": ["/shop/a"], "sitemap-2.xml": ["/shop/b"] });
      expect((await filesOf(handler, "/shop/sitemap.xml"))["sitemap-1.xml"]).toContain("weekly");
      expect(await faultsOf(handler, site)).toEqual([]);
    });
  });

  describe("files", () => {
    test("a URL stays in its file, and new ones fill the gaps", async () => {
      const { handler, upsert, remove } = await open({ maxUrls: 2 });
      await upsert(paths(6));
      await remove(["/p1", "/p2", "/p3"]);
      expect(await layoutOf(handler)).toEqual({ "sitemap-2.xml": ["/p4"], "sitemap-3.xml": ["/p5", "/p6"] });
      expect((await ask(handler, "/sitemap-1.xml")).status).toBe(404);
      await upsert([{ loc: "/p6", priority: 1 }, "/new"]);
      expect(await layoutOf(handler)).toMatchObject({ "sitemap-1.xml": ["/new"], "sitemap-3.xml": ["/p5", "/p6"] });
      await remove(["/new", "/p4"]);
      expect(await layoutOf(handler)).toEqual({ "sitemap.xml": ["/p5", "/p6"] });
      expect((await ask(handler, "/sitemap-3.xml")).status).toBe(200);
    });

    test("one change invalidates one file and the index, and no change invalidates none", async () => {
      const { handler, upsert } = await open({ maxUrls: 2 });
      await upsert(paths(6));
      const names = ["/sitemap.xml", "/sitemap-1.xml", "/sitemap-2.xml", "/sitemap-3.xml"];
      const etags = await Promise.all(names.map(async (name) => (await ask(handler, name)).headers.get("etag")));
      const statusOf = async (name, at) =>
        (await ask(handler, name, { headers: { "if-none-match": etags[at] } })).status;
      await upsert(paths(6));
      expect(await Promise.all(names.map(statusOf))).toEqual([304, 304, 304, 304]);
      await upsert([{ loc: "/p3", lastmod: "2024-03-01" }]);
      expect(await Promise.all(names.map(statusOf))).toEqual([200, 304, 200, 304]);
    });

    test("the index has the newest date of each file, also after that entry goes", async () => {
      const { handler, upsert, remove } = await open({ maxUrls: 3 });
      const dates = ["2024-03-01T23:00:00-05:00", "2024-03-02"];
      await upsert([...dates.map((lastmod, index) => ({ loc: `/${index}`, lastmod })), "/c", "/d"]);
      const indexDates = async () => (await filesOf(handler))["sitemap.xml"].match(/(?<=<lastmod>)[^<]+/g);
      expect(await indexDates()).toEqual([dates[0]]);
      await remove(["/0"]);
      expect(await indexDates()).toEqual([dates[1]]);
    });

    test("only an entry that outgrows its file moves", async () => {
      const { handler, upsert } = await open({ maxBytes: 2000 });
      await upsert(paths(40));
      const first = (await layoutOf(handler))["sitemap-1.xml"];
      await upsert([{ loc: "/p1", lastmod: "2024-01-01" }]);
      await upsert([{ loc: "/p2", images: paths(10) }]);
      expect((await layoutOf(handler))["sitemap-1.xml"]).toEqual(first.filter((path) => path !== "/p2"));
    });

    test("both limits hold under writers on two connections, which serve the same bytes", async () => {
      const one = await open({ maxUrls: 7, maxBytes: 1500 });
      const two = await open({ store: one.store });
      const entryAt = (loc, index) => ({ loc, images: paths(index % 5, "/é") });
      const batches = paths(12, "/w").map((writer) => [...paths(9, `${writer}/`), "/shared"].map(entryAt));
      await Promise.all(batches.map((batch, index) => [one, two][index % 2].upsert(batch)));
      const files = await filesOf(one.handler);
      expect(await filesOf(two.handler)).toEqual(files);
      expect(await listedBy(one.handler)).toHaveLength(109);
      for (const [name, listed] of Object.entries(await layoutOf(one.handler))) {
        expect(listed.length).toBeLessThanOrEqual(7);
        expect(Buffer.byteLength(files[name])).toBeLessThanOrEqual(1500);
      }
    });

    test("lowering a limit moves the newest entries out", async () => {
      const { store, handler, upsert } = await open();
      await upsert(paths(5));
      await open({ store, maxUrls: 3 });
      expect(await layoutOf(handler)).toEqual({ "sitemap-1.xml": paths(3), "sitemap-2.xml": ["/p4", "/p5"] });
    });
  });

  describe("translations", () => {
    test("a group's links follow its members as they come, leave and go", async () => {
      const { handler, upsert, remove } = await open({ maxUrls: 1 });
      for (const entry of translated("a", "en", "it", "de")) await upsert([entry]);
      const all = "de /de/a, en /en/a, it /it/a";
      expect(await linksOf(handler)).toEqual({ "/en/a": all, "/it/a": all, "/de/a": all });
      await remove(["/it/a"]);
      expect(await linksOf(handler)).toEqual({ "/en/a": "de /de/a, en /en/a", "/de/a": "de /de/a, en /en/a" });
      await upsert([{ loc: "/de/a", lang: "de", group: "b" }]);
      expect(await linksOf(handler)).toEqual({ "/en/a": "", "/de/a": "" });
    });

    test("a declared link waits for its target, is returned by it, and goes with it", async () => {
      const { handler, upsert, remove } = await open();
      const alternates = [link("en", "/en"), link("it", "/it"), link("fr", "https://example.fr/")];
      const { findings } = await upsert([{ loc: "/en", alternates }]);
      expect(findings).toMatchObject([{ rule: "hreflang-return", severity: "warning", url: `${SITE}/en` }]);
      const alone = "en /en, fr https://example.fr/";
      expect(await linksOf(handler)).toEqual({ "/en": alone });
      await upsert(["/it"]);
      expect(await linksOf(handler)).toEqual({ "/en": `${alone}, it /it`, "/it": `${alone}, it /it` });
      await remove(["/it"]);
      expect(await linksOf(handler)).toEqual({ "/en": alone });
    });

    test("hundreds of pages that name the home page keep only the links that are returned", async () => {
      const { handler, upsert } = await open();
      const pairAt = (path) => {
        const alternates = [link("en", `/en${path}`), link("it", `/it${path}`), link("x-default", "/")];
        return ["en", "it"].map((lang) => ({ loc: `/${lang}${path}`, alternates }));
      };
      await upsert(["/", ...paths(150).flatMap(pairAt)]);
      await upsert(pairAt("/last"));
      expect(await linksOf(handler)).toMatchObject({ "/": "", "/en/last": "en /en/last, it /it/last" });
      expect(await faultsOf(handler)).toEqual([]);
    });

    test("a new x-default reaches the stored entries", async () => {
      const { store, handler, upsert } = await open();
      await upsert(translated("a", "en", "it"));
      await open({ store, xDefault: "it" });
      expect((await linksOf(handler))["/en/a"]).toBe("en /en/a, it /it/a, x-default /it/a");
      await open({ store, xDefault: "none" });
      expect((await linksOf(handler))["/en/a"]).toBe("en /en/a, it /it/a");
    });

    test("after any writes, the links are those of a build of what is left", async () => {
      const { handler, upsert, remove } = await open({ maxUrls: 3 });
      await upsert(["/anchor"]);
      const [loc, lang] = [fc.constantFrom(...paths(7)), fc.constantFrom("en", "it", "de", "fr")];
      const alternates = fc.array(fc.record({ hreflang: lang, href: loc }), { maxLength: 2 });
      const entry = fc.record({ loc, lang, group: fc.constantFrom("a", "b"), alternates }, { requiredKeys: ["loc"] });
      const kept = new Map([["/anchor", { loc: "/anchor" }]]);
      for (const step of fc.sample(fc.oneof(loc, entry, entry), { seed: 8, numRuns: 150 })) {
        if (typeof step === "string") kept.delete(step);
        else kept.set(step.loc, step);
        await (typeof step === "string" ? remove([step]) : upsert([step]));
        const exclude = paths(7).filter((path) => !kept.has(path));
        const built = toXml([...kept.values(), ...exclude], { site: SITE, exclude });
        expect(await linksOf(handler)).toEqual(await linksOf(() => new Response(built)));
      }
      expect(await faultsOf(handler)).toEqual([]);
    });
  });

  describe("news", () => {
    test("1,001 fresh articles take two news files, and an old one is a plain URL", async () => {
      const { handler, upsert } = await open();
      await upsert([...paths(1001).map((path) => article(path)), article("/old", 49)]);
      const layout = Object.entries(await layoutOf(handler)).map(([name, listed]) => `${name} ${listed.length}`);
      expect(layout).toEqual(["sitemap-1.xml 1", "sitemap-news-1.xml 1000", "sitemap-news-2.xml 1"]);
      expect((await filesOf(handler))["sitemap-1.xml"]).not.toContain("news");
      expect(await faultsOf(handler)).toEqual([]);
    });

    test("an article leaves the news after two days without any write", async () => {
      const { handler, upsert } = await open();
      await upsert(["/", article("/older", 47), article("/newer", 1)]);
      expect((await layoutOf(handler))["sitemap-news-1.xml"]).toEqual(["/older", "/newer"]);
      vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 2 * HOUR_MS });
      onTestFinished(() => vi.useRealTimers());
      expect(await layoutOf(handler)).toEqual({ "sitemap-1.xml": ["/", "/older"], "sitemap-news-1.xml": ["/newer"] });
    });
  });

  describe("the database", () => {
    test("instances that start together create it once, and close waits for their writes", async () => {
      const { store } = await newStore();
      const sitemaps = await Promise.all(paths(3).map(() => open({ store })));
      const writes = sitemaps.map(({ upsert }, index) => upsert([`/p${index + 1}`]));
      await Promise.all(sitemaps.map(({ close }) => close()));
      await Promise.all(writes);
      expect((await listedBy((await open({ store })).handler)).sort()).toEqual(paths(3));
    });

    test("a write after close says that the sitemap is closed", async () => {
      const { upsert, remove, refresh, close } = await open();
      await close();
      for (const write of [upsert, remove, refresh]) {
        await expect(write([])).rejects.toMatchObject({ code: "usage", message: expect.stringContaining("closed") });
      }
    });

    test("another site's store is refused", async () => {
      const { store } = await open();
      await expect(open({ store, site: "https://other.test" })).rejects.toThrow(`holds the sitemap of ${SITE}/`);
    });

    test("tables of a newer release are not touched, and the last good copy is served", async () => {
      const onError = vi.fn();
      const { store, run, handler, upsert } = await open({ onError });
      await upsert(["/a"]);
      await listedBy(handler);
      await run("update sitemapsmith_store set schema_version = 99");
      const refusal = { code: "state", hint: "Upgrade sitemapsmith." };
      await expect(open({ store })).rejects.toMatchObject(refusal);
      await expect(upsert(["/b"])).rejects.toMatchObject(refusal);
      expect(await listedBy(handler)).toEqual(["/a"]);
      expect(onError.mock.calls).toMatchObject([[refusal]]);
    });

    test("a store of version 1 opens, serves and takes writes", async () => {
      const { store, run } = await newStore();
      await run(textOf(FIXTURES, "version-1.sql"));
      const { handler, upsert, remove } = await open({ store });
      expect(await layoutOf(handler)).toEqual({
        "sitemap-1.xml": ["/", "/en/shoes", "/it/scarpe"],
        "sitemap-2.xml": ["/en/about", "/caf%C3%A9", "/launch"],
      });
      expect(await upsert([{ loc: "/café", lastmod: "2024-03-01" }])).toMatchObject({ unchanged: 1 });
      await upsert([{ loc: "/de/schuhe", lang: "de", group: "shoes" }, "/it/chi-siamo"]);
      await remove(["/it/scarpe"]);
      expect(await linksOf(handler)).toMatchObject({
        "/en/shoes": "de /de/schuhe, en /en/shoes, x-default /en/shoes",
        "/it/chi-siamo": "en /en/about, it /it/chi-siamo, x-default /en/about",
      });
      expect(await faultsOf(handler)).toEqual([]);
    });
  });
}
