import type { Finding, Place } from "../base/finding.js";
import type { PathFilterOptions } from "../base/path-filter.js";
import type { CrawlOptions } from "../http/options.js";
import type { DateReading } from "../protocol/loose-date.js";
import type { ParameterOptions } from "../protocol/parameters.js";

export const SOURCE_KINDS = [
  "folder",
  "crawl",
  "sitemap",
  "text",
  "json",
  "jsonl",
  "csv",
  "xlsx",
  "log",
  "sqlite",
  "postgres",
  "mysql",
] as const;
export type SourceKind = (typeof SOURCE_KINDS)[number];

export interface SourceOptions extends DateReading {
  /** The kind of every named source. Default: detected. */
  from?: SourceKind;
  /** Which column holds a field, as in `{ loc: "Address" }`. */
  column?: Readonly<Record<string, string>>;
  /** The sheet of an xlsx file, by name or by number from 1. */
  sheet?: string;
  /** The SQL for a database source. */
  query?: string;
  /** Fetch each URL of a list and judge it as a page. */
  verify?: boolean;
  crawl?: CrawlOptions;
}

/** What a source is given, and how it speaks to the build. */
export interface SourceContext {
  options: SourceOptions &
    PathFilterOptions &
    ParameterOptions & { site?: string; documents?: boolean; signal?: AbortSignal };
  /** A row or field was lost. It fails a strict build. */
  lose(finding: Omit<Finding, "severity">): void;
  /** Something worth knowing that lost nothing. */
  warn(finding: Omit<Finding, "severity">): void;
  /** Counts a row as left out for a kebab-case reason. */
  skip(reason: string, detail: string, place: Place): void;
  /** A sentence for the closing summary. */
  note(text: string): void;
}

/** Reports a row that cannot be read, and counts it as left out. */
export function loseRow(context: SourceContext, finding: Omit<Finding, "severity">): void {
  context.lose(finding);
  context.skip("invalid", finding.message, { file: finding.file, line: finding.line });
}

/** Rows as they were found. The build checks each against the shapes of `EntryInput`. */
export interface Rows {
  rows: unknown[];
  /** The line of each row. Without it, rows are numbered from 1. */
  lines?: number[];
  /** The file that holds them, if not the source's own name. */
  file?: string;
}

/** A list of URLs. Its batches throw a `SitemapError` when it cannot be read whole. */
export interface ListSource {
  /** For messages. Never holds a secret. */
  name: string;
  batches: AsyncIterable<Rows>;
  /** True for an old sitemap, whose dates may be false and only seed pages that have none. */
  datesAreSeeds?: boolean;
}
