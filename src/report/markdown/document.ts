import { formatNumber, printable } from "../../base/wording.js";

/** GitHub drops a summary of more than 1 MiB, and that of a step may hold a build and an audit. */
const MAX_LIST_BYTES = 450_000;
const MAX_LINE_LENGTH = 2000;
/** A word to which neither Markdown nor GitHub, with its links, mentions, emoji and maths, gives a meaning. */
const PLAIN_WORD = /^(?!.*(?:www\.|gh-\d))[\p{L}\p{M}\p{N},.;'"()%…→-]*$/iu;
const AROUND_WORD = /^(["(]*)(.*?)([")]*[.,;:?]?)$/s;

export function code(text: string): string {
  // In a CI log, GitHub would obey `##[command]`.
  const safe = printable(text).replaceAll("##[", "#\\u0023[");
  const fence = "`".repeat(Math.max(0, ...(safe.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return fence.length > 1 ? `${fence} ${safe} ${fence}` : fence + safe + fence;
}

/** A sentence that may hold a site's text. Each word that could be markup is set as code, where nothing is. */
export function prose(text: string): string {
  const short = text.length > MAX_LINE_LENGTH ? `${text.slice(0, MAX_LINE_LENGTH)}…` : text;
  const words = printable(short).trim().split(/ +/);
  return words
    .map((word, index) => {
      const [, before, core = "", after] = AROUND_WORD.exec(word) ?? [];
      // At the start of a line, these would begin a list or a rule.
      if (index === 0 && /^(?:-+|\d+[.)])$/.test(word)) return code(word);
      if (core.startsWith("--")) return before + code(core) + after;
      return PLAIN_WORD.test(core) ? word : before + code(core) + after;
    })
    .join(" ");
}

/** Bullets, as Markdown. `total` counts those that were not kept too. */
export interface List {
  items: Iterable<string>;
  total?: number;
}

/** Markdown as it is, a list, or nothing. */
export type Block = string | List | false | undefined;

/** The blocks that a reader opens with a click. */
export function folded(title: string, list: List): Block[] {
  return [`<details><summary>${title}</summary>`, list, "</details>"];
}

/** The lists share the room that GitHub gives, so that a long one hides no other. */
export function* document(blocks: Block[]): Generator<string> {
  let room = MAX_LIST_BYTES;
  let lists = blocks.filter((block) => typeof block === "object").length;
  for (const block of blocks) {
    if (typeof block === "string") yield `${block}\n\n`;
    if (typeof block !== "object") continue;
    const floor = room - room / lists--;
    let [shown, all] = [0, 0];
    for (const item of block.items) {
      const line = `- ${item}\n`;
      if (all++ > shown || room - Buffer.byteLength(line) < floor) continue;
      room -= Buffer.byteLength(line);
      shown++;
      yield line;
    }
    const more = (block.total ?? all) - shown;
    if (more > 0) yield `- … and ${formatNumber(more)} more\n`;
    if (shown + more > 0) yield "\n";
  }
}
