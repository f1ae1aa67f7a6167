import { bytesOf } from "../base/content.js";
import { SitemapError } from "../base/error.js";
import { describePlace } from "../base/finding.js";
import { countOf } from "../base/wording.js";
import { TO_XML, type ToXmlOptions } from "../options/live.js";
import { checkOptions } from "../options/schema.js";
import type { EntryInput } from "../protocol/entry.js";
import { MAX_NEWS } from "../protocol/limits.js";
import { NEWS, REST } from "./files/groups.js";
import { fileContent } from "./files/render.js";
import { SitemapFile } from "./files/sitemap-file.js";
import { MemoryBuild } from "./in-memory.js";
import { firstOrigin } from "./site-address.js";

/**
 * One urlset as a string, spelt, checked and paired as by `build`. Throws when one file cannot hold the entries.
 *
 * @example
 * toXml(["/", { loc: "/news", lastmod: "2026-03-01" }], { site: "https://example.com" });
 */
export function toXml(input: Iterable<EntryInput>, options: ToXmlOptions = {}): string {
  const { checked, warnings } = checkOptions(TO_XML, options);
  if (typeof input?.[Symbol.iterator] !== "function")
    throw new SitemapError("usage", "The entries must be given as a list.");
  const rows = typeof input === "string" ? [input] : [...input];
  const build = new MemoryBuild({ ...checked, site: checked.site ?? firstOrigin(rows) }, warnings, !checked.onFinding);
  for (const row of rows) build.add(row);
  const { entries, log } = build;
  const bad = checked.onFinding ? undefined : log.findings.find(({ severity }) => severity === "error");
  if (bad) {
    const hint = "Correct the entry, or pass onFinding to have bad rows and fields left out.";
    throw log.refusal("invalid-entry", `${describePlace(bad)}: ${bad.message}`, hint);
  }
  build.complete();
  for (const finding of log.findings) checked.onFinding?.(finding);
  const file = new SitemapFile(entries.layout, REST);
  let news = 0;
  for (let id = 0; id < entries.size; id++) {
    if (entries.groupOf(id) === NEWS) news++;
    if (news <= MAX_NEWS && file.take(id, entries.bytesOf(id), entries.extensionsOf(id))) continue;
    throw new SitemapError("too-large", `${countOf(entries.size, "URL")} do not fit in one sitemap file.`, {
      hint: "A file holds 50,000 URLs, 1,000 news articles and 50 MB. build() and sitemapHandler() cut files for you.",
    });
  }
  return new TextDecoder().decode(bytesOf(fileContent(entries, file, { indexed: false })));
}
