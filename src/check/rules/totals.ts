import { Column } from "../../base/column.js";
import type { Facts } from "../../base/finding.js";
import { codeAt } from "../../base/text.js";
import { countOf, formatNumber } from "../../base/wording.js";
import { formatTime } from "../../protocol/date.js";
import { MAX_BYTES, MAX_BYTES_LEGACY, MAX_NEWS, MAX_URLS } from "../../protocol/limits.js";
import type { ReadFault } from "../../read/fault.js";
import type { InputFile } from "../../read/file.js";
import type { Row } from "../../read/row.js";
import type { Spot } from "../../read/window.js";
import { fieldAt, type RuleContext } from "../context.js";

/** Fewer entries may well share a value honestly. */
const MIN_UNIFORM = 10;
/** A build that stamps each page as it goes spreads its dates over about this long. */
const BUILD_SPAN_MS = 60_000;
const WHOLE_SECOND = /T\d\d:\d\d:\d\dZ$/;
const SPLIT_HINT = 'Split it, and list the parts in an index. "sitemapsmith build FILE" does that.';

/** The valid values of one field in a file. */
class Range {
  count = 0;
  min = Number.POSITIVE_INFINITY;
  max = Number.NEGATIVE_INFINITY;
  /** The field, and where it first stands. */
  first: (Spot & Facts) | undefined;
  firstText = "";
  readonly #field: "lastmod" | "priority";

  constructor(field: "lastmod" | "priority") {
    this.#field = field;
  }

  add(value: number, row: Row, context: RuleContext): void {
    if (Number.isNaN(value)) return;
    const field = this.#field;
    if (this.count === 0) {
      this.first = { field, ...context.window.spot(fieldAt(row, field, context)) };
      this.firstText = row[field] ?? "";
    }
    this.widen(value);
  }

  /** For any value but the first. */
  widen(value: number): void {
    if (Number.isNaN(value)) return;
    this.count++;
    if (value < this.min) this.min = value;
    if (value > this.max) this.max = value;
  }
}

/** The rules on a file as a whole. */
export class Totals {
  rows = 0;
  readonly lastmods = new Range("lastmod");
  readonly priorities = new Range("priority");
  #news = 0;
  #surplusRow: Spot | undefined;
  #surplusNews: Spot | undefined;

  count(row: Row, { window }: RuleContext): void {
    if (++this.rows === MAX_URLS + 1) this.#surplusRow = window.spot(row.at);
    if (row.news && ++this.#news === MAX_NEWS + 1) this.#surplusNews = window.spot(row.at);
  }

  /** Whether the next row, which has no news, can be counted without knowing its place. NaN stands for no value. */
  isRoutine(lastmod: number, priority: number): boolean {
    return (
      this.rows !== MAX_URLS &&
      (this.lastmods.count > 0 || Number.isNaN(lastmod)) &&
      (this.priorities.count > 0 || Number.isNaN(priority))
    );
  }

  addRoutine(lastmod: number, priority: number): void {
    this.rows++;
    this.lastmods.widen(lastmod);
    this.priorities.widen(priority);
  }

  /** `isWhole` is false when entries may be missing. */
  *faults({ format, bytes, legacy }: InputFile, isWhole: boolean, isOwn: boolean): Generator<ReadFault> {
    const isIndex = format === "index";
    const maxBytes = legacy ? MAX_BYTES_LEGACY : MAX_BYTES;
    if (this.rows === 0 && isWhole) {
      const message = `The ${isIndex ? "index lists no sitemaps" : "sitemap lists no URLs"}.`;
      yield { rule: "empty", line: 1, column: 1, message, hint: "Check what generates it, or remove it." };
    }
    if (this.#surplusRow) {
      const message = `The file lists ${countOf(this.rows, isIndex ? "sitemap" : "URL")}, and the limit is 50,000.`;
      const hint = isIndex ? "Split it, and give each index a Sitemap line in robots.txt." : SPLIT_HINT;
      yield { rule: "too-many-urls", ...this.#surplusRow, message, hint };
    }
    if (bytes > maxBytes) {
      const limit = `the limit${legacy ? " of protocol 0.84" : ""} is ${formatNumber(maxBytes)}`;
      const message = `The file has ${isWhole ? "" : "at least "}${formatNumber(bytes)} bytes uncompressed, and ${limit}.`;
      yield { rule: "too-large", line: 1, column: 1, message, hint: SPLIT_HINT };
    }
    if (this.#surplusNews) {
      const message = `The file has ${countOf(this.#news, "news article")}, and the limit is 1,000.`;
      yield { rule: "news-limit", ...this.#surplusNews, message, hint: SPLIT_HINT };
    }
    if (!isIndex) yield* this.#uniformity(isOwn);
  }

  *#uniformity(isOwn: boolean): Generator<ReadFault> {
    const { lastmods, priorities } = this;
    // A build gives the edits that it sees one whole second. A list's stamp is mostly a day, or has milliseconds.
    const areEdits = isOwn && WHOLE_SECOND.test(lastmods.firstText);
    if (lastmods.count >= MIN_UNIFORM && lastmods.max - lastmods.min <= BUILD_SPAN_MS && !areEdits) {
      const moment = formatTime(lastmods.min).replace("T00:00:00Z", "");
      yield {
        rule: "lastmod-uniform",
        ...lastmods.first,
        message: `All ${formatNumber(lastmods.count)} dates are ${lastmods.max > lastmods.min ? "within a minute of " : ""}${moment}.`,
        hint: "That looks like the time of a build, which search engines learn to ignore. Give each page's own date, or none.",
      };
    }
    if (this.rows >= MIN_UNIFORM && priorities.count === this.rows && priorities.min === priorities.max) {
      yield {
        rule: "priority-uniform",
        ...priorities.first,
        value: priorities.min,
        message: `All ${formatNumber(this.rows)} URLs have the priority ${priorities.min}.`,
        hint: "Priority is relative within a site, so this says nothing. Leave it out.",
      };
    }
  }
}

export type PackedMonths = [month: number, count: number][];

/** Counts entries by the month of their lastmod, as written. */
export class Months {
  /** By `YYYYMM` as a number, with 0 for no valid date. */
  readonly #counts = new Column(Uint32Array);
  readonly #months: number[] = [];

  /** The date may stand within a longer text. */
  add(validLastmod: string | undefined, start = 0): void {
    this.#raise(validLastmod === undefined ? 0 : monthOf(validLastmod, start), 1);
  }

  #raise(month: number, by: number): void {
    const count = this.#counts.get(month);
    if (count === 0) this.#months.push(month);
    this.#counts.set(month, count + by);
  }

  pack(): PackedMonths {
    return this.#months.map((month) => [month, this.#counts.get(month)]);
  }

  absorb(months: PackedMonths): void {
    for (const [month, count] of months) this.#raise(month, count);
  }

  toRecord(): Record<string, number> {
    const nameOf = (month: number): string => (month === 0 ? "none" : String(month).replace(/\d\d$/, "-$&"));
    return Object.fromEntries(
      this.#months.toSorted((a, b) => a - b).map((month) => [nameOf(month), this.#counts.get(month)]),
    );
  }
}

function monthOf(text: string, start: number): number {
  const pair = (at: number): number => (codeAt(text, at) - 48) * 10 + codeAt(text, at + 1) - 48;
  return pair(start) * 10_000 + pair(start + 2) * 100 + pair(start + 5);
}
