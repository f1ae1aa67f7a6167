import type { Finding } from "../base/finding.js";
import type { OpenedBytes } from "../read/bytes.js";
import { SitemapReader } from "../read/reader.js";
import { foundEntry } from "../read/row.js";
import type { ListSource, Rows, SourceContext } from "./source.js";

/** The entries of a sitemap, a feed, or all the files of an index. `opened` is a local file that was already begun. */
export function sitemapSource(target: string, context: SourceContext, opened?: OpenedBytes): ListSource {
  const { site, crawl, encoding, signal } = context.options;
  // An error means that entries may be missing, which `assertWhole` reports.
  const onFinding = (finding: Finding): void => (finding.severity === "warning" ? context.relay(finding) : undefined);
  const reader = new SitemapReader(target, { site, crawl, encoding, signal, onFinding }, context.skip);
  async function* batches(): AsyncGenerator<Rows> {
    for await (const { rows, file, window } of reader.batches(opened)) {
      reader.assertWhole();
      yield { rows: rows.map(foundEntry), lines: rows.map((row) => window.lineOf(row.at)), file: file.name };
    }
    reader.assertWhole();
  }
  return { name: reader.name, batches: batches(), datesAreSeeds: true };
}
