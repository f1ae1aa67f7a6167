import { readFileSync } from "node:fs";
import { submit } from "sitemapsmith";
import { describe, expect, test } from "vitest";
import { useEnvironment } from "../support/client.js";
import { deployedSite } from "../support/deployed-site.js";
import { crawled, fakeGoogle } from "../support/google.js";
import { googleContract } from "../support/google-contract.js";
import { violationsOf } from "../support/google-discovery.js";

const path = process.env.SEARCHCONSOLE_DISCOVERY;
if (!path)
  throw new Error("Set SEARCHCONSOLE_DISCOVERY to google-api-python-client's searchconsole.v1.json, as .ci/run does.");
const discovery = JSON.parse(readFileSync(path, "utf8"));

const expectValid = (exchanges) => expect(exchanges.flatMap((it) => violationsOf(discovery, it))).toEqual([]);

describe("with each request and reply held against Google's discovery document", () => {
  googleContract(expectValid);

  test("a sitemap is submitted, and its status read", async () => {
    useEnvironment();
    const site = await deployedSite();
    await site.publish(["/a"]);
    const index = `${site.where.site}sitemap.xml`;
    const contents = [{ type: "web", submitted: "1" }];
    const sitemaps = {
      "": [{ path: index, isSitemapsIndex: true, lastDownloaded: "2025-03-01T08:30:00.123Z", contents }],
    };
    const google = await fakeGoogle({ properties: { [site.where.site]: "siteOwner" }, sitemaps });
    useEnvironment({ GOOGLE_APPLICATION_CREDENTIALS: google.keyFile() });
    for (const task of [{ google: true }, { status: true }])
      await submit({ ...site.where, googleEndpoint: google.endpoint, ...task });
    expect(google.exchanges.map(({ status }) => status)).toEqual([200, 204, 200, 200, 200]);
    expectValid(google.exchanges);
  });
});

describe("the validation refuses", () => {
  const scope = "https://www.googleapis.com/auth/webmasters.readonly";
  const call = (url, request, reply) => ({
    method: "POST",
    url,
    body: JSON.stringify(request),
    scope,
    status: 200,
    reply,
  });
  const target = { inspectionUrl: "https://shop.test/", siteUrl: "sc-domain:shop.test" };
  const inspection = (request, status) =>
    call("/v1/urlInspection/index:inspect", request, {
      inspectionResult: { indexStatusResult: crawled("PASS", "", status) },
    });
  const query = (request, reply = {}) =>
    call(
      "/webmasters/v3/sites/x/searchAnalytics/query",
      { startDate: "2026-01-01", endDate: "2026-01-02", ...request },
      reply,
    );

  test.each([
    ["a wrong path", { ...inspection(target), url: "/webmasters/v3/urlInspection/index:inspect" }, "there is no POST"],
    ["a wrong method", { ...inspection(target), method: "GET" }, "there is no GET"],
    [
      "an unknown parameter",
      { ...inspection(target), url: "/v1/urlInspection/index:inspect?live=1" },
      "parameter live",
    ],
    [
      "too narrow a scope",
      { method: "PUT", url: "/webmasters/v3/sites/x/sitemaps/y", body: "", scope, status: 204 },
      "does not allow",
    ],
    ["a missing field", inspection({ inspectionUrl: target.inspectionUrl }), "request lacks siteUrl"],
    ["an unknown field", query({ pageToken: "2" }), "request has no field pageToken"],
    ["an unknown dimension", query({ dimensions: ["url"] }), "dimensions[] cannot be url"],
    ["a count as text", query({}, { rows: [{ clicks: "3" }] }), "clicks is not of type number"],
    ["an unknown verdict", inspection(target, { verdict: "INDEXED" }), "verdict cannot be INDEXED"],
    ["a day for a time", inspection(target, { lastCrawlTime: "2026-01-01" }), "is not a google-datetime"],
  ])("%s", (_, exchange, violation) => {
    expect(violationsOf(discovery, exchange)).toEqual([expect.stringContaining(violation)]);
  });
});
