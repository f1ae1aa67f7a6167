import type { RuleId } from "../findings/rules.js";
import type { Detail, ReadFault } from "./fault.js";
import type { Row } from "./row.js";
import { type Spot, TextWindow } from "./window.js";

/** Where a parser finds its text and leaves what it has read. */
export class ParserOutput {
  window = new TextWindow();
  rows: Row[] = [];
  faults: ReadFault[] = [];
  /** Where the faults of the record that is open begin. They wait for its URL. */
  openFrom: number | undefined;
  /** Whether the file has the namespace of 2005, and so the size limit of that time. */
  legacy = false;
  /** The records that need no rows. */
  plain: RegExp | undefined;
  readonly #file: string;

  constructor(file: string) {
    this.#file = file;
  }

  /** Ends the open record. */
  close(row: Row | undefined): void {
    const own = this.faults.slice(this.openFrom);
    this.openFrom = undefined;
    if (!row) return;
    this.rows.push(row);
    for (const fault of own) fault.url ??= row.loc.slice(0, 4096);
  }

  /** The faults that need not wait, or with `all` the others too. */
  takeFaults(all: boolean): ReadFault[] {
    const faults = this.faults.splice(0, all ? this.faults.length : (this.openFrom ?? this.faults.length));
    this.openFrom &&= 0;
    return faults;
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
