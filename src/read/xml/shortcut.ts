import { unescapeUrl } from "../../protocol/escape.js";
import { NAMESPACES } from "../../protocol/namespaces.js";
import { FIELDS, type Field, Row } from "../row.js";
import type { TextWindow } from "../window.js";
import { FORBIDDEN, SPACE } from "./characters.js";
import { type Prefixes, prefixFor } from "./prefixes.js";

// Characters that stand for themselves, and that `trim` leaves: no markup, quote, space or control.
const PLAIN = "[!#-%'-;=?-~\\xa1-\\u167f\\u3001-\\ufefe]";
const VALUE = `(${PLAIN}+)`;
const URL_VALUE = `(${PLAIN}+(?:&(?:amp|apos);${PLAIN}*){0,500})`;
const GAP = `${SPACE}*`;
const CDATA = "<!\\[CDATA\\[([!-;=?-~]+)\\]\\]>";
const CHARACTER = `[^<>&${FORBIDDEN}]`;
const PROSE = `${CHARACTER}*(?:&(?:amp|lt|gt|quot|apos|#0?39);${CHARACTER}*){0,500}|<!\\[CDATA\\[[^<>${FORBIDDEN}]*\\]\\]>`;

const optional = (name: string): string => `(?:<${name}>${VALUE}</${name}>${GAP})?`;
const location = (name: string): string => `<${name}>${GAP}(?:${URL_VALUE}|${CDATA})${GAP}</${name}>${GAP}`;

/** All of the commonest records, and the start of others. The empty group at its end says that the record was closed. */
const CORE = new RegExp(
  `<url>${GAP}${location("loc")}${optional("lastmod")}${optional("changefreq")}${optional("priority")}(?:</url>${GAP}())?`,
  "y",
);
const OPTIONAL_FIELDS = (["lastmod", "changefreq", "priority"] as const).map((name) => ({
  name,
  pattern: new RegExp(`<${name}>(?:${VALUE}|${CDATA})</${name}>${GAP}`, "y"),
}));
const CLOSE = new RegExp(`</url>${GAP}`, "y");

/** A longer one is not worth waiting for. */
const LONG_RECORD = 4096;

const REL = `rel="alternate"`;
const HREFLANG = `hreflang="${VALUE}"`;
const HREF = `href="${URL_VALUE}"`;
const LINK_ORDERS = [
  [REL, HREFLANG, HREF],
  [REL, HREF, HREFLANG],
  [HREFLANG, HREF, REL],
  [HREF, HREFLANG, REL],
  [HREFLANG, REL, HREF],
  [HREF, REL, HREFLANG],
];

function locationIn(match: RegExpExecArray): string {
  return match[2] ?? unescapeUrl(match[1] ?? "");
}

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

/** The index after a match, or -1. */
function skip(pattern: RegExp, text: string, index: number): number {
  pattern.lastIndex = index;
  return pattern.test(text) ? pattern.lastIndex : -1;
}

/**
 * Reads whole `<url>` records with a few expressions each, as long as they are ordinary: the location, then fields,
 * alternates and images in any order. It gives the same rows as the tokenizer would, and leaves any other record to it.
 */
export class Shortcut {
  readonly #link: { name: string; forms: { pattern: RegExp; hrefFirst: boolean }[] } | undefined;
  readonly #image: { name: string; start: RegExp; label: RegExp; end: RegExp } | undefined;

