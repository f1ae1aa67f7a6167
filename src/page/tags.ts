import { codeAt } from "../base/text.js";
import { codeUnitsOf } from "./code-units.js";
import { boundKinds, type ElementKind, kindAt, ROOT_KIND } from "./elements.js";
import { decodeAttribute } from "./references.js";

/** A start tag. It is valid only during the call that receives it. */
export interface Tag {
  /** In lower case. */
  readonly name: string;
  readonly kind: Readonly<ElementKind>;
  /** The decoded value of the first attribute with this lower-case name. */
  attribute(name: string): string | undefined;
}

/** `depth` counts the elements around a thing. A tag's parent is the last one opened at `depth - 1`. */
export interface TagSink {
  open(tag: Tag, depth: number): void;
  /** Offsets into the page. Character references are not decoded. */
  text(start: number, end: number, depth: number): void;
}

const BANG = 33;
const DOUBLE_QUOTE = 34;
const SINGLE_QUOTE = 39;
const SLASH = 47;
const LESS = 60;
const EQUALS = 61;
const GREATER = 62;
const QUESTION = 63;
const COMMENT_END = /--!?>/g;

const isLetter = (code: number): boolean => (code | 32) >= 97 && (code | 32) <= 122;
const isSpace = (code: number): boolean => code === 32 || (code <= 13 && code >= 9 && code !== 11);
const endsName = (code: number): boolean => code <= GREATER && (code === GREATER || code === SLASH || isSpace(code));

/**
 * Tells the sink of each start tag and text, by the tokenizing rules of the HTML standard, in time linear in the page's
 * size. It jumps over text and attribute values with `indexOf`, where a general parser looks at every character.
 * htmlparser2 in its place adds about 0.9 s to the benchmark's folder.
 */
export function walkTags(html: string, sink: TagSink, units: Uint16Array = codeUnitsOf(html)): void {
  const walk = new TagWalk(html, units, sink);
  try {
    walk.run();
  } finally {
    walk.close();
  }
}

/** Each method that reads takes the offset to start from, and gives the offset after what it read. */
class TagWalk implements Tag {
  name = "";
  kind: ElementKind = ROOT_KIND;
  readonly #html: string;
  readonly #units: Uint16Array;
  readonly #length: number;
  readonly #sink: TagSink;
  readonly #open: ElementKind[] = [];
  /** For each attribute: the start and end of its name, then of its value. */
  readonly #offsets: number[] = [];
  #offsetCount = 0;
  #selfClosing = false;
  #foreignDepth = 0;

  constructor(html: string, units: Uint16Array, sink: TagSink) {
    this.#html = html;
    this.#units = units;
    this.#sink = sink;
    this.#length = html.length;
  }

  attribute(name: string): string | undefined {
    return this.#offsetCount === 0 ? undefined : this.#find(name);
  }

  #find(name: string): string | undefined {
    const units = this.#units;
    const offsets = this.#offsets;
    for (let at = 0; at < this.#offsetCount; at += 4) {
      const start = offsets[at] ?? 0;
      if ((offsets[at + 1] ?? 0) - start !== name.length) continue;
      let same = 0;
      while (same < name.length && ((units[start + same] ?? 0) | 32) === (codeAt(name, same) | 32)) same++;
      if (same < name.length) continue;
      return decodeAttribute(this.#html.slice(offsets[at + 2], offsets[at + 3]));
    }
    return undefined;
  }

  run(): void {
    const html = this.#html;
    const units = this.#units;
    let textStart = 0;
    for (let at = 0; at < this.#length; ) {
      // Most tags follow another at once.
      if (units[at] !== LESS) at = html.indexOf("<", at);
      if (at < 0 || at + 1 >= this.#length) break;
      const next = units[at + 1] ?? 0;
      if (next !== SLASH && next !== BANG && next !== QUESTION && !isLetter(next)) {
        at++;
        continue;
      }
      this.#text(textStart, at);
      if (isLetter(next)) at = this.#startTag(at + 1);
      else if (next === SLASH && isLetter(units[at + 2] ?? 0)) at = this.#endTag(at + 2);
      else at = this.#comment(at);
      textStart = at;
    }
    this.#text(textStart, this.#length);
  }

  /** Leaves the kinds of element as the next page needs them. */
  close(): void {
    while (this.#pop());
    boundKinds();
  }

  #text(start: number, end: number): void {
    if (end > start) this.#sink.text(start, end, this.#open.length);
  }

  /** Also doctypes, processing instructions and broken end tags. */
  #comment(start: number): number {
    const html = this.#html;
    if (!html.startsWith("<!--", start) || html.startsWith(">", start + 4) || html.startsWith("->", start + 4)) {
      const end = this.#foreignDepth > 0 && html.startsWith("<![CDATA[", start) ? "]]>" : ">";
      const found = html.indexOf(end, start);
      return found < 0 ? this.#length : found + end.length;
    }
    COMMENT_END.lastIndex = start + 4;
    return COMMENT_END.test(html) ? COMMENT_END.lastIndex : this.#length;
  }

