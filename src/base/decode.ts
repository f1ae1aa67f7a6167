import { isAscii, isUtf8 } from "node:buffer";

export type Chunks = AsyncIterable<Uint8Array>;

const NOTHING: Buffer = Buffer.alloc(0);
/** Enough for an XML declaration, and to tell UTF-16 from its zero bytes. */
const HEAD_SIZE = 256;
/** How many bytes, from the first that is not ASCII, show whether a label is true. */
const SAMPLE_SIZE = 256;
/** Bytes that are told to be ASCII, or not, at once. */
const STRETCH_SIZE = 1024;

// Bytes 80 to 9F. The rest of Windows-1252 is Latin-1. Node 20's TextDecoder gets these wrong.
const WINDOWS_1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";
// Over bytes read as Latin-1: a run of well-formed UTF-8 sequences, or else one stray byte.
const SEQUENCES_OR_STRAY =
  /((?:[\xc2-\xdf][\x80-\xbf]|(?:\xe0[\xa0-\xbf]|[\xe1-\xec\xee\xef][\x80-\xbf]|\xed[\x80-\x9f])[\x80-\xbf]|(?:\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf]{2}){1,1000})|[\x80-\xff]/g;
const XML_LABEL = /^\s*<\?xml\s[^>]*?encoding\s*=\s*["']([\w.:-]+)["']/;

/**
 * Turns bytes into text, and tells their encoding from the bytes themselves. The result does not depend on how they
 * are cut into chunks. What is valid UTF-8 is read as UTF-8, and any other byte as Windows-1252, however late it
 * comes. The label of an XML declaration is believed only when the bytes are not UTF-8.
 */
export class Decoder {
  /** `utf-8`, `utf-16le`, `utf-16be`, `windows-1252`, or what a true label names. Final once all is decoded. */
  encoding = "utf-8";
  /** Whether a byte order mark was found. It is not part of the text. */
  bom = false;
  /** Where the first character that was not UTF-8 stands in the text, if any. */
  foreignAt: number | undefined;
  /** Whether valid UTF-8 beyond ASCII was found. With `foreignAt`, the file mixes two encodings. */
  hasUtf8 = false;
  #pending = NOTHING;
  #length = 0;
  #started = false;
  /** For the declared encoding, until the bytes have shown whether it is true. */
  #labelled: InstanceType<typeof TextDecoder> | undefined;
  #convert: ((bytes: Buffer, last: boolean) => string) | undefined;

  write(chunk: Uint8Array): string {
    return this.#decode(chunk, false);
  }

  end(chunk: Uint8Array = NOTHING): string {
    return this.#decode(chunk, true);
  }

  #decode(chunk: Uint8Array, last: boolean): string {
    const view = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
    let bytes = this.#pending.length === 0 ? view : Buffer.concat([this.#pending, view]);
    this.#pending = NOTHING;
    if (!this.#started) {
      if (bytes.length < HEAD_SIZE && !last) return this.#hold(bytes, 0).toString();
      bytes = this.#start(bytes);
    }
    const text = this.#text(bytes, last);
    this.#length += text.length;
    return text;
  }

  #text(bytes: Buffer, last: boolean): string {
    if (this.#convert) return this.#convert(bytes, last);
    if (isAscii(bytes)) return bytes.toString("latin1");
    if (this.#labelled) return this.#testLabel(this.#labelled, bytes, last);
    const whole = last ? bytes : this.#hold(bytes, endOfWholeCharacters(bytes));
    if (!isUtf8(whole)) return this.#mend(whole);
    const text = fromUtf8(whole);
    this.hasUtf8 ||= text.length < whole.length;
    return text;
  }

  /** Keeps the bytes from `at` for the next call, and gives those before. */
  #hold(bytes: Buffer, at: number): Buffer {
    this.#pending = Buffer.from(bytes.subarray(at));
    return bytes.subarray(0, at);
  }

  #start(bytes: Buffer): Buffer {
    this.#started = true;
    const head = bytes.toString("latin1", 0, HEAD_SIZE);
    const mark = /^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)/.exec(head)?.[0] ?? "";
    const wide = mark.length === 3 ? undefined : utf16Of(head);
    this.bom = mark !== "";
    if (wide) {
      this.#switchTo(new TextDecoder(wide, { ignoreBOM: true }), 0);
    } else if (!this.bom) {
      this.#labelled = legacyDecoder(XML_LABEL.exec(head)?.[1]);
    }
    return bytes.subarray(mark.length);
  }

  #switchTo(decoder: InstanceType<typeof TextDecoder>, at: number): void {
    this.encoding = decoder.encoding;
    this.foreignAt = at;
    this.#convert =
      decoder.encoding === "windows-1252"
        ? (bytes) => fromWindows1252(bytes.toString("latin1"))
        : (bytes, last) => decoder.decode(bytes, { stream: !last });
  }

  #testLabel(labelled: InstanceType<typeof TextDecoder>, bytes: Buffer, last: boolean): string {
    const first = bytes.findIndex((byte) => byte > 0x7f);
    if (bytes.length < first + SAMPLE_SIZE && !last) return this.#hold(bytes, first).toString("latin1");
    const sample = bytes.subarray(first, first + SAMPLE_SIZE);
    this.#labelled = undefined;
    const whole = sample.length < SAMPLE_SIZE ? sample : sample.subarray(0, endOfWholeCharacters(sample));
    if (!isUtf8(whole)) this.#switchTo(labelled, this.#length + first);
    return this.#text(bytes, last);
  }

  #mend(bytes: Buffer): string {
    let shrunk = 0;
    return bytes.toString("latin1").replace(SEQUENCES_OR_STRAY, (found, sequences: string | undefined, at: number) => {
      if (sequences === undefined) {
        this.encoding = "windows-1252";
        this.foreignAt ??= this.#length + at - shrunk;
        return fromWindows1252(found);
      }
      const text = bytes.toString("utf8", at, at + found.length);
      this.hasUtf8 = true;
      shrunk += found.length - text.length;
      return text;
    });
  }
}

