import fc from "fast-check";
import { sitemapHandler } from "sitemapsmith/handler";
import { openSitemap } from "sitemapsmith/store";
import { describe, expect, onTestFinished, test } from "vitest";
import { project } from "./build.js";
import { locsIn, textOf } from "./folder.js";
import { ask, paths, SITE } from "./served.js";

/** The text of the entry point and of each file that it names, by address. */
async function servedBy(handler) {
  const files = {};
  for (const pending = ["/sitemap.xml"]; pending.length > 0; ) {
    const path = pending.shift();
    const response = await ask(handler, path);
    expect(response.status, path).toBe(200);
    files[path] = await response.text();
    if (files[path].includes("<sitemapindex")) pending.push(...locsIn(files[path]).map((url) => new URL(url).pathname));
  }
  return files;
}

async function built(entries, options) {
  const site = project({ site: SITE, ...options });
  await site.build([entries]);
  return Object.fromEntries(site.files().map((path) => [`/${path}`, site.text(path)]));
}

/** Each file's lines, in any order: an entry that is written again keeps its place. */
const unordered = (files) =>
  Object.fromEntries(Object.entries(files).map(([path, xml]) => [path, xml.split("\n").sort()]));

const ENTRIES = [
  { loc: "/", lastmod: "2024-03-01" },
  { loc: "/about", lastmod: "2024-03-02T08:30:00.050+05:30", images: ["/me & you.png"] },
  { loc: "/it/", lastmod: "2024-03-03T23:30:00-08:00" },
  { loc: "/it/about", lastmod: new Date("2024-01-01T00:00:00.5Z") },
  "/de/about",
  { loc: "/shop/shoes", alternates: [{ hreflang: "it", href: "/it/negozio/scarpe" }] },
  "/it/negozio/scarpe",
  { loc: "/shop/hat", lang: "en", group: "hat", priority: 0.8 },
  { loc: "/de/hut", lang: "de", group: "hat" },
  "/shop/draft",
  { loc: "/post", news: { publication: { name: "P", language: "en" }, publicationDate: new Date(), title: "Tea" } },
];

const renaming = async (entry) =>
  entry.loc.endsWith("/draft") ? null : { ...entry, loc: entry.loc.replace("/negozio/", "/bottega/") };
const bySection = ({ loc }) => (loc.includes("/shop/") ? "Shop" : null);

const OPTIONS = Object.entries({
  "no options": {},
  "small files": { maxUrls: 3 },
  "a list of languages": { languages: ["it", "en", "de"] },
  "languages and an x-default": { languages: ["en", "it", "de"], xDefault: "en" },
  "a language on another site": { languages: { en: "", it: "it", fr: "https://example.fr" } },
  "a split by language": { languages: ["it", "en", "de"], splitBy: "language", maxUrls: 3 },
  "a split by folder": { splitBy: "folder" },
  "a split by a function": { splitBy: bySection },
  "a stylesheet": { stylesheet: "/map.xsl", maxUrls: 6 },
  "a transform that drops and moves": { transform: renaming, defaults: [{ match: "shop", changefreq: "daily" }] },
});

