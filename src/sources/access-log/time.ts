const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const COMMON = /^\[?(\d\d?)\/(\w{3})\/(\d{4}):(\d\d:\d\d:\d\d)(?:\.\d+)? ?([+-]\d\d:?\d\d)?\]?$/;
const ISO = /^(\d{4})[-/](\d\d)[-/](\d\d)[T ](\d\d:\d\d:\d\d)(?:[.,]\d+)? ?(Z|[+-]\d\d:?\d\d)?$/;
/** A count of seconds reaches this in the year 5138, and one of milliseconds passed it in 1973. */
const MAX_SECONDS = 1e11;

let last = { text: "", time: Number.NaN };

/** A log's time in epoch milliseconds, to the second, or NaN. One without a zone is in UTC. */
export function logTime(value: unknown): number {
  if (typeof value === "number") return fromEpoch(value);
  if (typeof value !== "string") return Number.NaN;
  // Neighbouring lines mostly share their second.
  if (value !== last.text) last = { text: value, time: fromText(value) };
  return last.time;
}

function fromText(text: string): number {
  const common = COMMON.exec(text);
  if (common) {
    const [, day = "", name = "", year, clock, zone = "Z"] = common;
    const month = String(MONTHS.indexOf(name.toLowerCase()) + 1);
    return Date.parse(`${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}T${clock}${zone}`);
  }
  const [, year, month, day, clock, zone = "Z"] = ISO.exec(text) ?? [];
  return year ? Date.parse(`${year}-${month}-${day}T${clock}${zone}`) : fromEpoch(Number(text));
}

/** Seconds, or thousandths, millionths or billionths of one. */
function fromEpoch(count: number): number {
  if (!(count >= 1e8 && count < 1e20)) return Number.NaN;
  let seconds = count;
  while (seconds >= MAX_SECONDS) seconds /= 1000;
  return Math.floor(seconds) * 1000;
}
