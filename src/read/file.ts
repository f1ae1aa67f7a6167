import { type Chunks, Decoder, decodeBytes } from "../base/decode.js";
import { SitemapError } from "../base/error.js";
import { MAX_BYTES } from "../protocol/limits.js";
import type { Delivery } from "./arrival.js";
import { GzipError, limited, openBytes, type StoredBytes } from "./bytes.js";
import { assumedEncoding, BEYOND_ASCII } from "./encoding.js";
import { LimitReached, type ReadFault } from "./fault.js";
import { type FormatParser, ParserOutput } from "./parser.js";
import type { Row } from "./row.js";
import { type Format, SNIFF_LENGTH, type Sniffed, sniff } from "./sniff.js";
import { TextParser } from "./text.js";
import type { TextWindow } from "./window.js";
import { XmlParser } from "./xml/document.js";

/** The most that is read of a gzipped or remote file. It is far above the protocol's limit, so as to diagnose that. */
export const MAX_INFLATED_BYTES = 256 * 1024 * 1024;

const GROWTH = 8;

export const GZIPPED_TWICE = {
  message: "The file is gzipped twice.",
  hint: "Compress it once: crawlers inflate it once.",
};

/** One file that is being read. */
export interface InputFile {
  /** Its path or URL, for messages. */
  name: string;
  /** Its public address, if that is known. */
  address?: string | undefined;
  /** The URL under which robots.txt or an index names it, before any redirect. */
  listedAs?: string | undefined;
  /** For a local file. */
  path?: string | undefined;
  /** The index that lists it. */
  parent?: InputFile | undefined;
  /** For a remote file. */
  delivery?: Delivery | undefined;
  /** What to report if it is no sitemap, where the reply showed more than its text does. */
  standIn?: ReadFault | undefined;
  format: Format;
  /** Inflated bytes so far. */
  bytes: number;
  /** Whether it has the namespace of 2005. */
  legacy: boolean;
  /** For our own index: says that the other systems' sitemaps in it were not read. */
  unread?: string;
  /** Set by a reader that needs no rows for the records that match, and finds them as a row's `followers`. */
  plain?: RegExp | undefined;
}

/** What one stretch of a file gave. `window` turns the offsets of its rows into lines and columns. */
export interface FileBatch {
  file: InputFile;
  rows: Row[];
  faults: ReadFault[];
  window: TextWindow;
}

/** Turns the text of one file, given in pieces of any size, into batches. */
export class FileParser {
  /** True once nothing more will be read. */
  done = false;
  readonly #file: InputFile;
  readonly #output: ParserOutput;
  readonly #parser: FormatParser | undefined;
  #pending: string[] = [];
  #pendingLength = 0;
  #return = "";

