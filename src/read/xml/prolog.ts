import { quote } from "../../base/wording.js";
import { replacing } from "../fault.js";
import type { ParserOutput } from "../parser.js";

const HEADER_START = /<\s*\?|<!--|<!DOCTYPE/i;
const FRONT_MATTER = /^(?:---|\+\+\+)\r?\n/;
const LABEL = /(?<=encoding\s{0,9}=\s{0,9}["'])[^"']*/;

/** Judges what stands before the root element, and declarations wherever they stand. */
export class Prolog {
  readonly #output: ParserOutput;
  #declared = false;
  #hasDoctype = false;
  /** Whether the file starts with whitespace and nothing else, up to this offset. */
  #blankUntil = 0;
  #junkUntil = -1;

  constructor(output: ParserOutput) {
    this.#output = output;
  }

  /** Passes over whitespace, and over anything that has no place before the root. Gives the offset after it. */
  skip(position: number, rootAt: number): number {
    const rest = this.#output.window.slice(position, rootAt);
    const blank = rest.search(/[^ \t\r\n]|$/);
    if (position === 0) this.#blankUntil = blank;
    const header = rest.search(HEADER_START);
    let end = position + (header < 0 ? rest.length : header);
    const start = position + blank;
    if (start === end) return end;
    // A lower-case doctype is no token, and would be found again.
    if (rest.startsWith("<!doctype", end - position)) end = rootAt;
    this.#junkUntil = end;
    const junk = this.#output.window.slice(start, end).trimEnd();
    if (FRONT_MATTER.test(junk)) {
      // Removing it would break the site's source, so it counts as a loss, which also keeps repairs away.
      this.#output.report("xml-syntax", start, {
        message: "The file starts with front matter, so it is a template that was not built.",
        hint: "Check the sitemap in the generator's output folder.",
        loses: true,
      });
      return end;
    }
    this.#output.report("xml-syntax", start, {
      value: junk || undefined,
      message: `${junk === "" ? "An invisible character" : quote(junk, 60)} stands before the start of the XML.`,
      hint: "Remove it. If a script writes this file, it is printing something else first.",
      edit: replacing(this.#declared ? start : position, end),
    });
    return end;
  }

  declaration(at: number, end: number, afterRoot: boolean): void {
    const output = this.#output;
    const text = output.window.slice(at, end);
    if (this.#declared || afterRoot) {
      output.report("xml-syntax", at, {
        message: `${this.#declared ? "A second" : "An"} XML declaration stands here.`,
        hint: "A file has one, at its very start. Remove this one.",
        edit: replacing(at, end),
      });
      return;
    }
    this.#declared = true;
    if (at > 0 && at === this.#blankUntil) {
      output.report("leading-whitespace", at, {
        message: "Whitespace stands before the XML declaration.",
        hint: "Google reads on, but strict parsers stop here. Make <?xml the first bytes of the file.",
        edit: replacing(0, at),
      });
    } else if (at > 0 && at !== this.#junkUntil) {
      output.report("xml-syntax", at, {
        message: "The XML declaration is not at the start of the file.",
        hint: "Move it above everything else, comments too.",
        edit: replacing(0, end, `${text}\n${output.window.slice(0, at).trim()}`),
      });
    }
    const { 0: label, index } = LABEL.exec(text) ?? { 0: "UTF-8", index: 0 };
    if (label.toUpperCase() === "UTF-8") return;
    const labelAt = at + index;
    output.report("encoding", labelAt, {
      field: "encoding",
      value: label,
      message: `The file is labelled ${quote(label)}.`,
      hint: 'A sitemap must be UTF-8. Save it so, and write encoding="UTF-8".',
      edit: replacing(labelAt, labelAt + label.length, "UTF-8"),
    });
  }

  doctype(at: number, afterRoot: boolean): void {
    if (afterRoot || this.#hasDoctype) {
      this.#output.report("xml-syntax", at, { message: "A DOCTYPE cannot stand here.", hint: "Remove it." });
    }
    this.#hasDoctype = true;
  }
}
