import type { Place } from "../base/finding.js";
import { originOf, spellUrl, withoutFragment } from "../protocol/url.js";
import type { Answer } from "./host.js";

export interface HostRequest {
  url: string;
  hostname: string;
  /** With its escapes. */
  path: string;
  /** Empty, or starting with `?`. */
  search: string;
}

export function requestFor(url: string): HostRequest {
  const origin = originOf(url);
  const mark = url.indexOf("?");
  return {
    url,
    hostname: origin.replace(/^.*\/\/|:\d+$/g, ""),
    path: url.slice(origin.length, mark < 0 ? undefined : mark),
    search: mark < 0 ? "" : url.slice(mark),
  };
}

/** Hosts pass the query on, unless the target has one of its own. */
export function redirect({ url, search }: HostRequest, target: string, status: number, rule?: Place): Answer {
  const location = spellUrl(withoutFragment(target), url);
  if (location === undefined) return { kind: "unknown", rule };
  return { kind: "redirect", status, location: location.includes("?") ? location : location + search, rule };
}

/** The path that a rewrite leads to, unless it names a server. */
export function rewrittenPath({ url }: HostRequest, target: string): string | undefined {
  const spelt = /^(?:\w+:)?\/\//.test(target) ? undefined : spellUrl(withoutFragment(target), url);
  return spelt && requestFor(spelt).path;
}

export function withoutSlash(path: string): string {
  return path.endsWith("/") ? path.slice(0, -1) : path;
}

/** A target with each `:name` replaced by what the rule captured. */
export function filled(target: string, captures: Iterable<[name: string, value: string | undefined]>): string {
  let text = target;
  for (const [name, value = ""] of captures) text = text.replaceAll(`:${name}`, () => value);
  return text;
}
