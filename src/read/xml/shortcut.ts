import { NAMESPACES } from "../../protocol/namespaces.js";
import { Row } from "../row.js";
import type { TextWindow } from "../window.js";
import { SPACE } from "./characters.js";
import { prefixFor, type Scope } from "./namespaces.js";

// Characters that stand for themselves, and that `trim` leaves: no markup, quote, space or control.
const PLAIN = "[!#-%'-;=?-~\\xa1-\\u167f\\u3001-\\ufefe]";
const VALUE = `(${PLAIN}+)`;
const URL_VALUE = `(${PLAIN}+(?:&(?:amp|apos);${PLAIN}*){0,500})`;
const GAP = `${SPACE}*`;

const optional = (name: string): string => `(?:<${name}>${VALUE}</${name}>${GAP})?`;
const location = (name: string): string =>
  `<${name}>${GAP}(?:${URL_VALUE}|<!\\[CDATA\\[([!-=?-~]+)\\]\\]>)${GAP}</${name}>${GAP}`;

/** The empty group at its end says that the record was closed. */
const CORE = new RegExp(
  `<url>${GAP}${location("loc")}${optional("lastmod")}${optional("changefreq")}${optional("priority")}(?:</url>${GAP}())?`,
  "y",
);
const CLOSE = new RegExp(`</url>${GAP}`, "y");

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

function unescaped(text: string): string {
  return text.includes("&") ? text.replaceAll("&apos;", "'").replaceAll("&amp;", "&") : text;
}

function locationIn(match: RegExpExecArray): string {
  return match[2] ?? unescaped(match[1] ?? "");
}

/**
 * Reads whole `<url>` records with one expression each, as long as they are faultless: the core fields in order, then
 * alternates and images. It gives the same rows as the tokenizer would, and leaves any other record to it.
 */
export class Shortcut {
  readonly #links: { pattern: RegExp; hrefFirst: boolean }[] = [];
  readonly #image: RegExp | undefined;

  constructor(scope: Scope) {
    const [xhtml, image] = [NAMESPACES.xhtml, NAMESPACES.image].map(
      (uri) => /^\w+$/.exec(prefixFor(scope, uri) ?? "")?.[0],
    );
    if (xhtml) {
      this.#links = LINK_ORDERS.map((order) => ({
        pattern: new RegExp(
          `<${xhtml}:link${SPACE}+${order.join(`${SPACE}+`)}${GAP}(?:/>|></${xhtml}:link>)${GAP}`,
          "y",
        ),
        hrefFirst: order.indexOf(HREF) < order.indexOf(HREFLANG),
      }));
    }
    if (image)
      this.#image = new RegExp(`<${image}:image>${GAP}${location(`${image}:loc`)}</${image}:image>${GAP}`, "y");
  }

  /** Adds the rows that start at `position`, and gives the offset after them. */
  run(window: TextWindow, position: number, rows: Row[]): number {
    const { text, base, limit } = window;
    let index = position - base;
    for (;;) {
      CORE.lastIndex = index;
      const match = CORE.exec(text);
      if (match === null) break;
      const row = new Row(base + text.indexOf("<", index + 5), locationIn(match));
      row.lastmod = match[3];
      row.changefreq = match[4];
      row.priority = match[5];
      const end = match[6] === undefined ? this.#extensions(window, CORE.lastIndex, row) : CORE.lastIndex;
      if (end < 0 || end > limit) break;
      rows.push(row);
      index = end;
    }
    return base + index;
  }

  /** Gives the index after the record, or -1 if it holds anything else. */
  #extensions(window: TextWindow, from: number, row: Row): number {
    for (let index = from; index >= 0; ) {
      CLOSE.lastIndex = index;
      if (CLOSE.test(window.text)) return CLOSE.lastIndex;
      const end = this.#takeImage(window, index, row);
      index = end < 0 ? this.#takeLink(window, index, row) : end;
    }
    return -1;
  }

  #takeImage({ text, base }: TextWindow, index: number, row: Row): number {
    if (!this.#image) return -1;
    this.#image.lastIndex = index;
    const match = this.#image.exec(text);
    if (match === null) return -1;
    row.images ??= [];
    row.images.push({ at: base + text.indexOf("<", index + 1), loc: locationIn(match), element: undefined });
    return this.#image.lastIndex;
  }

  #takeLink({ text, base }: TextWindow, index: number, row: Row): number {
    for (const { pattern, hrefFirst } of this.#links) {
      pattern.lastIndex = index;
      const match = pattern.exec(text);
      if (match === null) continue;
      const href = unescaped(match[hrefFirst ? 1 : 2] ?? "");
      row.links ??= [];
      row.links.push({
        at: base + index,
        hreflang: match[hrefFirst ? 2 : 1],
        media: undefined,
        href,
        element: undefined,
      });
      return pattern.lastIndex;
    }
    return -1;
  }
}
