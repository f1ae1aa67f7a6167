import { codeAt } from "../../base/text.js";
import { CHANGEFREQS } from "../../protocol/fields.js";
import { Row } from "../row.js";
import type { TextWindow } from "../window.js";
import { SPACE } from "./characters.js";

const element = (name: string, value: string): string => `<${name}>${value}</${name}>${SPACE}*`;
const FIELDS = [
  element("lastmod", "\\d[\\d:.TZ+-]{9,40}"),
  element("changefreq", `(?:${CHANGEFREQS.join("|")})`),
  element("priority", "(?:0\\.\\d\\d?|1\\.0)"),
];
const [OPEN, LASTMOD, CHANGEFREQ, PRIORITY] = Array.from("<lcp", (char) => char.charCodeAt(0));

/** Matches some records in a row whose URL fits `url`, and in which nothing but a date can be wrong. */
export function plainRecordsPattern(url: string): RegExp {
  const children = element("loc", url) + FIELDS.map((field) => `(?:${field})?`).join("");
  return new RegExp(`(?:${element("url", `${SPACE}*${children}`)}){1,200}`, "y");
}

/** Walks records that this pattern has matched, without making a string or an object for each. */
export class PlainRecords {
  /** Of the record in hand, as indexes in the window's text. A field that it lacks starts at 0. */
  locStart = 0;
  locEnd = 0;
  lastmodStart = 0;
  lastmodEnd = 0;
  #changefreqStart = 0;
  #priorityStart = 0;
  readonly #window: TextWindow;
  readonly #end: number;
  #index: number;

  constructor(window: TextWindow, { start, end }: { start: number; end: number }) {
    this.#window = window;
    this.#index = start;
    this.#end = end;
  }

  next(): boolean {
    if (this.#index >= this.#end) return false;
    const { text } = this.#window;
    this.locStart = this.#nextTag(this.#index + "<url>".length) + "<loc>".length;
    this.locEnd = text.indexOf("<", this.locStart);
    this.lastmodStart = this.#changefreqStart = this.#priorityStart = 0;
    let tag = this.#nextTag(this.locEnd + "</loc>".length);
    if (codeAt(text, tag + 1) === LASTMOD) {
      this.lastmodStart = tag + "<lastmod>".length;
      this.lastmodEnd = text.indexOf("<", this.lastmodStart);
      tag = this.#nextTag(this.lastmodEnd + "</lastmod>".length);
    }
    if (codeAt(text, tag + 1) === CHANGEFREQ) {
      this.#changefreqStart = tag + "<changefreq>".length;
      tag = this.#nextTag(text.indexOf("<", this.#changefreqStart) + "</changefreq>".length);
    }
    if (codeAt(text, tag + 1) === PRIORITY) {
      this.#priorityStart = tag + "<priority>".length;
      tag = this.#nextTag(text.indexOf("<", this.#priorityStart) + "</priority>".length);
    }
    this.#index = this.#nextTag(tag + "</url>".length);
    return true;
  }

  /** The offset of its location. */
  get at(): number {
    return this.#window.base + this.locStart - "<loc>".length;
  }

  get priority(): string | undefined {
    return this.#valueAt(this.#priorityStart);
  }

  /** The record in hand, as the other readers would give it. */
  toRow(): Row {
    const row = new Row(this.at, this.#window.text.slice(this.locStart, this.locEnd));
    row.lastmod = this.#valueAt(this.lastmodStart);
    row.changefreq = this.#valueAt(this.#changefreqStart);
    row.priority = this.priority;
    return row;
  }

  #valueAt(start: number): string | undefined {
    const { text } = this.#window;
    return start === 0 ? undefined : text.slice(start, text.indexOf("<", start));
  }

  #nextTag(from: number): number {
    let index = from;
    while (index < this.#end && codeAt(this.#window.text, index) !== OPEN) index++;
    return index;
  }
}
