import type { Verdict } from "../../page/visit.js";
import type { Story } from "../indexing/story.js";

/** What can become of a listed URL. `unchecked` ones lay outside the sample, the site or the part that was crawled. */
export const OUTCOMES = [
  "indexable",
  "redirect",
  "not-canonical",
  "noindex",
  "blocked",
  "soft-404",
  "not-found",
  "failed",
  "unchecked",
] as const;

export type PageOutcome = (typeof OUTCOMES)[number];

/** Why a page that would be no fault in a sitemap is not expected there. */
export const EXEMPTIONS = [
  "excluded",
  "unlisted",
  "pagination",
  "date-archives",
  "attachments",
  "duplicate",
  "mobile",
  "not-a-page",
] as const satisfies Verdict["reason"][];

/** A listed URL always has an outcome. */
export type PageVerdict = PageOutcome | (typeof EXEMPTIONS)[number];

/** An address to which a redirect leads, with what that answers. */
export interface RedirectTarget {
  url: string;
  status?: number;
}

/** All that an audit knows of one URL. What it does not know is absent. */
export interface PageRow {
  url: string;
  listed: boolean;
  /** `indexable`, or why not. */
  verdict: PageVerdict;
  /** The reason in words, such as `its canonical is https://example.com/a`. */
  reason?: string;
  /** It can be indexed, and the sitemap should have it and does not. */
  missing?: true;
  /** The HTTP status. A folder has one only for a missing file, or by its host's rules. */
  status?: number;
  /** Where its redirects end, as far as they were followed. */
  finalUrl?: string;
  hops?: number;
  redirects?: RedirectTarget[];
  canonical?: string;
  title?: string;
  /** Its top-level path below the site, such as `/blog/`. Pages with none are in `/`, and other sites' in their origin. */
  section: string;
  /** The fewest clicks from the home page. */
  depth?: number;
  /** How many other pages link to it. */
  inlinks?: number;
  /** The first few of those. */
  linkedFrom?: string[];
  /** As the sitemap has it. */
  lastmod?: string;
  /** The file that lists it. */
  sitemap?: string;
  line?: number;
  /** By the sitemap, or else by the page. */
  translations?: { hreflang: string; href: string }[];
  /** When a search engine last fetched it, by the logs or by Google. */
  lastCrawled?: string;
  /** Whether Google has indexed it. */
  indexed?: boolean;
  /** The facts behind those two, each with its source and date. */
  story?: Story;
}

/** Listed, and known to be no page that can be indexed. */
export function isFaulty({ listed, verdict }: PageRow): boolean {
  return listed && verdict !== "indexable" && verdict !== "unchecked";
}
