import { openSitemap } from "sitemapsmith/store";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { fakeIndexNow } from "../support/engines.js";
import { faultsOf, filesOf, layoutOf, listedBy, paths, SITE, startServe, TOKEN } from "../support/served.js";
import { startPostgres } from "../support/services.js";
import { storeContract } from "../support/store-contract.js";
import { writersContract } from "../support/writers-contract.js";

const postgres = {};
let schemas = 0;

beforeAll(async () => void Object.assign(postgres, await startPostgres()));
afterAll(() => postgres.stop?.());

async function newStore() {
  const schema = `site_${++schemas}`;
  await postgres.query(`create schema ${schema}`);
  const store = `${postgres.url}?options=-csearch_path%3D${schema}`;
  return { store, run: (sql) => postgres.query(`set search_path = ${schema}; ${sql}`) };
}

storeContract(newStore);
writersContract(newStore);

test("two processes under concurrent writes and a kill -9 lose nothing, and serve the same bytes", async () => {
  const args = ["--store", (await newStore()).store, "--max-urls", "37", "--max-bytes", "4000"];
  const [victim, survivor] = await Promise.all([startServe(args), startServe(args)]);
  const batchOf = (group) => ["en", "it", "de"].map((lang) => ({ loc: `/${lang}${group}`, lang, group }));
  const [stored, removed, doubtful] = [new Set(), new Set(), new Set()];

  async function write(server, writer) {
    for (const [index, group] of paths(40, `/w${writer}-`).entries()) {
      doubtful.add(group);
      expect((await server.send("POST", "/entries", batchOf(group))).status).toBe(200);
      if (index % 4 === 0) expect((await server.send("DELETE", "/entries", batchOf(group))).status).toBe(200);
      (index % 4 === 0 ? removed : stored).add(group);
      doubtful.delete(group);
      if (writer === 0 && index === 15) victim.child.kill("SIGKILL");
    }
  }
  const writers = Array.from({ length: 8 }, (_, writer) => write(writer < 4 ? victim : survivor, writer));
  const outcomes = (await Promise.allSettled(writers)).map(({ reason }) => reason?.name);
  expect([outcomes[0], ...outcomes.slice(4)]).toEqual(["TypeError", undefined, undefined, undefined, undefined]);

  const restarted = await startServe(args);
  const files = await filesOf(survivor.handler);
  expect(await filesOf(restarted.handler)).toEqual(files);
  const listed = await listedBy(restarted.handler);
  const countOf = (group) => listed.filter((path) => path.slice(3) === group).length;
  for (const group of stored) expect(countOf(group), group).toBe(3);
  for (const group of removed) expect(countOf(group), group).toBe(0);
  for (const group of doubtful) expect([0, 3], group).toContain(countOf(group));
  for (const name of Object.keys(await layoutOf(survivor.handler)))
    expect(files[name].length).toBeLessThanOrEqual(4000);
  expect(await faultsOf(survivor.handler)).toEqual([]);
});

test("two processes send each change to IndexNow once", async () => {
  const key = "0123456789abcdef";
  const { endpoint, batches } = await fakeIndexNow({ key });
  const indexNow = ["--indexnow", "--indexnow-endpoint", endpoint, "--indexnow-interval", "0.01"];
  const args = ["--store", (await newStore()).store, ...indexNow];
  const env = { SITEMAPSMITH_TOKEN: TOKEN, INDEXNOW_KEY: key };
  const servers = await Promise.all([startServe(args, { env }), startServe(args, { env })]);
  for (const [index, path] of paths(40).entries()) await servers[index % 2].send("POST", "/entries", [path]);
  const sent = () => batches.flatMap(({ urlList }) => urlList).sort();
  await vi.waitFor(() => expect(sent()).toEqual(paths(40, `${SITE}/p`).sort()), { timeout: 30_000 });
});

test("while the database refuses connections, the last copy is served and writes get 503", async () => {
  await postgres.query("create database outage");
  const store = postgres.url.replace(/postgres$/, "outage");
  const { send, handler, output } = await startServe(["--store", store]);
  await send("POST", "/entries", ["/a"]);
  await listedBy(handler);
  await postgres.query("alter database outage allow_connections false");
  await postgres.query("select pg_terminate_backend(pid, 10000) from pg_stat_activity where datname = 'outage'");
  expect(await listedBy(handler)).toEqual(["/a"]);
  const refused = await send("POST", "/entries", ["/b"]);
  expect([refused.status, (await send("GET", "/healthz")).status]).toEqual([503, 503]);
  await postgres.query("alter database outage allow_connections true");
  await send("POST", "/entries", ["/c"]);
  expect(await listedBy(handler)).toEqual(["/a", "/c"]);
  expect(output.stderr).toContain("127.0.0.1");
  expect(JSON.stringify([output, refused])).not.toContain(postgres.password);
});

test("a wrong password is named as the cause and not shown", async () => {
  const error = await openSitemap({ site: SITE, store: postgres.url.replace("secret", "wrong") }).catch((e) => e);
  expect(error).toMatchObject({ code: "network", message: expect.stringContaining("password authentication failed") });
  expect(error.message).not.toContain("pg-test-wrong");
});