/** The text of a stream, in pieces that are never empty. Pass a decoder to learn from it what was found. */
export async function* decodeChunks(chunks: Chunks, decoder: Decoder = new Decoder()): AsyncGenerator<string> {
  for await (const chunk of chunks) {
    const text = decoder.write(chunk);
    if (text !== "") yield text;
  }
  const rest = decoder.end();
  if (rest !== "") yield rest;
}

/** The text of a whole small file, or of a file's head. */
export function decodeBytes(bytes: Uint8Array): string {
  return new Decoder().end(bytes);
}

/** V8 decodes UTF-8 many times slower than ASCII, and in a list of URLs an accent is the exception. */
function fromUtf8(bytes: Buffer): string {
  const isAsciiAt = (at: number): boolean => isAscii(bytes.subarray(at, at + STRETCH_SIZE));
  let text = "";
  for (let start = 0, end = 0, plain = isAsciiAt(0); start < bytes.length; start = end, plain = !plain) {
    do end += STRETCH_SIZE;
    while (end < bytes.length && isAsciiAt(end) === plain);
    text += bytes.toString(plain ? "latin1" : "utf8", start, end);
  }
  return text;
}

function fromWindows1252(latin1: string): string {
  return latin1.replace(/[\x80-\x9f]/g, (char) => WINDOWS_1252.charAt(char.charCodeAt(0) - 0x80));
}

/** Without a byte order mark, UTF-16 shows in the zero byte beside each ASCII character. */
function utf16Of(head: string): "utf-16le" | "utf-16be" | undefined {
  if (head.startsWith("\xff\xfe")) return "utf-16le";
  if (head.startsWith("\xfe\xff")) return "utf-16be";
  const zerosAt = (parity: number): number => [...head].filter((char, at) => char === "\0" && at % 2 === parity).length;
  const [even, odd] = [zerosAt(0), zerosAt(1)];
  if (Math.max(even, odd) * 5 < head.length || Math.min(even, odd) * 8 >= Math.max(even, odd)) return undefined;
  return odd > even ? "utf-16le" : "utf-16be";
}

/** A decoder for a label that names a known encoding other than Unicode's own. */
function legacyDecoder(label: string | undefined): InstanceType<typeof TextDecoder> | undefined {
  if (label === undefined || /^utf-?8$/i.test(label)) return undefined;
  try {
    const decoder = new TextDecoder(label);
    return decoder.encoding.startsWith("utf-") ? undefined : decoder;
  } catch {
    return undefined;
  }
}

/** Where the bytes end, less a UTF-8 sequence that the next chunk may complete. */
function endOfWholeCharacters(bytes: Buffer): number {
  for (let back = 1; back <= 3; back++) {
    const byte = bytes[bytes.length - back] ?? 0;
    if (byte < 0x80) break;
    if (byte >= 0xc0) return back < Math.clz32(~byte << 24) ? bytes.length - back : bytes.length;
  }
  return bytes.length;
}
