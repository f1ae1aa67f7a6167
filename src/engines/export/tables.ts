import { SitemapError } from "../../base/error.js";
import { quote } from "../../base/wording.js";
import { type DateOrder, dateOrderOf, spellDate } from "../../protocol/loose-date.js";
import type { Sheet } from "../../sources/sheets.js";
import { type Cell, CONTENT_TESTS, hasValue, isAbsolute } from "../../sources/table/cells.js";
import { crawlDate } from "../index-status.js";
import { CLICKS, IMPRESSIONS, SITEMAP, STATE, UNRESOLVED } from "./words.js";

const AS_DOWNLOADED = "A spreadsheet may have changed it. Give the export as it was downloaded.";

export interface PageTraffic {
  url: string;
  clicks: number;
  impressions: number;
}

export interface CrawledPage {
  url: string;
  lastCrawled?: string | null;
  /** A validation has looked at it again, and may have found it mended. */
  mayBeMended: boolean;
}

/** One table of an export, by what its columns hold. */
export type Table = { name: string } & (
  | { kind: "traffic"; pages: PageTraffic[]; strays: number[] }
  | { kind: "crawled"; pages: CrawledPage[]; strays: number[]; isTitledState?: boolean }
  /** A figure or several for each day. */
  | { kind: "chart"; figures: number; from: string; to: string }
  | { kind: "metadata"; issue: string | undefined }
  | { kind: "other"; header: string[] }
);

type Row = Sheet["rows"][number];

const textOf = (cell: Cell): string => String(cell ?? "");
const filled = ({ cells }: Row): string[] => cells.filter(hasValue).map(textOf);

export function recognise(sheet: Sheet): Table {
  const { name, rows } = sheet;
  const [header = [], ...body] = rows.map(filled);
  const rest = body.filter(([key = ""]) => !SITEMAP.test(key));
  if (header.length === 2 && rest.length === body.length - 1 && rest.length < 2 && !header.includes("URL")) {
    // A reason that was left empty must not pass for the list of indexed pages, which has none.
    const isWhole = body.every((cells) => cells.length === 2 && !isAbsolute(cells[0]));
    if (isWhole) return { name, kind: "metadata", issue: rest[0]?.[1] };
  }
  const days = body.flatMap(([day = ""]) => (isAbsolute(day) ? [] : (day.match(/\d{4}-\d\d-\d\d/g) ?? []))).sort();
  const [from, to] = [days[0], days.at(-1)];
  const isChart = from && to && days.length >= body.length && !body.some((cells) => cells.some(isAbsolute));
  if (isChart) return { name, kind: "chart", figures: header.length - 1, from, to };
  if (body.length === 0 && header[0] === "URL") return { name, kind: "crawled", pages: [], strays: [] };
  return pageTable(sheet) ?? { name, kind: "other", header };
}

/** A table with a URL in most rows. A few searches that are URLs do not make the table of queries one. */
function pageTable({ name, rows }: Sheet): Table | undefined {
  const start = rows.findIndex(
    ({ cells }, at) => at > 0 && cells.some(isAbsolute) && cells.filter(hasValue).length > 1,
  );
  const header = Array.from(rows[start - 1]?.cells ?? [], textOf);
  const urlAt = rows[start]?.cells.findIndex(isAbsolute) ?? -1;
  const body = rows.slice(start).filter(({ cells }) => isAbsolute(cells[urlAt]));
  const isHeader = !header.some((title) => isAbsolute(title) || /^\d+$/.test(title));
  if (start < 0 || !isHeader || body.length * 2 < rows.length - start) return undefined;
  const strays = rows.slice(start).flatMap(({ cells, line }) => (isAbsolute(cells[urlAt]) ? [] : [line]));
  const url = ({ cells }: Row): string => textOf(cells[urlAt]);

  const figures = trafficColumns(header, body[0]?.cells ?? [], urlAt);
  if (figures) {
    const pages = body.map((row) => ({
      url: url(row),
      clicks: countIn(row, figures[0], name),
      impressions: countIn(row, figures[1], name),
    }));
    return { name, kind: "traffic", pages, strays };
  }
  const others = header.flatMap((title, at) => (title === "" || at === urlAt ? [] : [at]));
  const dateAt = others.find((at) => body.some(({ cells }) => CONTENT_TESTS.lastmod(cells[at])));
  if (dateAt === undefined || others.length > 2) return undefined;
  const stateAt = others.find((at) => at !== dateAt);
  const isTitledState = stateAt !== undefined && STATE.test(header[stateAt] ?? "");
  const order = body.map(({ cells }) => dateOrderOf(textOf(cells[dateAt]))).find((it) => it === "dmy" || it === "mdy");
  const pages = body.map((row) => ({
    url: url(row),
    lastCrawled: dateIn(row, dateAt, order, name),
    mayBeMended: stateAt !== undefined && !UNRESOLVED.test(textOf(row.cells[stateAt])),
  }));
  return { name, kind: "crawled", pages, strays, isTitledState };
}

/** Those of clicks and impressions. A comparison of two periods has each figure twice, the chosen period's first. */
function trafficColumns(header: string[], first: Cell[], urlAt: number): [number, number] | undefined {
  const named = (words: RegExp): number =>
    header.findIndex((title) => words.test(title) && !/ctr|rate|率|률/i.test(title));
  const [clicks, impressions] = [named(CLICKS), named(IMPRESSIONS)];
  if (clicks >= 0 && impressions >= 0) return [clicks, impressions];
  // In any other language, they are the two figures before the click-through rate.
  const periods = (header.length - 1) / 4;
  return urlAt === 0 && textOf(first[1 + 2 * periods]).includes("%") ? [1, 1 + periods] : undefined;
}

function countIn({ cells, line }: Row, column: number, name: string): number {
  const text = textOf(cells[column]).normalize("NFKC");
  // These are whole numbers, so a mark before three digits can only separate thousands.
  const digits = text.replace(/[.,\s'’](?=\d{3}(?!\d))/g, "").replace(/[.,]0+$/, "");
  if (/^\d+$/.test(digits)) return Number(digits);
  throw new SitemapError("unreadable", `${name}:${line}: ${quote(text)} is not a count of clicks or impressions.`, {
    hint: AS_DOWNLOADED,
  });
}

function dateIn(row: Row, column: number, dateOrder: DateOrder | undefined, name: string): string | null | undefined {
  const cell = row.cells[column];
  if (!hasValue(cell)) return undefined;
  const date = spellDate(cell, { dateOrder });
  if (date !== undefined) return crawlDate(date);
  const fault = dateOrderOf(textOf(cell)) === "either" ? "could have its day or its month first" : "is not a date";
  throw new SitemapError("ambiguous", `${name}:${row.line}: ${quote(cell)} ${fault}.`, { hint: AS_DOWNLOADED });
}
