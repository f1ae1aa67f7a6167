import type { Decoder } from "../base/decode.js";
import type { Fault, Log } from "../findings/log.js";
import type { BuildOptions } from "../options/build.js";
import type { OpenedBytes } from "../read/bytes.js";
import type { Text } from "./lines.js";
import type { SharedBlocks } from "./shared-blocks.js";

/** What a source is given, and how it speaks to the build. */
export interface SourceContext extends Pick<Log, "lose" | "warn" | "relay" | "skip" | "note"> {
  options: BuildOptions & { site?: string };
}

/** Reports a row that cannot be read, and counts it as left out. */
export function loseRow(context: SourceContext, finding: Fault): void {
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

/** A file, or stdin, that is open and not yet read. */
export interface ListFile {
  path: string;
  /** For messages. */
  name: string;
  bytes: OpenedBytes;
  /** The text of its first lines. */
  head: string;
  /** All of its text. Read only one of this, `blocks` and `bytes`. */
  text: Text;
  /** What makes `text`. */
  decoder: Decoder;
  blocks: SharedBlocks;
}

/** A list of URLs. Its batches throw a `SitemapError` when it cannot be read whole. */
export interface ListSource {
  /** For messages. Never holds a secret. */
  name: string;
  batches: AsyncIterable<Rows>;
  /** True for an old sitemap, whose dates may be false and only seed pages that have none. */
  datesAreSeeds?: boolean;
  /** For a list whose lines can be read apart from each other. */
  blocks?: SharedBlocks;
}
