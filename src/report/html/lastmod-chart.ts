import { countOf, describeShare, formatNumber } from "../../base/wording.js";
import { card } from "./labels.js";
import { type Html, html } from "./markup.js";
import { barStyle } from "./share.js";

const PERIODS = 12;
const MONTH_NAMES = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");

interface Period {
  label: string;
  /** Stands under the label where a year begins. */
  year?: number;
  name: string;
  count: number;
  tone?: string;
}

/** Months are numbered from January of the year 0. */
type MonthCounts = { month: number; count: number }[];

const total = (months: MonthCounts): number => months.reduce((sum, { count }) => sum + count, 0);

export function lastmodChart({ none = 0, ...dated }: Record<string, number>, today: Date): Html {
  const months = Object.entries(dated).map(([key, count]) => {
    const [year = 0, month = 1] = key.split("-").map(Number);
    return { month: year * 12 + month - 1, count };
  });
  const withDate = total(months);
  const periods = periodsOf(months, today.getUTCFullYear() * 12 + today.getUTCMonth());
  const highest = Math.max(...periods.map(({ count }) => count));
  const caption =
    withDate === 0
      ? "No URL has a valid lastmod. Search engines use a true one to choose which pages to fetch again."
      : `${formatNumber(withDate)} of the ${countOf(withDate + none, "entry", "entries")} in the files (${describeShare(withDate, withDate + none)}) ${withDate === 1 ? "has" : "have"} a valid lastmod.`;
  const chart = withDate > 0 && html`<ol class="columns">${periods.map((period) => column(period, highest))}</ol>`;
  return card("lastmod", "Last modified", html`<p class="caption">${caption}</p>${chart}`);
}

/** Twelve months if they hold most of the dates, else twelve years. What lies outside gets a column at each end. */
function periodsOf(months: MonthCounts, thisMonth: number): Period[] {
  const between = (from: number, to: number): number =>
    total(months.filter(({ month }) => month >= from && month < to));
  const past = months.filter(({ month }) => month <= thisMonth);
  const latest = past.length === 0 ? thisMonth : past.reduce((last, { month }) => Math.max(last, month), 0);
  const step = between(latest + 1 - PERIODS, latest + 1) * 2 >= total(past) ? 1 : 12;
  const first = latest - (latest % step) - (PERIODS - 1) * step;
  const periods = Array.from({ length: PERIODS }, (_, index): Period => {
    const start = first + index * step;
    const count = between(start, Math.min(start + step, latest + 1));
    const year = Math.floor(start / 12);
    if (step === 12) return { label: `’${String(year).slice(-2)}`, name: String(year), count };
    const label = MONTH_NAMES[start % 12] ?? "";
    return { label, year: index === 0 || start % 12 === 0 ? year : undefined, name: `${label} ${year}`, count };
  });
  // Years before the site began would only be a gap.
  while (step === 12 && periods.length > PERIODS / 2 && periods[0]?.count === 0 && between(0, first) === 0)
    periods.shift();
  const older = { label: "Older", name: "Older", count: between(0, first), tone: "neutral" };
  const future = { label: "Future", name: "In the future", count: total(months) - total(past), tone: "warning" };
  return [...(older.count > 0 ? [older] : []), ...periods, ...(future.count > 0 ? [future] : [])];
}

function column({ label, year, name, count, tone = "info" }: Period, highest: number): Html {
  const text = `${name}: ${countOf(count, "URL")}`;
  const short = new Intl.NumberFormat("en", { notation: "compact" }).format(count);
  return html`<li class="${tone}" title="${text}">
    <span class="unseen">${text}</span>
    <span class="stack" aria-hidden="true">${count > 0 && short}<span style="${barStyle(count, highest)}"></span></span>
    <span class="label" aria-hidden="true">${label}<br>${year}</span>
  </li>`;
}
