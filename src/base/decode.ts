import { isAscii, isUtf8 } from "node:buffer";
import { TextDecoder } from "node:util";

export type Chunks = AsyncIterable<Uint8Array>;

/** This many bytes are always in view ahead: enough for an XML declaration, and to see whether its label is true. */
const LOOK_AHEAD = 256;
const MARK = /^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)/;
const XML_LABEL = /^\s*<\?xml\s[^>]*?encoding\s*=\s*["']([\w.:-]+)["']/;
/** Over bytes read as Latin-1: what has the shape of one UTF-8 character, or else one stray byte. */
const BEYOND_ASCII = /[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3}|[\x80-\xff]/g;

/**
 * Turns bytes into text, however they are cut into chunks. UTF-8 is read as UTF-8, whatever its label. Other bytes are
 * read as the label of an XML declaration says, or else as Windows-1252.
 */
export class Decoder {
  /** Final once all is decoded. */
  encoding = "utf-8";
  /** Whether a byte order mark was found. It is not part of the text. */
  bom = false;
  /** Where the first character that was not UTF-8 stands in the text, if any. */
  foreignAt: number | undefined;
  #ahead: Uint8Array = new Uint8Array();
  #length = 0;
  #started = false;
  /** For UTF-16 or a label. It is dropped if the first bytes beyond ASCII prove the label false. */
  #named: TextDecoder | undefined;

  write(chunk: Uint8Array): string {
    const bytes = Buffer.concat([this.#ahead, chunk]);
    return this.#decode(bytes, cutBefore(bytes, bytes.length - LOOK_AHEAD));
  }

  end(chunk: Uint8Array = new Uint8Array()): string {
    const bytes = Buffer.concat([this.#ahead, chunk]);
    return this.#decode(bytes, bytes.length) + (this.#named?.decode() ?? "");
  }

  #decode(bytes: Buffer, end: number): string {
    const start = this.#started || end === 0 ? 0 : this.#readHead(bytes.toString("latin1", 0, LOOK_AHEAD));
    const ready = bytes.subarray(start, end);
    this.#ahead = bytes.subarray(start + ready.length);
    if (this.#named && this.foreignAt === undefined && !isAscii(ready)) this.#testLabel(this.#named, bytes);
    const text = this.#text(ready);
    this.#length += text.length;
    return text;
  }

  #text(bytes: Buffer): string {
    if (this.#named && this.foreignAt !== undefined) return this.#named.decode(bytes, { stream: true });
    if (isUtf8(bytes)) return bytes.toString(isAscii(bytes) ? "latin1" : "utf8");
    // Without `stream`, Node 20 reads Windows-1252 as Latin-1.
    const windows1252 = new TextDecoder("windows-1252").decode(bytes, { stream: true });
    this.encoding = "windows-1252";
    // Files that were joined, or edited in two programs, hold both encodings.
    return bytes.toString("latin1").replace(BEYOND_ASCII, ({ length }, at: number) => {
      if (length > 1 && isUtf8(bytes.subarray(at, at + length))) return bytes.toString("utf8", at, at + length);
      this.foreignAt ??= this.#length + bytes.toString("utf8", 0, at).length;
      return windows1252.slice(at, at + length);
    });
  }

  /** Gives the length of the byte order mark. */
  #readHead(head: string): number {
    const mark = MARK.exec(head)?.[0] ?? "";
    const wide = mark.length === 3 ? undefined : utf16Of(head);
    this.#started = true;
    this.bom = mark !== "";
    this.#named = wide ? new TextDecoder(wide, { ignoreBOM: true }) : legacyDecoder(XML_LABEL.exec(head)?.[1]);
    if (wide) [this.encoding, this.foreignAt] = [wide, 0];
    return mark.length;
  }

  #testLabel({ encoding }: TextDecoder, bytes: Buffer): void {
    const first = bytes.findIndex((byte) => byte > 0x7f);
    if (isUtf8(bytes.subarray(first, cutBefore(bytes, first + LOOK_AHEAD)))) this.#named = undefined;
    else [this.encoding, this.foreignAt] = [encoding, this.#length + first];
  }
}

/** The text of a whole small file, or of a file's head. */
export function decodeBytes(bytes: Uint8Array): string {
  return new Decoder().end(bytes);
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
function legacyDecoder(label = "utf-8"): TextDecoder | undefined {
  try {
    const decoder = new TextDecoder(label);
    return decoder.encoding.startsWith("utf-") ? undefined : decoder;
  } catch {
    return undefined;
  }
}

/** An offset at or just before `end` that splits no UTF-8 character. */
function cutBefore(bytes: Buffer, end: number): number {
  if (end <= 0 || end > bytes.length) return Math.max(end, 0);
  return [end - 1, end - 2, end - 3].find((at) => (bytes[at] ?? 0) >= 0xc0) ?? end;
}
