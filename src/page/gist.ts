import { hashText } from "../base/hash.js";
import type { Markup } from "./markup.js";
import type { Page } from "./page.js";

/** A challenge, a maintenance page or a login form has less text than this. */
const MAX_LETTERS = 1500;
/** A word with a digit or a slash. Request ids, times and addresses differ each time that such a page is shown. */
const VARYING_WORD = /(?<![!-~])[!-.:-~]*[/-9][!-~]*/g;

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
  const gist = hashText(wording.replace(VARYING_WORD, "").replace(/\s{2,}|[^\S ]/g, " ")).slice(0, 8);
  return letters > MAX_LETTERS ? { gist, long: true } : { gist };
}
