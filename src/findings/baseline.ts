import type { Finding } from "../base/finding.js";
import { type LastingFacts, lastingFacts } from "./identity.js";

/** One line of a baseline. */
export interface AcceptedFinding extends LastingFacts {
  /** How many findings have these facts, such as the bare ampersands of one URL. */
  count: number;
}

/** A run held against its baseline. The numbers are exact, and the lists hold at most `maxFindings` of each rule. */
export interface BaselineResult {
  file: string;
  /** Found, and in the baseline. They count nowhere else in the result. */
  known: number;
  /** In the baseline, looked for, and not found. */
  gone: number;
  /** In the baseline, and about something that this run did not look at. An update keeps them. */
  unchecked: number;
  /** With `updateBaseline`: how many of the known findings the file did not hold before. */
  added?: number;
  knownFindings: Finding[];
  goneFindings: AcceptedFinding[];
}

/** Whether a run would have reported this finding, if it were still there. */
export type Examined = (finding: LastingFacts) => boolean;

interface Tally {
  facts: LastingFacts;
  accepted: number;
  seen: number;
}

interface BaselineOptions {
  file: string;
  /** Accept every finding. */
  update: boolean;
  maxFindings: number;
  /** The name of a sitemap or other file that holds from any working directory and on any preview. */
  nameOf(file: string): string;
}

/** Sorts by rule, then by URL. */
const keyOf = ({ rule, url, file, field, value, target }: LastingFacts): string =>
  [rule, url, file, field, value, target].join("\0");

/** The findings that a team has accepted, and which of them one run has met. */
export class Baseline {
  readonly #options: BaselineOptions;
  readonly #tallies = new Map<string, Tally>();
  readonly #examiners: Examined[] = [];
  readonly #knownFindings: Finding[] = [];
  readonly #hasRoom: (rule: string) => boolean;

  constructor(accepted: readonly AcceptedFinding[], options: BaselineOptions) {
    this.#options = options;
    this.#hasRoom = roomFor(options.maxFindings);
    // A line that a merge has doubled accepts no more than it did.
    for (const { count, ...facts } of accepted) this.#tallies.set(keyOf(facts), { facts, accepted: count, seen: 0 });
  }

  /** Whether a finding is known. Call it once for each. */
  takes(finding: Finding): boolean {
    const { update, nameOf } = this.#options;
    const facts = lastingFacts(finding, nameOf);
    const key = keyOf(facts);
    // A copy, because each string would keep alive the piece of the file from which it was cut.
    if (update && !this.#tallies.has(key))
      this.#tallies.set(key, { facts: structuredClone(facts), accepted: 0, seen: 0 });
    const tally = this.#tallies.get(key);
    if (!tally || (tally.seen === tally.accepted && !update)) return false;
    tally.seen++;
    if (this.#hasRoom(finding.rule)) this.#knownFindings.push(finding);
    return true;
  }

  /** Each part of a run says what it has looked at. Nothing else is ever called gone. */
  vouch(examined: Examined): void {
    this.#examiners.push(examined);
  }

  /** The outcome, and the sorted lines of a baseline that is up to date. */
  settle(isOn: (rule: string) => boolean): { result: BaselineResult; current: AcceptedFinding[] } {
    const { file, update, maxFindings } = this.#options;
    const totals = { known: 0, gone: 0, unchecked: 0 };
    let added = 0;
    const goneFindings: AcceptedFinding[] = [];
    const current: AcceptedFinding[] = [];
    const hasRoom = roomFor(maxFindings);
    for (const [, { facts, accepted, seen }] of [...this.#tallies].sort(([a], [b]) => (a < b ? -1 : 1))) {
      const missed = Math.max(0, accepted - seen);
      const isGone = missed > 0 && isOn(facts.rule) && this.#examiners.some((examined) => examined(facts));
      totals.known += seen;
      totals[isGone ? "gone" : "unchecked"] += missed;
      added += Math.max(0, seen - accepted);
      if (isGone && hasRoom(facts.rule)) goneFindings.push({ ...facts, count: missed });
      const count = isGone ? seen : seen + missed;
      if (update && count > 0) current.push({ ...facts, count });
    }
    const result = { file, ...totals, ...(update && { added }), knownFindings: this.#knownFindings, goneFindings };
    return { result, current };
  }
}

/** Makes a test that passes this many times for each rule. */
function roomFor(most: number): (rule: string) => boolean {
  const counts = new Map<string, number>();
  return (rule) => {
    const count = counts.get(rule) ?? 0;
    counts.set(rule, count + 1);
    return count < most;
  };
}
