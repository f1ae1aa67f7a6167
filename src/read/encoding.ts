import { quote } from "../base/wording.js";
import type { Fault } from "../findings/log.js";

export const BEYOND_ASCII = /[^\0-\x7f]/;

/** For a file that was read in an encoding that nothing named. `url` is one whose spelling depends on that. */
export function assumedEncoding(url: string | undefined): Fault {
  const example = url === undefined ? "" : `, which gives ${quote(url)}`;
  return {
    rule: "encoding",
    value: "windows-1252",
    url,
    message: `The file is not UTF-8, and was assumed to be Windows-1252${example}.`,
    hint: "Save it as UTF-8, or name its encoding with --encoding, as in --encoding windows-1252, windows-1251 or shift_jis.",
  };
}
