import type { Block } from "./blocks.js";
import { nameSet } from "./elements.js";
import { isLinkLine, type Line } from "./lines.js";
import { within } from "./outline.js";

const HOSTS = nameSet("body main article section aside header footer div form");
/** How many wrappers a figure or a block of code may have within the prose. */
const MAX_NESTING = 6;
const NO_LINE = 0x3fffffff;

/** What a block holds, and so what part it plays in its page. Lines are given by their index. */
export class Part {
  readonly block: Block;
  readonly parent: Part | undefined;
  readonly slot: number;
  /** The nearest part, from itself outwards, that a template would write and an author would not. */
  readonly host: Part;
  first: number = NO_LINE;
  last = -1;
  length = 0;
  /** Its line with the longest link into the site. */
  link: Line | undefined;
  hasLinkLine = false;
  hasTime = false;
  hasMessageForm: boolean;
  /** One of its children has both a time and a form. */
  wrapsThread = false;
  /** The outermost part around it that stands for another page: a card, or an item of a list of pages. */
  teaser: Part | undefined;
  inComments = false;
  /** It or a part around it has such a name, which alone proves nothing. */
  isCalledComments = false;
  /** Of a host: its first and last long paragraph. */
  #firstProse = NO_LINE;
  #lastProse = -1;

  constructor(block: Block, parent: Part | undefined, lang: string) {
    const isHost = HOSTS.has(block.name);
    // Each language has a template of its own.
    const around = parent?.slot ?? within(0, lang);
    this.block = block;
    this.parent = parent;
    this.host = isHost || !parent ? this : parent.host;
    // An author's paragraphs, headings and lists share the slot of what holds them.
    this.slot = isHost || block.label ? within(within(around, block.name), block.label) : around;
    this.hasMessageForm = block.takesMessage;
  }

  holds(line: number): boolean {
    return this.first <= line && line <= this.last;
  }

  addLine(line: Line, index: number): void {
    this.#widen(index, index, line.length, line);
    this.hasLinkLine ||= isLinkLine(line);
    this.hasTime ||= line.hasTime;
  }

  addChild(child: Part): void {
    this.#widen(child.first, child.last, child.length, child.link);
    this.hasLinkLine ||= child.hasLinkLine;
    this.hasTime ||= child.hasTime;
    this.hasMessageForm ||= child.hasMessageForm;
    this.wrapsThread ||= child.hasTime && child.hasMessageForm;
  }

  addProse(line: number): void {
    this.#firstProse = Math.min(this.#firstProse, line);
    this.#lastProse = line;
  }

  /** The nearest host that has long paragraphs from before this line to after it. */
  proseAround(line: number): Part | undefined {
    let host: Part | undefined = this.host;
    for (let step = 0; host && step < MAX_NESTING; step++, host = host.parent?.host) {
      if (host.#firstProse <= line && line <= host.#lastProse) return host;
    }
    return undefined;
  }

  #widen(first: number, last: number, length: number, link: Line | undefined): void {
    this.first = Math.min(this.first, first);
    this.last = Math.max(this.last, last);
    this.length += length;
    if (link && link.targetLength > (this.link?.targetLength ?? 0)) this.link = link;
  }
}
