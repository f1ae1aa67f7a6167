import type { Block, Piece } from "./blocks.js";
import { Region } from "./regions.js";
import type { Target } from "./resolver.js";
import type { PageSource } from "./source.js";

/** A paragraph, heading, list item or other line of a page's content. Lengths are in characters of HTML text. */
export interface Line {
  block: Block;
  pieces: Piece[];
  length: number;
  /** How much of it is in links to pages of the site, to other sites, and to places on this page. */
  inward: number;
  outward: number;
  local: number;
  /** Where its longest link into the site leads, and that link's length. */
  target: Target | undefined;
  targetLength: number;
  hasTime: boolean;
}

/** A link or picture has no text of its own, and still weighs something. */
const ADDRESS_LENGTH = 1;
/** Room for "Next:" or a date beside a link. */
const MAX_LINK_LABEL = 30;

/** The lines of the content. `own` is the page's own `pageNumber`. */
export function linesOf({ markup, resolver }: PageSource, own: number): Line[] {
  const lines: Line[] = [];
  let line: Line | undefined;
  let number = -1;
  let link: string | undefined;
  let way: "inward" | "outward" | "local" = "outward";
  let target: Target | undefined;
  let linkLength = 0;
  for (const piece of markup.blocks.pieces) {
    if (!markup.inContent(piece.regions)) continue;
    if (!line || piece.line !== number) {
      const { block } = piece;
      line = {
        block,
        pieces: [],
        length: 0,
        inward: 0,
        outward: 0,
        local: 0,
        target: undefined,
        targetLength: 0,
        hasTime: false,
      };
      lines.push(line);
      number = piece.line;
    }
    const length = piece.end - piece.start || ADDRESS_LENGTH;
    line.pieces.push(piece);
    line.length += length;
    line.hasTime ||= (piece.regions & Region.time) !== 0;
    if (piece.link === undefined) continue;
    if (piece.link !== link) {
      link = piece.link;
      linkLength = 0;
      target = link.startsWith("#") ? undefined : resolver.target(link);
      if (target?.isInSite) way = target.number === own && link.includes("#") ? "local" : "inward";
      else way = link.startsWith("#") ? "local" : "outward";
    }
    piece.target = target;
    if (way === "inward") line.inward += length;
    else if (way === "local") line.local += length;
    else line.outward += length;
    linkLength += length;
    if (way !== "inward" || linkLength <= line.targetLength) continue;
    line.target = target;
    line.targetLength = linkLength;
  }
  return lines;
}

/** How much of a line is in no link. */
export function unlinked({ length, inward, outward, local }: Line): number {
  return length - inward - outward - local;
}

/** Whether it is little but a link into the site. */
export function isLinkLine(line: Line): boolean {
  return line.target !== undefined && line.length - line.inward <= MAX_LINK_LABEL;
}

export function isHeading({ name }: Block): boolean {
  return name.length === 2 && name[0] === "h";
}
