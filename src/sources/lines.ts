import { type Chunks, Decoder } from "../base/decode.js";
import { SitemapError } from "../base/error.js";
import { formatNumber } from "../base/wording.js";

/** The most characters of one line, row or JSON value. */
export const MAX_ROW_LENGTH = 32 * 1024 * 1024;

export const LINE_FEED = 10;

/** Whole lines, joined by `\n`, without the last one's end. */
export interface Block {
  text: string;
  firstLine: number;
  /** Whether it is a last line that has no end. */
  isOpenEnded: boolean;
}

export function rowTooLong(name: string, line: number, hint: string): SitemapError {
  const message = `${name}:${line}: a row is longer than ${formatNumber(MAX_ROW_LENGTH)} characters.`;
  return new SitemapError("limit", message, { hint });
}

/** Every line end as `\n`. Some Windows programs write CR CR LF. */
export function unixLines(text: string): string {
  return text.includes("\r") ? text.replace(/\r\r?\n|\r/g, "\n") : text;
}

export function countLineEnds(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** The same bytes in pieces that end with a line where they can. Each but the last gathers about `wanted()` at least. */
export async function* cutAtLineEnds(chunks: Chunks | Iterable<Uint8Array>, wanted = (): number => 0): Chunks {
  let held: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of chunks) {
      size += chunk.length;
      if (size < wanted()) {
        held.push(chunk);
        continue;
      }
      const end = chunk.lastIndexOf(LINE_FEED) + 1 || chunk.length;
      const piece = Buffer.concat([...held, chunk.subarray(0, end)]);
      [held, size] = [[chunk.subarray(end)], chunk.length - end];
      yield piece;
    }
  } catch (error) {
    // The reader is owed all that came before the damage.
    yield Buffer.concat(held);
    throw error;
  }
  yield Buffer.concat(held);
}

/** Text in pieces of any size, with every line end as `\n`. */
export type Text = AsyncIterable<string>;

export async function* textOf(chunks: Chunks, decoder = new Decoder()): Text {
  let held = "";
  for await (const chunk of chunks) {
    const text = held + (await decoder.write(chunk));
    // The next piece may start with the LF that belongs to these.
    held = text.endsWith("\r\r") ? "\r\r" : text.endsWith("\r") ? "\r" : "";
    yield unixLines(text.slice(0, text.length - held.length));
  }
  yield unixLines(held + (await decoder.end()));
}

/** `next` counts the lines. Whoever takes some out of the text adds them to it. */
export async function* blocksOf(text: Text, name: string, next = { line: 1 }): AsyncGenerator<Block> {
  let partial = "";
  for await (const piece of text) {
    const end = piece.lastIndexOf("\n");
    if (end < 0) {
      partial += piece;
      if (partial.length > MAX_ROW_LENGTH) throw rowTooLong(name, next.line, "Put each URL on a line of its own.");
      continue;
    }
    yield { text: partial + piece.slice(0, end), firstLine: next.line, isOpenEnded: false };
    partial = piece.slice(end + 1);
    next.line += countLineEnds(piece);
  }
  if (partial !== "") yield { text: partial, firstLine: next.line, isOpenEnded: true };
}
