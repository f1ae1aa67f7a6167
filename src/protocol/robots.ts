/** RFC 9309 asks for at least this much to be read, and Google ignores the rest. */
export const MAX_ROBOTS_BYTES = 500 * 1024;

/** Google ignores the rest of a longer line. */
const MAX_LINE_LENGTH = 16_663;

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
  /** What it was parsed from, so that another thread can parse it too. */
  text: string;
  /** The `Sitemap:` lines, as written. */
  sitemaps: { url: string; line: number }[];
  /** A crawler with several names follows the first that the file has a group for. */
  policyFor(...agents: string[]): RobotsPolicy;
}

// As Google reads them: by how they start, and with the misspellings that it forgives.
const FIELDS = {
  agent: /^user[- ]?agent/,
  allow: /^allow/,
  disallow: /^(?:diss?all?ow|diasllow|disallaw)/,
  sitemap: /^site-?map/,
  delay: /^crawl-delay/,
};

/** Reads a robots.txt as Google does. Never throws: what is not understood is ignored. */
export function parseRobots(text: string): Robots {
  const groups: Group[] = [];
  const sitemaps: Robots["sitemaps"] = [];
  let acceptsAgents = false;
  for (const [index, raw] of text
    .slice(0, MAX_ROBOTS_BYTES)
    // A byte order mark, or what decoding left of one that was cut short.
    .replace(/^[\ufeff\ufffd]/, "")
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
      if (value !== "") group?.rules.push(...rulesOf({ allow: FIELDS.allow.test(field), pattern: value, line }));
      acceptsAgents = false;
    } else if (FIELDS.delay.test(field) && group && Number(value) > 0) {
      group.crawlDelay = Number(value);
    }
  }
  return { text, sitemaps, policyFor: (...agents) => policyOf(groups, agents.map(productToken)) };
}

/** Without a colon, a line of exactly two words is still a field and its value. */
function splitRobotsLine(raw: string): [field: string, value: string] {
  const line = trimBlanks(raw.slice(0, MAX_LINE_LENGTH).split("#", 1)[0] ?? "");
  const [, field = "", value = ""] = /^([^:]*):(.*)/s.exec(line) ?? /^([^ \t]+)[ \t]+([^ \t]+)$/.exec(line) ?? [];
  return [field.toLowerCase(), trimBlanks(value)];
}

/** `trim` would also take a no-break space or a byte order mark, either of which spoils the line for Google. */
function trimBlanks(text: string): string {
  return /[^ \t\v\f](?:.*[^ \t\v\f])?/s.exec(text)?.[0] ?? "";
}

/** `Googlebot/2.1` is `googlebot`. */
function productToken(agent: string): string {
  return /^(?:\*(?!\S)|[a-z_-]+)/.exec(agent.toLowerCase())?.[0] ?? "";
}

function escapeChar(char: string): string {
  return Array.from(new TextEncoder().encode(char), (byte) => `%${byte.toString(16).padStart(2, "0")}`).join("");
}

/** Pattern and path must be escaped alike before they are compared. `*` and `$` are literal by now. */
function comparable(text: string): string {
  const escaped = text.replace(/[^\w\-.~!&()+,;=:@/?%]|%(?![\da-fA-F]{2})/gu, escapeChar);
  return escaped.includes("%") ? escaped.replace(/%../g, (code) => code.toUpperCase()) : escaped;
}

/** To Google, allowing a folder's index.html allows the folder's own address too. */
function rulesOf(rule: RobotsRule): CompiledRule[] {
  const name = rule.pattern.lastIndexOf("/") + 1;
  const isIndex = rule.allow && name > 0 && rule.pattern.startsWith("index.htm", name);
  return (isIndex ? [rule, { ...rule, pattern: `${rule.pattern.slice(0, name)}$` }] : [rule]).map(compile);
}

function compile(rule: RobotsRule): CompiledRule {
  const anchored = rule.pattern.endsWith("$");
  const parts = (anchored ? rule.pattern.slice(0, -1) : rule.pattern).split("*").map(comparable);
  return { ...rule, parts, anchored, length: rule.pattern.replace(/\P{ASCII}/gu, escapeChar).length };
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

function policyOf(groups: Group[], agents: string[]): RobotsPolicy {
  const groupsOf = (agent: string): Group[] => groups.filter((group) => group.agents.includes(agent));
  const applying = [...agents, "*"].map(groupsOf).find((named) => named.length > 0) ?? [];
  // The longest pattern wins, and allow wins a tie.
  const rules = applying
    .flatMap((group) => group.rules)
    .sort((a, b) => b.length - a.length || Number(b.allow) - Number(a.allow));
  return {
    crawlDelay: applying.find((group) => group.crawlDelay !== undefined)?.crawlDelay,
    blockedBy(path): RobotsRule | undefined {
      if (rules.length === 0) return undefined;
      const subject = comparable(path);
      const winner = rules.find((rule) => matches(rule, subject));
      return winner && !winner.allow ? { allow: false, pattern: winner.pattern, line: winner.line } : undefined;
    },
  };
}
