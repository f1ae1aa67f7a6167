import { now } from "../base/clock.js";
import type { RuleId } from "../findings/rules.js";
import { type Detail, type ReadFault, replacing, type TextEdit } from "../read/fault.js";
import { type FileBatch, FileParser, newFile } from "../read/file.js";
import type { Row } from "../read/row.js";
import { sniff } from "../read/sniff.js";
import { TextWindow } from "../read/window.js";
import type { RuleContext } from "./context.js";
import { RowCheck } from "./row-check.js";

export type Repairs = Map<RuleId, number>;

type IsOn = (rule: RuleId) => boolean;

/** One repair can uncover or overlap another, so the text is read again after each round. */
const MAX_ROUNDS = 20;
const SLICE_LENGTH = 256 * 1024;

/** One reading of a text, and the edits that it calls for. */
class Round implements RuleContext {
  window = new TextWindow();
  readonly now = now();
  readonly repairs = true;
  /** The key of each URL. */
  readonly urls = new Set<string>();
  /** A fault that hides part of the file. */
  damage: ReadFault | undefined;
  readonly #text: string;
  readonly #isOn: IsOn;
  readonly #ofSyntax: (TextEdit & { rule: RuleId })[] = [];
  readonly #ofContent: (TextEdit & { rule: RuleId })[] = [];
  readonly #records = new Set<string>();
  #isWellFormed = true;

  constructor(text: string, isOn: IsOn) {
    this.#text = text;
    this.#isOn = isOn;
    const file = newFile({ name: "" });
    const parser = new FileParser(file, sniff(text), true);
    const rowCheck = new RowCheck(this, file.format);
    for (let at = 0; !parser.done; at += SLICE_LENGTH) {
      const batch = at < text.length ? parser.write(text.slice(at, at + SLICE_LENGTH)) : parser.end("");
      if (batch) this.#take(batch, rowCheck);
    }
  }

  /** The spans of elements can be trusted only once the XML is well-formed. */
  get edits(): (TextEdit & { rule: RuleId })[] {
    return this.#ofSyntax.length > 0 || !this.#isWellFormed ? this.#ofSyntax : this.#ofContent;
  }

  report(rule: RuleId, _row: Row, _at: number, { edit }: Detail): void {
    if (edit && this.#isOn(rule)) this.#ofContent.push({ ...edit, rule });
  }

  #take({ file, rows, faults, window }: FileBatch, rowCheck: RowCheck): void {
    this.window = window;
    for (const fault of faults) {
      const { rule, edit, loses } = fault;
      if (loses && /^(?:xml-syntax|too-large|not-a-sitemap)$/.test(rule)) this.damage ??= fault;
      this.#isWellFormed &&= rule !== "xml-syntax";
      if (edit && this.#isOn(rule))
        (/^(?:loc-missing|repeated-element)$/.test(rule) ? this.#ofContent : this.#ofSyntax).push({ ...edit, rule });
    }
    for (const row of rows) {
      rowCheck.run(row);
      this.urls.add(rowCheck.key ?? row.loc);
      if (file.format !== "rss" && file.format !== "atom") this.#dropIfRepeated(row);
    }
  }

  /** Only an entry that is the same in every field goes, with the space before it. */
  #dropIfRepeated(row: Row): void {
    const { at, end } = row.source?.record ?? { at: row.at, end: row.at + row.loc.length };
    const record = this.#text.slice(at, end).replace(/>\s+</g, "><");
    if (!this.#records.has(record)) {
      this.#records.add(record);
    } else if (!record.includes("<!--")) {
      let start = at;
      while (/\s/.test(this.#text.charAt(start - 1))) start--;
      this.report("loc-duplicate", row, at, { message: "", edit: replacing(start, end) });
    }
  }
}

/** The repaired text, with its edits counted in `repairs`, or the reason why it is better left alone. */
export function repairText(original: string, isOn: IsOn, repairs: Repairs): { text: string } | { refusal: string } {
  let text = original;
  let round = new Round(text, isOn);
  const { urls, damage } = round;
  if (damage) return { refusal: `it cannot be read whole (${damage.rule}, line ${damage.line})` };
  for (let count = 0; count < MAX_ROUNDS; count++) {
    if (round.edits.length === 0) {
      const isSafe = !round.damage && [...urls].every((url) => round.urls.has(url));
      return isSafe ? { text } : { refusal: "the repairs would have changed or lost a URL" };
    }
    text = applying(round.edits, text, repairs);
    round = new Round(text, isOn);
  }
  return { refusal: "the repairs did not settle" };
}

/** An edit that overlaps an earlier one waits for the next round. */
function applying(edits: (TextEdit & { rule: RuleId })[], text: string, repairs: Repairs): string {
  const pieces: string[] = [];
  let done = 0;
  for (const edit of edits.sort((a, b) => a.start - b.start)) {
    if (edit.start < done) continue;
    pieces.push(text.slice(done, edit.start), edit.text);
    done = edit.end;
    repairs.set(edit.rule, (repairs.get(edit.rule) ?? 0) + 1);
  }
  return pieces.join("") + text.slice(done);
}
