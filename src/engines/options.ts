import type { ErrorCode } from "../base/error.js";
import type { Finding } from "../base/finding.js";
import type { RunOptions } from "../base/progress.js";
import type { CheckOptions } from "../check/check.js";
import type { BuildOptions } from "../generate/options.js";
import type { CrawlOptions } from "../http/options.js";
import type { SitemapStatus } from "./google.js";

export interface SubmitOptions extends RunOptions, Pick<BuildOptions, "site" | "out" | "state" | "name" | "filesUrl"> {
  /** The options that `build` was given. They locate the sitemap where the options above do not. */
  build?: BuildOptions;
  /** Send the URLs added, changed and removed since the last submission. The key is `INDEXNOW_KEY`. */
  indexnow?: boolean;
  /** Submit the sitemap to Search Console, with `GOOGLE_ACCESS_TOKEN` or `GOOGLE_APPLICATION_CREDENTIALS`. */
  google?: boolean;
  /** Submit the sitemap to Bing Webmaster Tools, with `BING_API_KEY`. */
  bing?: boolean;
  /** Send IndexNow these URLs or paths in place of the changes. */
  urls?: readonly string[];
  /** Send IndexNow every URL. */
  all?: boolean;
  /** Seconds to wait for a deploy in progress. `true` is 600. */
  wait?: boolean | number;
  /** The Search Console property. Default: the closest one that covers the site. */
  property?: string;
  /** Send nothing, and give what Search Console knows of each sitemap. */
  status?: boolean;
  /** Contact no engine, and give what would be sent. */
  dryRun?: boolean;
  /** Submit although `check` finds errors, or the live sitemap is not the one that was built. */
  force?: boolean;
  /** Another IndexNow participant, such as `https://yandex.com/indexnow`. */
  indexnowEndpoint?: string;
  /** A stand-in for `https://searchconsole.googleapis.com`. */
  googleEndpoint?: string;
  /** A stand-in for `https://ssl.bing.com/webmaster/api.svc/json`. */
  bingEndpoint?: string;
  /** For the `check` that comes before Google and Bing. */
  rules?: CheckOptions["rules"];
  /** For requests to the site. The engines get only its `timeout` and `userAgent`. */
  crawl?: CrawlOptions;
}

/** Why one engine failed: the fields of a `SitemapError`, as plain data. */
interface EngineError {
  code: ErrorCode;
  message: string;
  hint: string | undefined;
  findings: Finding[];
}

export interface EngineResult {
  error?: EngineError;
}

export interface IndexNowResult extends EngineResult {
  /** URLs that the engine accepted, also before a failure. */
  sent: number;
  /** The requests that carried them. */
  batches: number;
  /** Changes that still wait in the state. Absent if no state was used. */
  pending?: number;
  /** In a dry run, the URLs that would be sent. */
  urls?: string[];
}

export interface GoogleResult extends EngineResult {
  property?: string;
  /** With `status`. */
  sitemaps?: SitemapStatus[];
}

export interface SubmitResult {
  /** Whether every engine that was named succeeded. */
  ok: boolean;
  /** The entry point's address. Absent when only `urls` were sent. */
  sitemap?: string;
  indexnow?: IndexNowResult;
  google?: GoogleResult;
  bing?: EngineResult;
  /** What else a person should know. */
  notes: string[];
}
