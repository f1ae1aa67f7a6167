import { decodePath } from "../base/address.js";
import { hashNumber } from "../base/hash.js";

/** Two hashes by which a page is found to repeat another at a different address. */
export interface Sketch {
  /** Of its text and its links as written, so the same wherever relative links would lead. */
  content: number;
  /** Of its letters alone, so the same for pages that differ only in their numbers. */
  wording: number;
}

/** An unclosed script, style or tag runs to the end, so that nothing is scanned twice. */
const MARKUP = /<(script|style)\b[\s\S]*?(?:<\/\1|$)|<[^>]*>?/gi;
const HREF = /^<a\s[^>]{0,1000}?href=["']?([^"'\s>]*)/i;
/** The bound keeps the stack of the expression small. */
const NOT_LETTERS = /\P{L}{1,1000}/gu;
const SAYS_MISSING = /\b404\b|(?:not|n't) (?:be )?(?:found|find|exist)|no such|nothing (?:at|here)/i;

export function sketchOf(html: string, url: string): Sketch {
  let links = "";
  const text = html.replace(MARKUP, (tag) => {
    links += ` ${HREF.exec(tag)?.[1] ?? ""}`;
    return "";
  });
  // An error page often repeats the address that was asked for.
  const content = SAYS_MISSING.test(text) ? withoutAddress(text + links, url) : text + links;
  return { content: hashNumber(content), wording: hashNumber(text.replace(NOT_LETTERS, "")) };
}

function withoutAddress(text: string, url: string): string {
  const { pathname, search } = new URL(url);
  const spellings = [pathname + search, pathname, decodePath(pathname)];
  return pathname === "/" ? text : spellings.reduce((rest, spelling) => rest.replaceAll(spelling, ""), text);
}
