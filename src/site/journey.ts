import { MAX_HOPS } from "../hosting/follow.js";
import { describeStatus } from "../http/retry.js";
import type { Visit } from "../page/visit.js";
import type { Site } from "../protocol/site.js";
import { visitKey } from "./link-index.js";

/** What is at a spelt URL, or undefined if that is not known. */
export type Finder = (url: string) => Visit | undefined;

/** Where a request ends, as far as the survey has seen. */
export interface Journey {
  /** Each answer that sent it on. A refresh or a script has the status 200. */
  hops: { from: string; status: number; location: string }[];
  /** The last address. */
  url: string;
  end: Visit | undefined;
  /** It comes back to an address, or takes more hops than search engines follow. */
  loops: boolean;
}

export function journeyFrom(start: string, { find, site }: { find: Finder; site: Site }, first = find(start)): Journey {
  const hops: Journey["hops"] = [];
  const passed: string[] = [];
  for (let [url, end] = [start, first]; ; end = find(url)) {
    const location = end?.verdict.reason === "redirect" ? end.verdict.target : undefined;
    if (!end || location === undefined) return { hops, url, end, loops: false };
    // A site's `/docs` is looked up as `/docs/`, and may have answered in its place.
    const isBareHome = end.status === 200 && `${location}/` === site.base;
    if (isBareHome && url === location) return { hops, url, end, loops: false };
    if (passed.includes(visitKey(end)) || hops.length >= MAX_HOPS) return { hops, url, end, loops: true };
    passed.push(visitKey(end));
    hops.push({ from: url, status: isBareHome ? 301 : (end.status ?? 200), location });
    url = location;
  }
}

/** A 401, 403, 429 or 5xx does not say that nothing is there. */
export function leadsNowhere({ end, loops }: Journey): boolean {
  return loops || end?.status === 404 || end?.status === 410 || (end?.verdict.reason === "soft-404" && !end.file);
}

/** Why what is at the end cannot be indexed, in words that follow its address. */
export function describeAnswer(end: Visit | undefined, { offline }: { offline: boolean }): string {
  const { status = 0, verdict } = end ?? {};
  if (status >= 400) return offline && status === 404 ? "has no file" : `answers ${describeStatus(status)}`;
  const cause = verdict?.reason ? verdict.detail : `its canonical is ${end?.page?.canonical}`;
  return `cannot be ${verdict?.reason === "unreachable" ? "reached" : "indexed"}: ${cause}`;
}
