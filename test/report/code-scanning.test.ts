import { createRequire } from "node:module";
import Ajv from "ajv";
import { expect, test } from "vitest";
import { SITE, serveSite, sitemap } from "../audit/site.js";
import { cli } from "../support/cli.js";
import { folder, writeFiles } from "../support/folder.js";

const require = createRequire(import.meta.url);
const ajv = new Ajv({ schemaId: "auto", meta: require("ajv/lib/refs/json-schema-draft-04.json"), format: "full" });
const isValid = ajv.compile(require("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"));

async function sarif(args, options = {}) {
  const log = JSON.parse((await cli(["check", ...args, "--format", "sarif"], options)).stdout);
  expect(isValid(log) ? [] : isValid.errors).toEqual([]);
  return log.runs[0];
}

test("a remote sitemap gets what GitHub requires, the same on any port", async () => {
  async function remote() {
    const { origin } = await serveSite(() => ({ "/maps/a:b.xml?page=1": sitemap(SITE, ["/maps/a#top"]) }));
    return { origin, ...(await sarif([`${origin}/maps/a:b.xml?page=1`, "--site", SITE])) };
  }
  const [{ origin, tool, results }, other] = await Promise.all([remote(), remote()]);
  const text = { text: expect.stringMatching(/\w/) };
  expect(tool.driver.rules).toMatchObject([{ shortDescription: text, fullDescription: text, help: text }]);
  expect(results[0].locations[0].physicalLocation).toEqual({
    artifactLocation: { uri: "localhost/maps/a%3Ab.xml%3Fpage%3D1" },
    region: { startLine: 3, startColumn: 6, endLine: 3, endColumn: 7 },
  });
  expect(results[0].message.text).toContain(`${origin}/maps/a:b.xml?page=1:3:6`);
  const hashOf = ([{ partialFingerprints }]) => partialFingerprints.primaryLocationLineHash;
  expect(hashOf(results)).toMatch(/^\w{32}$/);
  expect(hashOf(other.results)).toBe(hashOf(results));
});

test("with a baseline, known results are unchanged and suppressed, and gone ones are no results", async () => {
  const cwd = folder({ "sitemap.xml": sitemap(SITE, ["/known#top", "/gone#top"]) });
  const args = ["sitemap.xml", "--baseline", "baseline.json"];
  await sarif([...args, "--update-baseline"], { cwd });
  writeFiles(cwd, { "sitemap.xml": sitemap(SITE, ["/known#top", "/new#top"]) });
  const { results, properties } = await sarif(args, { cwd });
  expect(results).toMatchObject([
    { message: { text: expect.stringContaining("/known") }, baselineState: "unchanged", suppressions: [{}] },
    { message: { text: expect.stringContaining("/new") }, baselineState: "new", suppressions: [] },
  ]);
  expect(properties.baseline.goneFindings).toMatchObject([{ url: `${SITE}/gone#top` }]);
});
