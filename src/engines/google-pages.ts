import { compact } from "../base/json.js";
import { DAY_MS } from "../protocol/date.js";
import type { PageTraffic } from "./export/tables.js";
import { crawlDate, type IndexStatus } from "./index-status.js";
import { pathOf, type SearchConsole } from "./search-console.js";
import { listAt, textAt, valueAt } from "./service.js";

/** The most that one reply may hold. */
const ROWS_AT_ONCE = 25_000;
/** Short enough that a page which was shown is most likely still indexed. */
const DAYS_OF_TRAFFIC = 28;
const INDEXED_BY_VERDICT: Record<string, boolean> = { PASS: true, PARTIAL: true, FAIL: false, NEUTRAL: false };

/** Google's day, by which it counts traffic and quota. It is the real one, whatever SOURCE_DATE_EPOCH says. */
export function pacificDay(): string {
  const format = new Intl.DateTimeFormat("en", { timeZone: "America/Los_Angeles", dateStyle: "medium" });
  return new Date(`${format.format(Date.now())} UTC`).toISOString().slice(0, 10);
}

export function daysBetween(from: string, to: string): number {
  return Math.round((Date.parse(to) - Date.parse(from)) / DAY_MS);
}

/** Every page of the property that Google has shown lately. */
export async function searchTraffic(
  api: SearchConsole,
  property: string,
): Promise<{ pages: PageTraffic[]; from: string; to: string }> {
  const to = pacificDay();
  const from = new Date(Date.parse(to) - (DAYS_OF_TRAFFIC - 1) * DAY_MS).toISOString().slice(0, 10);
  const query = { startDate: from, endDate: to, dimensions: ["page"], dataState: "all", rowLimit: ROWS_AT_ONCE };
  const pages = new Map<string, PageTraffic>();
  // Only a reply with nothing new is the end: Google does not promise that a short one is.
  for (let startRow = 0, known = -1; pages.size > known; ) {
    known = pages.size;
    const reply = await api.call("POST", `${pathOf(property)}/searchAnalytics/query`, property, {
      json: { ...query, startRow },
    });
    const rows = listAt(reply, "rows");
    for (const row of rows) {
      const url = textAt(row, "keys", 0) ?? "";
      const count = (key: string): number => Number(valueAt(row, key)) || 0;
      pages.set(url, { url, clicks: count("clicks"), impressions: count("impressions") });
    }
    startRow += rows.length;
  }
  return { pages: [...pages.values()], from, to };
}

export type Inspection = Omit<IndexStatus, "source" | "date">;

/** What Google's index holds for one URL. Undefined if Google gives no verdict. */
export async function inspect(api: SearchConsole, property: string, url: string): Promise<Inspection | undefined> {
  const json = { inspectionUrl: url, siteUrl: property, languageCode: "en-US" };
  // A second try would spend quota that nobody counts. The URL stays due instead.
  const reply = await api.call("POST", "/v1/urlInspection/index:inspect", property, { json, retries: 0 });
  const told = (key: string): string | undefined => textAt(reply, "inspectionResult", "indexStatusResult", key);
  const indexed = INDEXED_BY_VERDICT[told("verdict") ?? ""];
  if (indexed === undefined) return undefined;
  const time = told("lastCrawlTime");
  // The time is also absent when every fetch has failed.
  const wasTried = !/^$|UNSPECIFIED|ROBOTS/.test(told("pageFetchState") ?? "");
  const lastCrawled = time === undefined ? (wasTried ? undefined : null) : crawlDate(time);
  return compact({ indexed, reason: told("coverageState"), canonical: told("googleCanonical"), lastCrawled });
}
