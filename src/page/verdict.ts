import { type PathFilterOptions, pathFilter } from "../base/path-filter.js";
import { quote } from "../base/wording.js";
import { parseRobots, SEARCH_AGENT } from "../protocol/robots.js";
import type { Site } from "../protocol/site.js";
import { styledPath } from "../protocol/url-style.js";
import type { ContentKind } from "./kind.js";
import type { Markup } from "./markup.js";
import { isErrorPage, isVerificationFile, notFoundLabel } from "./placeholders.js";
import { samePage } from "./relations.js";
import type { Verdict } from "./visit.js";

export interface VerdictRules extends PathFilterOptions {
  /** The text of the site's robots.txt. */
  robots?: string;
  documents?: boolean;
  /** How the site's own links spell a file `a.html`, if not by its name. */
  linkedStyle?: "clean" | "slash";
}

/** All that decides whether an address is listed. Its URLs are public and cleaned. */
export interface Evidence {
  url: string;
  /** For a file whose host is known: the addresses at which that serves it, the best first. */
  addresses?: readonly string[];
  kind: ContentKind;
  status?: number;
  /** Where its Location header points. */
  location?: string;
  /** Where its meta refresh or Refresh header points. */
  refresh?: string;
  /** Where it sends its visitors by script or from `<noscript>`, if it does nothing else. */
  sentTo?: string;
  canonical?: string;
  noindex?: string;
  markup?: Markup;
}

/** `/a/index.html` as `/a/`. */
export function withoutIndexFile(url: string): string {
  return url.replace(/^([^?]*\/)index\.s?html?(?=$|\?)/, "$1");
}

/** What a glob may match of a page: the file or address at which it was found, and the address to list. */
export function namesOf(site: Site, url: string, loc: string): string[] {
  // `index.html` stands for an index file with either ending.
  const names = [url, url.replace(/\/index\.htm$/, "$&l"), withoutIndexFile(url), loc];
  return [...new Set(names)].map((name) => site.below(name));
}

/** Makes the one judge of pages, for folders and crawls alike. The first reason that applies is the one given. */
export function judgeFor(site: Site, rules: VerdictRules): (evidence: Evidence) => Verdict {
  const robots = parseRobots(rules.robots ?? "").policyFor(SEARCH_AGENT);
  const passes = pathFilter(rules);

  function locOf({ url, kind, canonical }: Evidence): string {
    const own = canonical !== undefined && samePage(site, url, canonical);
    const follows = own && (site.options.urlStyle ?? "auto") === "auto";
    if (follows) return canonical;
    if (kind !== "html") return url;
    const address = withoutIndexFile(url);
    if (!rules.linkedStyle || !address.endsWith(".html")) return site.styled(address);
    return site.base + styledPath(site.pathOf(address).slice(1), rules.linkedStyle);
  }

  function judgeAddress(url: string, loc: string): Verdict | undefined {
    const problem = site.problemWith(loc);
    if (problem) return { reason: "invalid", detail: problem.clause };
    if (passes && !passes(...namesOf(site, url, loc))) {
      return { reason: "excluded", detail: "--include or --exclude leaves it out" };
    }
    const rule = robots.blockedBy(loc.slice(site.origin.length));
    return rule && { reason: "blocked", detail: `robots.txt line ${rule.line} disallows ${rule.pattern}` };
  }

  function judgeAnswer({ kind, status = 200, location }: Evidence): Verdict | undefined {
    if (status >= 300 && status < 400 && location !== undefined) {
      return { reason: "redirect", detail: `it redirects (${status}) to ${location}`, target: location };
    }
    if (status !== 200 && status !== 203) return { reason: "status", detail: `it answers ${status}` };
    return kind === "html" || (kind === "document" && rules.documents) ? undefined : notAPage(kind);
  }

  function judgeContent(evidence: Evidence, loc: string): Verdict | undefined {
    const { url, addresses, refresh, sentTo, noindex, canonical, markup } = evidence;
    const path = site.pathOf(url);
    if (markup && isVerificationFile(path, markup)) {
      return { reason: "verification-file", detail: "it only proves who owns the site" };
    }
    if (markup && isErrorPage(path, markup)) return { reason: "error-page", detail: "it is an error page" };
    const target = refresh ?? sentTo;
    if (target !== undefined && withoutIndexFile(target) !== withoutIndexFile(url)) {
      return {
        reason: "redirect",
        detail: `it ${refresh ? "refreshes" : "only sends visitors on"} to ${target}`,
        target,
      };
    }
    if (noindex !== undefined) return { reason: "noindex", detail: noindex };
    const isOwn = canonical === undefined || addresses?.includes(canonical) || samePage(site, url, canonical);
    const missing = markup && soft404(markup);
    if (isOwn) return missing;
    return notCanonical(canonical, !missing && site.contains(canonical) ? loc : undefined);
  }

  return (evidence) => {
    const [wanted, served] = [locOf(evidence), evidence.addresses ?? []];
    const loc = served.includes(wanted) ? wanted : (served[0] ?? wanted);
    return judgeAddress(evidence.url, loc) ?? judgeAnswer(evidence) ?? judgeContent(evidence, loc) ?? { loc };
  };
}

function soft404(markup: Markup): Verdict | undefined {
  if (!/\S/.test(markup.html)) return { reason: "soft-404", detail: "it is empty" };
  const label = notFoundLabel(markup);
  return label ? { reason: "soft-404", detail: `it says ${quote(label)} and little else` } : undefined;
}

export function notAPage(kind: Exclude<ContentKind, "html">): Verdict {
  const detail = kind === "document" ? "it is a document, which only --documents lists" : "it is not HTML";
  return { reason: "not-a-page", detail };
}

export function notCanonical(canonical: string, ownLoc?: string): Verdict {
  return { reason: "not-canonical", detail: `its canonical is ${canonical}`, target: canonical, ownLoc };
}
