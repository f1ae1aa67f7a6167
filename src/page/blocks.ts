import type { Target } from "./resolver.js";
import type { Tag } from "./tags.js";

/** An element that starts a line of its own. */
export interface Block {
  parent: Block | undefined;
  name: string;
  /** The start of its first class, or else of its id. */
  label: string;
  id: string;
  /** Of the microdata item that it is or lies in. */
  itemType: string;
  /** It is a form with room for a message. */
  takesMessage: boolean;
  /** Its place among the page's blocks. */
  index: number;
}

/** A text between two tags, or the address of a link, image or video. */
export interface Piece {
  block: Block;
  /** Pieces on one line share this number. */
  line: number;
  regions: number;
  /** The offsets of a text. */
  start: number;
  end: number;
  /** The address of the link that it is in. */
  link: string | undefined;
  /** Where that link leads, once the piece is known to be content. */
  target: Target | undefined;
  address: string | undefined;
  /** Of an image or video, as opposed to a link. */
  alt: string | undefined;
}

const SPACE = 32;
/** The rest of a page with more is read as plain text, which bounds the memory that it takes. */
const MAX_BLOCKS = 50_000;
/** What follows a digit may be the page's number, or a hash. */
const LABEL = /[^\s\d]+/;

/** Records the pieces of a page in their order, and the blocks around them. */
export class Blocks {
  readonly root: Block = {
    parent: undefined,
    name: "body",
    label: "",
    id: "",
    itemType: "",
    takesMessage: false,
    index: 0,
  };
  /** Each comes after its parent. */
  readonly all: Block[] = [this.root];
  readonly pieces: Piece[] = [];
  readonly #units: Uint16Array;
  /** By depth: the innermost block and link that are open there. */
  readonly #blocks: Block[] = [this.root];
  readonly #links: (string | undefined)[] = [undefined];
  #lastBlock = this.root;
  #form: Block | undefined;
  #line = 0;
  /** Of the last element that was opened. */
  #depth = 0;

  constructor(units: Uint16Array) {
    this.#units = units;
  }

  /** The address of the link that was just opened. */
  get link(): string | undefined {
    return this.#links[this.#depth];
  }

  /** Of the item around the element that was just opened. */
  get itemType(): string {
    return this.#blocks[this.#depth]?.itemType ?? "";
  }

  open(tag: Tag, depth: number): void {
    const { name } = tag;
    const parent = this.#blocks[depth] ?? this.root;
    this.#depth = depth + 1;
    // Highlighters cut code into countless elements.
    const isBlock = tag.kind.startsLine && parent.name !== "pre" && this.all.length < MAX_BLOCKS;
    this.#blocks[depth + 1] = isBlock ? this.#add(tag, parent) : parent;
    this.#links[depth + 1] = name === "a" ? tag.attribute("href") : this.#links[depth];
    if (name === "form") this.#form = this.all.at(-1);
    else if (name === "textarea" && this.#form) this.#form.takesMessage = true;
  }

  text(start: number, end: number, depth: number, regions: number): void {
    let first = start;
    let last = end;
    while (first < last && (this.#units[first] ?? 0) <= SPACE) first++;
    if (first === last) return;
    while ((this.#units[last - 1] ?? 0) <= SPACE) last--;
    this.#push(depth, regions, first, last);
  }

  /** Adds the address of the element that was just opened. */
  address(address: string, regions: number, alt?: string): void {
    this.#push(this.#depth, regions, 0, 0, address, alt);
  }

  #add(tag: Tag, parent: Block): Block {
    const id = tag.attribute("id") ?? "";
    const name = tag.attribute("class") || (tag.name === "div" ? id : "");
    const label = name && (LABEL.exec(name)?.[0] ?? "");
    const itemType = tag.attribute("itemtype") ?? parent.itemType;
    const block = { parent, name: tag.name, label, id, itemType, takesMessage: false, index: this.all.length };
    this.all.push(block);
    return block;
  }

  #push(depth: number, regions: number, start: number, end: number, address?: string, alt?: string): void {
    const block = this.#blocks[depth] ?? this.root;
    if (block !== this.#lastBlock) this.#line++;
    this.#lastBlock = block;
    this.pieces.push({
      block,
      line: this.#line,
      regions,
      start,
      end,
      link: this.#links[depth],
      target: undefined,
      address,
      alt,
    });
  }
}
