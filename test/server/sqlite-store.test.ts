import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync, StatementSync } from "@photostructure/sqlite";
import { openSitemap } from "sitemapsmith/store";
import { expect, onTestFinished, test, vi } from "vitest";
import { filesIn, folder, textOf } from "../support/folder.js";
import { listedBy, SITE } from "../support/served.js";
import { storeContract } from "../support/store-contract.js";
import { writersContract } from "../support/writers-contract.js";

function newStore() {
  const store = join(folder(), "sitemap.db");
  function run(sql) {
    const database = new DatabaseSync(store);
    database.exec(sql);
    database.close();
  }
  return { store, run };
}

storeContract(newStore);
writersContract(newStore);

test("no write or read scans a table that grows with the site", async () => {
  const steps = [];
  class Explaining {
    constructor(path) {
      const database = new DatabaseSync(path);
      this.exec = (sql) => database.exec(sql);
      this.close = () => database.close();
      this.prepare = (sql) => {
        if (/^(?:select|update|delete)/.test(sql)) steps.push(...database.prepare(`explain query plan ${sql}`).all());
        return database.prepare(sql);
      };
    }
  }
  const builtIn = vi
    .spyOn(process, "getBuiltinModule")
    .mockReturnValueOnce({ DatabaseSync: Explaining, StatementSync });
  onTestFinished(() => builtIn.mockRestore());
  const store = join(folder(), "sitemap.db");
  const sitemap = await openSitemap({ site: SITE, store });
  await sitemap.upsert([{ loc: "/en", lang: "en", alternates: [{ hreflang: "it", href: "/it" }] }, "/it", "/"]);
  await sitemap.remove(["/it"]);
  await listedBy(sitemap.handler);
  const onLargeTables = steps.map(({ detail }) => detail).filter((step) => /sitemapsmith_(?:entries|ties)/.test(step));
  await sitemap.close();
  expect(onLargeTables.length).toBeGreaterThan(5);
  expect(onLargeTables.filter((step) => !step.startsWith("SEARCH"))).toEqual([]);
});

test("once the store is closed, its one file holds everything", async () => {
  const [store, copy] = ["sitemap.db", "copy.db"].map((name) => join(folder(), name));
  const original = await openSitemap({ site: SITE, store });
  await original.upsert(["/a"]);
  await original.close();
  copyFileSync(store, copy);
  const copied = await openSitemap({ site: SITE, store: copy });
  onTestFinished(() => copied.close());
  expect(await listedBy(copied.handler)).toEqual(["/a"]);
});

test("a file that is no database is refused and left as it is", async () => {
  const list = "https://example.com/a\n".repeat(20);
  const store = join(folder({ "urls.txt": list }), "urls.txt");
  await expect(openSitemap({ site: SITE, store })).rejects.toMatchObject({ hint: expect.stringContaining("source") });
  expect(textOf(store)).toBe(list);
});

test("another kind of database is refused without its password", async () => {
  const opening = openSitemap({ site: SITE, store: "mysql://me:secret@127.0.0.1/shop" });
  await expect(opening).rejects.toThrow("A sitemap cannot be kept in mysql://127.0.0.1/shop.");
});

test.each([{ maxUrls: 0 }, { xDefault: "english" }, { name: "urls.txt" }, { ttl: -1 }, { priority: 7 }])(
  "a wrong option creates no file: %o",
  async (wrong) => {
    const root = folder();
    const opening = openSitemap({ site: SITE, store: join(root, "sitemap.db"), ...wrong });
    await expect(opening).rejects.toMatchObject({ code: "usage" });
    expect(filesIn(root)).toEqual([]);
  },
);
