import type { Finding } from "../../base/finding.js";
import type { GatherOptions } from "../../generate/options.js";
import type { SpellingOptions } from "../../protocol/site.js";
import type { LayoutOptions } from "../../sitemap/files/layout.js";
import type { IntakeOptions } from "../../sitemap/intake/intake.js";
import type { ServingOptions } from "../respond.js";

export interface StoreOptions
  extends SpellingOptions,
    IntakeOptions,
    ServingOptions,
    Pick<LayoutOptions, "name" | "filesUrl" | "maxUrls" | "maxBytes">,
    Pick<GatherOptions, "documents" | "images" | "videos" | "news" | "content" | "crawl"> {
  /** The site's public address, base path included. */
  site: string | URL;
  /** An SQLite file, or a `postgres://` URL. Default: `sitemapsmith.db`. */
  store?: string;
  /** The language for visitors whose own is missing, or `none`. The store remembers it, as it does the limits. */
  xDefault?: string;
  /** The `max-age` of Cache-Control, in seconds. Default: 60. */
  ttl?: number;
  /** Where `refresh` fetches the site's pages, if not at its public address. */
  fetchFrom?: string;
}

/** Counts of distinct URLs. */
export interface WriteResult {
  added: number;
  changed: number;
  removed: number;
  /** Already as asked, or left out by `include` or `exclude`. */
  unchanged: number;
  /** Warnings, such as for a translation that is not stored yet. */
  findings: Finding[];
}

export interface RefreshResult extends WriteResult {
  /** The pages that should not be listed, and why. */
  leftOut: { url: string; reason: string; detail: string }[];
}
