import { SitemapError } from "../../base/error.js";
import { parseJson } from "../../base/lenient-json.js";
import { quote } from "../../base/wording.js";
import { MAX_ROW_LENGTH, rowTooLong, type Text } from "../lines.js";
import type { Rows, SourceContext } from "../source.js";
import { JsonEntries } from "./records.js";

const [LINE_END, SPACE, QUOTE, COMMA, SLASH, BACKSLASH, BACKTICK] = [10, 32, 34, 44, 47, 92, 96];
const [OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = [91, 93, 123, 125];

/** A JSON array of any length, or objects that follow each other as `jq` prints them. */
export function readJsonArray(input: Text, name: string, context: SourceContext): AsyncIterable<Rows> {
  async function* values(): AsyncGenerator<Rows> {
    const splitter = new ItemSplitter(name);
    for await (const text of input) yield splitter.write(text);
    yield splitter.end();
  }
  return new JsonEntries(name, context).of(values());
}

/**
 * Finds where each item starts and ends, and leaves what is inside it to `JSON.parse`. @streamparser/json knows no
 * lines, and stops at a comment, a trailing comma or NaN. With it, a build of 1M URLs also takes 1.3 times as long.
 */
class ItemSplitter {
  readonly #name: string;
  #line = 1;
  #inArray = false;
  /** The line on which the open item started, or 0 between items. */
  #itemLine = 0;
  /** The open item's text from earlier pieces. */
  #earlier = "";
  #depth = 0;
  #inString = false;
  #escaped = false;
  #inRemark = false;
  #previous = 0;

  constructor(name: string) {
    this.#name = name;
  }

  write(text: string): Rows {
    const batch: Required<Omit<Rows, "file">> = { rows: [], lines: [] };
    let start = 0;
    for (let at = 0; at < text.length; at++) {
      const char = text.charCodeAt(at);
      if (char === LINE_END) this.#line++;
      if (this.#isInRemark(char)) continue;
      if (this.#itemLine === 0) {
        if (this.#isBetweenItems(char)) continue;
        this.#itemLine = this.#line;
        start = at;
      }
      if (!this.#endsItem(char)) continue;
      const isBare = char !== QUOTE && char !== CLOSE_OBJECT && !/^[["{]/.test(this.#earlier || text.charAt(start));
      batch.rows.push(this.#parse(this.#earlier + text.slice(start, isBare ? at : at + 1)));
      batch.lines.push(this.#itemLine);
      this.#itemLine = 0;
      this.#earlier = "";
      if (isBare) this.#isBetweenItems(char);
    }
    if (this.#itemLine > 0) this.#earlier += text.slice(start);
    if (this.#earlier.length > MAX_ROW_LENGTH) {
      throw rowTooLong(this.#name, this.#itemLine, "Put the array at the top of the file, or use JSON Lines.");
    }
    return batch;
  }

  end(): Rows {
    if (this.#itemLine === 0 && !this.#inArray) return { rows: [] };
    const open = this.#itemLine > 0 ? `the item that starts on line ${this.#itemLine}` : "its array";
    throw new SitemapError("unreadable", `${this.#name}:${this.#line}: the JSON ends inside ${open}.`, {
      hint: "The file is cut short, or lacks a closing quote or bracket. Export it again.",
    });
  }

  /** From `//` or a code fence to the end of the line. A lone slash between items is passed over too. */
  #isInRemark(char: number): boolean {
    if (this.#inString) return false;
    const opens = char === this.#previous && (char === SLASH || char === BACKTICK);
    this.#previous = char;
    this.#inRemark = (this.#inRemark || opens) && char !== LINE_END;
    return this.#inRemark || (this.#itemLine === 0 && (char === SLASH || char === BACKTICK));
  }

  #isBetweenItems(char: number): boolean {
    if (char !== (this.#inArray ? CLOSE_ARRAY : OPEN_ARRAY)) return char <= SPACE || char === COMMA;
    this.#inArray = !this.#inArray;
    return true;
  }

  /** A bare item, such as `null`, ends only at the character after it. */
  #endsItem(char: number): boolean {
    if (this.#inString) {
      // No string holds a line end, so a lost quote is reported on its own line.
      if (char === LINE_END) return true;
      this.#inString = this.#escaped || char !== QUOTE;
      this.#escaped = !this.#escaped && char === BACKSLASH;
      return !this.#inString && this.#depth === 0;
    }
    if (char === QUOTE) this.#inString = true;
    else if (char === OPEN_ARRAY || char === OPEN_OBJECT) this.#depth++;
    else if (char === CLOSE_ARRAY || char === CLOSE_OBJECT) return this.#depth === 0 || --this.#depth === 0;
    return this.#depth === 0 && (char === COMMA || char === LINE_END);
  }

  #parse(json: string): unknown {
    const value = parseJson(json);
    if (value !== undefined) return value;
    const item = quote(json.trim().replace(/\s+/g, " "));
    throw new SitemapError("unreadable", `${this.#name}:${this.#itemLine}: ${item} is not valid JSON.`, {
      hint: "JSON needs double quotes around keys and text, and a comma between values.",
    });
  }
}
