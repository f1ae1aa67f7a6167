import type { RuleId } from "../findings/rules.js";
import type { Detail, ReadFault } from "./fault.js";
import type { Row } from "./row.js";
import { type Spot, TextWindow } from "./window.js";

/** Where a parser finds its text and leaves what it has read. */
export class ParserOutput {
  window = new TextWindow();
  rows: Row[] = [];
  faults: ReadFault[] = [];
  /** Whether the file has the namespace of 2005, and so the size limit of that time. */
  legacy = false;
  readonly #file: string;

  constructor(file: string) {
    this.#file = file;
  }

  report(rule: RuleId, place: number | Spot, detail: Detail): void {
    const spot = typeof place === "number" ? this.window.spot(place) : place;
    this.faults.push({ rule, file: this.#file, ...spot, ...detail });
  }
}

/** Reads one format. */
export interface FormatParser {
  /** The offset of the first text that it still needs. */
  readonly keepFrom: number;
  /** The characters without which no token can end. */
  readonly tokenEnd: RegExp;
  /** Takes what it can from the output's window. `cut` says that a last window is not the true end of the file. */
  scan(cut: boolean): void;
}
