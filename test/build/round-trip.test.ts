import fc from "fast-check";
import { check } from "sitemapsmith";
import { expect, test } from "vitest";
import { anyEntries } from "../support/any-entries.js";
import { project, SITE, setClock } from "../support/build.js";

const anyOptions = fc.record(
  {
    site: fc.constant(`${SITE}/base`),
    maxUrls: fc.constant(4),
    gzip: fc.constant(true),
    format: fc.constant("txt"),
    protocol: fc.constant("0.84"),
    urlStyle: fc.constantFrom("file", "clean", "slash"),
    splitBy: fc.constantFrom("language", "folder"),
    languages: fc.constant({ en: "", it: "page" }),
    xDefault: fc.constant("en"),
    robots: fc.constant(true),
  },
  { requiredKeys: [] },
);

test("whatever went in, what build writes passes check with no error", async () => {
  setClock("2024-03-02");
  const passes = async (entries, options) => {
    const site = project({ state: false, ...options });
    const built = await site.build([["/", ...entries]]);
    const { summary, findings } = await check(site.out, { site: built.site });
    expect(findings.filter((finding) => finding.severity === "error")).toEqual([]);
    expect(summary.urls).toBe(built.urls);
  };
  await fc.assert(fc.asyncProperty(anyEntries, anyOptions, passes), { seed: 11, numRuns: 200, endOnFailure: true });
});
