import { existsSync } from "node:fs";
import { isRemote } from "../base/address.js";
import { SitemapError, systemCode } from "../base/error.js";
import { isFolder } from "../base/files.js";
import type { Place } from "../base/finding.js";
import { formatNumber } from "../base/wording.js";
import type { Fault } from "../findings/log.js";
import type { ReadOptions } from "../options/read.js";
import { GzipError, nameOfPath, type OpenedBytes } from "../read/bytes.js";
import type { ReadFault } from "../read/fault.js";
import { SitemapReader } from "../read/reader.js";
import { type Field, type FoundEntry, foundEntry } from "../read/row.js";
import { isMarkup } from "./detect.js";
import { listSourceOf, peekListFile } from "./file.js";
import { fileReaderOf, namesServer, openServer } from "./open.js";
import type { ListSource, SourceContext } from "./source.js";

/** Some entries of a sitemap or a list. */
export interface EntryBatch {
  /** Their plain fields as they were found, which is all that most listings need. */
  rows: readonly ({ loc: string } & Partial<Record<Field, string | number>>)[];
  entries(): FoundEntry[];
  placeOf(index: number): Place;
}

/** The entries of whatever `list`, `diff` and `read` are given: sitemaps, or any list that `build` reads. */
export class EntryReader extends SitemapReader {
  readonly #target: string;
  readonly #context: SourceContext;

  constructor(target: string, options: ReadOptions) {
    super(target, options);
    const warn = (fault: Fault): void => this.report(fault);
    const { skip, note, relay } = this.log;
    // Nothing is published, so a log's private URLs need no filter.
    const listOptions = { ...options, site: options.site?.toString(), include: ["/**"] };
    this.#target = target;
    this.#context = { options: listOptions, warn, lose: warn, skip, note, relay };
  }

  /** Look at `losses` after the last batch, or call `assertWhole`. */
  async *entryBatches(): AsyncGenerator<EntryBatch> {
    const target = this.#target;
    if (namesServer(target)) yield* this.#ofList(await openServer(target, this.#context));
    else if (target === "-" || (!isRemote(target) && existsSync(target) && !isFolder(target))) yield* this.#ofFile();
    else yield* this.#ofSitemaps();
  }

  /** How a list was read, and what was left out of it. */
  get notes(): string[] {
    const { notes, skipped } = this.log;
    const reasons = Object.entries(skipped).map(([reason, count]) => `${formatNumber(count)} ${reason}`);
    return reasons.length === 0 ? notes : [...notes, `Left out of ${this.name}: ${reasons.join(", ")}.`];
  }

  async *#ofFile(): AsyncGenerator<EntryBatch> {
    const [path, context] = [this.#target, this.#context];
    const { from } = context.options;
    const reader = fileReaderOf(path, from);
    try {
      const file = await peekListFile(path, context);
      // `--from` is meant for the list, where the other side of a diff is XML.
      if (from === "sitemap" || file.head.trim() === "" || isMarkup(file.head)) yield* this.#ofSitemaps(file.bytes);
      else yield* this.#ofList(await listSourceOf(file, context, reader));
    } catch (error) {
      this.report(lossOf(error, nameOfPath(path)));
    }
  }

  async *#ofSitemaps(opened?: OpenedBytes): AsyncGenerator<EntryBatch> {
    for await (const { rows, file, window } of this.batches(opened)) {
      const placeOf = (index: number): Place => ({ file: file.name, ...window.spot(rows[index]?.at ?? 0) });
      yield { rows, entries: () => rows.map(foundEntry), placeOf };
    }
  }

  async *#ofList(source: ListSource): AsyncGenerator<EntryBatch> {
    const { entriesOf } = await import("./list-entries.js");
    const { signal, onProgress } = this.#context.options;
    let done = 0;
    for await (const { rows, lines } of entriesOf(source, this.#context)) {
      signal?.throwIfAborted();
      yield { rows, entries: () => rows, placeOf: (index) => ({ file: source.name, line: lines[index] }) };
      done += rows.length;
      onProgress?.({ stage: "read", done });
    }
  }
}

/** A fault in a file's content is a loss, as it is for a sitemap. Any other failure is thrown again. */
function lossOf(error: unknown, file: string): ReadFault {
  if (!(error instanceof SitemapError)) throw error;
  const loss = { file, message: error.message, hint: error.hint, loses: true };
  if (error instanceof GzipError) return { rule: "compression", ...loss };
  if (error.code === "limit") return { rule: "too-large", ...loss };
  if (error.code === "unreadable" && !systemCode(error.cause)) return { rule: "not-a-sitemap", ...loss };
  throw error;
}
