import { quote } from "../../base/wording.js";
import { type Complain, replacing } from "../fault.js";
import type { TextWindow } from "../window.js";
import { Characters, NAME, SPACE } from "./characters.js";
import { CURLY_QUOTES, NO_ATTRIBUTES, readTag, type XmlTag } from "./tag.js";

/** Receives the tokens. Offsets count from the start of the file. */
export interface TokenSink {
  complain: Complain;
  tag(tag: XmlTag): void;
  /** `written` tells plain text from a CDATA section, and from damage that was already reported. */
  text(value: string, at: number, end: number, written: "plain" | "cdata" | "damaged"): void;
  declaration(at: number, end: number): void;
  doctype(at: number): void;
  /** The file ends inside a token, such as "a comment". */
  unfinished(what: string, at: number): void;
}

const PLAIN_TAG = /<\/?[A-Za-z_][\w:.-]{0,99}>/y;
const DECLARATION_START = /<\s*\?\s*xml(?![\w.:-])/iy;
const pseudoAttribute = (name: string, value: string): string =>
  `${SPACE}+${name}${SPACE}*=${SPACE}*(?:"${value}"|'${value}')`;
const DECLARATION = new RegExp(
  `^<\\?xml${pseudoAttribute("version", "1\\.\\d+")}(?:${pseudoAttribute("encoding", "[A-Za-z][\\w.-]*")})?` +
    `(?:${pseudoAttribute("standalone", "(?:yes|no)")})?${SPACE}*\\?>$`,
);
const RIGHT_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>';
const INSTRUCTION = new RegExp(`^<\\?(?![^ \\t\\r\\n?]*:)${NAME}(?:${SPACE}|\\?>$)`, "u");
const DOCTYPE_PART = /[^"'<>[\]]+|"[^"]*"|'[^']*'|<!--.*?-->|[>[\]]|<(?!!--)/sy;
const CONFLICT_MARKER = /<{7} [^\n<]*/y;

/** Cuts text into XML tokens. It reports each fault and reads on, as a person would. No DTD is read. */
export class Tokenizer {
  /** The offset of the next token. */
  position = 0;
  readonly #sink: TokenSink;
  readonly #characters: Characters;
  readonly #complain: Complain;

  constructor(sink: TokenSink) {
    this.#sink = sink;
    this.#complain = (at, detail) => sink.complain(at, detail);
    this.#characters = new Characters(this.#complain);
  }

  /** Takes one token. Gives false when the window does not hold a whole one. */
  step(window: TextWindow): boolean {
    const index = this.position - window.base;
    if (index >= window.limit) return false;
    const end = window.text.charCodeAt(index) === 60 ? this.#markup(window, index) : this.#text(window, index);
    if (end < 0) return false;
    this.position = window.base + end;
    return true;
  }

  // Each of the methods below gives the index at which its token ends, or -1 if that is beyond the window.

  #text(window: TextWindow, index: number): number {
    const end = nextMarkup(window, index);
    if (end < 0) return end;
    const raw = window.text.slice(index, end);
    const at = window.base + index;
    for (let found = raw.indexOf("]]>"); found >= 0; found = raw.indexOf("]]>", found + 3)) {
      const edit = replacing(at + found + 2, at + found + 3, "&gt;");
      this.#complain(at + found, { message: '"]]>" may only end a CDATA section.', hint: "Write ]]&gt;", edit });
    }
    this.#sink.text(this.#characters.resolve(raw, at), at, at + raw.length, "plain");
    return end;
  }

  #markup(window: TextWindow, index: number): number {
    const { text, base } = window;
    PLAIN_TAG.lastIndex = index;
    if (PLAIN_TAG.test(text)) {
      const end = PLAIN_TAG.lastIndex;
      if (end > window.limit) return -1;
      const kind = text.charCodeAt(index + 1) === 47 ? "end" : "start";
      const name = text.slice(index + (kind === "end" ? 2 : 1), end - 1);
      this.#sink.tag({ name, kind, attributes: NO_ATTRIBUTES, at: base + index, end: base + end });
      return end;
    }
    if (text.startsWith("<!--", index)) return this.#delimited(window, index, "<!--", "-->", "a comment");
    if (text.startsWith("<![CDATA[", index))
      return this.#delimited(window, index, "<![CDATA[", "]]>", "a CDATA section");
    if (text.startsWith("<!DOCTYPE", index)) return this.#doctype(window, index);
    const next = nextMarkup(window, index + 1);
    if (next < 0) return next;
    DECLARATION_START.lastIndex = index;
    if (DECLARATION_START.test(text)) return index + this.#declaration(text.slice(index, next), base + index);
    if (text.startsWith("<?", index)) return this.#delimited(window, index, "<?", "?>", "a processing instruction");
    const piece = text.slice(index, next);
    if (next === text.length && !piece.includes(">")) return this.#unfinished(window, index, "a tag");
    const tag = readTag(piece, base + index, this.#characters, this.#complain);
    if (!tag) return this.#lessThan(window, index);
    this.#sink.tag(tag);
    return tag.end - base;
  }

  #unfinished({ last, base, text }: TextWindow, index: number, what: string): number {
    if (!last) return -1;
    this.#sink.unfinished(what, base + index);
    return text.length;
  }

  #delimited(window: TextWindow, index: number, opener: string, closer: string, what: string): number {
    const start = index + opener.length;
    const close = window.text.indexOf(closer, start);
    const end = close + closer.length;
    if (close < 0 || end > window.limit) return this.#unfinished(window, index, what);
    const raw = window.text.slice(start, close);
    const at = window.base + index;
    const content = this.#characters.literal(raw, window.base + start);
    if (closer === "]]>") {
      this.#sink.text(content.replace(/\r\n?/g, "\n"), at, window.base + end, "cdata");
    } else if (closer === "-->" && /--|-$/.test(raw)) {
      this.#complain(window.base + start + raw.search(/--|-$/), {
        message: 'A comment cannot hold "--".',
        hint: "Put a space between the hyphens.",
        // If it holds another comment's start, its own end is missing and it has swallowed what lay between.
        ...(raw.includes("<!--")
          ? { loses: true }
          : { edit: replacing(window.base + start, window.base + close, raw.replace(/-(?=-|$)/g, "- ")) }),
      });
    } else if (closer === "?>" && !INSTRUCTION.test(window.text.slice(index, end))) {
      const message = `${quote(opener + raw, 40)} is not a processing instruction.`;
      this.#complain(at, { value: opener + raw, message, hint: 'A name must follow "<?".', loses: raw.includes("<") });
    }
    return end;
  }

  /** Gives the declaration's length. */
  #declaration(piece: string, at: number): number {
    const written = piece.slice(0, piece.indexOf(">") + 1 || piece.trimEnd().length);
    if (!DECLARATION.test(written)) {
      const straight = written.replace(new RegExp(`[${CURLY_QUOTES}]`, "g"), '"');
      this.#complain(at, {
        message: `The XML declaration ${straight === written ? "is malformed" : "has curly quotes"}.`,
        hint: `Write ${RIGHT_DECLARATION}`,
        edit: replacing(at, at + written.length, DECLARATION.test(straight) ? straight : RIGHT_DECLARATION),
      });
    }
    this.#sink.declaration(at, at + written.length);
    return written.length;
  }

  #doctype(window: TextWindow, index: number): number {
    let inSubset = false;
    DOCTYPE_PART.lastIndex = index + 1;
    for (let part = DOCTYPE_PART.exec(window.text); part; part = DOCTYPE_PART.exec(window.text)) {
      const end = DOCTYPE_PART.lastIndex;
      if (end > window.limit) break;
      if (part[0] === "[" || part[0] === "]") inSubset = part[0] === "[";
      if (part[0] !== ">" || inSubset) continue;
      this.#characters.hasDoctype = true;
      this.#sink.doctype(window.base + index);
      return end;
    }
    return this.#unfinished(window, index, "a DOCTYPE");
  }

  #lessThan({ text, base, limit }: TextWindow, index: number): number {
    const at = base + index;
    CONFLICT_MARKER.lastIndex = index;
    if (CONFLICT_MARKER.test(text)) {
      const end = CONFLICT_MARKER.lastIndex;
      if (end > limit) return -1;
      this.#complain(at, { message: "A merge conflict was left in the file.", hint: "Generate the file again." });
      return end;
    }
    this.#sink.text("<", at, at + 1, "damaged");
    return index + 1;
  }
}

/** The index of the next `<`, or of the file's end. */
function nextMarkup({ text, limit, last }: TextWindow, from: number): number {
  const next = text.indexOf("<", from);
  if (next < 0) return last ? text.length : -1;
  return next > limit ? -1 : next;
}
