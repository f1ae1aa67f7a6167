import { escapeRegExp } from "../../base/text.js";
import { dateTime } from "../../protocol/date.js";
import type { GroupedEntry } from "../../protocol/entry.js";
import { CHANGEFREQS, spellChangefreq } from "../../protocol/fields.js";
import { MAX_LOC_LENGTH, MIN_LOC_LENGTH } from "../../protocol/limits.js";
import type { Site } from "../../protocol/site.js";
import { faultlessUrlsOn } from "../../protocol/suspect-url.js";
import { type Block, countLineEnds, LINE_FEED, unixLines } from "../../sources/lines.js";
import type { BlockTask, Reading } from "../../sources/shared-blocks.js";

/** Not an object literal: V8 sometimes puts those straight into its old space, which here costs about 90 MB. */
export class PlainEntry implements GroupedEntry {
  loc: string;
  lastmod: string | undefined;
  /** That of its lastmod. */
  time: number;
  declare changefreq: GroupedEntry["changefreq"];
  declare priority: number | undefined;

  constructor(loc: string, lastmod: string | undefined, time: number) {
    this.loc = loc;
    this.lastmod = lastmod;
    this.time = time;
  }
}

/** A block whose plain lines have been read. */
export interface Sifted {
  /** By line. */
  entries: (PlainEntry | undefined)[];
  /** The other lines, numbered among themselves, and each one's number in the whole block. */
  rest: Block;
  restLines: number[];
}

const field = (key: string, value: string): string => `(?:, ?"${key}": ?${value})?`;
const FIELDS =
  field("lastmod", '"([\\d:.TZ+-]+)"') +
  field("changefreq", `"(${CHANGEFREQS.join("|")})"`) +
  field("priority", "(0\\.\\d\\d?|1\\.0|1)");
/** A block with no plain line in its first bytes is left alone. */
const TRIAL_BYTES = 2048;
/** V8 asks the system for fresh memory for each string that is much longer. */
const TEXT_BYTES = 32 * 1024;

function* textsOf(lines: Buffer): Generator<string> {
  for (let start = 0, end = 0; start < lines.length; start = end) {
    end = lines.indexOf(LINE_FEED, start + TEXT_BYTES) + 1 || lines.length;
    yield lines.toString("latin1", start, end);
  }
}

/**
 * Reads the lines that need no repair and can cause no finding: a faultless URL, alone or in an object with valid
 * core fields. They give the entries that the list's reader and the normaliser would, with far less work.
 */
export class PlainLines {
  readonly #patterns: Record<Reading["kind"], RegExp>;
  readonly #isCredible: (time: number) => boolean;

  /** For a site that keeps the style of its URLs. */
  constructor({ base, origin }: Site, isCredible: (time: number) => boolean) {
    const url = `(?=${escapeRegExp(base)})(${faultlessUrlsOn(origin)})`;
    this.#patterns = {
      text: new RegExp(`${url}\r?\n`, "y"),
      jsonl: new RegExp(`\\{"(?:loc|url)": ?"${url}"${FIELDS}\\}\r?\n`, "y"),
    };
    this.#isCredible = isCredible;
  }

  /** For bytes that are UTF-8. Undefined if they are better read whole. */
  sift({ bytes, reading }: BlockTask): Sifted | undefined {
    const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    const pattern = this.#patterns[reading.kind];
    const trial = buffer.toString("latin1", 0, TRIAL_BYTES).split("\n");
    if (!trial.some((line) => `${line}\n`.search(pattern) === 0)) return undefined;
    const entries: Sifted["entries"] = [];
    const restLines: number[] = [];
    let others = "";
    for (const text of textsOf(buffer))
      for (let at = 0; at < text.length; ) {
        pattern.lastIndex = at;
        const match = pattern.exec(text);
        const entry = match ? this.#entryOf(match) : undefined;
        const end = entry ? pattern.lastIndex : text.indexOf("\n", at) + 1;
        if (!entry) {
          restLines.push(entries.length);
          others += text.slice(at, end);
        }
        entries.push(entry);
        at = end;
      }
    const rest = unixLines(Buffer.from(others, "latin1").toString());
    // A lone carriage return ends a line too.
    if (countLineEnds(rest) !== restLines.length) return undefined;
    return { entries, rest: { text: rest.slice(0, -1), firstLine: 0, isOpenEnded: false }, restLines };
  }

  #entryOf(match: RegExpExecArray): PlainEntry | undefined {
    const loc = match[1] ?? "";
    const lastmod = match[2];
    const time = lastmod === undefined ? Number.NaN : dateTime(lastmod);
    if (loc.length > MAX_LOC_LENGTH || loc.length < MIN_LOC_LENGTH) return undefined;
    if (lastmod !== undefined && !this.#isCredible(time)) return undefined;
    const entry = new PlainEntry(loc, lastmod, time);
    if (match[3] !== undefined) entry.changefreq = spellChangefreq(match[3]);
    if (match[4] !== undefined) entry.priority = Number(match[4]);
    return entry;
  }
}
