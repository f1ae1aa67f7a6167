import { DAY_MS, formatTime } from "../../../protocol/date.js";
import type { LogSummary } from "../result.js";

const dateOf = (day: number): string => formatTime(day * DAY_MS).slice(0, 10);

/** The days, in UTC, on which the logs hold a request. */
export class Days {
  first = Number.POSITIVE_INFINITY;
  last = 0;
  readonly #days = new Set<number>();

  add(time: number): void {
    if (time < this.first) this.first = time;
    if (time > this.last) this.last = time;
    this.#days.add(Math.floor(time / DAY_MS));
  }

  summary(): Pick<LogSummary, "from" | "to" | "days" | "gaps"> {
    const days = [...this.#days].sort((a, b) => a - b);
    const gaps = days.flatMap((day, at) => {
      const next = days[at + 1] ?? day;
      return next > day + 1 ? [{ from: dateOf(day + 1), to: dateOf(next - 1) }] : [];
    });
    return { from: formatTime(this.first), to: formatTime(this.last), days: days.length, gaps };
  }
}
