import { sql } from "drizzle-orm";
import { drizzle } from "drizzle-orm/node-postgres";
import { pgTable, text, timestamp } from "drizzle-orm/pg-core";
import openKnex from "knex";
import mysql from "mysql2/promise";
import pg from "pg";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { buildSource, failure } from "../support/lists.js";
import { startMariaDb, startPostgres } from "../support/services.js";

const pages = pgTable("pages", { url: text(), updatedAt: timestamp("updated_at", { withTimezone: true }) });
const SELECT = "select url, updated_at as lastmod from pages";
const ROWS = ["/a 2024-01-02T03:04:05Z", "/b"];
const open = {};

beforeAll(async () => {
  open.server = await startPostgres();
  open.pool = new pg.Pool({ connectionString: open.server.url });
  open.knex = openKnex({ client: "pg", connection: open.server.url });
  open.db = drizzle(open.pool, { schema: { pages } });
  await open.pool.query(`create table pages (url text, updated_at timestamptz);
    insert into pages values ('/a', '2024-01-02T03:04:05Z'), ('/b', null)`);
});

afterAll(async () => {
  await Promise.all([open.knex.destroy(), open.pool.end()]);
  await open.server.stop();
});

test.each([
  ["a Knex query", ({ knex }) => knex("pages").select("url", "updated_at as lastmod")],
  ["knex.raw", ({ knex }) => knex.raw(SELECT)],
  ["a Drizzle query", ({ db }) => db.select({ loc: pages.url, lastmod: pages.updatedAt }).from(pages)],
  ["Drizzle's execute", ({ db }) => db.execute(sql.raw(SELECT))],
  ["a pg query", ({ pool }) => pool.query(SELECT)],
  ["a pg query whose rows are arrays", ({ pool }) => pool.query({ text: SELECT, rowMode: "array" })],
])("%s is a source, as are its result and a function that gives it", async (_, query) => {
  for (const source of [() => query(open), await query(open)]) {
    expect(await buildSource(source)).toMatchObject({ rows: ROWS, findings: [] });
  }
  expect((await buildSource(query(open))).rows).toEqual(ROWS);
});

test("a result of mysql2 is a source, without its description of the columns", async () => {
  const server = await startMariaDb();
  const connection = await mysql.createConnection(server.url);
  onTestFinished(() => connection.end().finally(server.stop));
  const { rows, findings } = await buildSource(() => connection.query("select '/a' as url, '2024-01-02' as lastmod"));
  expect([rows, findings]).toEqual([["/a 2024-01-02"], []]);
});

test.each([
  ["updated_at", ({ knex }) => knex("pages")],
  ["updatedAt", ({ db }) => db.query.pages.findMany()],
])("a row that is selected whole gets a warning that %s is not used", async (field, query) => {
  expect(await buildSource(query(open))).toMatchObject({
    rows: ["/a", "/b"],
    findings: [{ rule: "column-unused", field }],
  });
});

test("a pool or half a query is refused with what to pass, and without its password", async () => {
  for (const source of [open.pool, open.pool.options, open.db.select()]) {
    const error = await failure(buildSource(source));
    expect(error).toMatchObject({ code: "usage", hint: expect.stringContaining("pool.query(") });
    expect(error.message).not.toContain(open.server.password);
  }
});
