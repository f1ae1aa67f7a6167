import type { Severity } from "../base/finding.js";

export interface Rule {
  severity: Severity;
  title: string;
}

const error = (title: string): Rule => ({ severity: "error", title });
const warning = (title: string): Rule => ({ severity: "warning", title });

/** The rules that need only the sitemap and robots.txt. */
const SITEMAP_RULES = {
  "xml-syntax": error("XML is not well-formed"),
  encoding: error("File is not UTF-8"),
  compression: error("gzip data is damaged"),
  "leading-whitespace": warning("Whitespace before the XML declaration"),
  "not-a-sitemap": error("File is not a sitemap"),
  namespace: error("Namespace is missing or misspelt"),
  "legacy-namespace": warning("Namespace is that of 2005"),
  empty: warning("Sitemap has no entries"),
  "too-many-urls": error("More than 50,000 entries in one file"),
  "too-large": error("File is too large"),
  "unknown-element": warning("Element is not part of the format"),
  "repeated-element": error("Element appears more than once"),
  "element-order": warning("Elements are out of order"),
  "deprecated-tag": warning("Element no longer has any effect"),

  "loc-missing": error("Entry has no URL"),
  "loc-invalid": error("Not an absolute http(s) URL"),
  "loc-unescaped": error("URL needs escapes"),
  "loc-too-long": error("URL has 2,048 characters or more"),
  "loc-duplicate": warning("URL is listed twice"),
  "loc-fragment": warning("URL has a fragment"),
  "loc-session-id": warning("URL carries a session id"),
  "loc-suspect": warning("URL looks like a template's slip"),
  "loc-out-of-scope": error("URL is outside the sitemap's scope"),
  "loc-mixed-origin": warning("File mixes schemes or hosts"),
  "loc-blocked": error("URL is disallowed by robots.txt"),

  "lastmod-invalid": error("lastmod is not a valid date"),
  "lastmod-future": warning("lastmod is in the future"),
  "lastmod-uniform": warning("Every lastmod is the same"),
  "changefreq-invalid": error("changefreq is not a known word"),
  "priority-invalid": error("priority is not a number from 0 to 1"),
  "priority-uniform": warning("Every priority is the same"),

  "index-nested": error("Index lists an index"),
  "index-unreachable": error("Listed sitemap cannot be read"),
  "robots-no-sitemap": warning("robots.txt names no sitemap"),
  "robots-sitemap-line": warning("Sitemap line cannot be followed"),

  "fetch-blocked": error("A firewall or login stands before the sitemap"),
  "robots-unreachable": warning("robots.txt fails"),

  "hreflang-code": error("hreflang is not a valid code"),
  "hreflang-self": warning("Alternates leave out the page itself"),
  "hreflang-return": error("Alternate does not link back"),
  "hreflang-conflict": error("Alternates contradict each other"),

  "image-invalid": error("Image is incomplete or invalid"),
  "image-limit": error("More than 1,000 images for one URL"),
  "video-invalid": error("Video is incomplete or invalid"),
  "video-expired": warning("Video has expired"),
  "news-invalid": error("News article is incomplete or invalid"),
  "news-limit": error("More than 1,000 news articles in one file"),
  "news-stale": warning("News article is over two days old"),
};

/**
 * Every rule of every command. An error is what the protocol forbids or an engine rejects, and a warning what it
 * tolerates or advises against. A fault that a build repairs or leaves out is only a warning there.
 */
export const RULES = {
  ...SITEMAP_RULES,

  "page-status": error("Listed page fails"),
  "page-redirect": error("Listed URL redirects"),
  "page-noindex": error("Listed page is noindex"),
  "page-not-canonical": error("Listed URL is not canonical"),
  "page-soft-404": warning("Listed page looks like an error page"),
  "page-unlisted": warning("Indexable page is not listed"),
  "page-orphan": warning("No links lead to a listed page"),
  "page-hreflang": warning("hreflang differs from the page"),
  "hreflang-target": warning("Translation cannot be indexed"),
  "page-lastmod": warning("lastmod differs from the page"),
  "media-unreachable": warning("Image or video fails"),
  "link-broken": warning("Link leads nowhere"),
  "redirect-temporary": warning("Old URL redirects temporarily"),
  "redirect-chain": warning("Old URL redirects more than once"),
  "redirect-to-home": warning("Old URL redirects to the home page"),
  "redirect-broken": error("Old URL redirects to a dead or wrong page"),

  "bot-never-fetched": warning("Logs show no fetch by a bot"),
  "bot-stale": warning("Page changed since a bot last fetched it"),
  "bot-error": warning("Bot's last fetch failed"),
  "google-not-indexed": warning("Google has not indexed the page"),
  "google-canonical": warning("Google chose another canonical"),

  "canonical-ignored": warning("Canonical cannot be honoured"),
  "hreflang-ignored": warning("hreflang links stand outside the head"),
  "json-ld-invalid": warning("JSON-LD is not valid JSON"),
  "page-too-large": warning("Page was read only in part"),
  "page-shell": warning("Page is empty until its scripts run"),
  "content-unmatched": warning("--content matches nothing"),
  "lastmod-unknown": warning("git cannot date the pages"),
  "state-stale": warning("State is not from the last deploy"),
  "url-lost": warning("URL that was listed is lost"),

  "hosting-rule": warning("Host's rule is faulty or cannot be judged"),
  "hosting-conflict": warning("Host is in doubt, or overrules an option"),

  "page-unreachable": warning("Page could not be fetched"),
  "redirect-loop": warning("Redirects never end"),
  "crawl-trap": warning("Links never end"),
  "crawl-incomplete": error("Crawl did not reach every page"),
  "site-unavailable": error("Site did not answer as itself"),

  "row-invalid": warning("Row cannot be read"),
  "json-syntax": warning("Line is not valid JSON"),
  "column-unused": warning("Dates in a column are not used"),
  "sheet-unread": warning("URLs in another sheet are not read"),
  "post-type-unknown": warning("WordPress post type may not be public"),
  "loc-decomposed": warning("URL has an accent stored apart"),

  "glob-base-path": warning("Glob starts with the base path"),
  "route-unlisted": warning("Route gave no URL"),
  "site-loopback": warning("Deployed sitemap lists this machine"),
  "option-unknown": warning("Option does not exist"),
} as const satisfies Record<string, Rule>;

export type RuleId = keyof typeof RULES;

export type RuleLevel = Severity | "off";

/** The user's own levels. */
export type RuleLevels = Readonly<Partial<Record<RuleId, RuleLevel>>>;

export function isRuleId(id: string): id is RuleId {
  return Object.hasOwn(RULES, id);
}

export const isSitemapRule = (id: string): boolean => Object.hasOwn(SITEMAP_RULES, id);
