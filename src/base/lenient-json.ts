import { tryJson } from "./json.js";

/** A `//` comment, or the fence of a block that was copied from a chat. */
export const JSON_REMARK = /^\s*(?:\/\/|```)/;

// Strings come first, so that nothing inside one is taken for a slip.
const STRING_OR_SLIP = /"[^"\\]*(?:\\.[^"\\]*)*"|\/\/.*|\bNaN\b|-?\bInfinity\b|,(?=\s*(?:\/\/.*\n\s*)?(?:[}\]]|$))/g;

function mend(found: string): string {
  if (found.startsWith('"')) return found;
  if (found.endsWith("Infinity") && !found.startsWith("//")) return `"${found}"`;
  return found === "NaN" ? "null" : "";
}

/**
 * `JSON.parse`, forgiving what can mean only one thing: `//` comments, a comma before a closing bracket, and the NaN
 * that Python writes for a missing value. Undefined if the text is still not JSON.
 * jsonc-parser reads neither NaN nor Infinity.
 */
export function parseJson(text: string): unknown {
  const strict = tryJson(text);
  return strict === undefined ? tryJson(text.replace(STRING_OR_SLIP, mend)) : strict;
}
