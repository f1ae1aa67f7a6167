import type { Place } from "../../base/finding.js";
import { checkChoice, invalidOption } from "../../base/option-check.js";
import { globTest, type PathFilterOptions, type PathTest, pathFilter } from "../../base/path-filter.js";
import { didYouMean, quote } from "../../base/wording.js";
import type { BuildLog } from "../../generate/build-log.js";
import type { Changefreq, GroupedEntry } from "../../protocol/entry.js";
import { CHANGEFREQS, spellChangefreq, spellPriority } from "../../protocol/fields.js";
import { type DateReading, isTimezone } from "../../protocol/loose-date.js";
import type { RobotsPolicy } from "../../protocol/robots.js";
import type { Site } from "../../protocol/site.js";
import { barePath } from "../../protocol/url-style.js";
import { Normaliser } from "./normalise.js";

interface DefaultFields {
  /** For entries that have none. Google and Bing ignore it. */
  changefreq?: Changefreq;
  /** For entries that have none. `depth` falls with the depth of the path. Google and Bing ignore it. */
  priority?: number | "depth";
}

export interface IntakeOptions extends DefaultFields, PathFilterOptions, DateReading {
  /** Defaults by path. For each field, the first match that has it wins. */
  defaults?: readonly (DefaultFields & { match: string | readonly string[] })[];
}

/** Where accepted entries go. */
export interface EntrySink {
  site: Site;
  /** False if the URL is already there. */
  add(entry: GroupedEntry): boolean;
  /** Told of each URL that should not be listed. */
  leaveOut(url: string): void;
  /** Told when a transform lists a URL under another, so that links to it can follow. */
  rename(url: string, listedAs: string): void;
}

interface DefaultRule extends DefaultFields {
  matches: PathTest;
}

const RULE_KEYS = ["match", "changefreq", "priority"];

/** Takes rows one at a time: normalises, filters and completes each, and reports with its place what it cannot use. */
export class Intake {
  /** Where the row in hand stands. Changed in place, since there may be millions of rows. */
  readonly place: Place = {};
  /** The site's robots.txt for search engines, where it is known. */
  robots: RobotsPolicy | undefined;
  readonly #entries: EntrySink;
  readonly #log: BuildLog;
  readonly #normaliser: Normaliser;
  readonly #passes: ReturnType<typeof pathFilter>;
  readonly #defaults: DefaultRule[];

  constructor(entries: EntrySink, options: IntakeOptions, log: BuildLog) {
    const { dateOrder, timezone } = options;
    checkChoice("--date-order", dateOrder, ["dmy", "mdy"]);
    if (timezone !== undefined && !isTimezone(timezone)) {
      throw invalidOption("--timezone", timezone, "a zone such as Europe/Rome or UTC, or an offset such as +01:00");
    }
    this.#entries = entries;
    this.#log = log;
    this.#normaliser = new Normaliser({
      site: entries.site,
      dates: { dateOrder, timezone },
      lose: (problem) => log.lose({ ...problem, ...this.place }),
      warn: (problem) => log.warn({ ...problem, ...this.place }),
    });
    this.#passes = pathFilter(options);
    warnOfBasePath(entries.site, options, log);
    this.#defaults = defaultRules(options);
  }

  normalise(row: unknown): GroupedEntry | undefined {
    const result = this.#normaliser.entry(row);
    if (!("rule" in result)) return result;
    this.#log.lose({ ...result, ...this.place });
    this.#log.skip(result.rule === "loc-out-of-scope" ? "out-of-scope" : "invalid", result.message, this.place);
    return undefined;
  }

  /** Whether the filters and robots.txt let a list's URL in. Pages were judged when they were read. */
  admits(loc: string): boolean {
    const { site } = this.#entries;
    if (this.#passes && !this.#passes(site.pathOf(loc)))
      return this.leaveOut(loc, "excluded", "--include or --exclude leaves it out");
    const rule = this.robots?.blockedBy(loc.slice(site.origin.length));
    return !rule || this.leaveOut(loc, "blocked", `robots.txt disallows ${rule.pattern} on line ${rule.line}`);
  }

  leaveOut(url: string, reason: string, detail: string): false {
    this.#log.skip(reason, detail, { ...this.place, url });
    this.#entries.leaveOut(url);
    return false;
  }

  applyDefaults(entry: GroupedEntry): void {
    for (const { matches, changefreq, priority } of this.#defaults) {
      const path = this.#entries.site.pathOf(entry.loc);
      if (!matches(path)) continue;
      entry.changefreq ??= changefreq;
      entry.priority ??= priority === "depth" ? depthPriority(path) : priority;
    }
  }

  /** False if the URL is already listed. */
  list(entry: GroupedEntry): boolean {
    if (this.#entries.add(entry)) return true;
    this.#log.skip("duplicate", `${entry.loc} is already listed`, { url: entry.loc, ...this.place });
    return false;
  }
}

/** Such a glob is nearly always a mistake, and what was to be left out would be published. */
function warnOfBasePath({ basePath }: Site, { include = [], exclude = [] }: IntakeOptions, log: BuildLog): void {
  const glob = [...include, ...exclude].find(
    (given) => basePath !== "/" && `/${given.replace(/^\//, "")}`.startsWith(basePath),
  );
  if (glob === undefined) return;
  log.warn({
    rule: "glob-base-path",
    message: `The glob ${quote(glob)} starts with the site's base path, and globs match the path below it.`,
    hint: `Leave ${basePath} out of it.`,
  });
}

/** 1.0 for the home page, and 0.2 less for each level, down to 0.2. */
function depthPriority(path: string): number {
  const depth = barePath(path).split("/").length - 1;
  return Math.max(1, 5 - depth) / 5;
}

function defaultRules({ defaults = [], changefreq, priority }: IntakeOptions): DefaultRule[] {
  if (!Array.isArray(defaults)) throw invalidOption("defaults", defaults, "a list of { match, changefreq, priority }");
  const rules = defaults.map((rule, index) => {
    const globs: unknown[] = [rule?.match].flat();
    if (!globs.every((glob) => typeof glob === "string"))
      throw invalidOption(`defaults[${index}].match`, rule?.match, "a glob");
    const unknown = Object.keys(rule).find((key) => !RULE_KEYS.includes(key));
    if (unknown !== undefined) {
      throw invalidOption(
        `A key of defaults[${index}]`,
        unknown,
        `one of ${RULE_KEYS.join(", ")}`,
        didYouMean(unknown, RULE_KEYS),
      );
    }
    return { matches: globTest(globs, `defaults[${index}].match`), ...checkedFields(rule, `defaults[${index}].`) };
  });
  if (changefreq === undefined && priority === undefined) return rules;
  return [...rules, { matches: (): boolean => true, ...checkedFields({ changefreq, priority }, "--") }];
}

function checkedFields(given: DefaultFields, prefix: string): DefaultFields {
  const changefreq = spellChangefreq(given.changefreq);
  const priority = given.priority === "depth" ? "depth" : spellPriority(given.priority);
  if (given.changefreq !== undefined && changefreq === undefined) {
    throw invalidOption(`${prefix}changefreq`, given.changefreq, `one of ${CHANGEFREQS.join(", ")}`);
  }
  if (given.priority !== undefined && priority === undefined) {
    throw invalidOption(`${prefix}priority`, given.priority, 'a number from 0.0 to 1.0, or "depth"');
  }
  return { changefreq, priority };
}
