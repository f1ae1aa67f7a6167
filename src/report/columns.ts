import { printable } from "../base/wording.js";

const ZERO_WIDTH = /[\p{Mn}\p{Me}\p{Cf}]/u;
// Hangul, CJK, kana, full-width forms and emoji.
const DOUBLE_WIDTH =
  /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60\u{20000}-\u{3fffd}\p{Emoji_Presentation}]/u;

/** The terminal columns that a text fills. */
function widthOf(text: string): number {
  let width = 0;
  for (const char of text) width += ZERO_WIDTH.test(char) ? 0 : DOUBLE_WIDTH.test(char) ? 2 : 1;
  return width;
}

/** Breaks a text at spaces. A longer word keeps its own line whole, so that a URL can still be clicked. */
export function wrap(text: string, width: number): string[] {
  if (text.length * 2 <= width) return [text];
  const [first = "", ...words] = text.split(" ");
  const lines: string[] = [];
  let line = first;
  for (const word of words) {
    if (widthOf(line) + 1 + widthOf(word) <= width) line += ` ${word}`;
    else {
      lines.push(line);
      line = word;
    }
  }
  return [...lines, line];
}

/** As many of the characters as fit, with an ellipsis after them if some do not. */
function fitting(chars: string[], width: number): string[] {
  if (widthOf(chars.join("")) <= width) return chars;
  let used = 0;
  const kept = chars.filter((char) => {
    used += widthOf(char);
    return used < width;
  });
  return [...kept, "…"];
}

/** The part of an excerpt around its column that fits the width, and how many columns stand before that place. */
export function cropExcerpt(text: string, column: number, width: number): { code: string; offset: number } {
  const show = (piece: string): string[] => [...printable(piece.replaceAll("\t", " "))];
  const before = show(text.slice(0, column - 1).trimStart());
  const after = show(text.slice(column - 1).trimEnd());
  const room = Math.max(Math.floor(width / 3), width - widthOf(after.join("")));
  const left = fitting(before.reverse(), room).reverse().join("");
  const offset = widthOf(left);
  return { code: left + fitting(after, width - offset).join(""), offset };
}

/** The lines of a table, whose cells are padded to the width of their column. */
export function aligned(table: string[][]): string[] {
  const rows = table.map((cells) => cells.map(printable));
  const widths = (rows[0] ?? []).map((_, at) => Math.max(...rows.map((cells) => widthOf(cells[at] ?? ""))));
  const padded = (cell: string, at: number): string => cell + " ".repeat((widths[at] ?? 0) - widthOf(cell));
  return rows.map((cells) => cells.map(padded).join("  ").trimEnd());
}