  constructor(scope: Prefixes) {
    const [xhtml, image] = [NAMESPACES.xhtml, NAMESPACES.image].map(
      (uri) => /^\w+$/.exec(prefixFor(scope, uri) ?? "")?.[0],
    );
    if (xhtml) {
      const name = `${xhtml}:link`;
      const forms = LINK_ORDERS.map((order) => ({
        pattern: new RegExp(`<${name}${SPACE}+${order.join(`${SPACE}+`)}${GAP}(?:/>|></${name}>)${GAP}`, "y"),
        hrefFirst: order.indexOf(HREF) < order.indexOf(HREFLANG),
      }));
      this.#link = { name, forms };
    }
    if (image) {
      const name = `${image}:image`;
      this.#image = {
        name,
        start: new RegExp(`<${name}>${GAP}${location(`${image}:loc`)}`, "y"),
        label: new RegExp(`<(${image}:(?:title|caption))(?:${GAP}/>|>(?:${PROSE})</\\1>)${GAP}`, "y"),
        end: new RegExp(`</${name}>${GAP}`, "y"),
      };
    }
  }

  /** Adds the rows that start at `position`, and gives the offset after them. */
  run(window: TextWindow, position: number, rows: Row[], plain: RegExp | undefined): number {
    const { text, base, limit } = window;
    let index = position - base;
    for (let match = matchAt(CORE, text, index); match; match = matchAt(CORE, text, index)) {
      const start = index + "<url>".length;
      const row = new Row(base + (text[start] === "<" ? start : text.indexOf("<", start)), locationIn(match));
      row.lastmod = match[3];
      row.changefreq = match[4];
      row.priority = match[5];
      const end = match[6] === undefined ? this.#takeRest(window, CORE.lastIndex, row) : CORE.lastIndex;
      if (end < 0 || end > limit) break;
      rows.push(row);
      index = plain && match[6] !== undefined ? takeFollowers(plain, window, end, row) : end;
    }
    return base + index;
  }

  // Each of the methods below gives the index after what it took, or -1 if something else stands there.

  #takeRest(window: TextWindow, from: number, row: Row): number {
    // The last child so far, and its place in the schema's order.
    let previous: string | undefined = lastField(row);
    let rank = FIELDS.indexOf(lastField(row));
    for (let index = from; index >= 0; ) {
      const closed = skip(CLOSE, window.text, index);
      if (closed >= 0) return closed;
      const initial = window.text[index + 1];
      const field = OPTIONAL_FIELDS.find(({ name }) => name[0] === initial);
      const match = field && matchAt(field.pattern, window.text, index);
      if (field && match) {
        const { name, pattern } = field;
        if (row[name] !== undefined) return -1;
        row[name] = match[1] ?? match[2];
        if (FIELDS.indexOf(name) < rank) row.misplaced ??= { at: window.base + index, name, after: previous };
        previous = name;
        rank = FIELDS.indexOf(name);
        index = pattern.lastIndex;
      } else {
        const end = this.#takeImage(window, index, row);
        previous = (end < 0 ? this.#link : this.#image)?.name;
        rank = FIELDS.length;
        index = end < 0 ? this.#takeLink(window, index, row) : end;
      }
    }
    return -1;
  }

  #takeImage({ text, base }: TextWindow, index: number, row: Row): number {
    const image = this.#image;
    const match = image && matchAt(image.start, text, index);
    if (!image || !match) return -1;
    row.images ??= [];
    row.images.push({ at: base + text.indexOf("<", index + 1), loc: locationIn(match), element: undefined });
    for (let at = image.start.lastIndex; ; at = image.label.lastIndex) {
      const name = matchAt(image.label, text, at)?.[1];
      if (name === undefined) return skip(image.end, text, at);
      row.deprecated ??= [];
      row.deprecated.push({ at: base + at, name });
    }
  }

  #takeLink({ text, base }: TextWindow, index: number, row: Row): number {
    for (const { pattern, hrefFirst } of this.#link?.forms ?? []) {
      const match = matchAt(pattern, text, index);
      if (match === null) continue;
      const href = unescapeUrl(match[hrefFirst ? 1 : 2] ?? "");
      const hreflang = match[hrefFirst ? 2 : 1];
      row.links ??= [];
      row.links.push({ at: base + index, hreflang, media: undefined, href, element: undefined });
      return pattern.lastIndex;
    }
    return -1;
  }
}

function takeFollowers(plain: RegExp, { text, limit }: TextWindow, start: number, row: Row): number {
  const matched = skip(plain, text, start);
  if (matched < 0) return start;
  row.followers = { start, end: matched > limit ? text.lastIndexOf("<url>", limit) : matched };
  return row.followers.end;
}

/** Whether a record starts here that the window's end may have cut, so that it may yet prove ordinary. */
export function awaitsRecordEnd({ text, base, limit, last }: TextWindow, position: number): boolean {
  const index = position - base;
  return !last && limit - index < LONG_RECORD && text.startsWith("<url>", index);
}

function lastField({ lastmod, changefreq, priority }: Row): Field {
  if (priority !== undefined) return "priority";
  if (changefreq !== undefined) return "changefreq";
  return lastmod === undefined ? "loc" : "lastmod";
}
