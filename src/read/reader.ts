import { redactUrl } from "../base/address.js";
import { SitemapError } from "../base/error.js";
import { describePlace, type Finding } from "../base/finding.js";
import { Log, toFinding } from "../findings/log.js";
import type { ReadOptions } from "../options/read.js";
import { nameOfPath, type OpenedBytes } from "./bytes.js";
import type { ReadFault } from "./fault.js";
import type { FileBatch } from "./file.js";
import { deadEnd } from "./target.js";
import { openTarget, Walker } from "./walk.js";
import { wordpressFilter } from "./wordpress-export.js";

const MAX_LOSSES = 100;

/** The entries of one target, in batches, and what was wrong with its files. */
export class SitemapReader {
  /** Each repair and each loss, with exact counts. */
  readonly log = new Log();
  /** The findings because of which entries may be missing. */
  readonly losses: Finding[] = [];
  readonly #target: string;
  readonly #options: ReadOptions;
  readonly #skip: Log["skip"];

  /** `skip` is told of each item of a feed that is no public page. */
  constructor(target: string, options: ReadOptions = {}, skip?: Log["skip"]) {
    this.#target = target;
    this.#options = options;
    this.#skip = skip ?? this.log.skip;
  }

  /**
   * The batches that hold entries. Look at `losses` after the last, or call `assertWhole`.
   * `opened` is the target's file, if the caller has begun to read it.
   */
  async *batches(opened?: OpenedBytes): AsyncGenerator<FileBatch> {
    const { follow, encoding, signal, onProgress } = this.#options;
    const target = await openTarget(this.#target, this.#options, opened);
    const publicRows = wordpressFilter((fault) => this.report(fault), this.#skip);
    let done = 0;
    try {
      for await (const event of new Walker({ follow, encoding, signal }).walk(target)) {
        if ("rule" in event && event.rule !== "robots-no-sitemap") this.report(event);
        if ("ended" in event && event.ended.unread) this.report(deadEnd(undefined, { message: event.ended.unread }));
        if (!("rows" in event)) continue;
        for (const fault of event.faults) this.report(fault);
        if (event.file.format === "rss") event.rows = publicRows(event);
        const { file, rows } = event;
        if (rows.length === 0 || (file.format === "index" && follow !== false)) continue;
        yield event;
        done += rows.length;
        onProgress?.({ stage: "read", done });
      }
    } finally {
      await target.close();
    }
  }

  get name(): string {
    return redactUrl(nameOfPath(this.#target));
  }

  report(fault: ReadFault): void {
    // What was repaired is no error for someone who only reads.
    const severity = fault.loses ? "error" : "warning";
    this.log.add(fault, severity);
    if (fault.loses && this.losses.length < MAX_LOSSES) this.losses.push(toFinding(fault, severity));
    this.#options.onFinding?.(toFinding(fault, severity));
  }

  assertWhole(): void {
    const [first] = this.losses;
    if (!first) return;
    throw new SitemapError(
      "unreadable",
      `${this.name} could not be read whole. ${describePlace(first)}: ${first.message}`,
      {
        hint: first.hint,
        findings: this.losses,
      },
    );
  }
}
