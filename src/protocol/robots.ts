import { urlKey } from "./url.js";

/** RFC 9309 asks for at least this much to be read, and Google ignores the rest. */
export const MAX_ROBOTS_BYTES = 500 * 1024;

/** What may be listed is judged for this crawler. */
export const SEARCH_AGENT = "googlebot";

export interface RobotsRule {
  allow: boolean;
  /** As written in the file. */
  pattern: string;
  line: number;
}

interface CompiledRule extends RobotsRule {
  /** The literal runs between wildcards. */
  parts: string[];
  anchored: boolean;
  length: number;
}

interface Group {
  agents: string[];
  rules: CompiledRule[];
  crawlDelay?: number;
}

/** The rules of one robots.txt for one crawler. */
export interface RobotsPolicy {
  /** The rule that disallows a path with its query, or undefined if the path is allowed. */
  blockedBy(path: string): RobotsRule | undefined;
  /** Seconds between requests. */
  crawlDelay: number | undefined;
}

export interface Robots {
  /** The `Sitemap:` lines, as written. */
  sitemaps: { url: string; line: number }[];
  policyFor(agent: string): RobotsPolicy;
}

// With the misspellings that Google forgives.
const FIELDS = {
  agent: /^user[- ]?agent$/,
  allow: /^allow$/,
  disallow: /^(?:diss?all?ow|diasllow|disallaw)$/,
  sitemap: /^site-?map$/,
  delay: /^crawl-delay$/,
};

/** Reads a robots.txt by RFC 9309. Never throws: what is not understood is ignored. */
export function parseRobots(text: string): Robots {
  const groups: Group[] = [];
  const sitemaps: Robots["sitemaps"] = [];
  let acceptsAgents = false;
  for (const [index, raw] of text
    .slice(0, MAX_ROBOTS_BYTES)
    .split(/\r\n|\r|\n/)
    .entries()) {
    const [field, value] = splitRobotsLine(raw);
    const line = index + 1;
    const group = groups.at(-1);
    if (FIELDS.agent.test(field)) {
      if (acceptsAgents && group) group.agents.push(productToken(value));
      else groups.push({ agents: [productToken(value)], rules: [] });
      acceptsAgents = true;
    } else if (FIELDS.sitemap.test(field)) {
      if (value !== "") sitemaps.push({ url: value, line });
    } else if (FIELDS.allow.test(field) || FIELDS.disallow.test(field)) {
      if (value !== "") group?.rules.push(compile({ allow: field === "allow", pattern: value, line }));
      acceptsAgents = false;
    } else if (FIELDS.delay.test(field) && group && Number(value) > 0) {
      group.crawlDelay = Number(value);
    }
  }
  return { sitemaps, policyFor: (agent) => policyOf(groups, productToken(agent)) };
}

function splitRobotsLine(raw: string): [field: string, value: string] {
  const line = raw.split("#", 1)[0] ?? "";
  const colon = line.indexOf(":");
  return colon < 0 ? ["", ""] : [line.slice(0, colon).trim().toLowerCase(), line.slice(colon + 1).trim()];
}

/** `Googlebot/2.1` is `googlebot`. */
function productToken(agent: string): string {
  return /^(?:\*(?!\S)|[a-z_-]+)/.exec(agent.toLowerCase())?.[0] ?? "";
}

/** Pattern and path must be escaped alike before they are compared. `*` and `$` are literal by now. */
function comparable(text: string): string {
  const escapeChar = (char: string): string =>
    Array.from(new TextEncoder().encode(char), (byte) => `%${byte.toString(16).padStart(2, "0")}`).join("");
  return urlKey(text.replace(/[^\w\-.~!&()+,;=:@/?%]|%(?![\da-fA-F]{2})/gu, escapeChar));
}

function compile(rule: RobotsRule): CompiledRule {
  const anchored = rule.pattern.endsWith("$");
  const parts = (anchored ? rule.pattern.slice(0, -1) : rule.pattern).split("*").map(comparable);
  return { ...rule, parts, anchored, length: parts.join("*").length + Number(anchored) };
}

/** Taking each run at its first place is enough for `*`, and never backtracks. */
function matches({ parts, anchored }: CompiledRule, path: string): boolean {
  const first = parts[0] ?? "";
  if (!path.startsWith(first)) return false;
  let position = first.length;
  for (let index = 1; index < parts.length; index++) {
    const part = parts[index] ?? "";
    if (anchored && index === parts.length - 1) return path.length - part.length >= position && path.endsWith(part);
    const found = path.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return !anchored || position === path.length;
}

function policyOf(groups: Group[], agent: string): RobotsPolicy {
  const named = groups.filter((group) => group.agents.includes(agent));
  const applying = named.length > 0 ? named : groups.filter((group) => group.agents.includes("*"));
  // The longest pattern wins, and allow wins a tie.
  const rules = applying
    .flatMap((group) => group.rules)
    .sort((a, b) => b.length - a.length || Number(b.allow) - Number(a.allow));
  return {
    crawlDelay: applying.find((group) => group.crawlDelay !== undefined)?.crawlDelay,
    blockedBy(path): RobotsRule | undefined {
      if (rules.length === 0 || path === "/robots.txt") return undefined;
      const subject = comparable(path);
      const winner = rules.find((rule) => matches(rule, subject));
      return winner && !winner.allow ? { allow: false, pattern: winner.pattern, line: winner.line } : undefined;
    },
  };
}
