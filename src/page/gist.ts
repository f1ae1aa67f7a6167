import { hashText } from "../base/hash.js";
import { codeAt } from "../base/text.js";
import type { Markup } from "./markup.js";
import type { Page } from "./page.js";

/** A challenge, a maintenance page or a login form has less text than this. */
const MAX_LETTERS = 1500;
/** A word from its first digit or slash on. Request ids, times and addresses differ each time that a page is shown. */
const VARYING = /[/-9][!-~]*/g;

const isInWord = (code: number): boolean => code > 32 && code < 127;

/** A pattern for the whole word would be tried at every word, and not only at these few. */
function withoutVaryingWords(text: string): string {
  let [kept, from] = ["", 0];
  for (const { index, 0: rest } of text.matchAll(VARYING)) {
    let start = index;
    while (start > from && isInWord(codeAt(text, start - 1))) start--;
    kept += text.slice(from, start);
    from = index + rest.length;
  }
  return kept + text.slice(from);
}

/** A hash of how a page's content starts, which is the same wherever one page stands in for others. */
export function gistOf({ html, blocks, title, inContent }: Markup): Pick<Page, "gist" | "long"> {
  let wording = "";
  let letters = 0;
  for (const { start, end, regions } of blocks.pieces) {
    if (letters > MAX_LETTERS) break;
    if (!inContent(regions)) continue;
    const text = html.slice(start, end).trim();
    letters += text.length;
    // A login wall may keep each page's heading.
    if (!title.includes(text)) wording += ` ${text.slice(0, MAX_LETTERS)}`;
  }
  const gist = hashText(withoutVaryingWords(wording).replace(/\s{2,}|[^\S ]/g, " ")).slice(0, 8);
  return letters > MAX_LETTERS ? { gist, long: true } : { gist };
}
