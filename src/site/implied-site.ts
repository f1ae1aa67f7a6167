import { decodePath } from "../base/address.js";
import { originOf } from "../protocol/url.js";
import { barePath } from "../protocol/url-style.js";

/**
 * The address that a folder must have for this page to be its own canonical, if there is one.
 * `https://example.com/docs/a` on the page `/a.html` gives `https://example.com/docs/`.
 */
export function impliedSite(path: string, canonical: string): string | undefined {
  if (canonical.includes("?")) return undefined;
  const origin = originOf(canonical);
  const own = barePath(path).split("/").slice(1);
  const named = barePath(canonical.slice(origin.length)).split("/").slice(1);
  const extra = named.length - own.length;
  const text = (segment = ""): string => decodePath(segment).normalize();
  if (extra < 0 || !own.every((segment, index) => text(segment) === text(named[extra + index]))) return undefined;
  return `${[origin, ...named.slice(0, extra)].join("/")}/`;
}

/** The most frequent value, with its count. */
export function commonest(values: Iterable<string | undefined>): { value: string; count: number } | undefined {
  const counts = new Map<string, number>();
  let best: { value: string; count: number } | undefined;
  for (const value of values) {
    if (value === undefined) continue;
    const count = (counts.get(value) ?? 0) + 1;
    counts.set(value, count);
    if (count > (best?.count ?? 0)) best = { value, count };
  }
  return best;
}
