import { quote } from "../../base/wording.js";
import { type Detail, LimitReached, replacing } from "../fault.js";
import type { FormatParser, ParserOutput } from "../parser.js";
import type { XmlFormat } from "../sniff.js";
import { XmlElement } from "./element.js";
import { feedRow } from "./feed-row.js";
import { Namespaces } from "./namespaces.js";
import { Prolog } from "./prolog.js";
import { awaitsRecordEnd, Shortcut } from "./shortcut.js";
import { isField, sitemapRow } from "./sitemap-row.js";
import { NO_ATTRIBUTES, type XmlTag } from "./tag.js";
import { Tokenizer, type TokenSink } from "./tokenizer.js";
import { endAtSlashless, endUnclosed, isSlashless, unclosed, withoutSlash } from "./unclosed.js";

const MAX_DEPTH = 256;
/** Elements and faults in one entry, or between two. */
const MAX_PARTS = 500_000;

const NAMES: Record<XmlFormat, { root: string; record: string }> = {
  urlset: { root: "urlset", record: "url" },
  index: { root: "sitemapindex", record: "sitemap" },
  rss: { root: "rss", record: "item" },
  atom: { root: "feed", record: "entry" },
};

/**
 * Reads the XML formats. It follows the nesting of the tokens, builds the elements of one record (an entry) at a time,
 * and makes a row of each. Where the nesting is broken, it keeps every record that it can still tell apart.
 */
export class XmlParser implements FormatParser, TokenSink {
  readonly tokenEnd = /[<>]/;
  readonly #output: ParserOutput;
  readonly #format: XmlFormat;
  readonly #isFeed: boolean;
  readonly #rootAt: number;
  readonly #mayShortcut: boolean;
  readonly #tokenizer: Tokenizer = new Tokenizer(this);
  readonly #namespaces: Namespaces;
  readonly #prolog: Prolog;
  /** The open elements. It may hold records that were given up when the next one began, and never closed. */
  readonly #stack: XmlElement[] = [];
  #root: XmlElement | undefined;
  #impliedRoot = false;
  #record: XmlElement | undefined;
  #shortcut: Shortcut | undefined;
  #parts = 0;
  #hasTrailer = false;
  #unfinished: { what: string; at: number } | undefined;

  constructor(output: ParserOutput, { format, rootAt }: { format: XmlFormat; rootAt: number }, mayShortcut: boolean) {
    this.#output = output;
    this.#format = format;
    this.#isFeed = format === "rss" || format === "atom";
    this.#rootAt = rootAt;
    this.#mayShortcut = mayShortcut;
    this.#namespaces = new Namespaces(output, this.#isFeed);
    this.#prolog = new Prolog(output);
  }

  get keepFrom(): number {
    return this.#record?.at ?? this.#tokenizer.position;
  }

