import { decodeXML } from "entities/decode";
import { isAddress } from "../table/cells.js";

/** The files of a workbook, by their paths in the archive. */
export type Parts = Record<string, Uint8Array>;

/** A cell whose formula is HYPERLINK with the address written out, as Google Sheets and export scripts make them. */
const LINK_FORMULA =
  /<(?:\w+:)?c\s([^<>]*)>\s*<(?:\w+:)?f(?:\s[^<>]*)?>=?HYPERLINK\(\s*(?:"|&quot;)((?:(?!&quot;)[^"<])*)(?:"|&quot;)\s*[,;)]/gi;

/** The path of each sheet, by its name. */
export function sheetPaths(parts: Parts): Map<string, string> {
  const targets = relationships(parts, "xl/workbook.xml");
  return new Map(
    tagsOf(textOf(parts, "xl/workbook.xml"), "sheet").map((tag) => {
      const target = targets.get(attribute(tag, "id")) ?? "";
      return [attribute(tag, "name"), target.startsWith("/") ? target.slice(1) : `xl/${target}`];
    }),
  );
}

/** A sheet's hyperlinks, by the reference of their cell. The library that reads cells has none. */
export function linksOf(xml: string, path: string, parts: Parts): Map<string, string> {
  const links = new Map<string, string>();
  const targets = relationships(parts, path);
  const add = (range: string, url = ""): unknown => isAddress(url) && links.set(range.replace(/:.*/, ""), url);
  for (const [, tag = "", url = ""] of xml.matchAll(LINK_FORMULA)) add(attribute(tag, "r"), decodeXML(url));
  for (const tag of tagsOf(xml, "hyperlink")) add(attribute(tag, "ref"), targets.get(attribute(tag, "id")));
  return links;
}

/** What a part refers to, by id. */
function relationships(parts: Parts, path: string): Map<string, string> {
  const tags = tagsOf(textOf(parts, path.replace(/[^/]*$/, "_rels/$&.rels")), "Relationship");
  return new Map(tags.map((tag) => [attribute(tag, "Id"), attribute(tag, "Target")]));
}

export function textOf(parts: Parts, path: string): string {
  return new TextDecoder().decode(parts[path]);
}

/** The attributes of each element of this name. Programs write these parts, so a pattern will do. */
function tagsOf(xml: string, name: string): string[] {
  return Array.from(xml.matchAll(new RegExp(`<(?:\\w+:)?${name}\\s([^<]*)>`, "g")), ([, tag = ""]) => tag);
}

function attribute(tag: string, name: string): string {
  return decodeXML(new RegExp(`(?:^|[\\s:])${name}=(["'])(.*?)\\1`).exec(tag)?.[2] ?? "");
}
