import { formatTime, HOUR_MS, isValidDate } from "./date.js";

export type DateOrder = "dmy" | "mdy";

export interface DateReading {
  /** How to read `01/02/2024`. Without it, only a date that can be read one way is accepted. */
  dateOrder?: DateOrder;
  /** The zone of times that name none: an IANA name or an offset. Without it, such a time keeps only its date. */
  timezone?: string;
}

type Day = [year: number, month: number, day: number];

// English, French, Italian, German and Spanish, matched by their start.
const MONTHS = [
  /^(jan|gen|ene)/,
  /^(feb|f[eé]v)/,
  /^(mar|mär|mrz)/,
  /^(apr|avr|abr)/,
  /^(may|mai|mag)/,
  /^(jun|juin|giu)/,
  /^(jul|juil|lug)/,
  /^(aug|ao[uû]|ago)/,
  /^(sep|set)/,
  /^(oct|ott|okt)/,
  /^nov/,
  /^(dec|déc|dic|dez)/,
];

// The zone names of RFC 2822. Others, such as IST, stand for several zones.
const ZONES: Record<string, string> = {
  z: "Z",
  ut: "Z",
  utc: "Z",
  gmt: "Z",
  est: "-05:00",
  edt: "-04:00",
  cst: "-06:00",
  cdt: "-05:00",
  mst: "-07:00",
  mdt: "-06:00",
  pst: "-08:00",
  pdt: "-07:00",
};

const TIME =
  /(?:t|,? (?:at |à )?)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?: ?([ap])\.?m\.?)? ?(?:(?:gmt|utc)?([+-]\d\d?(?::?\d\d)?)|([a-z]{1,5}))?(?: \(.*\))?$/;
const YEAR_FIRST = /^(\d{4})([-/.])(\d\d?)\2(\d\d?)(?:z|[+-]\d\d:\d\d)?$|^((?:19|20)\d\d)(\d\d)(\d\d)$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/;
const DAY_THEN_NAME =
  /^(?:\p{L}+\.?,? )?(\d\d?)(?:st|nd|rd|th|er|\.)?[ /-](?:de )?(\p{L}{3,10})\.?,?[ /-](?:de )?(\d{4}|\d\d)$/u;
const NAME_THEN_DAY = /^(?:\p{L}+\.?,? )?(\p{L}{3,10})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})$/u;
const MAX_DATE_LENGTH = 100;
const ALREADY_TIDY = /^[\d./-]+(?: [\d:]+)?$/;

/** Rarer forms, and the usual form of each. */
const REWRITES: [form: RegExp, usual: string][] = [
  // 20241231T102030Z
  [/^(\d{8}t\d\d)(\d\d)(\d\d)/, "$1:$2:$3"],
  // 2024年12月31日
  [/^(\d{4})[年년] ?(\d\d?)[月월] ?(\d\d?)[日일]/, "$1-$2-$3"],
  // Tue Dec 31 10:20:30 UTC 2024, from `date` and git
  [/^(?:[a-z]{3} )?([a-z]{3} \d\d?) (\d\d:\d\d:\d\d(?: [a-z]+)?) (\d{4})/, "$1 $3 $2"],
  // 14h30 in French, 14.30 in Italian, 14:30 Uhr in German
  [/(\d{4},? (?:à )?\d\d?)(?: ?h ?|\.)(\d\d)$/, "$1:$2"],
  [/(\d{4},? \d\d?)\.(\d\d)\.(\d\d)$/, "$1:$2:$3"],
  [/ uhr$/, ""],
];

/**
 * Respells a date as sitemaps need it, or gives undefined when it is not one real, unambiguous date.
 * The machine's zone and locale play no part.
 */
export function spellDate(value: unknown, reading: DateReading = {}): string | undefined {
  if (typeof value === "string" && isValidDate(value)) return value;
  const spelt = respell(value, reading);
  return spelt !== undefined && isValidDate(spelt) ? spelt : undefined;
}

/** What a date such as `31/12/2024` shows about the order of day and month. Undefined for other forms. */
export function dateOrderOf(text: string): DateOrder | "either" | undefined {
  const match = YEAR_LAST.exec(tidy(text).replace(TIME, ""));
  if (!match) return undefined;
  const order = orderOf(Number(match[1]), Number(match[3]));
  // 24-03-01 may as well start with the year.
  return order === "dmy" && match[2] === "-" && match[4]?.length === 2 ? "either" : order;
}

function orderOf(first: number, second: number): DateOrder | "either" | undefined {
  if (Math.min(first, second) < 1 || Math.max(first, second) > 31) return undefined;
  if (first > 12) return second > 12 ? undefined : "dmy";
  if (second > 12) return "mdy";
  return first === second ? undefined : "either";
}

function tidy(text: string): string {
  if (text.length > MAX_DATE_LENGTH) return "";
  if (ALREADY_TIDY.test(text)) return text;
  const plain = text.normalize("NFKC").trim().replace(/\s+/g, " ").toLowerCase();
  return REWRITES.reduce((result, [form, usual]) => result.replace(form, usual), plain);
}

