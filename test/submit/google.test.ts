import { generateKeyPairSync } from "node:crypto";
import { readFileSync } from "node:fs";
import { submit } from "sitemapsmith";
import { describe, expect, test } from "vitest";
import { useEnvironment } from "../support/client.js";
import { deployedSite } from "../support/deployed-site.js";
import { folder } from "../support/folder.js";
import { fakeGoogle, GCLOUD_PROJECT, GCLOUD_TOKEN, GOOGLE_ACCOUNT, googleError } from "../support/google.js";

async function setUp() {
  useEnvironment();
  const site = await deployedSite("/docs/");
  await site.publish(["/a"], { name: "site map.xml" });
  const google = await fakeGoogle({ properties: { [site.where.site]: "siteFullUser" } });
  useEnvironment({ GOOGLE_APPLICATION_CREDENTIALS: google.keyFile() });
  const run = async (options) =>
    (await submit({ ...site.where, name: "site map.xml", google: true, googleEndpoint: google.endpoint, ...options }))
      .google;
  return { site, google, run };
}

test("a service account signs in and submits the sitemap, each name as one segment", async () => {
  const { site, google, run } = await setUp();
  useEnvironment({ GOOGLE_APPLICATION_CREDENTIALS: google.keyFile(), SOURCE_DATE_EPOCH: "1700000000" });
  expect(await run()).toEqual({ property: site.where.site });
  expect(google.submitted).toEqual([{ property: site.where.site, sitemap: `${site.where.site}site%20map.xml` }]);
  expect(google.requests.at(-1).url).toMatch(/%2Fdocs%2F\/sitemaps\/http%3A%2F%2F.*%2Fdocs%2Fsite%2520map\.xml$/);
});

test("a token and a property need one request", async () => {
  const { site, google, run } = await setUp();
  useEnvironment({ GOOGLE_ACCESS_TOKEN: `${google.token}\n` });
  expect(await run({ property: `${site.origin}/docs` })).toEqual({ property: site.where.site });
  expect(google.requests.map(({ method }) => method)).toEqual(["PUT"]);
});

describe("a token from gcloud", () => {
  test("names the project whose quota it uses", async () => {
    const { site, google, run } = await setUp();
    useEnvironment({ GOOGLE_ACCESS_TOKEN: GCLOUD_TOKEN, GOOGLE_CLOUD_QUOTA_PROJECT: GCLOUD_PROJECT });
    expect(await run()).toEqual({ property: site.where.site });
    expect(google.submitted).toHaveLength(1);
  });

  test.each([
    ["no project", "", "set GOOGLE_CLOUD_QUOTA_PROJECT"],
    ["another's project", "their-project", "Service Usage Consumer"],
    ["a project's name", "My Project", "not the name"],
  ])("with %s is told what to set", async (_, project, hint) => {
    const { run } = await setUp();
    useEnvironment({ GOOGLE_ACCESS_TOKEN: GCLOUD_TOKEN, GOOGLE_CLOUD_QUOTA_PROJECT: project });
    expect((await run()).error.hint).toContain(hint);
  });
});

// Asking for the status makes no request to the site, so it can have any name.
async function statusOf(site, properties, sitemaps) {
  const google = await fakeGoogle({ properties, sitemaps });
  useEnvironment({ GOOGLE_APPLICATION_CREDENTIALS: google.keyFile() });
  const out = folder();
  const result = await submit({ site, out, state: false, status: true, googleEndpoint: google.endpoint });
  expect(google.submitted).toEqual([]);
  return result.google;
}

describe("the property of https://www.shop.test/de/", () => {
  const [root, folderProperty, domain] = ["https://www.shop.test/", "https://www.shop.test/de/", "sc-domain:shop.test"];

  test.each([
    [
      "is the longest prefix",
      { [domain]: "siteOwner", [root]: "siteOwner", [folderProperty]: "siteFullUser" },
      folderProperty,
    ],
    ["may be a domain", { "http://www.shop.test/": "siteOwner", [domain]: "siteOwner" }, domain],
    ["is one that may submit", { [root]: "siteRestrictedUser", [domain]: "siteFullUser" }, domain],
    ["may be a restricted one for reading", { [root]: "siteRestrictedUser", [domain]: "siteUnverifiedUser" }, root],
  ])("%s", async (_, properties, property) => {
    expect(await statusOf(folderProperty, properties)).toEqual({ property, sitemaps: [] });
  });

  test.each([[["sc-domain:hop.test", "https://shop.test/", "https://www.shop.test/d/"]], [[]]])(
    "is none of %j",
    async (names) => {
      const { error } = await statusOf(folderProperty, Object.fromEntries(names.map((name) => [name, "siteOwner"])));
      expect(error.message).toContain(`has no verified property for ${folderProperty}.`);
      expect(error.message).toContain(names.join(", "));
      expect(error.hint).toContain(`Add ${GOOGLE_ACCOUNT} as a Full user`);
    },
  );
});

