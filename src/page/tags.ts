import { decodeHTMLAttribute } from "entities/decode";
import { Tokenizer, type TokenizerCallbacks } from "htmlparser2";

/** A start tag. It is valid only during the call that receives it. */
export interface Tag {
  /** In lower case. */
  readonly name: string;
  /** The decoded value of the first attribute with this lower-case name. */
  attribute(name: string): string | undefined;
}

/** `depth` counts the elements around a thing. A tag's parent is the last one opened at `depth - 1`. */
export interface TagSink {
  open(tag: Tag, depth: number): void;
  /** Offsets into the page. Character references are not decoded. */
  text(start: number, end: number, depth: number): void;
}

export function nameSet(names: string): ReadonlySet<string> {
  return new Set(names.split(" "));
}

const VOID = nameSet("area base br col embed frame hr img input link meta param source track wbr");
const BLOCKS =
  "address article aside blockquote dd details div dl dt fieldset figure footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section table td th tr ul";
/** Elements whose end tag may be left out, with the start tags that end them. */
const ENDED_BY: ReadonlyMap<string, ReadonlySet<string>> = new Map(
  Object.entries({
    p: BLOCKS,
    li: "li",
    dd: "dd dt",
    dt: "dd dt",
    td: "td th tr",
    th: "td th tr",
    tr: "tr",
    option: "option",
    head: "body",
  }).map(([name, enders]) => [name, nameSet(enders)]),
);

/** Tells the sink of each start tag and text, in time linear in the page's size however its tags nest. */
export function walkTags(html: string, sink: TagSink): void {
  const tokenizer = new Tokenizer({ decodeEntities: false }, new Nesting(html, sink));
  tokenizer.write(html);
  tokenizer.end();
}

/** htmlparser2's own Parser builds every attribute, and takes quadratic time on deep nesting. */
class Nesting implements TokenizerCallbacks, Tag {
  name = "";
  readonly #html: string;
  readonly #sink: TagSink;
  readonly #open: string[] = [];
  readonly #openCounts = new Map<string, number>();
  /** For each attribute: the start and end of its name, then of its value. */
  readonly #offsets: number[] = [];
  #offsetCount = 0;
  #foreign = 0;

  constructor(html: string, sink: TagSink) {
    this.#html = html;
    this.#sink = sink;
  }

  attribute(name: string): string | undefined {
    const offsets = this.#offsets;
    for (let at = 0; at < this.#offsetCount; at += 4) {
      const start = offsets[at] ?? 0;
      const end = offsets[at + 1] ?? 0;
      if (end - start !== name.length || this.#html.slice(start, end).toLowerCase() !== name) continue;
      const value = this.#html.slice(offsets[at + 2], offsets[at + 3]);
      return value.includes("&") ? decodeHTMLAttribute(value) : value;
    }
    return undefined;
  }

  onopentagname(start: number, end: number): void {
    this.name = this.#html.slice(start, end).toLowerCase();
    this.#offsetCount = 0;
  }

  onattribname(start: number, end: number): void {
    for (const offset of [start, end, 0, 0]) this.#offsets[this.#offsetCount++] = offset;
  }

  onattribdata(start: number, end: number): void {
    this.#offsets[this.#offsetCount - 2] = start;
    this.#offsets[this.#offsetCount - 1] = end;
  }

  onopentagend(): void {
    const { name } = this;
    while (ENDED_BY.get(this.#open.at(-1) ?? "")?.has(name)) this.#pop();
    this.#sink.open(this, this.#open.length);
    if (VOID.has(name)) return;
    this.#open.push(name);
    this.#openCounts.set(name, (this.#openCounts.get(name) ?? 0) + 1);
    if (name === "svg" || name === "math") this.#foreign++;
  }

  onselfclosingtag(): void {
    this.onopentagend();
    if (this.#foreign > 0 && !VOID.has(this.name)) this.#pop();
  }

  onclosetag(start: number, end: number): void {
    const name = this.#html.slice(start, end).toLowerCase();
    if (name === "body" || name === "html" || !this.#openCounts.get(name)) return;
    while (this.#pop() !== name);
  }

  ontext(start: number, end: number): void {
    this.#sink.text(start, end, this.#open.length);
  }

  isInForeignContext(): boolean {
    return this.#foreign > 0;
  }

  #pop(): string {
    const name = this.#open.pop() ?? "";
    this.#openCounts.set(name, (this.#openCounts.get(name) ?? 1) - 1);
    if (name === "svg" || name === "math") this.#foreign--;
    return name;
  }

  onattribend(): void {}
  onattribentity(): void {}
  oncdata(): void {}
  oncomment(): void {}
  ondeclaration(): void {}
  onend(): void {}
  onprocessinginstruction(): void {}
  ontextentity(): void {}
}
