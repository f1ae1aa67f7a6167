import { deflateRawSync, inflateRawSync } from "node:zlib";
import { Column } from "../base/column.js";
import { TextStore } from "../base/text-store.js";
import type { RuleId } from "../findings/rules.js";
import type { TextEdit } from "../read/fault.js";

/** How many edits were made for each rule. */
export type Repairs = Map<RuleId, number>;

const PIECE_LENGTH = 64 * 1024;

/** A long text that is written once and read in pieces. It is deflated, which takes a sitemap to about a tenth. */
export class PackedText implements Iterable<string> {
  readonly #pieces: Uint8Array[] = [];
  #open = "";

  append(text: string): void {
    this.#open += text;
    if (this.#open.length < PIECE_LENGTH) return;
    // The copy lets go of the larger buffer that zlib wrote to.
    this.#pieces.push(new Uint8Array(deflateRawSync(this.#open, { level: 1 })));
    this.#open = "";
  }

  /** Each piece but the last has at least 65,536 characters. */
  *[Symbol.iterator](): Generator<string> {
    for (const piece of this.#pieces) yield inflateRawSync(piece).toString();
    yield this.#open;
  }
}

/** Edits of one text, in any order. There may be millions, so they are kept outside the garbage-collected heap. */
export class TextEdits {
  size = 0;
  readonly #starts = new Column(Uint32Array);
  readonly #ends = new Column(Uint32Array);
  readonly #texts = new TextStore();
  /** Indexes into `#rules`. */
  readonly #ruleOf = new Column(Uint8Array);
  readonly #rules: RuleId[] = [];

  add(rule: RuleId, { start, end, text }: TextEdit): void {
    const id = this.size++;
    if (!this.#rules.includes(rule)) this.#rules.push(rule);
    this.#ruleOf.set(id, this.#rules.indexOf(rule));
    this.#starts.set(id, start);
    this.#ends.set(id, end);
    this.#texts.set(id, text);
  }

  /** Gives the edited text, and counts the edits made. One that overlaps an earlier one is left out. */
  applyTo(text: PackedText, repairs: Repairs): PackedText {
    const order = Uint32Array.from({ length: this.size }, (_, id) => id);
    order.sort((a, b) => this.#starts.get(a) - this.#starts.get(b) || a - b);
    const edited = new PackedText();
    let [next, base, done] = [0, 0, 0];
    for (const piece of text) {
      const end = base + piece.length;
      for (let id = order[next]; id !== undefined && this.#starts.get(id) <= end; id = order[++next]) {
        const start = this.#starts.get(id);
        if (start < done) continue;
        edited.append(piece.slice(done - base, start - base) + this.#texts.get(id));
        done = this.#ends.get(id);
        const rule = this.#rules[this.#ruleOf.get(id)];
        if (rule) repairs.set(rule, (repairs.get(rule) ?? 0) + 1);
      }
      edited.append(piece.slice(done - base));
      [base, done] = [end, Math.max(done, end)];
    }
    return edited;
  }
}
