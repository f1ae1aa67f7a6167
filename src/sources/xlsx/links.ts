import { decodeXML } from "entities/decode";
import { type Cell, isAddress } from "../table/cells.js";

/** The files of a workbook, by their paths in the archive. */
export type Parts = Record<string, Uint8Array>;

/** A cell whose formula is HYPERLINK with the address written out, as Google Sheets and export scripts make them. */
const LINK_FORMULA =
  /<(?:\w+:)?c\s([^<>]*)>\s*<(?:\w+:)?f(?:\s[^<>]*)?>=?HYPERLINK\(\s*(?:"|&quot;)((?:(?!&quot;)[^"<])*)(?:"|&quot;)\s*[,;)]/gi;

/** Puts its hyperlink in place of each text that is not an address itself. The library that reads cells has no links. */
export function useLinks(rows: Cell[][], sheet: string, parts: Parts): void {
  for (const [reference, target] of linksOf(sheet, parts)) {
    const [, letters = "", number] = /^([A-Z]+)(\d+)/.exec(reference) ?? [];
    const column = [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;
    const row = rows[Number(number) - 1] ?? [];
    // Editing or filling down changes a cell's text and not its link, so an address that can be seen is the true one.
    if (typeof row[column] === "string" && !isAddress(row[column]) && isAddress(target)) row[column] = target;
  }
}

function* linksOf(sheet: string, parts: Parts): Generator<[reference: string, target: string]> {
  const listed = tagsOf(textOf(parts, "xl/workbook.xml"), "sheet").find((tag) => attribute(tag, "name") === sheet);
  const target = relationships(parts, "xl/workbook.xml").get(attribute(listed ?? "", "id")) ?? "";
  const path = target.startsWith("/") ? target.slice(1) : `xl/${target}`;
  const xml = textOf(parts, path);
  const targets = relationships(parts, path);
  for (const tag of tagsOf(xml, "hyperlink")) yield [attribute(tag, "ref"), targets.get(attribute(tag, "id")) ?? ""];
  for (const [, tag = "", url = ""] of xml.matchAll(LINK_FORMULA)) yield [attribute(tag, "r"), decodeXML(url)];
}

/** What a part refers to, by id. */
function relationships(parts: Parts, path: string): Map<string, string> {
  const tags = tagsOf(textOf(parts, path.replace(/[^/]*$/, "_rels/$&.rels")), "Relationship");
  return new Map(tags.map((tag) => [attribute(tag, "Id"), attribute(tag, "Target")]));
}

function textOf(parts: Parts, path: string): string {
  return new TextDecoder().decode(parts[path]);
}

/** The attributes of each element of this name. Programs write these parts, so a pattern will do. */
function tagsOf(xml: string, name: string): string[] {
  return Array.from(xml.matchAll(new RegExp(`<(?:\\w+:)?${name}\\s([^<]*)>`, "g")), ([, tag = ""]) => tag);
}

function attribute(tag: string, name: string): string {
  return decodeXML(new RegExp(`(?:^|[\\s:])${name}=(["'])(.*?)\\1`).exec(tag)?.[2] ?? "");
}
