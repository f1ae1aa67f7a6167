import { isAscii, isUtf8 } from "node:buffer";

/** Browsers honour a `<meta charset>` that comes late, by parsing the page again. */
const SNIFFED_BYTES = 16 * 1024;
const OTHER_THAN_UTF8 = /(?:charset|encoding)\s{0,9}=[\s"']{0,9}(?![\s"']|utf-?8)/i;
const ESCAPE = 0x1b;

/** A page's text, by its byte order mark, else its Content-Type, else its own declaration, else its bytes. */
export async function decodeHtml(body: Uint8Array, contentType = ""): Promise<string> {
  const bytes = Buffer.from(body.buffer, body.byteOffset, body.byteLength);
  // ISO-2022-JP and UTF-16 can consist of ASCII bytes, and mean something else by them.
  if (isAscii(bytes) && !bytes.includes(ESCAPE) && !bytes.subarray(0, 2).includes(0)) return bytes.toString("latin1");
  const validUtf8 = isUtf8(bytes);
  const declarations = contentType + bytes.toString("latin1", 0, 1024);
  if (validUtf8 && !OTHER_THAN_UTF8.test(declarations) && !bytes.subarray(0, 2).includes(0)) {
    return bytes.toString("utf8", declarations.startsWith("\xef\xbb\xbf", contentType.length) ? 3 : 0);
  }
  const { decodeBuffer } = await import("encoding-sniffer");
  return decodeBuffer(bytes, {
    maxBytes: SNIFFED_BYTES,
    transportLayerEncodingLabel: /charset=["']?([\w:.-]+)/i.exec(contentType)?.[1],
    defaultEncoding: validUtf8 ? "utf-8" : "windows-1252",
  });
}
