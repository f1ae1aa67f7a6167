import type { CrawlOptions } from "../../options/common.js";
import type { InspectorSettings } from "../../page/inspect.js";
import type { Visit } from "../../page/visit.js";
import type { Stamp } from "./stamp.js";

/** How every page of one crawl is fetched and read. Plain data without secrets: it is stored and sent to workers. */
export type CrawlSettings = InspectorSettings & Pick<CrawlOptions, "userAgent" | "timeout" | "render">;

/** One address to visit. */
export interface Job {
  /** Public and cleaned. */
  url: string;
  /** It may repeat another page, so its visit needs a `sketch`. */
  suspect?: boolean;
  /** Of its last reply. If the server confirms that, the visit has the status 304 and no page. */
  known?: Stamp;
}

export interface FetchedVisit extends Visit {
  stamp?: Stamp;
  /** A header of the page that the server left out of its 304. */
  omitted?: string;
  /** It is what the last crawl found, and the server has confirmed it. */
  isCached?: true;
}

/** Visits addresses, in this process or through a queue. What is wrong with one page is its verdict, never thrown. */
export interface Visitor {
  visit(job: Job): Promise<FetchedVisit>;
  close(): Promise<void>;
}

export function unreachable(url: string, detail: string, hint: string, status?: number): Visit {
  return { url, status, verdict: { reason: "unreachable", detail, hint } };
}

/** A firewall that has had enough of a crawler answers 403, and a login that has expired 401. */
export function isTurnedAway({ verdict, status }: Visit): boolean {
  return verdict.reason === "unreachable" || status === 401 || status === 403;
}
