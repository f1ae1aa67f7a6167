import { quote } from "../base/wording.js";
import type { FormatParser, ParserOutput } from "./parser.js";
import { Row } from "./row.js";

/** Reads a text sitemap: one URL on each line. */
export class TextParser implements FormatParser {
  keepFrom = 0;
  readonly tokenEnd = /\n/;
  readonly #output: ParserOutput;

  constructor(output: ParserOutput) {
    this.#output = output;
  }

  scan(cut: boolean): void {
    const { text, base, limit, last } = this.#output.window;
    let start = this.keepFrom - base;
    while (start < limit) {
      let end = text.indexOf("\n", start);
      // The last line of a file that was cut may be half a URL.
      if (end < 0 && last && !cut) end = text.length;
      if (end < 0 || end > limit) break;
      const line = text.slice(start, end);
      const loc = line.trim();
      if (loc !== "") this.#take(base + start + line.indexOf(loc.charAt(0)), loc);
      start = Math.min(end + 1, text.length);
    }
    this.keepFrom = base + start;
  }

  #take(at: number, loc: string): void {
    if (loc.charAt(0) !== "#") {
      this.#output.rows.push(new Row(at, loc));
      return;
    }
    const message = `${quote(loc)} is a comment, and a text sitemap may hold nothing but URLs.`;
    this.#output.report("loc-invalid", at, { field: "loc", value: loc, message, hint: "Remove the line." });
  }
}
