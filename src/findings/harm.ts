import type { Severity } from "../base/finding.js";
import { isRuleId, RULES, type RuleId } from "./rules.js";

/** What a fault costs: 3 a whole file, 2 a page's place in search, 1 some of a page's chances, 0 a detail. */
export type Harm = 0 | 1 | 2 | 3;

const WHOLE_FILE: RuleId[] = [
  "xml-syntax",
  "encoding",
  "compression",
  "not-a-sitemap",
  "namespace",
  "empty",
  "too-many-urls",
  "too-large",
  "index-nested",
  "index-unreachable",
  "fetch-blocked",
  "robots-unreachable",
  "site-unavailable",
];

const PAGE_KEPT_OUT: RuleId[] = [
  "loc-missing",
  "loc-invalid",
  "loc-too-long",
  "loc-out-of-scope",
  "loc-blocked",
  "page-status",
  "page-noindex",
  "page-soft-404",
  "redirect-to-home",
  "redirect-broken",
  "bot-error",
  "google-not-indexed",
  "url-lost",
];

const PAGE_WEAKENED: RuleId[] = [
  "loc-unescaped",
  "loc-suspect",
  "loc-mixed-origin",
  "robots-no-sitemap",
  "robots-sitemap-line",
  "hreflang-code",
  "hreflang-return",
  "hreflang-conflict",
  "hreflang-target",
  "page-redirect",
  "page-not-canonical",
  "page-unlisted",
  "page-orphan",
  "link-broken",
  "redirect-temporary",
  "redirect-chain",
  "bot-never-fetched",
  "bot-stale",
  "google-canonical",
];

export function harmOf(rule: string, severity: Severity): Harm {
  if (!isRuleId(rule)) return 0;
  // The case is one that engines tolerate, or the user has played the rule down.
  const isMild = severity === "warning" && RULES[rule].severity === "error";
  if (WHOLE_FILE.includes(rule)) return isMild ? 1 : 3;
  if (PAGE_KEPT_OUT.includes(rule)) return isMild ? 1 : 2;
  return PAGE_WEAKENED.includes(rule) ? 1 : 0;
}
