const DAY_MS = 86_400_000;

// The forms that both W3C Datetime and the schema accept. The day is checked against its month separately.
const STRICT =
  /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12]\d|3[01])(?:T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d{1,9})?(?:Z|[+-](?:(?:0\d|1[0-3]):[0-5]\d|14:00)))?$/;

const DAYS_IN_MONTH = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];

function twoDigits(text: string, at: number): number {
  return (text.charCodeAt(at) - 48) * 10 + text.charCodeAt(at + 1) - 48;
}

/**
 * The epoch milliseconds (to the second) of a date that may be written to a sitemap as it is, else NaN.
 * `Date` cannot be the judge: it turns 30 February into 2 March.
 */
export function dateTime(text: string): number {
  if (text !== last.text) {
    last.text = text;
    last.time = parse(text);
  }
  return last.time;
}

/** An entry's date is asked for by several stages in a row. */
const last = { text: "", time: Number.NaN };

function parse(text: string): number {
  if (!STRICT.test(text)) return Number.NaN;
  const year = twoDigits(text, 0) * 100 + twoDigits(text, 2);
  const month = twoDigits(text, 5);
  const day = twoDigits(text, 8);
  const leapDay = month === 2 && year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0) ? 1 : 0;
  if (year < 1000 || day > (DAYS_IN_MONTH[month - 1] ?? 0) + leapDay) return Number.NaN;
  const midnight = daysSinceEpoch(year, month, day) * DAY_MS;
  if (text.length === 10) return midnight;
  const seconds = twoDigits(text, 11) * 3600 + twoDigits(text, 14) * 60 + twoDigits(text, 17);
  return midnight + (seconds - zoneSeconds(text)) * 1000;
}

/** Several times faster than `Date.UTC`. Years start in March here, which puts the leap day last. */
function daysSinceEpoch(year: number, month: number, day: number): number {
  const years = month > 2 ? year : year - 1;
  const leapDays = (years >> 2) - ((years / 100) | 0) + ((years / 400) | 0);
  return years * 365 + leapDays + (((153 * ((month + 9) % 12) + 2) / 5) | 0) + day - 719_469;
}

function zoneSeconds(text: string): number {
  if (text.endsWith("Z")) return 0;
  const size = twoDigits(text, text.length - 5) * 3600 + twoDigits(text, text.length - 2) * 60;
  return text[text.length - 6] === "-" ? -size : size;
}

export function isValidDate(text: string): boolean {
  return !Number.isNaN(dateTime(text));
}

/** A day's grace covers time zones and clocks that are a little off. */
export function isFuture(time: number, now: number): boolean {
  return time > now + DAY_MS;
}

/** A moment in UTC, without milliseconds when there are none. */
export function formatTime(time: number): string {
  return new Date(time).toISOString().replace(".000Z", "Z");
}
