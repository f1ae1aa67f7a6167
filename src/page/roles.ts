import { type Anatomy, anatomyOf } from "./anatomy.js";
import { isHeading, isLinkLine, type Line, unlinked } from "./lines.js";
import type { Markup } from "./markup.js";
import { Role, within } from "./outline.js";

/** The role and slot of a line. */
export interface Casting {
  role: Role;
  slot: number;
  /** The `pageNumber` of where it leads, or 0. */
  target: number;
  /** It is short and stands outside the prose, so it may tell an age or a count. */
  isByline: boolean;
  /** A template wrote it, so any figure in it may be a counter or a stamp. */
  mayHoldFigures: boolean;
}

export function casting(role: Role, slot: number, isByline = false, target = 0, mayHoldFigures = false): Casting {
  return { role, slot, target, isByline, mayHoldFigures };
}

const SHORT_LINE = 40;
const MAX_BYLINE = 240;
/** Bylines stand in cards, or near the start or end of a page. The middle of a long table or index has none. */
const EDGE_LINES = 40;
/** Fewer links are a box of related pages. */
const LIST_LINKS = 6;
const PRICE = /\p{Sc} ?\d|\d ?(?:\p{Sc}|[A-Z]{3}\b|zł|kr\b|Kč|円|元|원|руб)|\b[A-Z]{3} ?\d+[.,]\d\d\b|^\d+[.,]\d\d$/u;

/** Says what each line of one page is. */
export class Cast {
  readonly #html: string;
  readonly #anatomy: Anatomy;
  readonly #count: number;
  /** The index of the first line that does not name the page. */
  readonly #start: number;
  /** The first price is the page's own, even beside links to its variants. */
  readonly #price: number;
  readonly #isDated: boolean;
  /** On a page without a paragraph or a list, a short line with a figure may be all that it says. */
  readonly #saysMore: boolean;

  constructor({ html, blocks, lang = "" }: Markup, lines: Line[], own: number, isDated: boolean) {
    this.#html = html;
    this.#count = lines.length;
    this.#isDated = isDated;
    this.#saysMore =
      lines.some((line) => unlinked(line) > (line.block.name === "p" && !line.block.label ? 0 : SHORT_LINE)) ||
      lines.filter(isLinkLine).length >= LIST_LINKS;
    this.#price = lines.slice(0, EDGE_LINES).findIndex((line) => this.#isPrice(line));
    this.#anatomy = anatomyOf(blocks.all, lines, lang, own);
    const isUnnamed = this.#anatomy.headline < 0;
    // Headings before the text name the page, and so does a short first line where nothing else does.
    this.#start = lines.findIndex(
      ({ block, length }, index) =>
        !isHeading(block) && !(index === 0 && isUnnamed && block.name !== "p" && length <= SHORT_LINE),
    );
  }

  /** Comments and tables of contents have no role. */
  of(line: Line, index: number): Casting | undefined {
    const { parts, headline, articleEnd } = this.#anatomy;
    const part = parts[line.block.index];
    const isInContents = line.local === line.length && line.block.name === "li";
    if (!part || part.inComments || isInContents) return undefined;
    const { slot, teaser } = part;
    if (index === headline || (index < this.#start && !teaser && !line.target)) return casting(Role.label, slot);
    const text = index > articleEnd || (this.#isDated && part.isCalledComments) ? Role.afterword : Role.text;
    // What stands between paragraphs is the author's, except a box of teasers that a plugin put there.
    const prose = teaser && teaser.host === teaser ? undefined : part.proseAround(index);
    if (prose || line.block.name === "pre") return casting(text, prose?.slot ?? slot);

    if (index === this.#price) return casting(Role.fixed, slot);
    const isNearEdge = index < EDGE_LINES || index >= this.#count - EDGE_LINES;
    const isByline = line.length <= MAX_BYLINE && (isNearEdge || (teaser !== undefined && teaser.host === teaser));
    if (teaser) {
      const role = line.target !== undefined && unlinked(line) === 0 ? Role.link : Role.teaser;
      return casting(role, role === Role.link ? within(slot, role) : slot, isByline, teaser.link?.target?.number);
    }
    if (isLinkLine(line)) {
      // "Next:" tells one link from another, and a date or a number belongs to this one.
      const label = this.#unlinkedText(line).replace(/^\P{L}+$|\s/gu, "");
      const role = /\d/.test(label) ? Role.teaser : Role.link;
      return casting(role, within(slot, role === Role.link ? label : role), isByline, line.target?.number);
    }
    if (this.#isPrice(line)) return casting(Role.fixed, slot);
    const isTemplated = slot !== part.parent?.slot && !isHeading(line.block);
    if (isTemplated && line.outward > 0 && unlinked(line) <= SHORT_LINE) return casting(Role.trimming, slot, isByline);
    return casting(text, slot, isByline, 0, isTemplated && text === Role.text && this.#saysMore);
  }

  #isPrice(line: Line): boolean {
    if (line.length > SHORT_LINE) return false;
    const text = this.#unlinkedText(line);
    return /\d/.test(text) && PRICE.test(text);
  }

  #unlinkedText({ pieces }: Line): string {
    let text = "";
    for (const { start, end, link } of pieces) if (link === undefined) text += this.#html.slice(start, end);
    return text;
  }
}
