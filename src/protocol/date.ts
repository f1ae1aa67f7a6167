import { codeAt } from "../base/text.js";

export const HOUR_MS = 3_600_000;
export const DAY_MS = 86_400_000;

const DAYS_IN_MONTH = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
const MAX_ZONE_SECONDS = 14 * 3600;
const FRACTION = /\.\d{1,9}/y;
const [DASH, PLUS, COLON, DOT, T, Z] = Array.from("-+:.TZ", (char) => char.charCodeAt(0));
/** Above every field's range. */
const NOT_DIGITS = 10_000;

function twoDigits(text: string, at: number): number {
  const tens = codeAt(text, at) - 48;
  const ones = codeAt(text, at + 1) - 48;
  return tens >= 0 && tens <= 9 && ones >= 0 && ones <= 9 ? tens * 10 + ones : NOT_DIGITS;
}

/**
 * The epoch milliseconds (to the second) of a date that may be written to a sitemap as it is, else NaN. Those are the
 * forms that both W3C Datetime and the schema accept: `2026-03-01`, and `2026-03-01T08:30:00.5+01:00` with or without
 * the fraction. `Date` cannot be the judge: it turns 30 February into 2 March. `start` and `end` pick the
 * date out of a longer text.
 */
export function dateTime(text: string, start = 0, end = text.length): number {
  if (end - start < 10 || codeAt(text, start + 4) !== DASH || codeAt(text, start + 7) !== DASH) return Number.NaN;
  const year = twoDigits(text, start) * 100 + twoDigits(text, start + 2);
  const month = twoDigits(text, start + 5);
  const day = twoDigits(text, start + 8);
  if (year < 1000 || year > 9999 || month < 1 || month > 12 || day < 1) return Number.NaN;
  const leapDay = month === 2 && year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0) ? 1 : 0;
  if (day > (DAYS_IN_MONTH[month - 1] ?? 0) + leapDay) return Number.NaN;
  const midnight = daysSinceEpoch(year, month, day) * DAY_MS;
  return end - start === 10 ? midnight : midnight + secondsAfterMidnight(text, start + 10, end) * 1000;
}

/** In UTC, from what follows the day. NaN unless that is a time and a zone. */
function secondsAfterMidnight(text: string, at: number, end: number): number {
  if (end - at < 10 || codeAt(text, at) !== T || codeAt(text, at + 6) !== COLON) return Number.NaN;
  const clock = hoursAndMinutes(text, at + 1);
  const seconds = twoDigits(text, at + 7);
  if (clock >= DAY_MS / 1000 || seconds > 59) return Number.NaN;
  FRACTION.lastIndex = at + 9;
  const zone = codeAt(text, at + 9) === DOT && FRACTION.test(text) ? FRACTION.lastIndex : at + 9;
  return clock + seconds - zoneSeconds(text, zone, end);
}

/** `hh:mm` in seconds, or NaN. */
function hoursAndMinutes(text: string, at: number): number {
  const minutes = twoDigits(text, at + 3);
  return codeAt(text, at + 2) === COLON && minutes <= 59 ? twoDigits(text, at) * 3600 + minutes * 60 : Number.NaN;
}

function zoneSeconds(text: string, at: number, end: number): number {
  if (end === at + 1 && codeAt(text, at) === Z) return 0;
  const sign = codeAt(text, at);
  if (end !== at + 6 || (sign !== PLUS && sign !== DASH)) return Number.NaN;
  const size = hoursAndMinutes(text, at + 1);
  return size <= MAX_ZONE_SECONDS ? (sign === DASH ? -size : size) : Number.NaN;
}

/** Several times faster than `Date.UTC`. Years start in March here, which puts the leap day last. */
function daysSinceEpoch(year: number, month: number, day: number): number {
  const years = month > 2 ? year : year - 1;
  const leapDays = (years >> 2) - ((years / 100) | 0) + ((years / 400) | 0);
  return years * 365 + leapDays + (((153 * ((month + 9) % 12) + 2) / 5) | 0) + day - 719_469;
}

export function isValidDate(text: string): boolean {
  return !Number.isNaN(dateTime(text));
}

/** A day's grace covers time zones and clocks that are a little off. */
export function isFuture(time: number, now: number): boolean {
  return time > now + DAY_MS;
}

/** Google rejects dates before 1970. Its first day is the zero of Unix time, which stands for no date, in any zone. */
export function isTooEarly(time: number): boolean {
  return time < DAY_MS;
}

/** A moment in UTC, without milliseconds when there are none. */
export function formatTime(time: number): string {
  return new Date(time).toISOString().replace(".000Z", "Z");
}
