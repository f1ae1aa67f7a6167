import { endianness } from "node:os";

const IS_BIG_ENDIAN = endianness() === "BE";
/** Room for most pages. A larger one gets room of its own, which is not kept. */
const SHARED_UNITS = 1 << 19;

let shared: Uint16Array | undefined;

/**
 * A page's UTF-16 code units, valid until another page's are asked for. V8 keeps strings in many forms and looks at the
 * form for each character, so loops over these run faster and compile sooner.
 */
export function codeUnitsOf(html: string): Uint16Array {
  shared ??= new Uint16Array(SHARED_UNITS);
  const units = html.length <= SHARED_UNITS ? shared.subarray(0, html.length) : new Uint16Array(html.length);
  const bytes = Buffer.from(units.buffer, 0, units.byteLength);
  bytes.write(html, "utf16le");
  if (IS_BIG_ENDIAN) bytes.swap16();
  return units;
}
