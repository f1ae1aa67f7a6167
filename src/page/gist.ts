import { hashText } from "../base/hash.js";
import type { Markup } from "./markup.js";
import type { Page } from "./page.js";

/** A challenge, a maintenance page or a login form has less text than this. */
const MAX_LETTERS = 1500;
const ASCII_WORD = /[!-~]+/g;
/** Request ids, times and addresses differ each time that such a page is shown. */
const VARIES = /[\d/]/;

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
  const steady = wording.replace(ASCII_WORD, (word) => (VARIES.test(word) ? "" : word)).replace(/\s+/g, "");
  const gist = hashText(steady).slice(0, 8);
  return letters > MAX_LETTERS ? { gist, long: true } : { gist };
}
