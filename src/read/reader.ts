import { redactUrl } from "../base/address.js";
import type { Chunks } from "../base/decode.js";
import { SitemapError } from "../base/error.js";
import { describePlace, type Finding } from "../base/finding.js";
import { Log, toFinding } from "../findings/log.js";
import type { ReadOptions } from "../options/read.js";
import type { ReadFault } from "./fault.js";
import type { FileBatch } from "./file.js";
import { openTarget, Walker } from "./walk.js";

const MAX_LOSSES = 100;

/** The entries of one target, in batches, and what was wrong with its files. */
export class SitemapReader {
  /** Each repair and each loss, with exact counts. */
  readonly log = new Log();
  /** The findings because of which entries may be missing. */
  readonly losses: Finding[] = [];
  readonly #target: string;
  readonly #options: ReadOptions;
  readonly #opened: Chunks | undefined;

  constructor(target: string, options: ReadOptions = {}, opened?: Chunks) {
    this.#target = target;
    this.#options = options;
    this.#opened = opened;
  }

  /** The batches that hold entries. Look at `losses` after the last, or call `assertWhole`. */
  async *batches(): AsyncGenerator<FileBatch> {
    const { follow, encoding, signal, onProgress } = this.#options;
    const target = await openTarget(this.#target, this.#options, this.#opened);
    let done = 0;
    try {
      for await (const event of new Walker({ follow, encoding, signal }).walk(target)) {
        if ("rule" in event && event.rule !== "robots-no-sitemap") this.report(event);
        if (!("rows" in event)) continue;
        const { file, rows, faults } = event;
        for (const fault of faults) this.report(fault);
        if (rows.length === 0 || (file.format === "index" && follow !== false)) continue;
        yield event;
        done += rows.length;
        onProgress?.({ stage: "read", done });
      }
    } finally {
      await target.close();
    }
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
    const name = this.#target === "-" ? "stdin" : redactUrl(this.#target);
    throw new SitemapError("unreadable", `${name} could not be read whole. ${describePlace(first)}: ${first.message}`, {
      hint: first.hint,
      findings: this.losses,
    });
  }
}
