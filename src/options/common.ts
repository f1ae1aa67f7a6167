import * as v from "valibot";
import { SitemapError } from "../base/error.js";
import type { Finding } from "../base/finding.js";
import { isRecord } from "../base/json.js";
import type { Progress } from "../base/progress.js";
import { didYouMean, quote } from "../base/wording.js";
import { isRuleId, RULES, type RuleId, type RuleLevel } from "../findings/rules.js";
import {
  address,
  amount,
  callback,
  choice,
  kind,
  nested,
  onOff,
  pairs,
  someSeconds,
  spelt,
  text,
  texts,
  wholeNumber,
} from "./kinds.js";
import { cliOnly, type Kind, type Option, type OptionsOf, option, programOnly } from "./schema.js";

export const SITE = option(address, "--site <url>", "the site's public address, base path included");

/** What Windows and Python call some encodings that the web knows by another name. */
const ENCODING_NAMES = new Map(
  Object.entries({ cp874: "tis-620", cp932: "sjis", cp936: "gbk", cp949: "euc-kr", cp950: "big5", macroman: "mac" }),
);

function spellEncoding(given: unknown): string | undefined {
  const name = String(given).toLowerCase();
  try {
    return new TextDecoder(ENCODING_NAMES.get(name.replace(/[-_ ]/g, "")) ?? name).encoding;
  } catch {
    return undefined;
  }
}

export const ENCODING = option(
  spelt("an encoding such as windows-1250, windows-1251, shift_jis, gbk, big5, euc-kr or macintosh", spellEncoding),
  "--encoding <name>",
  "for a list or sitemap that is not UTF-8 and has no label (default: windows-1252, with a warning)",
);

const HOST_NAMES = ["netlify", "cloudflare", "vercel", "firebase", "github-pages"] as const;
export type HostName = (typeof HOST_NAMES)[number];

export const HOSTING = option(
  choice([...HOST_NAMES, "none"]),
  "--hosting <host>",
  "whose rules a folder is served by (default: detected)",
);

export const JSON_OUTPUT = cliOnly(option(onOff, "--json", "print the result as JSON"));

export const ON_FINDING = programOnly(callback<(finding: Finding) => void>());

/** What every long call takes. */
export const RUN = {
  /** Stops the call, which then rejects with the signal's reason. */
  signal: programOnly(
    kind(
      "an AbortSignal",
      v.custom<AbortSignal>((value) => isRecord(value) && "aborted" in value),
    ),
  ),
  onProgress: programOnly(callback<(progress: Progress) => void>()),
};

function checkLevels(given: Record<string, unknown>): Partial<Record<RuleId, RuleLevel>> {
  const levels: Partial<Record<RuleId, RuleLevel>> = {};
  for (const [id, level] of Object.entries(given)) {
    if (!isRuleId(id)) {
      const hint = didYouMean(id, Object.keys(RULES)) ?? `The rules are ${Object.keys(RULES).join(", ")}.`;
      throw new SitemapError("usage", `There is no rule ${quote(id)}.`, { hint });
    }
    if (level === "off" || level === "warning" || level === "error") levels[id] = level;
    else if (level !== undefined) {
      const hint = "A rule is off, warning or error.";
      throw new SitemapError("usage", `The rule ${id} cannot be set to ${quote(level)}.`, { hint });
    }
  }
  return levels;
}

export const LEVELS: Kind<Readonly<Partial<Record<RuleId, RuleLevel>>>> = spelt(
  'ID=LEVEL pairs, such as { empty: "off" }',
  (value) => (isRecord(value) ? checkLevels(value) : undefined),
  { fromText: pairs.fromText },
);

export const RULE_LEVELS = option(LEVELS, "--rule <id=level>", "set a rule to off, warning or error; repeatable");

export const CRAWLING = {
  /** Lines such as `Cookie: a=b`. They go only to the target's own origin. */
  header: option(
    { ...texts, secret: true },
    "--header <line>",
    'send "Name: value" to the target\'s origin; repeatable',
  ),
  userAgent: option(text, "--user-agent <text>", "the User-Agent to send"),
  /** Seconds that one request may take, body included. Default: 30. */
  timeout: option(someSeconds, "--timeout <seconds>", "time allowed for one request"),
  /** Requests in flight at once to one host. Default: 8. */
  concurrency: option(
    amount("a whole number, 1 or more", (value) => Number.isInteger(value) && value >= 1),
    "--concurrency <n>",
    "requests in flight at once",
  ),
  /** Most requests a second to one host. */
  rate: option(
    amount("a number of requests a second above 0", (value) => value > 0),
    "--rate <n>",
    "most requests a second to one host",
  ),
  maxPages: option(wholeNumber(), "--max-pages <n>", "stop after this many pages"),
  /** Most links between the start page and a crawled page. */
  maxDepth: option(wholeNumber(), "--max-depth <n>", "follow this many links from the start"),
  /** Run each page's scripts in Chromium before reading it. */
  render: option(onOff, "--render", "run each page's scripts in Chromium first"),
  /** The Chromium program for `render`. Default: found on PATH. */
  browser: option(text, "--browser <program>", "the Chromium for --render (default: found on PATH)"),
  /** Continue an interrupted crawl. */
  resume: option(onOff, "--resume", "continue an interrupted crawl"),
  /** Where pages are kept so that the next crawl need not download unchanged ones, or false. Default: the user's cache folder. */
  cache: option<string | false>(
    kind("a folder or false", v.union([v.string(), v.literal(false)])),
    "--cache <folder>",
    "where to remember pages, so that unchanged ones are not downloaded again (default: the user's cache folder)",
    "download every page, and remember none",
  ),
  /** A `redis://` or `postgres://` address through which `sitemapsmith worker` processes share the crawl. */
  queue: option(
    { ...address, secret: true },
    "--queue <url>",
    "share the crawl with workers through redis:// or postgres://",
  ),
};

/** How requests are made. Every call that uses the network takes these under `crawl`. */
export interface CrawlOptions extends OptionsOf<typeof CRAWLING> {}

export const CRAWL: Option<CrawlOptions> = nested(CRAWLING);

type CrawlKey = keyof typeof CRAWLING;

/** The flags for these keys of `crawl`. They add nothing to a command's type, which has `crawl` itself. */
export function crawlFlags(keys = Object.keys(CRAWLING) as CrawlKey[], help?: string): Record<never, never> {
  return Object.fromEntries(keys.map((key) => [`crawl.${key}`, { ...CRAWLING[key], ...(help && { help }) }]));
}

/** For every command that may fetch a sitemap. */
export const REQUEST_KEYS: CrawlKey[] = ["header", "userAgent", "timeout", "concurrency", "rate"];
