import { request as httpRequest } from "node:http";
import { gunzipSync } from "node:zlib";
import { build } from "sitemapsmith";
import { afterAll, beforeAll, expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { useEnvironment } from "../support/client.js";
import { filesIn, folder, locsIn, textOf } from "../support/folder.js";
import { startS3 } from "../support/s3.js";
import { serve } from "../support/server.js";

const site = "https://shop.test";
const pages = (count) => Array.from({ length: count }, (_, index) => `/p/${index}`);

let s3 = null;
let buckets = 0;
beforeAll(async () => {
  s3 = await startS3();
});
afterAll(() => s3?.stop());

/** A new bucket behind a relay that records each change, and answers by itself where `fail` gives a status. */
async function newBucket({ prefix = "maps", env } = {}) {
  const name = `bucket-${++buckets}`;
  await s3.request(`/${name}`, { method: "PUT" });
  const pathOf = (key) => `/${name}/${prefix && `${prefix.split("/").map(encodeURIComponent).join("/")}/`}${key}`;
  const bucket = {
    out: `s3://${name}/${prefix}`,
    changes: [],
    fail: () => undefined,
    get: (key) => s3.request(pathOf(key)),
    text: async (key) => (await bucket.get(key)).text(),
    put: (key, body) => s3.request(pathOf(key), { method: "PUT", body }),
    async keys() {
      const listing = await (await s3.request(`/${name}?list-type=2`)).text();
      return [...listing.matchAll(/<Key>(.*?)</g)].map(([, key]) => key.replace(`${prefix}/`, "")).sort();
    },
    build(sources, options) {
      bucket.changes = [];
      return build({ site, out: bucket.out, state: false, sources: [sources], ...options });
    },
  };
  const relay = await serve((request, response) => {
    const { method, url, headers } = request;
    const action = `${method} ${url.slice(pathOf("").length)}`;
    const status = bucket.fail(action);
    if (status) return request.resume().on("end", () => response.writeHead(status, { "retry-after": 0 }).end());
    if (/^(?:PUT|DELETE) [^.]/.test(action)) bucket.changes.push(action);
    const forward = (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    request.pipe(httpRequest(s3.origin + url, { method, headers }, forward));
  });
  useEnvironment({ ...s3.env, AWS_ENDPOINT_URL: relay.origin, ...env });
  return Object.assign(bucket, { requests: relay.requests });
}

test("the command uploads the bytes that a folder would get", async () => {
  const bucket = await newBucket();
  const cwd = folder({ "urls.txt": pages(5).join("\n") });
  for (const out of [bucket.out, "local"]) {
    const args = ["build", "urls.txt", "--site", site, "--max-urls", "2", "--out", out];
    expect(await cli(args, { cwd, env: s3.env })).toMatchObject({ code: 0 });
  }
  const names = filesIn(`${cwd}/local`);
  expect(await bucket.keys()).toEqual(names);
  for (const name of names) expect(await bucket.text(name)).toBe(textOf(cwd, "local", name));
});

test("S3:// in capitals is a bucket too, and the summary asks for no deploy", async () => {
  const bucket = await newBucket();
  const cwd = folder({ "urls.txt": pages(2).join("\n") });
  const args = ["build", "urls.txt", "--site", site, "--no-state", "--out", bucket.out.replace("s3:", "S3:")];
  const { code, stdout } = await cli(args, { cwd, env: s3.env });
  expect([code, await bucket.keys(), filesIn(cwd)]).toEqual([0, ["sitemap.xml"], ["urls.txt"]]);
  expect(stdout).toContain(`${bucket.out}/sitemap.xml`);
  expect(stdout).not.toContain("deploy");
});

test("each file gets its content type, and gzip no encoding", async () => {
  const bucket = await newBucket({ prefix: "" });
  await bucket.build(pages(3), { gzip: true, html: true, robots: true });
  const types = {};
  for (const key of await bucket.keys()) types[key] = (await bucket.get(key)).headers.get("content-type");
  expect(types).toEqual({
    "robots.txt": "text/plain; charset=utf-8",
    "sitemap-1.xml.gz": "application/gzip",
    "sitemap.html": "text/html; charset=utf-8",
    "sitemap.xml": "application/xml; charset=utf-8",
  });
  expect(locsIn(String(gunzipSync(await (await bucket.get("sitemap-1.xml.gz")).arrayBuffer())))).toHaveLength(3);
});

test("an unchanged rebuild writes nothing, and one new date changes one file and then the index", async () => {
  const bucket = await newBucket();
  const options = { maxUrls: 10, state: `${folder()}/state` };
  await bucket.build(pages(30), options);
  bucket.requests.length = 0;
  await bucket.build(pages(30), options);
  expect(bucket.requests.filter(({ method }) => method === "PUT" || method === "DELETE")).toEqual([]);
  await bucket.build([{ loc: "/p/0", lastmod: "2025-01-01" }, ...pages(30).slice(1)], options);
  expect(bucket.changes).toEqual([expect.stringMatching(/^PUT sitemap-\d\.xml$/), "PUT sitemap.xml"]);
});

test("stale files go after the index, and other people's files stay", async () => {
  const bucket = await newBucket();
  await bucket.put("sitemap-9.xml", "<urlset/>");
  await bucket.build(pages(4), { maxUrls: 2 });
  expect(bucket.changes).toEqual(["PUT sitemap-1.xml", "PUT sitemap-2.xml", "PUT sitemap.xml"]);
  await bucket.build(pages(2));
  expect(bucket.changes).toEqual(["PUT sitemap.xml", "DELETE sitemap-1.xml", "DELETE sitemap-2.xml"]);
  expect(await bucket.keys()).toEqual(["sitemap-9.xml", "sitemap.xml"]);
});

test("a stale file is found beyond the first page of a listing", async () => {
  const bucket = await newBucket();
  await bucket.build(pages(4), { maxUrls: 2 });
  await bucket.put("sitemap-7.xml", await bucket.text("sitemap-1.xml"));
  for (let start = 0; start < 1000; start += 50)
    await Promise.all(Array.from({ length: 50 }, (_, index) => bucket.put(`page-${start + index}.html`, "x")));
  await bucket.build(pages(4), { maxUrls: 2 });
  expect(bucket.changes).toEqual(["DELETE sitemap-7.xml"]);
});

test("the same bytes from another uploader are left alone", async () => {
  const bucket = await newBucket();
  await bucket.put("sitemap.xml", (await bucket.build(pages(2), { out: "-" })).content);
  expect((await bucket.build(pages(2))).files).toMatchObject([{ changed: false }]);
  expect(bucket.changes).toEqual([]);
});

test("a prefix with spaces, signs and accents is signed rightly", async () => {
  const bucket = await newBucket({ prefix: "a b+c/größe (1)&100%" });
  await bucket.build(pages(4), { maxUrls: 2 });
  await bucket.build(pages(3));
  expect(locsIn(await bucket.text("sitemap.xml"))).toHaveLength(3);
  expect((await bucket.get("sitemap-1.xml")).status).toBe(404);
});

test("a failed upload leaves the old sitemap, and the next build clears what it left", async () => {
  const bucket = await newBucket();
  await bucket.build(["/a/1"]);
  const before = await bucket.text("sitemap.xml");
  bucket.fail = (action) => action === "PUT sitemap.xml" && 503;
  await expect(bucket.build(["/a/1", "/b/1"], { splitBy: "folder" })).rejects.toMatchObject({ code: "network" });
  expect(bucket.changes).toHaveLength(2);
  expect(await bucket.text("sitemap.xml")).toBe(before);
  bucket.fail = () => undefined;
  await bucket.build(["/a/1"]);
  expect(await bucket.keys()).toEqual(["sitemap.xml"]);
});

test("a store that is busy for a moment is asked again", async () => {
  const bucket = await newBucket();
  const statuses = [503, 500];
  bucket.fail = (action) => action === "PUT sitemap.xml" && statuses.shift();
  await bucket.build(pages(2));
  expect([statuses, bucket.changes]).toEqual([[], ["PUT sitemap.xml"]]);
});

test("a dry run writes nothing", async () => {
  const bucket = await newBucket();
  await bucket.build(pages(2), { dryRun: true });
  expect(await bucket.keys()).toEqual([]);
});

test.each([
  ["a wrong secret", { AWS_SECRET_ACCESS_KEY: "wrong-secret" }, "SignatureDoesNotMatch", "AWS_SECRET_ACCESS_KEY"],
  ["an unknown key", { AWS_ACCESS_KEY_ID: "NOBODY" }, "InvalidAccessKeyId", "AWS_ACCESS_KEY_ID"],
  [
    "keys that may only read",
    { AWS_ACCESS_KEY_ID: "READER", AWS_SECRET_ACCESS_KEY: "reader-secret" },
    "AccessDenied",
    "s3:PutObject",
  ],
  ["a missing secret", { AWS_SECRET_ACCESS_KEY: "" }, "AWS_SECRET_ACCESS_KEY is not set", "export-credentials"],
  ["an endpoint without a scheme", { AWS_ENDPOINT_URL_S3: "127.0.0.1" }, "not an http(s) address", "AWS_ENDPOINT_URL"],
])("%s is named, with the cure", async (_, env, message, hint) => {
  const bucket = await newBucket({ env });
  const error = await bucket.build(pages(2)).catch((failure) => failure);
  expect(error).toMatchObject({ message: expect.stringContaining(message), hint: expect.stringContaining(hint) });
  expect(error.message + error.hint).not.toContain("-secret");
  expect(await bucket.keys()).toEqual([]);
});

test("a missing bucket fails before any source is read", async () => {
  const bucket = await newBucket();
  const source = () => expect.unreachable();
  await expect(bucket.build(source, { out: "s3://no-such-bucket/x" })).rejects.toMatchObject({
    message: 'Cannot list s3://no-such-bucket/x/: the store answered 404 Not Found, "NoSuchBucket".',
  });
});
