import type { Place, Severity } from "../base/finding.js";
import { type Fault, Log } from "./log.js";
import type { RuleId, RuleLevel } from "./rules.js";

interface Tally {
  rule: RuleId;
  severity: Severity | undefined;
  times: number;
}

/** One thing that was said to a log, as plain data. */
export type Call =
  | { add: [fault: Fault, severity: Severity | undefined] }
  | { count: Tally }
  | { lose: Fault }
  | { skip: [reason: string, detail: string, place: Place] }
  | { note: string };

/** More would take longer to send than to find again, and too much memory while they wait. */
const MAX_CALLS = 10_000;

/** A thread's log. It keeps what is said to it, to be said again to the run's own log when that work's turn comes. */
export class Tape extends Log {
  calls: Call[] = [];
  readonly #tallies = new Map<string, Tally>();

  override add(fault: Fault, severity?: Severity): RuleLevel {
    this.#record({ add: [fault, severity] });
    return super.count(fault.rule, severity);
  }

  override count(rule: RuleId, severity?: Severity): RuleLevel {
    const key = severity ? `${rule} ${severity}` : rule;
    const tally = this.#tallies.get(key) ?? { rule, severity, times: 0 };
    if (tally.times++ === 0) {
      this.#tallies.set(key, tally);
      this.#record({ count: tally });
    }
    return super.count(rule, severity);
  }

  override readonly lose = (fault: Fault): void => this.#record({ lose: fault });

  override readonly skip = (reason: string, detail: string, place: Place): void =>
    this.#record({ skip: [reason, detail, { ...place }] });

  override readonly note = (text: string): void => this.#record({ note: text });

  #record(call: Call): void {
    if (this.calls.push(call) > MAX_CALLS) throw new RangeError("There are too many findings to hand over.");
  }
}

/** `linesBefore` is for a thread that read some lines of a file without knowing where they stand. */
export function replay(call: Call, log: Log, linesBefore = 0): void {
  const moved = <Where extends Place>(place: Where): Where =>
    place.line === undefined ? place : { ...place, line: place.line + linesBefore };
  if ("add" in call) log.add(moved(call.add[0]), call.add[1]);
  else if ("lose" in call) log.lose(moved(call.lose));
  else if ("skip" in call) log.skip(call.skip[0], call.skip[1], moved(call.skip[2]));
  else if ("note" in call) log.note(call.note);
  else for (let left = call.count.times; left > 0; left--) log.count(call.count.rule, call.count.severity);
}
