import type { Block } from "./blocks.js";
import { isHeading, type Line, unlinked } from "./lines.js";
import { within } from "./outline.js";
import { Part } from "./part.js";

/** The parts of one page. */
export interface Anatomy {
  /** By the index of their block. */
  parts: Part[];
  /** The index of the line that names the page, or -1. */
  headline: number;
  /** The index of the last line of the page's one article, or Infinity. */
  articleEnd: number;
}

const COMMENT_TYPE = /\/(?:Comment|UserComments)$/;
const COMMENT_NAME = /(?:^|[_-])(?:comments?|replies|respond)(?:$|[_-]|list)/i;
const MAX_TEASER = 1500;
/** Room for a breadcrumb, a byline and a headline before the content. */
const MAX_PREAMBLE = 300;
const PROSE_LENGTH = 80;
const MIN_PROSE_PIECE = 30;

export function anatomyOf(blocks: Block[], lines: Line[], lang: string, own: number): Anatomy {
  const parts = measuredParts(blocks, lines, lang);
  const opening = openingLines(lines);
  const headline = headlineOf(opening, own);
  markTeasers(parts, lines, headline);
  lines.forEach((line, index) => {
    const part = parts[line.block.index];
    if (part && !part.teaser && isProse(line)) part.host.addProse(index);
  });
  const isText = (line: Line, index: number): boolean =>
    index > headline && !isHeading(line.block) && unlinked(line) > 0 && !parts[line.block.index]?.teaser;
  const articleEnd = endOfArticle(parts, opening.length, (part) =>
    lines.some((line, index) => part.holds(index) && isText(line, index)),
  );
  const prose = lines.findIndex((line, index) => isProse(line) && isText(line, index));
  markComments(parts, [headline, prose < 0 ? lines.findIndex(isText) : prose], articleEnd);
  return { parts, headline, articleEnd };
}

/** A byline may be as long, but is made of many short pieces. */
function isProse(line: Line): boolean {
  const length = unlinked(line);
  return length >= PROSE_LENGTH && (line.block.name === "p" || length >= line.pieces.length * MIN_PROSE_PIECE);
}

function measuredParts(blocks: Block[], lines: Line[], lang: string): Part[] {
  const parts: Part[] = [];
  for (const block of blocks) parts.push(new Part(block, block.parent && parts[block.parent.index], lang));
  let index = 0;
  for (const line of lines) parts[line.block.index]?.addLine(line, index++);
  for (const part of parts.toReversed()) part.parent?.addChild(part);
  return parts;
}

/** The lines up to where the content must have begun. Menus do not count. */
function openingLines(lines: Line[]): Line[] {
  let length = 0;
  const end = lines.findIndex((line) => {
    length += unlinked(line);
    return length > MAX_PREAMBLE;
  });
  return end < 0 ? lines : lines.slice(0, end + 1);
}

/** A heading that leads elsewhere is a logo, or the title of another page. */
function headlineOf(opening: Line[], own: number): number {
  const leadsHere = ({ target }: Line): boolean => target?.number === own;
  const h1 = opening.findIndex((line) => line.block.name === "h1" && (line.target === undefined || leadsHere(line)));
  return h1 >= 0 ? h1 : opening.findIndex((line) => isHeading(line.block) && leadsHere(line));
}

function markTeasers(parts: Part[], lines: Line[], headline: number): void {
  const mayBe = (part: Part): boolean =>
    part.link !== undefined && part.length <= MAX_TEASER && !part.holds(headline) && part.block.name !== "p";
  const siblings = new Map<number, number>();
  const family = ({ parent, slot }: Part): number => within(slot, parent?.block.index ?? 0);
  for (const part of parts) {
    if (part.hasLinkLine && part.host === part) siblings.set(family(part), (siblings.get(family(part)) ?? 0) + 1);
  }
  for (const part of parts) {
    part.teaser = part.parent?.teaser;
    if (part.teaser || !mayBe(part)) continue;
    const { name } = part.block;
    const first = lines[part.first];
    const startsWithLink = first?.target !== undefined && unlinked(first) === 0;
    const isOneOfMany = (siblings.get(family(part)) ?? 0) > 1;
    const isItem = name === "li" || name === "article" || isOneOfMany;
    if (part.hasLinkLine && (isItem || (part.host === part && startsWithLink))) part.teaser = part;
  }
}

/** The page's article is the first one, if it starts near the top, has text of its own and is not one of a series. */
function endOfArticle(parts: Part[], opening: number, hasText: (part: Part) => boolean): number {
  const [article, ...others] = parts.filter(({ block, length }) => block.name === "article" && length > 0);
  const isAlone = article && !others.some(({ slot }) => slot === article.slot);
  return isAlone && article.first < opening && hasText(article) ? article.last : Number.POSITIVE_INFINITY;
}

/** No one sign is enough: a manual has a section named "comments", and a contact page has a form. */
function markComments(parts: Part[], ownLines: number[], articleEnd: number): void {
  for (const part of parts) {
    const { block, parent, hasMessageForm, hasTime } = part;
    const isAfter = part.first > articleEnd;
    part.inComments = parent?.inComments ?? false;
    part.isCalledComments = parent?.isCalledComments ?? false;
    if (part.inComments || part.length === 0 || part.host !== part) continue;
    if (!isAfter && ownLines.some((line) => part.holds(line))) continue;
    const isNamed = COMMENT_NAME.test(block.label) || COMMENT_NAME.test(block.id);
    part.isCalledComments ||= isNamed;
    // The times in a list of posts are not those of comments.
    const isDated = hasTime && (hasMessageForm || !part.hasLinkLine);
    const signs = Number(isNamed) + Number(isAfter) + Number(hasMessageForm) + Number(isDated);
    part.inComments = COMMENT_TYPE.test(block.itemType) || (signs >= 2 && (isNamed || !part.wrapsThread));
  }
}
