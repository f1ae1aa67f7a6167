import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { openSqlite } from "../../src/sources/drivers/sqlite.js";
import { cli } from "../support/cli.js";
import { folder, locsIn } from "../support/folder.js";
import { buildList, buildSource, failure, H } from "../support/lists.js";
import { freePort } from "../support/services.js";

async function shop() {
  const path = join(folder(), "shop.data");
  const database = await openSqlite(path);
  database.exec(`create table pages (id integer, url text, updated_at, priority real);
    insert into pages values (9007199254740993, '/café', '2024-12-31 23:30:00', 0.8), (2, '/b', 1700000000, null)`);
  database.close();
  return path;
}

describe("an SQLite file", () => {
  test("is read by the names of the query's columns", async () => {
    const { rows, findings } = await buildSource(await shop(), { query: "select * from pages" });
    expect([rows, findings]).toEqual([["/caf%C3%A9 2024-12-31 0.8", "/b 2023-11-14T22:13:20Z"], []]);
  });

  test("streams many rows, and numbers a bad one", async () => {
    const query = `with recursive n(i) as (select 1 union all select i + 1 from n where i < 2500)
      select iif(i = 2222, null, '/p' || i) as loc from n`;
    expect(await buildSource(await shop(), { query })).toMatchObject({ urls: 2499, problems: ["loc-missing:2222"] });
  });

  test("gives the first of two columns with one name", async () => {
    const query = "select url, url || '.jpg' as url from pages where id = 2";
    expect((await buildSource(await shop(), { query })).rows).toEqual(["/b"]);
  });

  test("refuses a second statement, but not a final semicolon", async () => {
    const path = await shop();
    const { message } = await failure(buildSource(path, { query: "select '/a' as url; select '/b' as url" }));
    expect(message).toMatch(/it holds more than one statement/);
    expect((await buildSource(path, { query: "select '/a;b' as url; -- all; of it" })).rows).toEqual(["/a;b"]);
  });

  test("is never changed", async () => {
    const path = await shop();
    const before = readFileSync(path);
    expect((await failure(buildSource(path, { query: "delete from pages returning url" }))).message).toMatch(
      /readonly/,
    );
    expect(readFileSync(path)).toEqual(before);
  });

  test("needs a query that works, and a plain file", async () => {
    const path = await shop();
    expect((await failure(buildSource(path))).hint).toContain("--query");
    expect((await failure(buildSource(path, { query: "select url from nope" }))).message).toMatch(
      /no such table: nope/,
    );
    expect((await failure(buildList(gzipSync(readFileSync(path))))).message).toMatch(/only as a plain file/);
  });

  test("is opened without a warning from Node", async () => {
    const args = ["build", await shop(), "--query", "select url from pages", "--site", H, "--out", "-"];
    const { stdout, stderr } = await cli(args);
    expect(locsIn(stdout)).toHaveLength(2);
    expect(stderr).not.toMatch(/experimental/i);
  });
});

describe("a connection string", () => {
  test.each([
    ["postgres://me:hush@HOST/shop", "Cannot connect to postgres://HOST/shop: nothing is listening there."],
    ["postgresql://HOST/shop?user=me&password=hush@x", "Cannot connect to postgresql://HOST/shop"],
    ["mysql://me:hush@x@HOST/shop", "Cannot connect to mysql://HOST/shop: nothing is listening there."],
    ["postgres://me:12/hush@HOST/shop", "is not a valid URL"],
    ["mysql://me:a#hush@HOST/shop", "is not a valid URL"],
    ["mongodb://me:hush@HOST/shop", "mongodb:// is not a kind of source"],
    ["host=db password=hush", "Cannot read host=db password=***"],
  ])("%s fails without showing its password", async (form, message) => {
    const host = `127.0.0.1:${await freePort()}`;
    const args = ["build", form.replace("HOST", host), "--query", "select 1", "--site", H, "--debug"];
    const { code, stdout, stderr } = await cli(args);
    expect([code, stderr]).toEqual([2, expect.stringContaining(message.replace("HOST", host))]);
    expect(stdout + stderr).not.toContain("hush");
  });

  test("in the environment must be there, and is not shown when it is something else", async () => {
    expect((await failure(buildSource("env:NO_SUCH_VARIABLE"))).message).toMatch(/"NO_SUCH_VARIABLE" is not set/);
    expect((await failure(buildSource("env:PATH"))).message).toBe(
      'The environment variable "PATH" does not hold a postgres:// or mysql:// URL.',
    );
  });
});
