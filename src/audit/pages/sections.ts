import { withoutQuery } from "../../base/address.js";
import { groupBy } from "../../base/groups.js";
import { originOf } from "../../protocol/url.js";
import { isFaulty, type PageRow } from "./row.js";

export interface PageCounts {
  /** Those of them that are neither indexable nor faulty went unchecked. */
  listed: number;
  /** Listed, and can be indexed. */
  indexable: number;
  /** Listed, and cannot. */
  faulty: number;
  /** Can be indexed, and should be listed. */
  missing: number;
}

export interface Section extends PageCounts {
  section: string;
}

export function countPages(rows: readonly PageRow[]): PageCounts {
  const counts = { listed: 0, indexable: 0, faulty: 0, missing: 0 };
  for (const row of rows) {
    if (row.listed) counts.listed++;
    if (row.listed && row.verdict === "indexable") counts.indexable++;
    if (isFaulty(row)) counts.faulty++;
    if (row.missing) counts.missing++;
  }
  return counts;
}

/** The sections that have listed or missing pages, the worst first. */
export function countSections(groups: Map<string, PageRow[]>): Section[] {
  return Array.from(groups, ([section, rows]) => ({ section, ...countPages(rows) }))
    .filter(({ listed, missing }) => listed + missing > 0)
    .sort(
      (a, b) => b.faulty + b.missing - a.faulty - a.missing || b.listed - a.listed || (a.section < b.section ? -1 : 1),
    );
}

/**
 * Groups rows by the folder that follows `base` in their address. A page with nothing below it stays in `/`, or each
 * post of a blog with addresses like `/hello/` would be a section.
 */
export function bySection(rows: readonly PageRow[], base: string): Map<string, PageRow[]> {
  const split = (url: string): string[] => /^([^/?]*)\/?([^?]*)/.exec(url.slice(base.length))?.slice(1) ?? [];
  const folders = new Set<string | undefined>();
  for (const { url, listed, missing } of rows) {
    const [folder, rest] = url.startsWith(base) && (listed || missing) ? split(url) : [];
    if (rest) folders.add(folder);
  }
  return groupBy(rows, ({ url }) => {
    if (!url.startsWith(base)) return withoutQuery(url) === base.slice(0, -1) ? "/" : originOf(url);
    const [folder, rest] = split(url);
    return folder && (rest || folders.has(folder)) ? `/${folder}/` : "/";
  });
}
