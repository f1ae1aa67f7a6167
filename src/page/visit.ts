import type { Fault } from "../findings/log.js";
import type { PageKind } from "../options/page-kinds.js";
import type { Page } from "./page.js";
import type { Sketch } from "./sketch.js";

type SkipReason =
  | "noindex"
  | "not-canonical"
  | "redirect"
  | "error-page"
  | "fragment"
  | "verification-file"
  | "blocked"
  | "excluded"
  | "unlisted"
  | PageKind
  | "mobile"
  | "duplicate"
  | "status"
  | "soft-404"
  | "not-a-page"
  | "unreachable"
  | "invalid";

/** List the page as `loc`, or leave it out. */
export type Verdict =
  | { loc: string; reason?: undefined; target?: undefined; ownLoc?: undefined }
  | {
      loc?: undefined;
      reason: SkipReason;
      /** For `--explain`, such as `its canonical is https://example.com/a`. */
      detail: string;
      /** Where a canonical or redirect points. */
      target?: string;
      /** What it would be listed as but for its canonical, its twin or its looks, any of which may be overruled. */
      ownLoc?: string;
      /** What to do about an `unreachable` page. */
      hint?: string;
      /** It is `unreachable` only because robots.txt keeps our own user agent from it. */
      barred?: true;
    };

/** One address of a site, looked at and judged. Plain data that holds on to nothing of the page's text. */
export interface Visit {
  /** The public address at which it was found. The verdict may respell it. */
  url: string;
  /** Its file, when it comes from a folder. */
  file?: string;
  /** The HTTP status, when it was fetched and answered. */
  status?: number;
  verdict: Verdict;
  /** Absent for documents, and for what could not be read. */
  page?: Page;
  /** They are reported once it is settled that the page is listed. */
  problems?: Fault[];
  /** Since when it has given an outage's answer. */
  held?: string;

  // The rest leads a survey on to other pages, and `lean` drops it.

  /** The site's URLs that it links to without nofollow, if `links` was asked for. */
  links?: string[];
  /** The site's URLs that it names as canonical or alternate, or redirects to. */
  related?: string[];
  /** The site's feeds and sitemaps that it names, if any, and if `links` was asked for. */
  feeds?: string[];
  sketch?: Sketch;
  /** What a rendered page needed from its own site and did not get, for a passing reason. */
  lacks?: string;
  /** It has an `unavailable_after`, so the same page may be judged otherwise tomorrow. */
  expires?: true;
}

export type ListedVisit = Visit & { verdict: { loc: string } };

export const isListed = (visit: Visit): visit is ListedVisit => visit.verdict.loc !== undefined;

/** One run writes visits to a crawl's journal or queue for another. Raise it whenever their shape or meaning changes. */
export const VISIT_FORMAT = 6;

/** What is worth keeping of each of a million visits. */
export function lean({ url, file, status, verdict, page, problems }: Visit): Visit {
  // Most hold their address three times, and need only one copy of it.
  if (verdict.loc === url) verdict.loc = url;
  if (page?.canonical === url) page.canonical = url;
  return { url, file, status, verdict, page, problems: problems?.length ? problems : undefined };
}