  #startTag(start: number): number {
    const html = this.#html;
    const nameEnd = this.#name(start);
    const end = this.#attributes(nameEnd);
    if (end > this.#length) return this.#length;
    const kind = kindAt(html, this.#units, start, nameEnd);
    const open = this.#open;
    while (open.length > 0 && open[open.length - 1]?.endedBy?.has(kind.name)) this.#pop();
    this.name = kind.name;
    this.kind = kind;
    this.#sink.open(this, open.length);
    if (kind.isVoid || (this.#selfClosing && (kind.isForeign || this.#foreignDepth > 0))) return end;
    open.push(kind);
    kind.openCount++;
    if (kind.isForeign) this.#foreignDepth++;
    if (kind.rawEnd === undefined || this.#foreignDepth > 0) return end;
    kind.rawEnd.lastIndex = end;
    const textEnd = kind.rawEnd.exec(html)?.index ?? this.#length;
    this.#text(end, textEnd);
    return textEnd;
  }

  #endTag(start: number): number {
    const nameEnd = this.#name(start);
    const kind = kindAt(this.#html, this.#units, start, nameEnd);
    // What follows `</body>` still belongs to the body.
    if (kind.openCount > 0 && kind.name !== "body" && kind.name !== "html") while (this.#pop() !== kind);
    return Math.min(this.#attributes(nameEnd), this.#length);
  }

  #pop(): ElementKind | undefined {
    const kind = this.#open.pop();
    if (kind) kind.openCount--;
    if (kind?.isForeign) this.#foreignDepth--;
    return kind;
  }

  #name(start: number): number {
    const units = this.#units;
    let at = start + 1;
    while (at < this.#length && !endsName(units[at] ?? 0)) at++;
    return at;
  }

  #spaces(start: number): number {
    const units = this.#units;
    let at = start;
    while (at < this.#length && isSpace(units[at] ?? 0)) at++;
    return at;
  }

  /** Reads through the tag's `>`. Gives an offset beyond the page when the page ends first. */
  #attributes(start: number): number {
    const units = this.#units;
    this.#offsetCount = 0;
    let slashEnd = -1;
    let at = start;
    while (at < this.#length) {
      const code = units[at] ?? 0;
      if (code === GREATER) {
        this.#selfClosing = slashEnd === at;
        return at + 1;
      }
      if (code === SLASH) slashEnd = ++at;
      else at = isSpace(code) ? at + 1 : this.#oneAttribute(at);
    }
    return this.#length + 1;
  }

  #oneAttribute(start: number): number {
    const units = this.#units;
    let nameEnd = start + 1;
    for (; nameEnd < this.#length; nameEnd++) {
      const code = units[nameEnd] ?? 0;
      if (code === EQUALS || endsName(code)) break;
    }
    const afterName = this.#spaces(nameEnd);
    if (units[afterName] !== EQUALS) return this.#record(start, nameEnd, afterName, afterName);
    const valueStart = this.#spaces(afterName + 1);
    const quote = units[valueStart] ?? 0;
    if (quote === DOUBLE_QUOTE || quote === SINGLE_QUOTE) {
      const closing = this.#html.indexOf(quote === DOUBLE_QUOTE ? '"' : "'", valueStart + 1);
      return closing < 0 ? this.#length : this.#record(start, nameEnd, valueStart + 1, closing) + 1;
    }
    let end = valueStart;
    while (end < this.#length && units[end] !== GREATER && !isSpace(units[end] ?? 0)) end++;
    return this.#record(start, nameEnd, valueStart, end);
  }

  #record(nameStart: number, nameEnd: number, valueStart: number, valueEnd: number): number {
    const offsets = this.#offsets;
    const at = this.#offsetCount;
    offsets[at] = nameStart;
    offsets[at + 1] = nameEnd;
    offsets[at + 2] = valueStart;
    offsets[at + 3] = valueEnd;
    this.#offsetCount = at + 4;
    return valueEnd;
  }
}
