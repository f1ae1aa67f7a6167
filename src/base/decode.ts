import { isAscii, isUtf8 } from "node:buffer";
import type { SnifferOptions } from "encoding-sniffer/sniffer";

export type Chunks = AsyncIterable<Uint8Array>;

/** Enough for an XML declaration. */
const HEAD_SIZE = 256;
/** Browsers honour a `<meta charset>` that comes late, by parsing the page again. */
const PAGE_HEAD_SIZE = 16 * 1024;
const OTHER_LABEL = /(?:charset|encoding)\s{0,9}=[\s"']{0,9}(?![\s"']|utf-?8)/i;
const WESTERN = "windows-1252";

/** How the bytes that are not UTF-8 were read. */
export interface Foreign {
  encoding: string;
  /** Whether nothing named it: no byte order mark, no label and not the user. */
  isAssumed: boolean;
  /** Where the first of them stands in the text. */
  at: number;
}

const viewOf = (bytes: Uint8Array): Buffer => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);

/** The decoder for what a byte order mark or a label names, else for the default. UTF-8 never needs to load it. */
async function libraryDecoder(head: Uint8Array, options: SnifferOptions): Promise<InstanceType<typeof TextDecoder>> {
  const { getEncoding } = await import("encoding-sniffer/sniffer");
  // Node's own decoder reads Windows-1252 as Latin-1, and lacks half of the Korean of Windows.
  const { TextDecoder } = await import("@exodus/bytes/encoding.js");
  const encoding = getEncoding(head, options);
  // Browsers refuse a few encodings, and so does the library.
  return new TextDecoder(encoding === "replacement" ? options.defaultEncoding : encoding);
}

/** The text of a list or a sitemap. What is UTF-8 is read so, whatever its label. */
export class Decoder {
  foreign: Foreign | undefined;
  readonly #chosen: string | undefined;
  #head: Buffer | undefined;
  #held: Uint8Array = new Uint8Array();
  #length = 0;
  #library: InstanceType<typeof TextDecoder> | undefined;

  /** `encoding` is for bytes with no mark or label that are not UTF-8. Default: Windows-1252. */
  constructor(encoding?: string) {
    this.#chosen = encoding;
  }

  async write(chunk: Uint8Array, last = false): Promise<string> {
    const all = this.#held.length > 0 ? Buffer.concat([this.#held, chunk]) : viewOf(chunk);
    const bytes = last ? all : all.subarray(0, endOfWholeCharacters(all));
    this.#held = all.subarray(bytes.length);
    if (bytes.length > 0) this.#head ??= bytes.subarray(0, HEAD_SIZE);
    const wide = this.#head && utf16Of(this.#head);
    if (this.#head && !this.#library && (wide || !isUtf8(bytes))) await this.#leaveUtf8(this.#head, bytes, wide);
    const text = this.#text(bytes, last).replace(/^\ufeff/, (mark) => (this.#length === 0 ? "" : mark));
    this.#length += text.length;
    return text;
  }

  end(chunk: Uint8Array = new Uint8Array()): Promise<string> {
    return this.write(chunk, true);
  }

  async #leaveUtf8(head: Buffer, bytes: Buffer, wide: string | undefined): Promise<void> {
    const start = wide ? 0 : head.findIndex((byte) => byte > 0x20);
    const named = await libraryDecoder(head.subarray(start), { defaultEncoding: wide ?? "utf-8" });
    const isNamed = named.encoding !== "utf-8";
    this.#library = isNamed ? named : await libraryDecoder(Buffer.of(), { defaultEncoding: this.#chosen ?? WESTERN });
    const at = wide ? 0 : this.#length + new TextDecoder().decode(bytes).indexOf("\ufffd");
    this.foreign = { encoding: this.#library.encoding, isAssumed: !isNamed && this.#chosen === undefined, at };
  }

  #text(bytes: Buffer, last: boolean): string {
    const library = this.#library;
    if (!library) return bytes.toString(isAscii(bytes) ? "latin1" : "utf8");
    if (library.encoding !== WESTERN) return library.decode(bytes, { stream: !last });
    // Files that were joined, or edited in two programs, hold UTF-8 too.
    return bytes.toString("latin1").replace(/[\x80-\xff]+/g, ({ length }, at: number) => {
      const run = bytes.subarray(at, at + length);
      return isUtf8(run) ? run.toString() : library.decode(run);
    });
  }
}

/** The text of a whole small file, or of a file's head. */
export function decodeBytes(bytes: Uint8Array): Promise<string> {
  return new Decoder().end(bytes);
}

/** A page's text as a browser reads it: by its byte order mark, else its Content-Type, else its own declaration. */
export async function decodeHtml(body: Uint8Array, contentType = ""): Promise<string> {
  const bytes = viewOf(body);
  // ISO-2022-JP and UTF-16 can consist of ASCII bytes, and mean something else by them.
  const isNarrow = !bytes.subarray(0, 2).includes(0);
  if (isNarrow && isAscii(bytes) && !bytes.includes(0x1b)) return bytes.toString("latin1");
  const labels = contentType + bytes.toString("latin1", 0, 1024);
  const defaultEncoding = isUtf8(bytes) ? "utf-8" : WESTERN;
  if (isNarrow && defaultEncoding === "utf-8" && !OTHER_LABEL.test(labels)) return `${bytes}`.replace(/^\ufeff/, "");
  const transportLayerEncodingLabel = /charset=["']?([\w:.-]+)/i.exec(contentType)?.[1];
  const options = { maxBytes: PAGE_HEAD_SIZE, transportLayerEncodingLabel, defaultEncoding };
  return (await libraryDecoder(bytes, options)).decode(bytes);
}

/** UTF-16 is also valid UTF-8. Without a byte order mark, it has a zero beside each of its first two letters. */
function utf16Of(head: Buffer): string | undefined {
  const start = head.toString("latin1", 0, 4);
  if (/^(?:[^\0]\0){2}/.test(start)) return "utf-16le";
  return /^(?:\0[^\0]){2}/.test(start) ? "utf-16be" : undefined;
}

/** Nothing of a chunk too short to hold a label, and never a part of a UTF-8 character. */
function endOfWholeCharacters(bytes: Buffer): number {
  const { length } = bytes;
  if (length < HEAD_SIZE) return 0;
  return [length - 1, length - 2, length - 3].find((at) => (bytes[at] ?? 0) >= 0xc0) ?? length;
}
