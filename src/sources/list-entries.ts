import { isRemote } from "../base/address.js";
import { SitemapError } from "../base/error.js";
import type { Place } from "../base/finding.js";
import { compact, isRecord } from "../base/json.js";
import type { Fault } from "../findings/log.js";
import { Site } from "../protocol/site.js";
import type { FoundEntry } from "../read/row.js";
import { firstOrigin, Normaliser, originOfRow } from "../sitemap/index.js";
import { type ListSource, loseRow, type SourceContext } from "./source.js";

interface Entries {
  rows: FoundEntry[];
  lines: number[];
}

/**
 * A list's rows as the entries of a sitemap. Paths and fields are read as the build reads them. A full URL stays as it
 * was found, on whatever host.
 */
export async function* entriesOf({ name, batches }: ListSource, context: SourceContext): AsyncGenerator<Entries> {
  const { dateOrder, timezone } = context.options;
  const place: Place = { file: name };
  const warn = (fault: Fault): void => context.warn({ ...fault, ...place });
  const fields = { dates: { dateOrder, timezone }, wasDropped: "was dropped", andDropped: ", and was dropped" };
  const normalisers = new Map<string, Normaliser>();
  let { site } = context.options;

  function entryOf(row: unknown): FoundEntry | Fault {
    if (typeof row === "string" && isRemote(row)) return { loc: row };
    const origin = originOfRow(row);
    const base = origin ?? site;
    if (base === undefined) {
      throw new SitemapError("unreadable", `${name} is neither XML nor a list of absolute URLs.`, {
        hint: "If it is a list of paths, give their site, as in --site https://example.com",
      });
    }
    const normaliser = normalisers.get(base) ?? new Normaliser({ ...fields, site: new Site(base), lose: warn, warn });
    normalisers.set(base, normaliser);
    const entry = normaliser.entry(row);
    if ("rule" in entry) return entry;
    const loc = origin !== undefined && isRecord(row) ? String(row.loc ?? row.url).trim() : entry.loc;
    return compact({ ...entry, loc, lang: undefined, group: undefined });
  }

  let [read, kept] = [0, 0];
  for await (const { rows, lines } of batches) {
    site ??= firstOrigin(rows);
    const batch: Entries = { rows: [], lines: [] };
    for (const [at, row] of rows.entries()) {
      place.line = lines?.[at] ?? read + at + 1;
      const entry = entryOf(row);
      if ("rule" in entry) loseRow(context, { ...entry, ...place });
      else batch.lines[batch.rows.push(entry) - 1] = place.line;
    }
    read += rows.length;
    kept += batch.rows.length;
    if (batch.rows.length > 0) yield batch;
  }
  // Such as a server's error, saved in place of the sitemap.
  if (read > 0 && kept === 0) throw new SitemapError("unreadable", `No row of ${name} is a URL.`);
}
