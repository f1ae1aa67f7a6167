import { decodePath, withoutQuery } from "../base/address.js";
import type { Problem } from "../base/finding.js";
import { escapeRegExp } from "../base/text.js";
import { quote } from "../base/wording.js";
import { originOf } from "./url.js";

/** With the word "undefined", it rules out nearly every URL. It starts after the scheme. */
const ODD_SEGMENT = /\/[/%:$]/g;
/** The slashes of a URL inside a path, as an archive or an image proxy has them, are meant. */
const DOUBLED_SLASH = /(?<![:/])\/{2,}/g;
const NAME = "[a-z_][\\w.:-]*";
const FILE_ROUTE = `\\[{1,2}(?:\\.{3})?${NAME}\\]{1,2}`;
const PARAMETER = `${FILE_ROUTE}|:[a-z_]\\w*[*+]?|<${NAME}>|\\$?\\{{1,2} ?${NAME} ?\\}{1,2}`;
const segment = (pattern: string): RegExp => new RegExp(`/(${pattern})(?=/|$|\\.\\w+$)`, "i");
const FILE_ROUTE_SEGMENT = segment(FILE_ROUTE);
const PARAMETER_SEGMENT = segment(PARAMETER);
/** A space, or a byte beyond ASCII, in the form that `urlKey` gives it. */
const HARMLESS_ESCAPE = "%(?:20|[89A-F][\\dA-F])";
const MISSING_VALUE = /[/=](undefined|\[object Object\])(?=[/?&]|$|\.html$)/;

/**
 * As a piece of a regular expression, the commonest URLs on an origin: those that are spelt, need no escape in XML or
 * JSON, and hold nothing that any rule could object to. Their length is not tested.
 */
export function faultlessUrlsOn(origin: string): string {
  return `${escapeRegExp(origin)}(?:/(?!/|undefined)[\\w~-]*(?:(?:\\.\\w|${HARMLESS_ESCAPE})[\\w~-]*){0,400})+`;
}

function split(url: string): [origin: string, path: string, query: string] {
  const origin = originOf(url);
  const end = withoutQuery(url).length;
  return [origin, url.slice(origin.length, end), url.slice(end)];
}

/** A spelt URL without the doubled slashes of its path. */
export function withSingleSlashes(url: string): string {
  if (!url.includes("//", 8)) return url;
  const [origin, path, query] = split(url);
  return origin + path.replace(DOUBLED_SLASH, "/") + query;
}

/** Whether a path is named as frameworks name the file of a route, such as `/blog/[slug].html`. */
export function isRouteFile(path: string): boolean {
  return path.includes("%5B") && FILE_ROUTE_SEGMENT.test(decodePath(path));
}

/** What makes a spelt URL look like the slip of a template, if anything does. */
export function suspicionOf(url: string): Problem<"loc-suspect"> | undefined {
  ODD_SEGMENT.lastIndex = "https://".length;
  return ODD_SEGMENT.test(url) || url.includes("undefined") ? suspicionOnSecondLook(url) : undefined;
}

function suspicionOnSecondLook(url: string): Problem<"loc-suspect"> | undefined {
  const suspect = (value: string, predicate: string, hint: string): Problem<"loc-suspect"> => ({
    rule: "loc-suspect",
    field: "loc",
    value,
    message: `${quote(url)} ${predicate}.`,
    hint,
  });
  if (withSingleSlashes(url) !== url) {
    return suspect("//", "has a doubled slash", "Where an address and a path are joined, give only one the slash.");
  }
  const [, path, query] = split(url);
  const parameter = PARAMETER_SEGMENT.exec(decodePath(path))?.[1];
  if (parameter !== undefined) {
    const hint = "List the pages of that route, and not its pattern.";
    return suspect(parameter, `has the route parameter ${quote(parameter)}, which was never filled in`, hint);
  }
  const missing = MISSING_VALUE.exec(decodePath(path + query))?.[1];
  if (missing === undefined) return undefined;
  const hint = "Correct the code that makes the address, unless the page is really named so.";
  return suspect(missing, `has ${quote(missing)} where a script had no text to put in`, hint);
}
