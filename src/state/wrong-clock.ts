import { now } from "../base/clock.js";
import { SitemapError } from "../base/error.js";
import { countOf } from "../base/wording.js";
import type { Log } from "../findings/log.js";
import { type Doubt, doubtAbout } from "../protocol/believable-date.js";
import { dateTime, formatTime } from "../protocol/date.js";

/** This program is younger. A machine that has lost the time starts in 1970, 2000 or the year of its firmware. */
const EARLIEST_SYSTEM_TIME = Date.UTC(2025, 0, 1);

function systemTime(): number | undefined {
  return Date.now() < EARLIEST_SYSTEM_TIME ? undefined : Date.now();
}

/** What speaks against a date that a clock gave. Without the system's time, nothing can be called the future. */
export function doubtAboutClock(date: string): Doubt | undefined {
  return doubtAbout(date, systemTime() ?? Number.POSITIVE_INFINITY);
}

/** The time that `SOURCE_DATE_EPOCH` gives, if it is set. */
function fixedTime(): number | undefined {
  return process.env.SOURCE_DATE_EPOCH ? now() : undefined;
}

/** The date of a change that is seen now, to a page whose date was `former`. It is never earlier than that. */
export function dateOfChange(former: string | undefined): string {
  const dates = [fixedTime(), systemTime()]
    .flatMap((time) => (time === undefined ? [] : formatTime(Math.floor(time / 1000) * 1000)))
    .filter((date) => !doubtAboutClock(date));
  if (dates.length === 0) {
    throw new SitemapError("usage", `A page has changed, but the system's clock says ${formatTime(Date.now())}.`, {
      hint: "Set the clock, or give the time in SOURCE_DATE_EPOCH.",
    });
  }
  return dates.find((date) => former === undefined || dateTime(date) >= dateTime(former)) ?? former ?? "";
}

const ruleFor = (doubt: Doubt): "lastmod-future" | "lastmod-invalid" =>
  doubt === "future" ? "lastmod-future" : "lastmod-invalid";

/** For a build that has dated pages. */
export function warnOfFixedTime(log: Log): void {
  const time = fixedTime();
  const value = time === undefined ? undefined : formatTime(time);
  const doubt = value && doubtAboutClock(value);
  if (!doubt) return;
  log.warn({
    rule: ruleFor(doubt),
    field: "SOURCE_DATE_EPOCH",
    value,
    message: `SOURCE_DATE_EPOCH says ${value}, which cannot be the time of an edit. The system's clock was used.`,
    hint: "Set it to the time of the commit, or unset it.",
  });
}

/** A date in the state that only a wrong clock can have put there. */
export interface WrongDate {
  url: string;
  date: string;
  doubt: Doubt;
}

export function warnOfWrongDates(dropped: readonly WrongDate[], log: Log): void {
  const [example] = dropped;
  if (!example) return;
  log.warn({
    rule: ruleFor(example.doubt),
    url: example.url,
    field: "lastmod",
    value: example.date,
    message: `The state has an impossible date for ${countOf(dropped.length, "page")}, such as ${example.date} here. Such dates were dropped.`,
    hint: `An earlier build had a wrong clock, unless this one has: it says ${formatTime(Date.now()).slice(0, 10)}. A page gets a date when it next changes.`,
  });
}