  scan(cut: boolean): void {
    const { window, rows, plain } = this.#output;
    const tokenizer = this.#tokenizer;
    if (window.base + window.limit < this.#rootAt) return;
    do {
      if (tokenizer.position < this.#rootAt) {
        tokenizer.position = this.#prolog.skip(tokenizer.position, this.#rootAt);
      } else if (this.#shortcut && this.#stack.length === 1 && this.#stack[0] === this.#root) {
        const end = this.#shortcut.run(window, tokenizer.position, rows, plain);
        if (end > tokenizer.position) this.#parts = 0;
        tokenizer.position = end;
        if (awaitsRecordEnd(window, end)) return;
      }
    } while (tokenizer.step(window));
    if (window.last && !cut) this.#finish();
  }

  complain(at: number, detail: Detail): void {
    this.#count(at);
    this.#output.report("xml-syntax", at, detail);
  }

  declaration(at: number, end: number): void {
    this.#count(at);
    this.#prolog.declaration(at, end, this.#root !== undefined);
  }

  doctype(at: number): void {
    this.#count(at);
    this.#prolog.doctype(at, this.#root !== undefined);
  }

  unfinished(what: string, at: number): void {
    this.#unfinished = { what, at };
  }

  text(value: string, at: number, end: number, written: "plain" | "cdata" | "damaged"): void {
    const top = this.#stack.at(-1);
    if (written === "damaged") {
      // Between elements it is more likely the ruin of a tag, which escaping would hide.
      const edit = top?.hasValue && top.children.length === 0 ? replacing(at, end, "&lt;") : undefined;
      this.complain(at, { message: 'This "<" does not start a tag.', hint: "In text, write it as &lt;", edit });
    }
    if (top && this.#record) {
      top.text += value;
      top.hasValue ||= value.trim() !== "";
      if (top.children.length === 0) top.contentEnd = end;
      return;
    }
    const raw = this.#output.window.slice(at, end);
    const start = raw.search(/[^ \t\r\n]/);
    if (start < 0 || written === "damaged") return;
    if (!top) this.#trailer(at + start);
    else if (top === this.#root && !this.#isFeed && value.trim() !== "") {
      this.#count(at);
      this.#output.report("unknown-element", at + start, {
        value: value.trim(),
        message: `The text ${quote(value.trim(), 60)} stands outside any <${NAMES[this.#format].record}>.`,
        hint: "Remove it, or make an entry of it.",
        loses: /https?:\/\//.test(value),
      });
    }
  }

  tag(tag: XmlTag): void {
    this.#count(tag.at);
    if (tag.kind !== "end") this.#open(tag);
    if (tag.kind !== "start") this.#close(tag);
  }

  #count(at: number): void {
    if (++this.#parts > MAX_PARTS) throw new LimitReached(at, "One entry has more than 500,000 tags and faults.");
  }

  #trailer(at: number): void {
    if (this.#hasTrailer) return;
    this.#hasTrailer = true;
    this.complain(at, {
      message: `The file goes on after </${this.#root?.name}>.`,
      hint: "A file has one root element. Move these entries into it, and remove anything else.",
    });
  }

  #open(tag: XmlTag): void {
    if (!this.#root && this.#openRoot(tag)) return;
    const top = this.#stack.at(-1);
    if (!top) this.#trailer(tag.at);
    const scope = this.#namespaces.enter(tag, (top ?? this.#root)?.scope);
    const element = new XmlElement(tag, this.#namespaces.vocabularyOf(tag, scope), scope);
    if (element.is(NAMES[this.#format].record, "core") && this.#makeRoomForRecord()) {
      this.#record = element;
      this.#output.openFrom = this.#output.faults.length;
    } else if (this.#record) top?.children.push(element);
    else this.#openOutsideRecord(element, top);
    this.#stack.push(element);
    if (this.#stack.length > MAX_DEPTH) this.#shed(tag.at);
  }

  /** Gives false when the first element is a record, and the root is only implied. */
  #openRoot(first: XmlTag): boolean {
    const names = NAMES[this.#format];
    this.#impliedRoot = first.name.toLowerCase() === names.record;
    const tag = this.#impliedRoot ? { ...first, name: names.root, attributes: NO_ATTRIBUTES } : first;
    const scope = this.#namespaces.enter(tag);
    this.#namespaces.startAt(tag, scope, !this.#impliedRoot);
    const root = new XmlElement(tag, this.#namespaces.vocabularyOf(tag, scope), scope);
    root.spot = this.#output.window.spot(tag.at);
    this.#root = root;
    this.#stack.push(root);
    if (!this.#isFeed && (this.#impliedRoot || tag.name !== root.prefix + names.root)) {
      this.#output.report("not-a-sitemap", tag.at, {
        field: first.name,
        message: `The root element is <${first.name}>, not <${names.root}>.`,
        hint: `All entries must stand in one <${names.root}>, written in lower case.`,
        edit: !this.#impliedRoot && root.local === names.root ? root.renaming(root.prefix + names.root) : undefined,
      });
    }
    if (this.#mayShortcut && this.#format === "urlset" && root.prefix === "") this.#shortcut = new Shortcut(scope);
    return !this.#impliedRoot;
  }

  #openOutsideRecord(element: XmlElement, parent: XmlElement | undefined): void {
    element.spot = this.#output.window.spot(element.at);
    if (this.#isFeed) return;
    const { root, record } = NAMES[this.#format];
    if (element.local === "loc" && (element.vocabulary === "core" || element.prefix === "")) {
      this.#output.report("loc-missing", element.at, {
        field: element.name,
        message: `This <${element.name}> is not inside a <${record}> of the sitemap namespace, so it is not read.`,
        hint: `A <${root}> holds only <${record}> elements, each with one <loc>.`,
        loses: true,
      });
    } else if (element.vocabulary === "core" && parent === this.#root) {
      this.#output.report("unknown-element", element.at, {
        field: element.name,
        message: `<${element.name}> has no place in <${root}>.`,
        hint: `A <${root}> holds only <${record}> elements.`,
      });
    }
  }

  /**
   * A record that starts directly in another, or in one of its fields, ends that one. The other stays on the stack,
   * since only the rest of the file can tell a missing end tag from true nesting.
   */
  #makeRoomForRecord(): boolean {
    const record = this.#record;
    if (!record) return true;
    const depth = this.#stack.lastIndexOf(record) + 1;
    if (!this.#stack.slice(depth).every(isField)) return false;
    this.#unwind(depth);
    record.spot = this.#output.window.spot(record.at);
    this.#deliver(record, false);
    return true;
  }

  /** Makes room on a full stack by giving up on the end tag of the oldest unclosed record. */
  #shed(at: number): void {
    const depth = this.#stack.findIndex((open) => open !== this.#record && open.is(NAMES[this.#format].record, "core"));
    const [oldest, next] = this.#stack.slice(depth, depth + 2);
    // What lies inside the current record is part of its tree, and counts towards the depth whatever its name.
    const isInside = this.#record !== undefined && depth > this.#stack.lastIndexOf(this.#record);
    if (depth < 0 || isInside || !oldest || !next)
      throw new LimitReached(at, `Elements are nested more than ${MAX_DEPTH} deep.`);
    const pair = next !== this.#record && isSlashless(next, oldest);
    this.#stack.splice(depth, pair ? 2 : 1);
    this.#reportOn(pair ? next : oldest, pair ? withoutSlash(next) : unclosed(oldest, this.#output.window));
  }

  #close(tag: XmlTag): void {
    const stack = this.#stack;
    const top = stack.at(-1);
    let depth = stack.length - 1;
    if (top?.name !== tag.name) {
      depth = stack.findLastIndex((open) => open.name === tag.name);
      if (depth < 0) depth = this.#mismatch(tag, top);
      if (depth < 0) return;
      this.#unwind(depth + 1);
    }
    const element = stack.pop();
    if (!element) return;
    element.contentEnd = Math.max(tag.at, element.contentAt);
    element.end = tag.end;
    if (element === this.#record) this.#deliver(element, true);
    else if (!this.#record && element.spot && element.is(NAMES[this.#format].record, "core")) {
      this.#output.report("unknown-element", element.spot, {
        field: element.name,
        message: `This <${element.name}> holds another <${element.name}>.`,
        hint: "Close each entry before the next one starts.",
      });
    }
  }

  /** For an end tag that matches no open element: the depth of the element that it was meant to close, or -1. */
  #mismatch({ name, at, end }: XmlTag, top: XmlElement | undefined): number {
    if (top && (top.name.toLowerCase() === name.toLowerCase() || (top.hasValue && top.children.length === 0))) {
      const edit = replacing(at, end, `</${top.name}>`);
      const message = `<${top.name}> is closed by </${name}>.`;
      this.complain(at, { field: top.name, value: name, message, hint: `Write </${top.name}>.`, edit });
      return this.#stack.length - 1;
    }
    if (top || !this.#hasTrailer) {
      const hint = "Remove it, or add the start tag that it lacks.";
      this.complain(at, { field: name, message: `</${name}> closes nothing.`, hint });
    }
    return -1;
  }

  /** Closes the elements from this depth on, whose end tags are missing. */
  #unwind(depth: number): void {
    const stack = this.#stack;
    while (stack.length > depth) {
      const element = stack.pop();
      const parent = stack.at(-1);
      if (!element) return;
      const pair = parent !== undefined && stack.length > depth && isSlashless(element, parent);
      if (element === this.#record) {
        this.#deliver(element, false);
      } else if (this.#record && parent) {
        if (pair) endAtSlashless(parent, element, stack.at(-2));
        else endUnclosed(element, parent);
      }
      if (pair) stack.pop();
      this.#reportOn(element, pair ? withoutSlash(element) : unclosed(element, this.#output.window));
    }
  }

  #reportOn(element: XmlElement, detail: Detail): void {
    this.#output.report("xml-syntax", element.spot ?? element.at, { field: element.name, ...detail });
  }

  #deliver(record: XmlElement, closed: boolean): void {
    this.#record = undefined;
    this.#parts = 0;
    const output = this.#output;
    const isEmpty = !closed && record.children.length === 0 && record.value === "";
    output.close(isEmpty ? undefined : (this.#isFeed ? feedRow : sitemapRow)(record, output));
  }

  #finish(): void {
    const record = this.#record;
    const { what, at } = this.#unfinished ?? { what: undefined, at: this.#output.window.end };
    if (!what && this.#stack.length === (this.#impliedRoot ? 1 : 0) && this.#root) return;
    const recordIsCut = record && (record.children.length > 0 || !isSlashless(record, this.#stack.at(-2)));
    if (recordIsCut) this.#stack.length = this.#stack.lastIndexOf(record);
    this.#unwind(this.#stack.findLastIndex((open) => !open.is(NAMES[this.#format].record, "core")) + 1);
    const inside = what ?? (recordIsCut ? "an entry" : undefined);
    this.complain(at, {
      message: `The file is truncated: it ends ${inside ? `inside ${inside}` : `without </${this.#root?.name ?? NAMES[this.#format].root}>`}.`,
      hint: "Entries may be missing. Generate or upload it again, and look for a time or memory limit that stopped it.",
      loses: true,
    });
  }
}