test("the status covers an index's children, with counts as numbers", async () => {
  const [index, child] = ["https://shop.test/sitemap.xml", "https://shop.test/sitemap-1.xml"];
  const lastDownloaded = "2025-03-01T08:30:00.123Z";
  const contents = [
    { type: "image", submitted: "7" },
    { type: "web", submitted: "1200" },
  ];
  const listings = {
    "": [{ path: index, isSitemapsIndex: true, lastDownloaded, errors: "2", warnings: "10", contents }],
    [index]: [{ path: child, isPending: true }],
  };
  expect((await statusOf("https://shop.test", { "sc-domain:shop.test": "siteOwner" }, listings)).sitemaps).toEqual([
    { url: index, lastDownloaded, index: true, pending: false, urls: 1200, errors: 2, warnings: 10 },
    { url: child, index: false, pending: true, urls: 0, errors: 0, warnings: 0 },
  ]);
});

describe("Google's answer", () => {
  test.each([
    [400, "invalidParameter", "refused", "does not accept the sitemap's address", "covers"],
    [401, "authError", "refused", "does not accept the access token", "new one"],
    [
      403,
      "forbidden",
      "refused",
      `does not let ${GOOGLE_ACCOUNT}`,
      `Add ${GOOGLE_ACCOUNT} as a Full user of that property`,
    ],
    [403, "accessNotConfigured", "refused", "not enabled", 'Enable "Google Search Console API"'],
    [403, "insufficientPermissions", "refused", "lacks a scope", "auth/webmasters"],
    [403, "quotaExceeded", "network", "quota is used up", "later"],
    [404, "notFound", "refused", "does not know the property", "--property"],
    [429, "rateLimitExceeded", "network", "too many requests", "later"],
    [500, "backendError", "network", "a fault of its own", "later"],
  ])("%i %s is explained, without the token", async (status, reason, code, message, hint) => {
    const { google, run } = await setUp();
    google.replies.push(null, null, ...Array(4).fill(googleError(status, reason, `Sent ${google.token}`)));
    const { error } = await run();
    expect(error).toMatchObject({
      code,
      message: expect.stringContaining(message),
      hint: expect.stringContaining(hint),
    });
    expect(error.message).toContain('"Sent ***"');
    expect(google.requests).toHaveLength(code === "network" ? 6 : 3);
  });

  test("to list the properties is explained too", async () => {
    const { google, run } = await setUp();
    google.replies.push(null, googleError(403, "forbidden"));
    expect((await run()).error.message).toContain(`does not let ${GOOGLE_ACCOUNT} list its properties`);
  });

  test("is retried at each step when the fault passes", async () => {
    const { google, run } = await setUp();
    google.replies.push([503], null, [429], null, googleError(403, "userRateLimitExceeded"));
    await run();
    expect(google.submitted).toHaveLength(1);
  });
});

describe("credentials", () => {
  const otherKey = () =>
    generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ type: "pkcs8", format: "pem" });

  test.each([
    ["that are missing", () => "", "Google needs credentials"],
    ["in a missing file", () => `${folder()}/key.json`, "no such file"],
    ["pasted in place of their path", (google) => readFileSync(google.keyFile(), "utf8"), "must hold the path"],
    ["of a user", (google) => google.keyFile({ private_key: undefined }), "not the JSON key of a service account"],
    [
      "that are cut short",
      (google) => google.keyFile({ private_key: "-----BEGIN PRIVATE KEY-----\nMII" }),
      "is damaged",
    ],
    ["with another key", (google) => google.keyFile({ private_key: otherKey() }), "Invalid JWT Signature"],
  ])("%s are refused, and not shown", async (_, value, message) => {
    const { google, run } = await setUp();
    useEnvironment({ GOOGLE_APPLICATION_CREDENTIALS: value(google) });
    const { error } = await run();
    expect(error.message).toContain(message);
    expect(JSON.stringify(error)).not.toMatch(/PRIVATE KEY|MII/);
    expect(google.submitted).toEqual([]);
  });
});
