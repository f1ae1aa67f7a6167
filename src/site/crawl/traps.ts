import { UrlTable } from "../../base/url-table.js";
import { formatNumber } from "../../base/wording.js";
import type { Fault } from "../../findings/log.js";
import type { Site } from "../../protocol/site.js";
import { Facets } from "./facets.js";

/** Idle pages in a row after which a series is given up. */
const IDLE_LIMITS = { calendar: 24, counter: 1000 };
/** Most series are short, and their pages' wording is not worth the time. */
const UNWATCHED_STEPS = 20;
/** No site is this many links deep, whatever its pages say. */
const MAX_LINKS = 10_000;
const MAX_SEGMENTS = 30;
const MAX_REPEATS = 3;

const MONTH_NAME =
  /(?<![a-z])(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])/gi;
const DATED = new RegExp(
  [
    "(?<!\\d)[12]\\d{3}(?:[-/_.]|%2F|&m=)(?:0?[1-9]|1[0-2])(?!\\d)",
    "(?<!\\d)(?:19|20)\\d\\d(?:0[1-9]|1[0-2])[0-3]\\d(?!\\d)",
    "[?&][\\w-]{0,20}(?:year|month|week|day|date)=",
    "[ck]alend[ae]r|calendrier|agenda|/cal(?![a-z])",
  ].join("|"),
  "i",
);
const SCRIPT_AS_FOLDER = /\.(?:php|html?|aspx?|jsp|cfm)\//i;

const DESCRIPTIONS = {
  calendar: `An endless calendar: ${IDLE_LIMITS.calendar} dated pages in a row had nothing new`,
  counter: `An endless series: ${formatNumber(IDLE_LIMITS.counter)} numbered pages in a row had nothing new`,
  facets: "Endless filters: the same few values are combined into ever more addresses",
  nesting: "An endless path: relative links add to the address without end",
  depth: `An endless chain: this is ${formatNumber(MAX_LINKS)} links from the start`,
};
type Trap = keyof typeof DESCRIPTIONS;

const UNLESS_REAL = "Leave such pages out with --exclude, robots.txt or nofollow. If they are real, set --max-depth.";
const HINTS: Record<Trap, string> = {
  calendar: UNLESS_REAL,
  counter: UNLESS_REAL,
  depth: UNLESS_REAL,
  facets: "Remove the filters' parameters with --drop-param, or disallow them in robots.txt.",
  nesting: "Start the links with a slash, or make the server answer 404 for paths that do not exist.",
};

/** How the crawl came to an address. */
export interface Trail {
  /** Links from the start. */
  links: number;
  /** Links in a row within one series, such as from month to month. */
  steps: number;
  /** Of those, the last run of pages that said nothing new and led nowhere else. */
  idle: number;
}

export const FIRST_TRAIL: Trail = { links: 0, steps: 0, idle: 0 };
/** A known address may be the last that an earlier crawl took from a trap, and must not lead further into it. */
export const SEED_TRAIL: Trail = { links: 0, steps: UNWATCHED_STEPS, idle: IDLE_LIMITS.counter };

/** Recognises links that would never end. Its answers depend only on the order of the calls. */
export class Traps {
  readonly #site: Site;
  readonly #boundsSeries: boolean;
  readonly #facets = new Facets();
  readonly #shapes = new UrlTable();
  readonly #wordings = new Set<number>();
  /** The first address refused by each trap. */
  readonly #found = new Map<string, { kind: Trap; url: string }>();
  readonly #sections = new Set<string>();

  /** Where the user has set a depth, that alone ends a series. */
  constructor(site: Site, hasMaxDepth: boolean) {
    this.#site = site;
    this.#boundsSeries = !hasMaxDepth;
  }

  /** Whether `leave` will need this page's wording. */
  suspects(url: string, { steps }: Trail): boolean {
    const path = this.#site.below(url);
    return steps >= UNWATCHED_STEPS || (steps > 0 && DATED.test(path)) || looksNested(path);
  }

