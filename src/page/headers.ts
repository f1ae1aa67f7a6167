import { type Relation, wordsOf } from "./markup.js";
import type { RawHeaders } from "./page.js";

export function headerValues(headers: RawHeaders | undefined, name: string): readonly string[] {
  const value = headers?.[name] ?? [];
  return typeof value === "string" ? [value] : value;
}

/** The relations of one Link header, by RFC 8288: commas may stand inside `<>` and quotes. */
export function parseLinkHeader(header: string): Relation[] {
  const target = /[\s,]*<([^>]*)>/y;
  const parameter = /\s*;\s*(?:([\w*-]+)\s*(?:=\s*(?:"((?:[^"\\]|\\.)*)"|([^;,]*)))?)?/y;
  const relations: Relation[] = [];
  for (let link = target.exec(header); link; link = target.exec(header)) {
    const parameters = new Map<string, string>();
    parameter.lastIndex = target.lastIndex;
    for (let match = parameter.exec(header); match; match = parameter.exec(header)) {
      const [, name = "", quoted, bare = ""] = match;
      if (!parameters.has(name.toLowerCase())) parameters.set(name.toLowerCase(), quoted ?? bare.trim());
      target.lastIndex = parameter.lastIndex;
    }
    const [hreflang, media, type] = ["hreflang", "media", "type"].map((name) => parameters.get(name));
    relations.push({ rel: wordsOf(parameters.get("rel")), href: link[1] ?? "", hreflang, media, type });
  }
  return relations;
}

/** The address in a Refresh header or meta element, as written. Undefined when it only reloads the page. */
export function refreshTarget(refresh: string): string | undefined {
  const delay = /^\s*[\d.]+(?:\s*[;,]\s*|\s+)(?:url\s*=\s*)?/i.exec(refresh);
  if (!delay) return undefined;
  const rest = refresh.slice(delay[0].length).trim();
  return (/^["']/.test(rest) ? rest.split(rest.charAt(0))[1] : rest) || undefined;
}
