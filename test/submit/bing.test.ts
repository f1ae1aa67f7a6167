import { submit } from "sitemapsmith";
import { expect, test } from "vitest";
import { useEnvironment } from "../support/client.js";
import { deployedSite } from "../support/deployed-site.js";
import { fakeBing } from "../support/engines.js";
import { serve } from "../support/server.js";

const key = "s3cret+key/&1";

async function setUp(basePath) {
  useEnvironment({ BING_API_KEY: key });
  const site = await deployedSite(basePath);
  await site.publish(["/a"]);
  const bing = await fakeBing({ key, site: `${site.origin}/` });
  const run = async (options) =>
    (await submit({ ...site.where, bing: true, bingEndpoint: bing.endpoint, ...options })).bing;
  return { site, bing, run };
}

test.each(["/", "/docs/"])("the sitemap of a site at %s goes to the verified host", async (basePath) => {
  const { site, bing, run } = await setUp(basePath);
  expect(await run()).toEqual({});
  expect(bing.feeds).toEqual([{ siteUrl: `${site.origin}/`, feedUrl: `${site.where.site}sitemap.xml` }]);
});

test.each([
  [1, "network", "a fault of its own"],
  [2, "network", "without saying why"],
  [3, "refused", "does not know the key"],
  [4, "network", "throttling this account"],
  [5, "network", "for this host"],
  [6, "refused", "blocked this account"],
  [7, "refused", "does not accept the address"],
  [8, "refused", "does not accept a parameter"],
  [9, "refused", "too many sites"],
  [10, "refused", "does not know the account"],
  [11, "refused", "did not find"],
  [13, "refused", "does not allow"],
  [14, "refused", "has no access"],
  [15, "refused", "present state"],
  [16, "refused", "retired"],
  [99, "refused", "does not have"],
])("error %i is explained, without the key", async (ErrorCode, code, message) => {
  const { bing, run } = await setUp();
  bing.replies.push(...Array(4).fill([400, { ErrorCode, Message: `${key} in ?apikey=${encodeURIComponent(key)}` }]));
  const { error } = await run();
  expect(error).toMatchObject({ code, message: expect.stringContaining(message), hint: expect.any(String) });
  expect(JSON.stringify(error)).not.toContain("s3cret");
  expect(bing.requests).toHaveLength(code === "network" ? 4 : 1);
});

test("a sitemap that Bing already has is a success, also after a 503", async () => {
  const { bing, run } = await setUp();
  bing.replies.push([503], [400, { ErrorCode: 12, Message: "AlreadyExists" }]);
  expect(await run()).toEqual({});
});

test("a network failure does not show the key", async () => {
  const { run } = await setUp();
  const { origin } = await serve((request) => request.socket.end("not HTTP\r\n"));
  const { error } = await run({ bingEndpoint: origin });
  expect(error.message).toBe(`Could not fetch ${origin}/SubmitFeed?apikey=***: the reply is not valid HTTP.`);
});