  /** Takes a visited page with its new links. Gives the trail of each link, or undefined if it leads into a trap. */
  leave(url: string, trail: Trail, wording: number | undefined, links: string[]): (link: string) => Trail | undefined {
    const repeats = wording !== undefined && this.#wordings.has(wording);
    if (wording !== undefined) this.#wordings.add(wording);
    const own = this.#site.below(url);
    const [shape, dated] = [shapeOf(own), DATED.test(own)];
    const series = new Set(
      links.filter((link) => {
        const path = this.#site.below(link);
        const other = shapeOf(path);
        return other === shape || (dated && DATED.test(path) && !this.#isNewShape(other));
      }),
    );
    const idle = repeats && series.size === links.length ? trail.idle + 1 : 0;
    const kind = dated ? "calendar" : "counter";

    const trapAt = (link: string): Trap | undefined => {
      const path = this.#site.below(link);
      if (isTooNested(path) || (repeats && looksNested(own) && segmentsOf(path).length > segmentsOf(own).length)) {
        return "nesting";
      }
      if (this.#boundsSeries && series.has(link) && idle >= IDLE_LIMITS[kind]) return kind;
      if (this.#boundsSeries && trail.links >= MAX_LINKS) return "depth";
      return this.#facets.admits(link, url) ? undefined : "facets";
    };
    const along = { links: trail.links + 1, steps: trail.steps + 1, idle };
    const aside = { ...FIRST_TRAIL, links: along.links };
    return (link) => {
      const trap = trapAt(link);
      if (trap === undefined) return series.has(link) ? along : aside;
      const section = sectionOf(this.#site.below(link));
      this.#sections.add(section);
      const place = `${trap} ${trap === "facets" ? this.#site.pathOf(link) : section}`;
      if (!this.#found.has(place)) this.#found.set(place, { kind: trap, url: link });
      return undefined;
    };
  }

  /** Whether links were given up in the section of an address. A trap on the home page has the whole site for one. */
  surround(url: string): boolean {
    return this.#sections.has("") || this.#sections.has(sectionOf(this.#site.below(url)));
  }

  findings(): Fault[] {
    return Array.from(this.#found.values(), ({ kind, url }) => ({
      rule: "crawl-trap",
      value: kind,
      message: `${DESCRIPTIONS[kind]}, so this link and others like it were not followed.`,
      hint: HINTS[kind],
      url,
    }));
  }

  /** A dated address of a new shape holds a new name, as a post's does, and is more than another view of a date. */
  #isNewShape(shape: string): boolean {
    const known = this.#shapes.size;
    return this.#shapes.add(shape) === known;
  }
}

/** What the addresses of a series share. */
function shapeOf(path: string): string {
  return path.replace(MONTH_NAME, "0").replace(/%[\da-f]{2}|-?\d+/gi, (part) => (part.startsWith("%") ? part : "0"));
}

/** The first segment of a path, the same for `/2024/` and `/2025/`. */
function sectionOf(path: string): string {
  return segmentsOf(shapeOf(path))[0] ?? "";
}

function segmentsOf(path: string): string[] {
  return (path.split("?", 1)[0] ?? "").split("/").filter((segment) => segment !== "");
}

/** How often the commonest part occurs. Numbers repeat by chance, and do not count. */
function mostRepeats(parts: string[]): number {
  let most = 0;
  for (const part of parts) {
    if (!/^\d+$/.test(part)) most = Math.max(most, parts.filter((other) => other === part).length);
  }
  return most;
}

function looksNested(path: string): boolean {
  return SCRIPT_AS_FOLDER.test(path) || mostRepeats(segmentsOf(path)) > 1;
}

/** Links that append to the query, or wrap the address in a parameter of the next, grow as relative paths do. */
function isTooNested(path: string): boolean {
  const segments = segmentsOf(path);
  if (segments.length > MAX_SEGMENTS || mostRepeats(segments) > MAX_REPEATS) return true;
  const query = path.split("?", 2)[1];
  return query !== undefined && (mostRepeats(query.split("&")) > MAX_REPEATS || query.includes("%252525"));
}
