import { SitemapError } from "../../base/error.js";
import { didYouMean, printable, quote } from "../../base/wording.js";
import type { Fault } from "../../findings/log.js";
import { type Cell, CONTENT_TESTS, hasValue, isAddress, isDateNumber, isImage } from "./cells.js";
import { holdsStatus } from "./crawler-export.js";
import { type Check, type Field, foldName, isVagueName, meaningOf } from "./names.js";

/** Which columns of a table hold what. */
export interface TableLayout {
  /** Empty when there is none. */
  header: string[];
  /** Only images may have several columns. */
  columns: Map<Field | Check, number[]>;
}

const MAX_COLUMNS_SHOWN = 12;
/** These names mean the URL even when the values are bare slugs. "Page" or "Address" may mean something else. */
const SURE_URL_NAME = /^(?:loc|url|path|slug)$/;

const valuesIn = (rows: Cell[][], column: number): Cell[] => rows.map((row) => row[column]).filter(hasValue);

/** The columns in which most values pass the test. */
function columnsWhere(rows: Cell[][], test: (cell: Cell) => boolean): number[] {
  const used = [...new Set(rows.flatMap(Object.keys))].map(Number).sort((a, b) => a - b);
  return used.filter((column) => {
    const values = valuesIn(rows, column);
    return values.filter(test).length * 2 > values.length;
  });
}

function label(header: string[], column: number): string {
  return header[column] ? quote(header[column], 40) : `column ${column + 1}`;
}

/** A column as `--column` takes it. */
function argument(header: string[], column: number): string {
  return header[column] ? quote(header[column]) : String(column + 1);
}

function listColumns(header: string[]): string {
  const names = header.filter((name) => name !== "").map((name) => quote(name, 40));
  if (names.length === 0) return "It has no header, so give a column's number.";
  return `Its columns are ${names.slice(0, MAX_COLUMNS_SHOWN).join(", ")}${names.length > MAX_COLUMNS_SHOWN ? ", …" : "."}`;
}

/** A column by its name, else by its number from 1 or its letter. */
function chosenColumn(wanted: string, header: string[], width: number, name: string): number {
  const exact = header.indexOf(wanted);
  const named = exact >= 0 ? exact : header.findIndex((title) => foldName(title) === foldName(wanted));
  if (named >= 0) return named;
  const position = /^[A-Z]$/.test(wanted) ? wanted.charCodeAt(0) - 64 : Number(wanted);
  if (Number.isInteger(position) && position >= 1 && position <= width) return position - 1;
  throw new SitemapError("usage", `${name} has no column ${quote(wanted)}.`, {
    hint: printable(didYouMean(wanted, header) ?? listColumns(header)),
  });
}

function urlColumn({ header, columns }: TableLayout, named: number[], rows: Cell[][], name: string): number {
  const taken = [...columns.values()].flat();
  const holdingUrls = columnsWhere(rows, isAddress).filter((column) => !taken.includes(column));
  const byName =
    named.find((column) => holdingUrls.includes(column)) ??
    named.find((column) => /^(?:loc|url)$/.test(foldName(header[column] ?? "")));
  if (byName !== undefined) return byName;
  const images = columnsWhere(rows, isImage);
  const [found, rival] = holdingUrls.filter((column) => !images.includes(column));
  if (found !== undefined && rival !== undefined) {
    throw new SitemapError(
      "ambiguous",
      `In ${name}, both ${label(header, found)} and ${label(header, rival)} hold URLs.`,
      {
        hint: `Say which to list, as in --column loc=${argument(header, found)}`,
      },
    );
  }
  const slugs = columnsWhere(rows, (cell) => typeof cell === "string" && /^[a-z]\S*$/.test(cell));
  const column =
    found ??
    named.find((at) => rows.length === 0 || slugs.includes(at) || SURE_URL_NAME.test(foldName(header[at] ?? ""))) ??
    named.find((at) => rows.some((row) => isAddress(row[at])));
  if (column !== undefined) return column;
  throw new SitemapError("ambiguous", `No column of ${name} has a usual name for URLs, or holds URLs.`, {
    hint: `Name it with --column loc=NAME. ${listColumns(header)}`,
  });
}

/** Finds each field's column: by the user's choice, then by its name, then by its values. `rows` is a sample. */
export function layOut(header: string[], rows: Cell[][], chosen: Map<Field, string>, name: string): TableLayout {
  const layout: TableLayout = { header, columns: new Map() };
  const { columns } = layout;
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), header.length);
  const isFree = (column: number): boolean => ![...columns.values()].flat().includes(column);
  for (const [field, wanted] of chosen) {
    columns.set(field, wanted === "" ? [] : [chosenColumn(wanted, header, width, name)]);
  }
  const named = header
    .flatMap((title, column) => {
      const meaning = meaningOf(title);
      const fits = !isVagueName(title) || columnsWhere(rows, CONTENT_TESTS.lastmod).includes(column);
      return meaning && fits && isFree(column) ? [{ ...meaning, column }] : [];
    })
    .sort((a, b) => (a.role === "images" ? 0 : a.rank) - (b.role === "images" ? 0 : b.rank));
  const namedAs = (role: Field | Check): number[] => named.filter((it) => it.role === role).map((it) => it.column);
  for (const { role } of named) {
    if (role !== "loc" && !columns.has(role))
      columns.set(role, namedAs(role).slice(0, role === "images" ? undefined : 1));
  }
  const status = header.findIndex((title, column) => title !== "" && holdsStatus(title, valuesIn(rows, column)));
  if (status >= 0 && !columns.has("status") && isFree(status)) columns.set("status", [status]);
  if (!columns.get("loc")?.length) columns.set("loc", [urlColumn(layout, namedAs("loc"), rows, name)]);
  if (header.length > 0) return layout;
  for (const field of ["lastmod", "changefreq", "priority", "images"] as const) {
    // A column of only 0 and 1 is a flag.
    const isFlag = (column: number): boolean => rows.every((row) => /^[01]?$/.test(String(row[column] ?? "")));
    const found = columnsWhere(rows, CONTENT_TESTS[field]).filter((column) => isFree(column) && !isFlag(column));
    if (!columns.has(field) && (found.length === 1 || field === "images")) columns.set(field, found);
  }
  return layout;
}

/** For the summary. */
export function describeLayout({ header, columns }: TableLayout, name: string): string {
  const used = [...columns]
    .filter(([, found]) => found.length > 0)
    .sort(([a, [first = 0]], [b, [second = 0]]) => Number(b === "loc") - Number(a === "loc") || first - second)
    .map(([role, found]) => `${found.map((column) => label(header, column)).join(" and ")} as ${role}`);
  return `Columns of ${name}: ${used.join(", ")}.`;
}

/** Dates that the user may have meant as lastmod, in a table where no column is sure to be that. */
export function unusedDates({ header, columns }: TableLayout, rows: Cell[][]): Fault | undefined {
  if (columns.has("lastmod")) return undefined;
  const [column] = [
    ...columnsWhere(rows, CONTENT_TESTS.lastmod),
    ...(header.length === 0 ? columnsWhere(rows, isDateNumber) : []),
  ];
  if (column === undefined) return undefined;
  return {
    rule: "column-unused",
    message: `The values in ${label(header, column)} look like dates, and are not used.`,
    hint: `If they say when each page last changed, add --column lastmod=${argument(header, column)}. If not, add --column lastmod=`,
  };
}
