import fc from "fast-check";
import { toXml } from "sitemapsmith";
import { expect, test } from "vitest";
import { validateXML } from "xmllint-wasm";
import { RowCheck } from "../../src/check/row-check.js";
import { FileParser, newFile } from "../../src/read/file.js";
import { foundEntry } from "../../src/read/row.js";
import { sniff } from "../../src/read/sniff.js";
import { anySitemap, mutatedSitemap } from "../support/any-sitemap.js";
import { fileWith, H, readAll } from "../support/sitemaps.js";

const seed = 3;

/** Everything that the parser gives for a text, cut into pieces of these sizes in turn. */
function parse(text, { sizes = [text.length], detailed = false } = {}) {
  const parser = new FileParser(newFile({ name: "file" }), sniff(text), detailed);
  const found = { rows: [], faults: [], shortcuts: 0 };
  for (let at = 0, turn = 0; !parser.done; turn++) {
    const end = at + sizes[turn % sizes.length];
    const batch = at < text.length ? parser.write(text.slice(at, end)) : parser.end("");
    at = end;
    for (const row of batch?.rows ?? []) {
      const parts = [...(row.links ?? []), ...(row.images ?? [])].map((part) => part.at);
      const reports = [];
      const report = (rule, _row, at, { message }) => reports.push([rule, at, message]);
      new RowCheck({ window: batch.window, now: 2e12, repairs: false, report }, batch.file.format).run(row);
      found.rows.push({ ...foundEntry(row), ...batch.window.spot(row.at), parts, reports });
      if (!row.source) found.shortcuts++;
    }
    found.faults.push(...(batch?.faults ?? []));
  }
  return found;
}

const outcome = (text, options?) => ({ ...parse(text, options), shortcuts: undefined });

test("the fast path gives what the general one gives", () => {
  let shortcuts = 0;
  const property = fc.property(fc.oneof(anySitemap, mutatedSitemap), (text) => {
    shortcuts += parse(text).shortcuts;
    expect(outcome(text)).toEqual(outcome(text, { detailed: true }));
  });
  fc.assert(property, { seed, numRuns: 1000 });
  expect(shortcuts).toBeGreaterThan(500);
});

test("any chunking gives the same entries, findings and places", () => {
  const lines = fc.array(fc.constantFrom(`${H}/${"a".repeat(90)}`, "\r\n", "\n", "\r", " ", "# x"), { size: "medium" });
  const texts = fc.oneof(
    anySitemap,
    mutatedSitemap,
    lines.map((parts) => `${H}/\n${parts.join("")}`),
  );
  const property = fc.property(texts, fc.array(fc.integer({ min: 1, max: 300 }), { minLength: 1 }), (text, sizes) => {
    expect(outcome(text, { sizes })).toEqual(outcome(text));
  });
  fc.assert(property, { seed, numRuns: 1000 });
});

test("the reader and libxml2 agree on which mutated files are well-formed", async () => {
  // libxml2 also judges the form of namespace URIs, which is left out here.
  const texts = fc.sample(mutatedSitemap, { seed, numRuns: 1500 });
  const xml = texts.map((contents, index) => ({ fileName: `${index}.xml`, contents }));
  const { rawOutput } = await validateXML({
    xml,
    normalization: "format",
    modifyArguments: (args) => ["--noout", ...args],
  });
  const complaints = [...rawOutput.matchAll(/^(\d+)\.xml:\d+: (?:parser|namespace) error : (.*)/gm)];
  const refused = new Set(
    complaints.filter(([, , why]) => !why.includes("not a valid URI")).map(([, index]) => Number(index)),
  );
  const disagreements = texts.filter((text, index) => {
    const rules = parse(text).faults.map(({ rule }) => rule);
    if (rules.includes("xml-syntax") || rules.includes("leading-whitespace")) return !refused.has(index);
    // Whether it knows an odd encoding label, or a root that is no sitemap's, is not a matter of form.
    return refused.has(index) && !rules.includes("encoding") && !rules.includes("not-a-sitemap");
  });
  expect(disagreements).toEqual([]);
  expect(refused.size / texts.length).toSatisfy((share) => share > 0.3 && share < 0.9);
});

test("what is written is read back the same", async () => {
  const text = fc
    .string({ unit: fc.constantFrom(..."a&<>\"'é😀", "b c", "]]>", "&amp;"), maxLength: 8 })
    .map((middle) => `(${middle})`);
  const address = fc.stringMatching(/^[a-z]{1,5}(?:\?a=1&b=[\d]|%C3%A9|')?$/).map((path) => `${H}/${path}`);
  const date = fc.constantFrom("2024-02-29", "2024-03-01T08:30:00.5+01:00");
  const some = (fields, requiredKeys) => fc.record(fields, { requiredKeys, noNullPrototype: true });
  const video = some(
    {
      thumbnailLoc: address,
      title: text,
      description: text,
      contentLoc: fc.constant(`${H}/v.mp4`),
      playerLoc: fc.constant(`${H}/play/1`),
      duration: fc.integer({ min: 1, max: 28_800 }),
      rating: fc.constantFrom(0, 4.5),
      viewCount: fc.nat(),
      publicationDate: date,
      expirationDate: date,
      tags: fc.uniqueArray(text, { minLength: 1, maxLength: 3 }),
      familyFriendly: fc.boolean(),
      requiresSubscription: fc.boolean(),
      live: fc.boolean(),
      restriction: fc.constant({ relationship: "deny", countries: ["GB", "US"] }),
      platform: fc.constant({ relationship: "allow", platforms: ["web", "tv"] }),
      uploader: some({ name: text, info: address }, ["name"]),
    },
    ["thumbnailLoc", "title", "description", "contentLoc"],
  );
  const entry = some(
    {
      loc: address,
      lastmod: date,
      changefreq: fc.constantFrom("daily", "never"),
      priority: fc.constantFrom(0, 0.85, 1),
      images: address.map((loc) => [{ loc }]),
      videos: video.map((one) => [one]),
      alternates: text.map((media) => [{ media, href: `${H}/m/1` }]),
    },
    ["loc"],
  );
  const property = fc.asyncProperty(
    fc.uniqueArray(entry, { minLength: 1, selector: ({ loc }) => loc }),
    async (entries) => {
      const found = await readAll(fileWith(toXml(entries, { site: H })));
      const byLoc = (a, b) => (a.loc < b.loc ? -1 : 1);
      expect([found.entries.toSorted(byLoc), found.findings]).toEqual([entries.toSorted(byLoc), []]);
    },
  );
  await fc.assert(property, { seed, numRuns: 100 });
});