function respell(value: unknown, reading: DateReading): string | undefined {
  if (value instanceof Date) return Number.isNaN(value.getTime()) ? undefined : formatTime(value.getTime());
  if (typeof value === "number" || typeof value === "bigint") {
    return fromEpoch(Number(value)) ?? respell(String(value), reading);
  }
  if (typeof value !== "string") return undefined;
  const text = tidy(value);
  if (/^\d{9,13}(\.\d+)?$/.test(text)) return fromEpoch(Number(text));
  const time = TIME.exec(text);
  const day = readDay(time ? text.slice(0, time.index) : text, reading.dateOrder);
  if (!day) return undefined;
  const date = `${day[0]}-${pad(day[1])}-${pad(day[2])}`;
  return time && isValidDate(date) ? withTime(date, time, reading.timezone) : date;
}

/** Nine or ten digits are seconds and twelve or thirteen are milliseconds: both span 1973 to 2286. */
function fromEpoch(value: number): string | undefined {
  if (value >= 1e8 && value < 1e10) return formatTime(Math.round(value * 1000));
  return value >= 1e11 && value < 1e13 ? formatTime(value) : undefined;
}

function readDay(text: string, order: DateOrder | undefined): Day | undefined {
  let match = YEAR_FIRST.exec(text);
  if (match) return [Number(match[1] ?? match[5]), Number(match[3] ?? match[6]), Number(match[4] ?? match[7])];
  match = YEAR_LAST.exec(text);
  if (match) {
    const [first, second, year] = [Number(match[1]), Number(match[3]), fullYear(match[4])];
    // With a two-digit year, 24/03/01 could also start with the year.
    const settled = order ?? (match[4]?.length === 2 ? "either" : orderOf(first, second));
    if (settled === "either") return undefined;
    return settled === "mdy" ? [year, first, second] : [year, second, first];
  }
  match = DAY_THEN_NAME.exec(text);
  if (match) return [fullYear(match[3]), monthNumber(match[2]), Number(match[1])];
  match = NAME_THEN_DAY.exec(text);
  return match ? [Number(match[3]), monthNumber(match[1]), Number(match[2])] : undefined;
}

function fullYear(digits = ""): number {
  const year = Number(digits);
  if (digits.length > 2) return year;
  return year + (year < 70 ? 2000 : 1900);
}

function monthNumber(name = ""): number {
  return MONTHS.findIndex((month) => month.test(name)) + 1;
}

function pad(value: number): string {
  return String(value).padStart(2, "0");
}

function withTime(date: string, time: RegExpExecArray, timezone: string | undefined): string | undefined {
  const [, hours, minutes, seconds = "00", fraction, half, offset, zoneName] = time;
  if (half && Number(hours) > 12) return undefined;
  const hour = half ? (Number(hours) % 12) + (half === "p" ? 12 : 0) : Number(hours);
  const local = `${date}T${pad(hour)}:${minutes}:${seconds}${fraction ? `.${fraction.slice(0, 9)}` : ""}`;
  if (!isValidDate(`${local}Z`)) return undefined;
  if (offset) return local + spellOffset(offset).replace(/^[+-]00:00$/, "Z");
  const zone = zoneName ? ZONES[zoneName] : timezone && offsetIn(timezone, local);
  return typeof zone === "string" && zone !== "" ? local + zone : date;
}

function spellOffset(offset: string): string {
  const [, sign, hours, minutes = "00"] = /^([+-])(\d\d?):?(\d\d)?$/.exec(offset) ?? [];
  return `${sign}${pad(Number(hours))}:${minutes}`;
}

const zoneFormats = new Map<string, Intl.DateTimeFormat>();
const FIXED_OFFSET = /^[+-](?:0\d|1[0-4])(?::?[0-5]\d)?$/;

function zoneFormat(timeZone: string): Intl.DateTimeFormat {
  const format = zoneFormats.get(timeZone) ?? new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
  zoneFormats.set(timeZone, format);
  return format;
}

export function isTimezone(name: string): boolean {
  try {
    return FIXED_OFFSET.test(name) || Boolean(zoneFormat(name));
  } catch {
    return false;
  }
}

function offsetAt(timezone: string, time: number): string {
  return /GMT([+-]\d\d:\d\d)/.exec(zoneFormat(timezone).format(time))?.[1]?.replace("+00:00", "Z") ?? "Z";
}

/** By zone and day: the offset that holds all day, or "" near a change of clocks. Asking `Intl` for each row is slow. */
const dayOffsets = new Map<string, string>();
const MAX_DAYS_KEPT = 20_000;

/** The zone's offset when its clocks showed `local`. The second look settles the hours around a change of clocks. */
function offsetIn(timezone: string, local: string): string {
  if (FIXED_OFFSET.test(timezone)) return spellOffset(timezone);
  const day = local.slice(0, 10);
  let steady = dayOffsets.get(timezone + day);
  if (steady === undefined) {
    const before = offsetAt(timezone, Date.parse(day) - 14 * HOUR_MS);
    steady = before === offsetAt(timezone, Date.parse(day) + 36 * HOUR_MS) ? before : "";
    if (dayOffsets.size < MAX_DAYS_KEPT) dayOffsets.set(timezone + day, steady);
  }
  return steady || offsetAt(timezone, Date.parse(local + offsetAt(timezone, Date.parse(`${local}Z`))));
}
