import type { ErrorCode } from "../base/error.js";
import type { Finding } from "../base/finding.js";
import type { SitemapStatus } from "./google.js";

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
