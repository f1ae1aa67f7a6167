import type { Inspection, InspectorSettings } from "../../page/inspect.js";
import type { Sketch } from "./sketch.js";

/** How every page of one crawl is fetched and read. Plain data without secrets: it is stored and sent to workers. */
export interface CrawlSettings extends InspectorSettings {
  userAgent?: string;
  timeout?: number;
  render?: boolean;
}

/** One address to visit. */
export interface Job {
  /** Public and cleaned. */
  url: string;
  /** It may repeat another page, so its outcome needs a `sketch`. */
  suspect?: boolean;
}

/** What a visit found. Plain data. */
export interface Outcome {
  status?: number;
  inspection: Inspection;
  sketch?: Sketch;
  /** What a rendered page needed from its own site and did not get, for a passing reason. */
  lacks?: string;
  /** Present if the verdict is `unreachable`. */
  failure?: { hint: string };
}

/** Visits addresses, in this process or through a queue. What is wrong with one page is an outcome, never thrown. */
export interface Visitor {
  visit(job: Job): Promise<Outcome>;
  close(): Promise<void>;
}

/** An outcome for which no page was read. */
export function bareOutcome(verdict: Inspection["verdict"], status?: number): Outcome {
  return { status, inspection: { verdict, links: [], related: [], problems: [] } };
}

export function unreachable(detail: string, hint: string, status?: number): Outcome {
  return { ...bareOutcome({ reason: "unreachable", detail }, status), failure: { hint } };
}
