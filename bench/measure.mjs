import { spawnSync } from "node:child_process";
import { hash } from "node:crypto";
import { closeSync, openSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

const TIME_LIMIT_MS = 10 * 60_000;

/** Runs a whole process with its stdout in a file, and gives its wall time and, through GNU time, its CPU time and peak memory. */
export function measure(command, stdoutFile = "stdout.txt") {
  const stdout = openSync(stdoutFile, "w");
  const started = performance.now();
  const run = spawnSync("time", ["-f", "%M %U %S", "-o", "usage.txt", ...command], {
    stdio: ["ignore", stdout, "pipe"],
    timeout: TIME_LIMIT_MS,
    maxBuffer: 1 << 28,
  });
  const seconds = (performance.now() - started) / 1000;
  closeSync(stdout);
  if (run.status !== 0)
    throw new Error(`${command.join(" ")} failed: ${run.error?.message ?? run.stderr.subarray(-2000)}`);
  const [kilobytes, user, system] = readFileSync("usage.txt", "utf8").split(" ").map(Number);
  return { seconds, cpuSeconds: user + system, megabytes: kilobytes / 1024 };
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export const sitemapFiles = (folder) =>
  readdirSync(folder)
    .filter((name) => /^sitemap.*\.xml(\.gz)?$/.test(name))
    .map((name) => join(folder, name))
    .filter((file, _, all) => all.length === 1 || !file.endsWith("sitemap.xml"));

/** Read with a regular expression, so that neither tool judges its own output. */
export function* urlsInSitemap(folder) {
  for (const file of sitemapFiles(folder)) {
    const text = (file.endsWith(".gz") ? gunzipSync(readFileSync(file)) : readFileSync(file)).toString();
    for (const [, loc] of text.matchAll(/<loc>(.*?)<\/loc>/g)) yield loc.replaceAll("&amp;", "&");
  }
}

export const urlsInText = (file) => readFileSync(file, "utf8").match(/^http\S+/gm) ?? [];

/** The count and an order-free digest of some URLs. */
export function digest(urls) {
  let [count, sum] = [0, 0n];
  for (const url of urls) {
    count++;
    sum = BigInt.asUintN(64, sum + hash("md5", url, "buffer").readBigUInt64BE());
  }
  return `${count} URLs, ${sum}`;
}
