import type { Stake } from "../../base/finding.js";
import type { Answer, Bot, BotVisits } from "./story.js";

/** Listed URLs by their answer to one question. The three add up to `listed`. */
export type Tally = Record<Answer, number>;

/** How far the listed URLs of one section or sitemap file got. */
export interface FunnelRow {
  name: string;
  listed: number;
  /** By Googlebot. */
  fetched: Tally;
  /** With logs. */
  fetchedByBing?: Tally;
  /** By Google. */
  indexed: Tally;
  /** With Search Console's figures. */
  clicks?: number;
}

export interface Funnel {
  /** Whether it counts only the URLs of `sample`. */
  sampled: boolean;
  total: FunnelRow;
  /** The largest first. */
  sections: FunnelRow[];
  files: FunnelRow[];
}

/** What a bot's requests were for. `other` is any page that is not listed and fits no kind before it. */
export const CRAWL_KINDS = ["listed", "sitemaps", "assets", "redirects", "errors", "parameters", "other"] as const;

export type CrawlKind = (typeof CRAWL_KINDS)[number];

/** One bot's requests for the site. */
export interface BotActivity {
  requests: number;
  byKind: Record<CrawlKind, number>;
  /** Those answered with 429 or a 5xx status, which make an engine slow down. */
  serverErrors: number;
  /** The pages outside the sitemap that it asked for most, with a query cut to `?name=…`. */
  topUnlisted: { url: string; requests: number }[];
  /** Whether the requests' addresses were held against the engine's ranges. */
  verified: boolean;
  /** Requests that had the bot's name but came from elsewhere. They count nowhere else. */
  forged: number;
}

export interface LogSummary {
  files: string[];
  lines: number;
  badLines: number;
  /** The times of the first and the last request, in UTC. */
  from: string;
  to: string;
  /** The days that have a request. */
  days: number;
  /** The runs of days between them that have no request. */
  gaps: { from: string; to: string }[];
  bots: Record<Bot, BotActivity>;
  /** Each sitemap file of the site, and robots.txt. A bot is `null` where the logs show no fetch. */
  sitemaps: ({ file: string; url: string } & Record<Bot, BotVisits | null>)[];
}

/** What the search engines did with the site. */
export interface Indexing {
  funnel: Funnel;
  /** For each rule, over the distinct URLs of all its findings, kept or not. */
  atStake: Record<string, Stake>;
  /** With `logs`. */
  logs?: LogSummary;
}