  /** With `detailed`, every row of XML keeps its elements, as repairs need. */
  constructor(file: InputFile, sniffed: Sniffed, detailed = false) {
    this.#file = file;
    this.#output = new ParserOutput(file.name);
    file.format = sniffed.format;
    if (sniffed.format === "unknown")
      this.#output.faults.push({
        rule: "not-a-sitemap",
        file: file.name,
        line: 1,
        column: 1,
        ...sniffed.detail,
        ...file.standIn,
      });
    else
      this.#parser =
        sniffed.format === "text" ? new TextParser(this.#output) : new XmlParser(this.#output, sniffed, !detailed);
  }

  /** Gives a batch, unless it waits for more text. */
  write(text: string): FileBatch | undefined {
    this.#add(text);
    const held = this.#output.window.end - (this.#parser?.keepFrom ?? 0);
    // A long token is scanned again only when its text has grown severalfold, which keeps time and garbage linear.
    const awaited = (held * GROWTH > MAX_BYTES / 2 ? MAX_BYTES + 1 : held * GROWTH) - held;
    return this.#pendingLength < awaited ? undefined : this.#scan(false, false);
  }

  end(text: string, cut = false): FileBatch {
    this.#add(text, true);
    return this.#scan(true, cut);
  }

  /** A lone carriage return ends a line too. Only the next piece can tell whether one at the end is alone. */
  #add(text: string, last = false): void {
    const all = this.#return + text;
    this.#return = !last && all.endsWith("\r") ? "\r" : "";
    const piece = all.slice(0, all.length - this.#return.length);
    this.#pending.push(piece.includes("\r") ? piece.replace(/\r(?!\n)/g, "\n") : piece);
    this.#pendingLength += piece.length;
  }

  /** Whether the open token passes the limit with no end in sight, which spares joining 50 MB to find that out. */
  #isEndless(): boolean {
    const { window } = this.#output;
    const parser = this.#parser;
    if (!parser || window.end + this.#pendingLength - parser.keepFrom <= MAX_BYTES) return false;
    return ![window.text.slice(window.limit), ...this.#pending].some((piece) => parser.tokenEnd.test(piece));
  }

  #scan(last: boolean, cut: boolean): FileBatch {
    const output = this.#output;
    const parser = this.#parser;
    const isEndless = this.#isEndless();
    if (!isEndless) output.window = output.window.next(parser?.keepFrom ?? 0, this.#pending, last);
    [this.#pending, this.#pendingLength] = [[], 0];
    this.done = last || !parser;
    output.plain = this.#file.plain;
    try {
      parser?.scan(cut);
      if (parser && (isEndless || output.window.end - parser.keepFrom > MAX_BYTES)) {
        throw new LimitReached(parser.keepFrom, "One entry, comment or piece of text is longer than 50 MB.");
      }
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      const hint = "No sitemap needs that. The rest of the file was not read.";
      output.report("too-large", error.at, { message: error.message, hint, loses: true });
      this.done = true;
    }
    const { rows, window } = output;
    const faults = output.takeFaults(this.done);
    output.rows = [];
    this.#file.legacy = output.legacy;
    return { file: this.#file, rows, faults, window };
  }
}

export function newFile(known: Omit<InputFile, "format" | "bytes" | "legacy">): InputFile {
  return { ...known, format: "unknown", bytes: 0, legacy: false };
}

/** The format that the first bytes show, gzipped or not. */
export async function formatOf(stored: Chunks, name: string): Promise<Format> {
  const { head, close } = await openBytes(stored, { name });
  await close();
  return sniff(await decodeBytes(head)).format;
}

/**
 * Reads one file, gzipped or not, and gives at least one batch.
 * Damage is a fault, and only a failure to get the bytes is thrown.
 */
export async function* readFile(file: InputFile, stored: StoredBytes, encoding?: string): AsyncGenerator<FileBatch> {
  const decoder = new Decoder(encoding);
  const withEncodingFault = encodingWatch(decoder);
  let parser: FileParser | undefined;
  let head = "";
  let stop: ReadFault | undefined;
  const faults: ReadFault[] = [];
  try {
    const { chunks, gzipLayers = 0 } =
      stored.gzipLayers === undefined ? await openBytes(stored.chunks, { name: file.name, headSize: 2 }) : stored;
    if (gzipLayers > 1) faults.push({ rule: "compression", file: file.name, ...GZIPPED_TWICE });
    // A plain file on disk is as large as it looks, and takes no memory.
    const isBounded = gzipLayers === 0 && file.path !== undefined;
    for await (const chunk of isBounded ? chunks : limited(chunks, MAX_INFLATED_BYTES, file.name)) {
      file.bytes += chunk.length;
      head += await decoder.write(chunk);
      if (!parser && head.length < SNIFF_LENGTH) continue;
      parser ??= new FileParser(file, sniff(head));
      const batch = parser.write(head);
      head = "";
      if (batch) yield withEncodingFault(batch, parser.done);
      if (parser.done) return;
    }
  } catch (error) {
    stop = faultOf(error, file);
  }
  head += await decoder.end();
  parser ??= new FileParser(file, sniff(head));
  const batch = withEncodingFault(parser.end(head, stop !== undefined), true);
  // Text that breaks off before it shows its format says nothing about the file.
  if (stop) batch.faults = file.format === "unknown" ? [stop] : [...batch.faults, stop];
  batch.faults.push(...faults);
  yield batch;
}

/** The fault for a failure that lies in the file itself. Any other is thrown again. */
function faultOf(error: unknown, { name }: InputFile): ReadFault {
  if (!(error instanceof GzipError || (error instanceof SitemapError && error.code === "limit"))) throw error;
  const rule = error instanceof GzipError ? "compression" : "too-large";
  return { rule, file: name, message: error.message, hint: error.hint, loses: true };
}

/** Reports the first character of a sitemap that was not UTF-8, once its place is in view. */
function encodingWatch(decoder: Decoder): (batch: FileBatch, last: boolean) => FileBatch {
  let isLabelled = false;
  let isReported = false;
  return (batch, last) => {
    const { foreign } = decoder;
    const { window, file, rows, faults } = batch;
    isLabelled ||= faults.some(({ rule }) => rule === "encoding");
    if (isReported || !foreign || file.format === "unknown") return batch;
    const { at, encoding, isAssumed } = foreign;
    if (at >= window.base + window.limit && !(last && at <= window.end)) return batch;
    isReported = true;
    // The label's own finding has said it.
    if (isLabelled && !isAssumed) return batch;
    const message = `The bytes here are not UTF-8. They were read as ${encoding}.`;
    const fault: ReadFault = isAssumed
      ? assumedEncoding(rows.find((row) => row.at + row.loc.length >= at && BEYOND_ASCII.test(row.loc))?.loc)
      : { rule: "encoding", value: encoding, message, hint: "Save the file as UTF-8." };
    faults.push({ ...fault, file: file.name, ...window.spot(at) });
    return batch;
  };
}
