import type { CrawlOptions } from "../../options/common.js";
import type { InspectorSettings } from "../../page/inspect.js";
import type { Visit } from "../../page/visit.js";

/** How every page of one crawl is fetched and read. Plain data without secrets: it is stored and sent to workers. */
export type CrawlSettings = InspectorSettings & Pick<CrawlOptions, "userAgent" | "timeout" | "render">;

/** One address to visit. */
export interface Job {
  /** Public and cleaned. */
  url: string;
  /** It may repeat another page, so its visit needs a `sketch`. */
  suspect?: boolean;
}

/** Visits addresses, in this process or through a queue. What is wrong with one page is its verdict, never thrown. */
export interface Visitor {
  visit(job: Job): Promise<Visit>;
  close(): Promise<void>;
}

export function unreachable(url: string, detail: string, hint: string, status?: number): Visit {
  return { url, status, verdict: { reason: "unreachable", detail, hint } };
}
