// Measures `sitemapsmith serve` on a large store, over loopback HTTP. Run `npm run build` first.
// Usage: node bench/serve.mjs [--urls 1000000] [--store postgres://...]   (an empty database; default: SQLite)
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { gunzipSync } from "node:zlib";
import { Pool } from "undici";

const CLI = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
const SITE = "https://example.com";
const TOKEN = randomUUID();
const URLS_PER_FILE = 50_000;
const URLS_PER_POST = 10_000;
const UPDATES = 20;
const CONNECTIONS = 32;
const LOAD_SECONDS = 10;

const { values } = parseArgs({ options: { urls: { type: "string", default: "1000000" }, store: { type: "string" } } });
const urls = Number(values.urls);
const pathOf = (index) => `/products/category-${index % 997}/item-${index}`;
const fileOf = (index) => `/sitemap-${Math.floor(index / URLS_PER_FILE) + 1}.xml`;

async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function call(pool, options, expected = 200) {
  const { statusCode, headers, body } = await pool.request({ method: "GET", ...options });
  const bytes = Buffer.from(await body.arrayBuffer());
  assert.equal(statusCode, expected, `${options.path} answered ${statusCode}`);
  return { headers, bytes };
}

function post(pool, entries) {
  const headers = { authorization: `Bearer ${TOKEN}` };
  return call(pool, { method: "POST", path: "/entries", headers, body: JSON.stringify(entries) });
}

async function fill(pool) {
  for (let from = 0; from < urls; from += URLS_PER_POST) {
    const entryAt = (_, offset) => ({ loc: pathOf(from + offset), lastmod: "2024-01-01" });
    await post(pool, Array.from({ length: Math.min(URLS_PER_POST, urls - from) }, entryAt));
  }
  assert.equal(JSON.parse((await call(pool, { path: "/healthz" })).bytes).urls, urls);
}

/** Milliseconds from sending an update to holding the file that shows it. */
async function updateThenRead(pool, round) {
  const index = Math.floor(((round + 0.5) / UPDATES) * urls);
  const lastmod = `2024-06-${String(round + 1).padStart(2, "0")}`;
  return timed(async () => {
    await post(pool, [{ loc: pathOf(index), lastmod }]);
    const { bytes } = await call(pool, { path: fileOf(index), headers: { "accept-encoding": "gzip" } });
    assert(gunzipSync(bytes).includes(`${pathOf(index)}</loc><lastmod>${lastmod}<`));
  });
}

/** Requests a second that get 304, spread over the index and every file. */
async function conditionalRate(pool) {
  const requests = [];
  for (let index = -1; index < urls; index += URLS_PER_FILE) {
    const path = index < 0 ? "/sitemap.xml" : fileOf(index);
    const { headers } = await call(pool, { method: "HEAD", path });
    requests.push({ path, headers: { "if-none-match": headers.etag } });
  }
  let sent = 0;
  const end = performance.now() + LOAD_SECONDS * 1000;
  async function client() {
    while (performance.now() < end) await call(pool, requests[sent++ % requests.length], 304);
  }
  const time = await timed(() => Promise.all(Array.from({ length: CONNECTIONS }, client)));
  return (sent * 1000) / time;
}

async function measure(pool) {
  const show = (label, text) => console.log(`${label.padEnd(34)}${text}`);
  show("Store", `${values.store ? "PostgreSQL" : "SQLite"}, ${urls.toLocaleString("en")} URLs`);
  show("Filling it through POST /entries", `${((await timed(() => fill(pool))) / 1000).toFixed(1)} s`);
  const times = [];
  for (let round = 0; round < UPDATES; round++) times.push(Math.round(await updateThenRead(pool, round)));
  times.sort((a, b) => a - b);
  show("An update, then its file (gzip)", `median ${times[UPDATES / 2]} ms, slowest of ${UPDATES} ${times.at(-1)} ms`);
  show("Conditional requests", `${Math.round(await conditionalRate(pool))} a second on ${CONNECTIONS} connections`);
}

const scratch = mkdtempSync(join(tmpdir(), "sitemapsmith-bench-"));
const args = [CLI, "serve", "--site", SITE, "--port", "0", "--store", values.store ?? "bench.db"];
const env = { ...process.env, SITEMAPSMITH_TOKEN: TOKEN };
const server = spawn(process.execPath, args, { cwd: scratch, env, stdio: ["ignore", "pipe", "inherit"] });
const exited = once(server, "exit");
try {
  const [announcement] = await Promise.race([once(server.stdout, "data"), exited]);
  const origin = /http:\/\/[\d.:]+/.exec(announcement)?.[0];
  assert(origin, "serve did not start");
  const pool = new Pool(origin, { connections: CONNECTIONS });
  await measure(pool).finally(() => pool.close());
} finally {
  server.kill();
  await exited;
  rmSync(scratch, { recursive: true, force: true });
}
