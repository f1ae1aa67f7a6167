import { once } from "node:events";
import { connect, createServer } from "node:net";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { cli } from "../support/cli.js";
import { filesIn, folder, textOf } from "../support/folder.js";
import { buildSource, failure, H, rowsIn } from "../support/lists.js";
import { startMariaDb, startPostgres } from "../support/services.js";

const SERVERS = [
  {
    name: "PostgreSQL",
    start: () => startPostgres({ timezone: "Asia/Tokyo", datestyle: "SQL,DMY" }),
    types: { wall: "timestamp", moment: "timestamptz" },
    numbered: (count) => `select '/page-' || n as url from generate_series(1, ${count}) n`,
    slow: "select '/a' as url from pg_sleep(60)",
    kill: "select pg_terminate_backend(pid) from pg_stat_activity where application_name = 'sitemapsmith'",
    passwordVariable: "PGPASSWORD",
  },
  {
    name: "MariaDB",
    start: () => startMariaDb({ "default-time-zone": "+09:00" }),
    types: { wall: "datetime", moment: "timestamp null" },
    numbered: (count) => `select concat('/page-', seq) as url from seq_1_to_${count}`,
    slow: "select '/a' as url, sleep(60)",
    kill: `select max(id) into @id from information_schema.processlist where info like 'select concat%';
      execute immediate concat('kill ', @id)`,
    passwordVariable: "MYSQL_PWD",
  },
];

/** A way to the server that is cut once it has carried `limit` bytes of replies. Gives its port. */
async function failingLink(port, limit) {
  const link = createServer((client) => {
    const server = connect(port, "127.0.0.1");
    let carried = 0;
    client.on("error", () => {}).pipe(server.on("error", () => {}));
    server.on("data", (bytes) => {
      client.write(bytes.subarray(0, limit - carried));
      carried += bytes.length;
      if (carried < limit) return;
      client.end();
      server.destroy();
    });
  });
  await once(link.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void link.close());
  return link.address().port;
}

describe.each(SERVERS)("a $name source", ({ start, types, numbered, slow, kill, passwordVariable }) => {
  let database = null;
  beforeAll(async () => {
    database = await start();
    await database.query(`
      create table pages (id bigint, url text, on_day date, wall ${types.wall}, moment ${types.moment}, priority decimal(3, 2));
      insert into pages values
        (1, '/café-😀', '2024-01-02', '2024-01-02 00:30:00', '2024-01-02 00:30:00', 0.85),
        (2, '/empty', null, null, null, null)`);
  });
  afterAll(() => database?.stop());

  async function run(source, query, { env, args = [] } = {}) {
    const cwd = folder();
    const result = await cli(["build", source, "--query", query, "--site", H, ...args], { cwd, env });
    const written = filesIn(cwd).map((file) => file + textOf(cwd, file));
    return { ...result, rows: rowsIn(cwd), everything: result.stdout + result.stderr + written };
  }

  test.each([
    ["on_day", [], "2024-01-02"],
    ["wall", [], "2024-01-02"],
    ["wall", ["--timezone", "Europe/Rome"], "2024-01-02T00:30:00+01:00"],
    ["moment", [], "2024-01-01T15:30:00Z"],
  ])("reads %s %j as %s, in any zone of the machine", async (column, args, lastmod) => {
    for (const TZ of ["Pacific/Auckland", "America/Los_Angeles"]) {
      const query = `select url, ${column} as updated_at, priority from pages order by id;`;
      const { rows } = await run(database.url, query, { env: { TZ }, args: [...args, "--strict"] });
      expect(rows).toEqual([`/caf%C3%A9-%F0%9F%98%80 ${lastmod} 0.85`, "/empty"]);
    }
  });

  test("streams every row in order", async () => {
    const { rows } = await buildSource(database.url, { query: numbered(3000) });
    expect(rows).toEqual(Array.from({ length: 3000 }, (_, n) => `/page-${n + 1}`));
  });

  test.each(["delete from pages returning url", "drop table pages", "commit; delete from pages"])(
    "refuses to run %s",
    async (query) => {
      expect((await failure(buildSource(database.url, { query }))).code).toBe("unreadable");
      expect(await database.query("select id from pages")).toHaveLength(2);
    },
  );

  test("passes on what the server says of a query, and says when it gave no rows", async () => {
    const { message } = await failure(buildSource(database.url, { query: "select nope from pages" }));
    expect(message).toMatch(/^The query on \w+:\/\/127\.0\.0\.1:\d+\/\w+ failed: .*nope/);
    const query = "select url from pages where id = 0";
    const { findings } = await buildSource(undefined, { sources: [database.url, ["/a"]], query });
    expect(findings).toMatchObject([{ message: "The query gave no rows." }]);
  });

  test("takes the connection string or the password from the environment, and never shows it", async () => {
    const { url, password } = database;
    const query = "select url from pages where id = 2";
    for (const result of [
      await run("env:SHOP_DATABASE", query, { env: { SHOP_DATABASE: url }, args: ["--explain"] }),
      await run(url.replace(`:${password}`, ""), query, { env: { [passwordVariable]: password } }),
      await run(url, query, { args: ["--json"] }),
    ]) {
      expect(result.rows).toEqual(["/empty"]);
      expect(result.everything).not.toContain(password);
    }
  });

  test("names the variable when the password is wrong or missing", async () => {
    for (const typed of [":hush", ""]) {
      const { code, everything } = await run(database.url.replace(`:${database.password}`, typed), "select 1");
      expect([code, everything]).toEqual([2, expect.stringContaining(passwordVariable)]);
      expect(everything).not.toContain("hush");
    }
  });

  test("keeps the old sitemap when the connection is lost halfway", async () => {
    const out = folder();
    await buildSource(database.url, { query: numbered(3), out });
    const url = database.url.replace(`:${database.port}/`, `:${await failingLink(database.port, 300_000)}/`);
    expect(await failure(buildSource(url, { query: numbered(60_000), out }))).toMatchObject({
      code: "network",
      message: expect.stringMatching(/failed after [\d,]+ rows/),
    });
    expect([filesIn(out), rowsIn(out)]).toEqual([["sitemap.xml"], ["/page-1", "/page-2", "/page-3"]]);
  });

  test("writes nothing when the server ends its session halfway", async () => {
    const out = folder();
    let killing = null;
    const transform = (entry) => {
      killing ??= database.query(kill);
      return entry;
    };
    const { code } = await failure(buildSource(database.url, { query: numbered(3_000_000), out, transform }));
    await killing;
    expect([code, filesIn(out)]).toEqual(["network", []]);
  });

  test("stops waiting for a slow query when its signal fires", async () => {
    const building = buildSource(database.url, { query: slow, signal: AbortSignal.timeout(500) });
    await expect(building).rejects.toMatchObject({ name: "TimeoutError" });
  }, 30_000);
});
