import { dateTime, formatTime, HOUR_MS, isFuture } from "./date.js";

/** Why a date that a site gives for a page is not taken for the time of its last change. */
export type Doubt = "invalid" | "placeholder" | "future" | "stamp";

/** No page is older than the web. Before it lie the zeros of Go, Windows, Unix, zip and npm. */
const FIRST_PAGE = Date.UTC(1991, 0, 1);
/** A build that stamps each page as it goes leaves no longer gap between two. */
const MAX_GAP_MS = 60_000;
const MIDNIGHT = /^.{10}(?:$|T00:00:00)/;
const FRACTION = /\.0*[1-9]/;

interface Moment {
  date: string;
  time: number;
}

/** What speaks against a date taken alone. */
export function doubtAbout(date: string, now: number): Exclude<Doubt, "stamp"> | undefined {
  const time = dateTime(date);
  if (Number.isNaN(time)) return "invalid";
  if (time < FIRST_PAGE || (date.startsWith("2000-01-01") && MIDNIGHT.test(date))) return "placeholder";
  return isFuture(time, now) ? "future" : undefined;
}

/**
 * Makes the test of dates from one source, such as a sitemap or what a site's pages declare. `dates` holds one for each
 * page that has one, since only together do they show the stamp of a build, a checkout or an import.
 */
export function doubtsAmong(dates: readonly string[], now: number): (date: string) => Doubt | undefined {
  const moments = dates.filter((date) => !doubtAbout(date, now)).map((date) => ({ date, time: dateTime(date) }));
  const runs = runsOf(moments);
  const stamps = runs.slice(-1).filter((run) => readsTheClock(run, moments.length, now));
  // One stamp must not hide another, as a checkout's on the posts would the build's on the tags.
  let rest = moments.length;
  for (const run of runs.sort((a, b) => b.length - a.length)) {
    if (!isCrowded(run, rest)) continue;
    stamps.push(run);
    rest -= run.length;
  }
  const stamped = new Set(stamps.flat().map(({ date }) => date));
  return (date) => doubtAbout(date, now) ?? (stamped.has(date) ? "stamp" : undefined);
}

/** Groups of dates that follow closely on each other, the oldest first. */
function runsOf(moments: Moment[]): Moment[][] {
  const runs: Moment[][] = [];
  let last = Number.NEGATIVE_INFINITY;
  for (const moment of moments.sort((a, b) => a.time - b.time)) {
    if (moment.time - last > MAX_GAP_MS) runs.push([]);
    runs.at(-1)?.push(moment);
    last = moment.time;
  }
  return runs;
}

function hasTimes(run: Moment[]): boolean {
  return run.some(({ date }) => !MIDNIGHT.test(date));
}

/** People edit many pages in one day, but not in one minute. */
function isCrowded(run: Moment[], total: number): boolean {
  if (run.length >= 3 && run.length >= total * 0.8) return true;
  return run.length >= 10 && (hasTimes(run) ? run.length >= total * 0.2 : run.length > total * 0.5);
}

/** Templates often give articles their true dates and the few other pages `new Date()`. One sign alone may be chance. */
function readsTheClock(run: Moment[], total: number, now: number): boolean {
  const isShared = run.length === total || run.length >= (hasTimes(run) ? 2 : 3);
  const isFresh = run.some((moment) => isJustNow(moment, now));
  const isPrecise = total > 1 && run.some(({ date }) => FRACTION.test(date));
  return Number(isShared) + Number(isFresh) + Number(isPrecise) >= 2;
}

/** Within the hour, or for a date without a time, today: here or in UTC. */
function isJustNow({ date, time }: Moment, now: number): boolean {
  if (date.includes("T")) return Math.abs(now - time) < HOUR_MS;
  const localNow = now - new Date(now).getTimezoneOffset() * 60_000;
  return [now, localNow].some((moment) => formatTime(moment).startsWith(date));
}
