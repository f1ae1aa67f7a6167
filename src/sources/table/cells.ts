import { isRemote } from "../../base/address.js";
import { quote } from "../../base/wording.js";
import type { Fault } from "../../findings/log.js";
import { spellChangefreq } from "../../protocol/fields.js";
import { dateOrderOf, spellDate } from "../../protocol/loose-date.js";

/** Text without padding, or whatever else a sheet or a database holds. An empty cell is "". */
export type Cell = unknown;

const IMAGE_ENDING = "\\.(?:jpe?g|png|gif|webp|avif|svg|bmp|tiff?)";
const IMAGE = new RegExp(`${IMAGE_ENDING}(?:\\?|$)`, "i");
// A comma or a space may be part of an image's URL, so it separates only where one URL ends or the next starts.
// advertools joins with `@@`.
const BETWEEN_IMAGES = new RegExp(`[|\\n]|@@|[\\s,;](?=https?://|/)|(?<=${IMAGE_ENDING})[\\s,;]`, "i");
/** How exports write a missing value. */
const NO_VALUE = /^(?:null|\\N|none|nan|nat|n\/a|na|#n\/a|[-–—]|0000-00-00(?: 00:00:00)?)$/i;

export function isEmpty(cell: Cell): boolean {
  return cell === "" || cell === null || cell === undefined;
}

/** `every` alone would visit each hole of a sheet's row. */
export function isEmptyRow(cells: Cell[]): boolean {
  return Object.values(cells).every(isEmpty);
}

export function hasValue(cell: Cell): boolean {
  return !isEmpty(cell) && !(typeof cell === "string" && NO_VALUE.test(cell));
}

/** Text that is copied from a web page may also start or end with marks of no width. */
function withoutPadding(text: string): string {
  const trimmed = text.trim();
  const isPlain = trimmed.charCodeAt(0) < 0x2000 && trimmed.charCodeAt(trimmed.length - 1) < 0x2000;
  return isPlain
    ? trimmed
    : trimmed.replace(/^[\u200b\u200e\u200f\u2060]{1,9}|[\u200b\u200e\u200f\u2060]{1,9}$/g, "").trim();
}

/** Without padding, and without quotes that padding or a plain list has left in place. */
export function tidyCell(text: string): string {
  const trimmed = withoutPadding(text);
  const quoted = trimmed.length > 1 && trimmed.startsWith('"') && trimmed.endsWith('"');
  return quoted ? trimmed.slice(1, -1).replaceAll('""', '"').trim() : trimmed;
}

/** A `#` comment, a code fence or a rule of dashes. A failed formula, such as `#REF!`, is a bad value instead. */
export function isRemark(text: string): boolean {
  return /^(?:#(?!N\/A|[A-Z/0]+[!?])|```|:?[-=+]{3}[-=+: ]*$)/.test(text);
}

/** A number as spreadsheets may write it, `8.0E-01` or in full-width digits, in a form that the build reads. */
export function plainNumber(cell: Cell): Cell {
  if (typeof cell !== "string" || /^[\d.,]+$/.test(cell)) return cell;
  const text = cell.normalize("NFKC").replace(",", ".");
  return /^[\d.]+(?:e[+-]?\d+)?$/i.test(text) && Number.isFinite(Number(text)) ? Number(text) : cell;
}

export function isAbsolute(cell: Cell): boolean {
  return typeof cell === "string" && isRemote(cell);
}

/** A URL, a path from the root, or a host and path without a scheme. */
export function isAddress(cell: Cell): boolean {
  return typeof cell === "string" && /^(?:https?:\/\/|\/|(?:[a-z\d-]{1,63}\.){1,5}[a-z]{2,20}\/)/i.test(cell);
}

export function isImage(cell: Cell): boolean {
  return typeof cell === "string" && IMAGE.test(cell);
}

export function isPageAddress(cell: Cell): boolean {
  return isAddress(cell) && !isImage(cell);
}

/** Text that would pass as a relative path, and is more often a heading such as "Total". */
export function isBareWord(cell: Cell): boolean {
  return typeof cell === "string" && /^[^\s/.#]+$/.test(cell);
}

/** A word or a phrase. Among addresses, it is a heading, a total or a note. */
export function isCaption(cell: Cell): boolean {
  return typeof cell === "string" && /^(?:[^\s/.#]+$|[^\s/]+\s)/.test(cell);
}

/** For a row with nothing, or a caption, in place of its URL. */
export function notAUrl(cell: Cell): Fault {
  const hint = "Give a full URL or a path that starts with a slash, or delete the row.";
  return isEmpty(cell)
    ? { rule: "loc-missing", message: "The row has no URL.", hint }
    : { rule: "loc-invalid", message: `${quote(cell)} stands among URLs and is not one.`, hint };
}

/** A bare number is not enough: it may be an id. */
function isDate(cell: Cell): boolean {
  if (typeof cell !== "string" || /^[\d.]+$/.test(cell.replace(/\.\d+\./, "-"))) return false;
  return spellDate(cell) !== undefined || dateOrderOf(cell) !== undefined;
}

/** An Excel serial number or an epoch time, or an id that looks like one. */
export function isDateNumber(cell: Cell): boolean {
  return /^(?:4\d{4}(?:[.,]\d+)?|1\d{9}(?:\d{3})?)$/.test(String(cell));
}

/** How the fields other than the URL are told by their values, where no header names them. */
export const CONTENT_TESTS = {
  lastmod: isDate,
  changefreq: (cell: Cell): boolean => spellChangefreq(cell) !== undefined,
  priority: (cell: Cell): boolean => /^(?:0?[.,]\d\d?|[01](?:[.,]00?)?)$/.test(String(plainNumber(cell))),
  images: isImage,
} as const;

/** The images of a cell or JSON value that may hold several. */
export function imagesIn(cell: Cell): unknown[] {
  if (typeof cell !== "string") return Array.isArray(cell) ? cell : [cell];
  if (cell.startsWith("[")) {
    try {
      return JSON.parse(cell);
    } catch {
      return [cell];
    }
  }
  return cell
    .split(BETWEEN_IMAGES)
    .map((image) => image.trim().replace(/^[,;]|[,;]$/g, ""))
    .filter((image) => image !== "");
}
