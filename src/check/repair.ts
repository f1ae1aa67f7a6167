import { now } from "../base/clock.js";
import { Column } from "../base/column.js";
import { UrlTable } from "../base/url-table.js";
import type { RuleId } from "../findings/rules.js";
import { type Detail, type ReadFault, replacing } from "../read/fault.js";
import { type FileBatch, FileParser, newFile } from "../read/file.js";
import type { Row } from "../read/row.js";
import { sniff } from "../read/sniff.js";
import { TextWindow } from "../read/window.js";
import type { RuleContext } from "./context.js";
import { type PackedText, type Repairs, TextEdits } from "./edits.js";
import { RowCheck } from "./row-check.js";

type IsOn = (rule: RuleId) => boolean;

/** One repair can uncover or overlap another, so the text is read again after each round. */
const MAX_ROUNDS = 20;

/** One reading of a text, and the edits that it calls for. */
class Round implements RuleContext {
  window = new TextWindow();
  readonly now = now();
  readonly repairs = true;
  /** How many of the original's URLs it has. */
  urlCount = 0;
  /** A fault that hides part of the file. */
  damage: ReadFault | undefined;
  readonly #isOn: IsOn;
  readonly #idOf: (key: string) => number;
  readonly #hasUrl = new Column(Uint8Array);
  readonly #records = new UrlTable();
  readonly #ofSyntax = new TextEdits();
  /** The spans of elements can be trusted only once the XML is well-formed, so the first fault of it drops these. */
  #ofContent: TextEdits | undefined = new TextEdits();

  /** `idOf` numbers the original's URLs, and gives -1 for any other. */
  constructor(text: PackedText, isOn: IsOn, idOf: (key: string) => number) {
    this.#isOn = isOn;
    this.#idOf = idOf;
    const [head = ""] = text;
    const file = newFile({ name: "" });
    const parser = new FileParser(file, sniff(head), true);
    const rowCheck = new RowCheck(this, file.format);
    for (const piece of text) {
      const batch = parser.write(piece);
      if (batch) this.#take(batch, rowCheck);
      if (parser.done) return;
    }
    this.#take(parser.end(""), rowCheck);
  }

  get edits(): TextEdits {
    return this.#ofContent ?? this.#ofSyntax;
  }

  report(rule: RuleId, _row: Row, _at: number, { edit }: Detail): void {
    if (edit && this.#isOn(rule)) this.#ofContent?.add(rule, edit);
  }

  #take({ file, rows, faults, window }: FileBatch, rowCheck: RowCheck): void {
    this.window = window;
    for (const fault of faults) {
      const { rule, edit, loses } = fault;
      if (loses && /^(?:xml-syntax|too-large|not-a-sitemap)$/.test(rule)) this.damage ??= fault;
      if (edit && this.#isOn(rule)) {
        (/^(?:loc-missing|repeated-element)$/.test(rule) ? this.#ofContent : this.#ofSyntax)?.add(rule, edit);
      }
      if (rule === "xml-syntax" || this.#ofSyntax.size > 0) this.#ofContent = undefined;
    }
    for (const row of rows) {
      rowCheck.run(row);
      this.#countUrl(this.#idOf(rowCheck.key ?? row.loc));
      if (this.#ofContent && file.format !== "rss" && file.format !== "atom") this.#dropIfRepeated(row);
    }
  }

  #countUrl(id: number): void {
    if (id < 0 || this.#hasUrl.get(id)) return;
    this.#hasUrl.set(id, 1);
    this.urlCount++;
  }

  /** Only an entry that is the same in every field goes, with the space before it. */
  #dropIfRepeated(row: Row): void {
    const { window } = this;
    const { at, end } = row.source?.record ?? { at: row.at, end: row.at + row.loc.length };
    const record = window.slice(at, end).replace(/>\s+</g, "><");
    if (this.#records.size === this.#records.add(record) || record.includes("<!--")) return;
    const start = window.base + window.slice(window.base, at).trimEnd().length;
    this.report("loc-duplicate", row, at, { message: "", edit: replacing(start, end) });
  }
}

/** The repaired text, with its edits counted in `repairs`, or the reason why it is better left alone. */
export function repairText(
  original: PackedText,
  isOn: IsOn,
  repairs: Repairs,
): { text: PackedText } | { refusal: string } {
  const urls = new UrlTable();
  let text = original;
  for (let count = 0; count < MAX_ROUNDS; count++) {
    const { edits, damage, urlCount } = new Round(text, isOn, (key) => (count === 0 ? urls.add(key) : urls.find(key)));
    if (damage && count === 0) return { refusal: `it cannot be read whole (${damage.rule}, line ${damage.line})` };
    if (edits.size === 0) {
      return !damage && urlCount === urls.size ? { text } : { refusal: "the repairs would have changed or lost a URL" };
    }
    text = edits.applyTo(text, repairs);
  }
  return { refusal: "the repairs did not settle" };
}
