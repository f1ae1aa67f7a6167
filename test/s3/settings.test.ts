import { build } from "sitemapsmith";
import { expect, test } from "vitest";
import { s3Settings } from "../../src/publish/s3-settings.js";
import { useEnvironment } from "../support/client.js";
import { serve } from "../support/server.js";

const KEYS = { AWS_ACCESS_KEY_ID: "ID", AWS_SECRET_ACCESS_KEY: "secret" };

// Amazon's own addresses can only be checked without a request.
test.each([
  ["s3://shop", {}, "https://shop.s3.us-east-1.amazonaws.com", ""],
  ["s3://shop//a/b/", { AWS_DEFAULT_REGION: "eu-west-1" }, "https://shop.s3.eu-west-1.amazonaws.com", "a/b/"],
  ["s3://www.shop.test/a", { AWS_REGION: "cn-north-1" }, "https://s3.cn-north-1.amazonaws.com.cn/www.shop.test", "a/"],
  ["s3://shop", { AWS_REGION: "eusc-de-east-1" }, "https://shop.s3.eusc-de-east-1.amazonaws.eu", ""],
  [
    "s3://shop/",
    { AWS_ENDPOINT_URL: "http://a.test", AWS_ENDPOINT_URL_S3: "http://b.test/s3/" },
    "http://b.test/s3/shop",
    "",
  ],
])("%s with %j is at %s", (address, env, url, prefix) => {
  useEnvironment({ ...KEYS, ...env });
  expect(s3Settings(address)).toMatchObject({ url, prefix });
});

test.each(["s3://", "s3://ID:s3cret@shop", "s3://ID:s3c/ret@shop", "s3://shop/../other"])(
  "%s is refused without showing a key",
  (address) => {
    useEnvironment(KEYS);
    expect(() => s3Settings(address)).toThrow(
      expect.objectContaining({ code: "usage", message: expect.not.stringContaining("s3c") }),
    );
  },
);

async function buildAgainst(listener) {
  const { origin, requests } = await serve(listener);
  useEnvironment({ ...KEYS, AWS_ENDPOINT_URL: origin, AWS_SESSION_TOKEN: "session" });
  const options = { site: "https://shop.test", sources: [["/a"]], state: false, crawl: { header: ["Cookie: a=b"] } };
  return { error: await build({ ...options, out: "s3://shop" }).catch((error) => error), requests };
}

test("a bucket in another region is named, and the store gets the session token and none of the site's headers", async () => {
  const { error, requests } = await buildAgainst((_, response) =>
    response
      .writeHead(301, { "x-amz-bucket-region": "eu-west-1" })
      .end("<Error><Code>PermanentRedirect</Code></Error>"),
  );
  expect(error.hint).toBe('Set AWS_REGION to the bucket\'s region, "eu-west-1".');
  expect(requests.map(({ headers }) => [headers["x-amz-security-token"], headers.cookie])).toEqual([
    ["session", undefined],
  ]);
});

test("a web server that answers 200 to everything is not taken for a store", async () => {
  const { error } = await buildAgainst((_, response) => response.end("<!doctype html>"));
  expect(error.message).toBe("Cannot list s3://shop/: the store answered 200 OK, not as S3 does.");
});
