/** How much of a line an excerpt shows on each side of a place. A window always holds that much around its tokens. */
const BEFORE = 60;
const AFTER = 120;

/** A place in a file, as a finding gives it. */
export interface Spot {
  line: number;
  column: number;
  excerpt: { text: string; column: number };
}

/** The part of a file's text that is in memory. Offsets count from the start of the file. */
export class TextWindow {
  readonly text: string;
  /** The offset of `text`. */
  readonly base: number;
  /** Whether the file ends here. */
  readonly last: boolean;
  /** The index in `text` up to which tokens may be taken. */
  readonly limit: number;
  readonly #firstLine: number;
  readonly #firstLineStart: number;
  // A cursor, since places are asked for nearly in order. Indexes are in `text`.
  #line = 0;
  #lineStart = 0;
  #lineEnd = 0;

  constructor(text = "", last = false, from = { base: 0, line: 1, lineStart: 0 }) {
    this.text = text;
    this.last = last;
    this.limit = last ? text.length : text.length - AFTER;
    this.base = from.base;
    this.#firstLine = from.line;
    this.#firstLineStart = from.lineStart - from.base;
    this.#rewind();
  }

  get end(): number {
    return this.base + this.text.length;
  }

  /** The window that drops what lies before `keepFrom` and takes in more text. */
  next(keepFrom: number, more: readonly string[], last: boolean): TextWindow {
    const base = Math.max(this.base, keepFrom - BEFORE);
    const from = { base, line: this.lineOf(base), lineStart: this.base + this.#lineStart };
    // Unlike `+`, `join` gives a flat string, whose characters are quicker to reach.
    return new TextWindow([this.text.slice(base - this.base)].concat(more).join(""), last, from);
  }

  slice(start: number, end: number): string {
    return this.text.slice(start - this.base, end - this.base);
  }

  lineOf(at: number): number {
    const index = at - this.base;
    if (index < this.#lineStart - index) this.#rewind();
    while (index < this.#lineStart && this.#line > this.#firstLine) {
      this.#line--;
      this.#lineEnd = this.#lineStart - 1;
      const first = this.#line === this.#firstLine;
      this.#lineStart = first ? this.#firstLineStart : this.text.lastIndexOf("\n", this.#lineEnd - 1) + 1;
    }
    while (index > this.#lineEnd) {
      this.#line++;
      this.#lineStart = this.#lineEnd + 1;
      this.#lineEnd = this.#endOfLine(this.#lineStart);
    }
    return this.#line;
  }

  columnOf(at: number): number {
    this.lineOf(at);
    return at - this.base - this.#lineStart + 1;
  }

  spot(at: number): Spot {
    const column = this.columnOf(at);
    const index = at - this.base;
    const start = Math.max(this.#lineStart, index - BEFORE);
    const text = this.text.slice(start, Math.min(this.#lineEnd, index + AFTER - 1)).replace(/\r$/, "");
    return { line: this.#line, column, excerpt: { text, column: index - start + 1 } };
  }

  #rewind(): void {
    this.#line = this.#firstLine;
    this.#lineStart = this.#firstLineStart;
    this.#lineEnd = this.#endOfLine(0);
  }

  #endOfLine(from: number): number {
    const end = this.text.indexOf("\n", from);
    return end < 0 ? 2 ** 30 - 1 : end;
  }
}
