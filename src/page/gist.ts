import { hashText } from "../base/hash.js";
import type { Markup } from "./markup.js";
import type { Page } from "./page.js";

/** A challenge, a maintenance page or a login form has less text than this. */
const MAX_LETTERS = 1500;
const ASCII_WORD = /[!-~]+/g;
/** Request ids, times and addresses differ each time that such a page is shown. */
const VARIES = /[\d/]/;

/** A hash of how a page's content starts, which is the same wherever one page stands in for others. */
export function gistOf({ html, texts, title, inContent }: Markup): Pick<Page, "gist" | "long"> {
  let wording = "";
  let letters = 0;
  for (let at = 0; at < texts.length && letters <= MAX_LETTERS; at += 3) {
    if (!inContent(texts[at + 2] ?? 0)) continue;
    const text = html.slice(texts[at], texts[at + 1]).trim();
    letters += text.length;
    // A login wall may keep each page's heading.
    if (!title.includes(text)) wording += ` ${text.slice(0, MAX_LETTERS)}`;
  }
  const steady = wording.replace(ASCII_WORD, (word) => (VARIES.test(word) ? "" : word)).replace(/\s+/g, "");
  const gist = hashText(steady).slice(0, 8);
  return letters > MAX_LETTERS ? { gist, long: true } : { gist };
}
