import { now } from "../base/clock.js";
import { dateTime } from "../protocol/date.js";
import { spellDate } from "../protocol/loose-date.js";
import { SEARCH_AGENT } from "../protocol/robots.js";
import { headerValues } from "./headers.js";
import type { Markup } from "./markup.js";
import type { RawHeaders } from "./page.js";

/** What robots meta elements and X-Robots-Tag headers ask of Google. */
export interface Directives {
  /** Why the page may not be indexed. */
  noindex?: string;
  nofollow?: boolean;
  noImages?: boolean;
  noNews?: boolean;
  /** It has a date after which it may not be indexed, passed or not. */
  expires?: true;
}

const NEWS_AGENT = "googlebot-news";
const META_NAMES = ["robots", SEARCH_AGENT, NEWS_AGENT];
/** Any other word before a colon names a bot. */
const RULE_WITH_VALUE = /^(?:max-[\w-]+|unavailable[_-]after)$/;

export function readDirectives(markup: Markup | undefined, headers: RawHeaders | undefined): Directives {
  const directives: Directives = {};
  for (const name of META_NAMES) {
    for (const rules of markup?.meta.get(name) ?? []) apply(directives, rules, name, `its ${name} meta tag`);
  }
  for (const rules of headerValues(headers, "x-robots-tag")) {
    apply(directives, rules, "robots", "its X-Robots-Tag header");
  }
  return directives;
}

function apply(directives: Directives, rules: string, firstAgent: string, source: string): void {
  const parts = rules.toLowerCase().split(/[,;]/);
  let agent = firstAgent;
  for (const [index, part] of parts.entries()) {
    let rule = part.trim();
    const prefix = /^([\w*.-]+) ?:/.exec(rule);
    if (prefix?.[1] && !RULE_WITH_VALUE.test(prefix[1])) {
      agent = prefix[1] === "*" ? "robots" : prefix[1];
      rule = rule.slice(prefix[0].length).trim();
    }
    if (!META_NAMES.includes(agent)) continue;
    if (rule.startsWith("unavailable")) directives.expires = true;
    // With its value goes the `none` of `max-image-preview: none`.
    const words = rule.replace(/:\s*\S*/g, " ").split(/\s+/);
    const refusal = words.find((word) => word === "noindex" || word === "none") ?? expiry(rule, parts[index + 1]);
    if (agent === NEWS_AGENT) {
      directives.noNews ||= refusal !== undefined;
      continue;
    }
    if (refusal) directives.noindex ??= `${source} says ${refusal}`;
    directives.nofollow ||= words.includes("nofollow") || words.includes("none");
    directives.noImages ||= words.includes("noimageindex");
  }
}

/** The rule, if it is an `unavailable_after` that has passed. A comma in its date puts the rest in `nextPart`. */
function expiry(rule: string, nextPart: string | undefined): string | undefined {
  const value = /^unavailable[_-]after ?:(.*)/s.exec(rule)?.[1];
  if (value === undefined) return undefined;
  const date = spellDate(value) ?? spellDate(`${value},${nextPart}`);
  return date !== undefined && dateTime(date) < now() ? `unavailable_after ${date}` : undefined;
}
