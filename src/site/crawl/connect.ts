import { SitemapError } from "../../base/error.js";
import { quote } from "../../base/wording.js";
import { HttpClient } from "../../http/client.js";
import { type RequestHeaders, targetHeaders } from "../../http/headers.js";
import type { Pace } from "../../http/pace.js";
import { originOf } from "../../protocol/url.js";
import { inspectorSettings, type SurveyOptions } from "../survey.js";
import { Access, obeyRobots } from "./access.js";
import type { CrawlSettings, Visitor } from "./job.js";
import { previewOf } from "./start.js";
import { openVisitor } from "./visitor.js";

export interface Connection {
  settings: CrawlSettings;
  access: Access;
  visitor: Visitor;
  concurrency: number;
  /** The user's own, which may be secrets. */
  headers: RequestHeaders;
  /** For another client of the same server. */
  pace(origin: string): Pace;
}

/** Reads the robots.txt of the server at `target`, and opens the visitor of its pages, which the caller closes. */
export async function connect(target: string, options: SurveyOptions): Promise<Connection> {
  const { site, signal, onProgress, crawl = {} } = options;
  const { userAgent, timeout, render, queue, rate, header = [] } = crawl;
  checkCount("--max-pages", crawl.maxPages, 1);
  checkCount("--max-depth", crawl.maxDepth, 0);
  const client = new HttpClient(target, { ...crawl, signal, onProgress });
  try {
    const { concurrency } = client;
    const preview = previewOf(target, site);
    const { text: robots, policy } = await obeyRobots(client, originOf(preview ?? site.base), options);
    // Soft 404s are found by their fingerprints, and must be the same with and without a state.
    const settings = { ...inspectorSettings(options), fingerprint: true, preview, robots, userAgent, timeout, render };
    const pace = (origin: string): Pace => client.paceOf(origin);
    const headers = targetHeaders(new URL(target), header);
    const common = { settings, concurrency, headers, pace, access: new Access(site, settings, policy) };
    if (queue === undefined) return { ...common, visitor: await openVisitor(settings, client, crawl.browser) };
    await client.close();
    const { Dispatcher } = await import("./queue/dispatcher.js");
    const intervalMs = Math.max(policy.crawlDelay ?? 0, rate ? 1 / rate : 0) * 1000;
    const shared = { settings, concurrency, intervalMs, headerNames: Object.keys(headers) };
    return { ...common, visitor: await Dispatcher.open(queue, shared, options) };
  } catch (error) {
    await client.close();
    throw error;
  }
}

function checkCount(flag: string, value: number | undefined, least: number): void {
  if (value === undefined || (Number.isInteger(value) && value >= least)) return;
  throw new SitemapError("usage", `${flag} cannot be ${quote(value)}.`, {
    hint: `Give a whole number, ${least} or more, or leave it out.`,
  });
}
