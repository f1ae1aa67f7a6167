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
  /** Google's reasons for the listed URLs that it has not indexed, the commonest first. */
  reasons: { reason: string; urls: number }[];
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

/** One download from Search Console. */
export interface ExportSummary {
  file: string;
  kind: "indexed" | "not-indexed" | "performance";
  /** Google's, if the export is of one reason. */
  reason?: string;
  /** The last day that it covers, if known. */
  date?: string;
  urls: number;
  /** Whether it has as many rows as an export can. */
  cutShort: boolean;
}

/** What the Search Console API told. `shown`, `answered` and `unanswered` divide the listed URLs of the property. */
export interface ApiSummary {
  property?: string;
  /** The file that keeps the answers. */
  state: string;
  /** Had impressions. */
  shown: number;
  /** Have an inspection's answer, of this run or an earlier one. */
  answered: number;
  /** If there are any, the answers are a sample. */
  unanswered: number;
  /** Answers got in this run. */
  inspected: number;
  failed: number;
  /** Due for an inspection, and left for a later run. */
  remaining?: number;
  stoppedBy?: "quota" | "limit" | "failures";
}

/** What the search engines did with the site. */
export interface Indexing {
  funnel: Funnel;
  /** For each rule, over the distinct URLs of all its findings, kept or not. */
  atStake: Record<string, Stake>;
  /** With `logs`. */
  logs?: LogSummary;
  /** With `google`. */
  google?: ApiSummary;
  /** With `googleExport`. */
  googleExports?: ExportSummary[];
}