/** `build`, the handler and a store must agree. `newStore()` gives an empty one as `{ store, run(sql) }`. */
export function writersContract(newStore) {
  async function open(options = {}, store = undefined) {
    const place = store ?? (await newStore()).store;
    const sitemap = await openSitemap({ site: SITE, ...options, store: place });
    onTestFinished(() => sitemap.close());
    return { ...sitemap, store: place };
  }

  describe.each(OPTIONS)("with %s", (_, options) => {
    test("the handler and the store serve the bytes that a build writes, at the same addresses", async () => {
      const expected = await built(ENTRIES, options);
      expect(await servedBy(sitemapHandler({ site: SITE, entries: ENTRIES, ...options }))).toEqual(expected);
      const { upsert, handler } = await open(options);
      await upsert(ENTRIES);
      expect(await servedBy(handler)).toEqual(expected);
    });

    test("a store that had none of them is rebuilt, also for a process that is running", async () => {
      const { maxUrls, defaults } = options;
      const running = await open({ maxUrls, defaults });
      await running.upsert(ENTRIES);
      await servedBy(running.handler);
      await open(options, running.store);
      const lines = async (files) =>
        Object.values(await files)
          .flatMap((xml) => xml.match(/<\?xml-s.*|<url>.*/g) ?? [])
          .sort();
      expect(await lines(servedBy(running.handler))).toEqual(await lines(built(ENTRIES, options)));
      expect(Object.keys(await servedBy(running.handler)).sort()).toEqual(
        Object.keys(await built(ENTRIES, options)).sort(),
      );
    });
  });

  test("after any writes, language folders and a transform give what a build of the rest gives", async () => {
    const options = { languages: ["en", "it", "de"], splitBy: "language", transform: renaming };
    const locs = ["/", "/a", "/en/a", "/it/", "/it/a", "/de/a", "/it/negozio/b", "/it/bottega/b", "/it/draft"];
    const step = fc.record({ removes: fc.boolean(), given: fc.subarray(locs, { minLength: 1, maxLength: 3 }) });
    const property = fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 6 }), async (steps) => {
      const { upsert, remove, handler } = await open(options);
      const left = new Set(["/keep"]);
      await upsert([...left]);
      for (const { removes, given } of steps) {
        const known = given.filter((loc) => !removes || left.has(loc));
        await (removes ? remove(known) : upsert(known));
        for (const loc of known) left[removes ? "delete" : "add"](loc);
      }
      expect(unordered(await servedBy(handler))).toEqual(unordered(await built([...left], options)));
    });
    await fc.assert(property, { seed: 14, numRuns: 25 });
  });

  describe("a store's settings", () => {
    test("are remembered until they are none", async () => {
      const options = { languages: ["en", "it", "de"], splitBy: "language", stylesheet: "/map.css" };
      const { store } = await open(options);
      const plain = await open({}, store);
      await plain.upsert(ENTRIES);
      expect(await servedBy(plain.handler)).toEqual(await built(ENTRIES, options));
      const etag = async () => (await ask(plain.handler, "/sitemap-news-1.xml")).headers.get("etag");
      const before = await etag();
      await open({ languages: ["none"], splitBy: "none", stylesheet: "none" }, store);
      expect(await servedBy(plain.handler)).toEqual(await built(ENTRIES, {}));
      expect(await etag()).not.toBe(before);
    });

    test("another transform starts from the entries as they were given, and the old process may not write", async () => {
      const old = await open({ transform: renaming });
      await old.upsert(ENTRIES);
      const { handler } = await open({ transform: (entry) => entry }, old.store);
      expect(unordered(await servedBy(handler))).toEqual(unordered(await built(ENTRIES, {})));
      await expect(old.upsert(["/late"])).rejects.toMatchObject({
        code: "state",
        message: expect.stringContaining("another transform"),
      });
    });

    test.each([{ transform: renaming }, { splitBy: bySection }])(
      "that are functions must be given again: %o",
      async (options) => {
        const { store } = await open(options);
        await expect(open({}, store)).rejects.toThrow(`was written with a ${Object.keys(options)} function`);
      },
    );

    test("that fail half way leave the store as it was", async () => {
      const { store, upsert, handler } = await open({ maxUrls: 4 });
      await upsert(paths(9));
      const before = await servedBy(handler);
      const failing = (entry) => (entry.loc.endsWith("/p7") ? entry.news.title : { ...entry, priority: 1 });
      await expect(open({ transform: failing, splitBy: "folder" }, store)).rejects.toThrow(
        `transform failed for ${SITE}/p7`,
      );
      expect(await servedBy(handler)).toEqual(before);
      expect(await upsert(["/p1"])).toMatchObject({ unchanged: 1 });
    });

    test("an entry that a transform moved is removed by either URL, and one that it spoils is refused", async () => {
      const transform = (entry) => ({
        loc: `${entry.loc}.html`,
        lastmod: entry.loc.endsWith("bad") ? "soon" : undefined,
      });
      const { upsert, remove, handler } = await open({ transform });
      await upsert(paths(3));
      expect(await remove(["/p1", "/p2.html"])).toMatchObject({ removed: 2, unchanged: 0 });
      await expect(upsert(["/good", "/bad"])).rejects.toThrow(
        `transform for ${SITE}/bad: The lastmod "soon" is not valid.`,
      );
      expect(locsIn((await servedBy(handler))["/sitemap.xml"])).toEqual([`${SITE}/p3.html`]);
    });

    test("a stray page in the folder of the language without a prefix is said to end the pairing", async () => {
      const { upsert } = await open({ languages: ["en", "it"] });
      expect((await upsert(["/a", "/it/a"])).findings).toEqual([]);
      expect((await upsert(["/en/stray"])).findings).toMatchObject([{ rule: "hreflang-self", value: "en" }]);
    });

    test("raise it to version 2 only when one needs that", async () => {
      const { store, run } = await newStore();
      await run(textOf(import.meta.dirname, "../fixtures/store/version-1.sql"));
      const isVersion2 = () =>
        Promise.resolve()
          .then(() => run("select * from sitemapsmith_originals"))
          .then(
            () => true,
            () => false,
          );
      const { upsert, handler } = await open({ maxUrls: 50 }, store);
      await upsert(["/new"]);
      expect(await isVersion2()).toBe(false);
      const listed = async () =>
        Object.values(await servedBy(handler))
          .flatMap((xml) => xml.match(/<url>.*/g) ?? [])
          .sort();
      const before = await listed();
      await open({ splitBy: "folder" }, store);
      expect([await isVersion2(), await listed()]).toEqual([true, before]);
    });

    test("a store of version 2 opens, serves and takes writes", async () => {
      const { store, run } = await newStore();
      await run(textOf(import.meta.dirname, "../fixtures/store/version-2.sql"));
      const options = { languages: ["en", "it"], splitBy: "language", stylesheet: "/map.css", transform: renaming };
      const { upsert, handler } = await open({ transform: renaming }, store);
      await upsert(["/it/"]);
      const given = ["/", "/about", "/it/about", "/it/negozio/scarpe", "/draft", "/it/"];
      expect(await servedBy(handler)).toEqual(await built(given, options));
    });
  });
}
