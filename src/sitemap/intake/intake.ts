import { describeCause, SitemapError } from "../../base/error.js";
import type { Place } from "../../base/finding.js";
import { globTest, type PathTest, pathFilter } from "../../base/path-filter.js";
import { quote } from "../../base/wording.js";
import type { Log } from "../../findings/log.js";
import type { BuildOptions } from "../../options/build.js";
import type { DefaultFields } from "../../options/sitemap-kinds.js";
import type { GroupedEntry } from "../../protocol/entry.js";
import type { RobotsPolicy } from "../../protocol/robots.js";
import type { Site } from "../../protocol/site.js";
import { suspicionOf } from "../../protocol/suspect-url.js";
import { barePath } from "../../protocol/url-style.js";
import type { ClosedMedia } from "./closed-media.js";
import { Normaliser } from "./normalise.js";

export interface IntakeOptions
  extends Pick<
    BuildOptions,
    "changefreq" | "priority" | "defaults" | "transform" | "include" | "exclude" | "unlist" | "dateOrder" | "timezone"
  > {
  /** The caller refuses all that it was given if anything is bad, so findings must not say that it was dropped. */
  refusesBad?: boolean;
  lastmod?: BuildOptions["lastmod"];
}

/** Where accepted entries go. */
export interface EntrySink {
  site: Site;
  /** False if the URL is already there. */
  add(entry: GroupedEntry): boolean;
  /** Whether a URL outside the site is on one that is being built beside it. */
  isOthers?(url: string): boolean;
  /** Says that links to this URL must be dropped, unless it is listed after all. */
  dropLinksTo?(url: string): void;
  /** Says that x-default links to this URL stand, whether or not it is listed. */
  allowAsDefault?(url: string): void;
  /** Told when a transform lists a URL under another, so that links to it can follow. */
  rename?(url: string, listedAs: string): void;
}

interface DefaultRule extends DefaultFields {
  matches: PathTest;
}

/** Takes rows one at a time: normalises, filters and completes each, and reports with its place what it cannot use. */
export class Intake {
  /** Where the row in hand stands. Changed in place, since there may be millions of rows. */
  readonly place: Place = {};
  /** The site's robots.txt for search engines, where it is known. */
  robots: RobotsPolicy | undefined;
  closedMedia: ClosedMedia | undefined;
  readonly #entries: EntrySink;
  readonly #log: Log;
  readonly #normaliser: Normaliser;
  readonly #passes: ReturnType<typeof pathFilter>;
  readonly #isUnlisted: PathTest | undefined;
  readonly #defaults: DefaultRule[];
  readonly #isUndated: boolean;
  readonly #transform: IntakeOptions["transform"];

  constructor(entries: EntrySink, options: IntakeOptions, log: Log) {
    const { dateOrder, timezone, refusesBad } = options;
    this.#entries = entries;
    this.#log = log;
    this.#normaliser = new Normaliser({
      site: entries.site,
      dates: { dateOrder, timezone },
      ...(refusesBad
        ? { wasDropped: "is not valid", andDropped: "" }
        : { wasDropped: "was dropped", andDropped: ", and was dropped" }),
      lose: (problem) => log.lose({ ...problem, ...this.place }),
      warn: (problem) => log.warn({ ...problem, ...this.place }),
    });
    this.#passes = pathFilter(options);
    this.#isUnlisted = options.unlist?.length ? globTest(options.unlist, "--unlist") : undefined;
    warnOfBasePath(entries.site, options, log);
    this.#defaults = defaultRules(options);
    this.#isUndated = options.lastmod === "none";
    this.#transform = options.transform;
  }

  readonly isCredible = (time: number): boolean => this.#normaliser.isCredible(time);

  normalise(row: unknown, settled?: string): GroupedEntry | undefined {
    const result = this.#normaliser.entry(row, settled);
    if (!("rule" in result)) return result;
    if (result.rule === "loc-out-of-scope" && this.#entries.isOthers?.(String(result.value))) return undefined;
    this.#log.lose({ ...result, ...this.place });
    this.#log.skip(result.rule === "loc-out-of-scope" ? "out-of-scope" : "invalid", result.message, this.place);
    return undefined;
  }

  /** Whether the filters and robots.txt let a list's URL in. Pages were judged when they were read. */
  admits(loc: string): boolean {
    const { site } = this.#entries;
    if (this.#passes && !this.#passes(site.below(loc)))
      return this.leaveOut(loc, "excluded", "--include or --exclude leaves it out");
    if (this.#isUnlisted?.(site.below(loc))) return this.leaveOut(loc, "unlisted", "--unlist names it");
    const rule = this.robots?.blockedBy(loc.slice(site.origin.length));
    return !rule || this.leaveOut(loc, "blocked", `robots.txt disallows ${rule.pattern} on line ${rule.line}`);
  }

  leaveOut(url: string, reason: string, detail: string): false {
    this.#log.skip(reason, detail, { ...this.place, url });
    this.#entries.dropLinksTo?.(url);
    return false;
  }

  applyDefaults(entry: GroupedEntry): void {
    for (const { matches, changefreq, priority } of this.#defaults) {
      const { site } = this.#entries;
      if (!matches(site.below(entry.loc))) continue;
      entry.changefreq ??= changefreq;
      entry.priority ??= priority === "depth" ? depthPriority(site.pathOf(entry.loc)) : priority;
    }
  }

  /** What the options add to every entry of a build, or take from it. */
  complete(entry: GroupedEntry): void {
    if (this.#isUndated) entry.lastmod = undefined;
    this.applyDefaults(entry);
  }

  /**
   * Gives an entry its defaults and its transform, and hands it to the sink. `onListed` gets what the sink took.
   * Gives a promise only when there is a transform to wait for.
   */
  list(entry: GroupedEntry, onListed?: (entry: GroupedEntry) => void): Promise<void> | undefined {
    this.complete(entry);
    const result = this.transform(entry);
    return result instanceof Promise
      ? result.then((settled) => this.#add(settled, onListed))
      : this.#add(result, onListed);
  }

  /** What the user's transform makes of an entry, checked like any input. Undefined if nothing is left to list. */
  transform(entry: GroupedEntry): GroupedEntry | undefined | Promise<GroupedEntry | undefined> {
    const transform = this.#transform;
    if (!transform) return entry;
    const { loc } = entry;
    const fail = (cause: unknown): never => {
      throw new SitemapError("config", `transform failed for ${loc}: ${describeCause(cause)}`, { cause });
    };
    let result: unknown;
    try {
      result = transform(entry);
    } catch (cause) {
      fail(cause);
    }
    return result instanceof Promise
      ? result.then((settled) => this.#checked(settled, loc), fail)
      : this.#checked(result, loc);
  }

  #checked(result: unknown, loc: string): GroupedEntry | undefined {
    if (result === undefined) {
      throw new SitemapError("config", `transform returned nothing for ${loc}.`, {
        hint: "Return the entry, or null to drop it.",
      });
    }
    if (result === null) this.leaveOut(loc, "transform", "transform dropped it");
    const entry = result === null ? undefined : this.normalise(result, loc);
    if (!entry || entry.loc === loc) return entry;
    this.#entries.rename?.(loc, entry.loc);
    return this.admits(entry.loc) ? entry : undefined;
  }

  #add(entry: GroupedEntry | undefined, onListed: ((entry: GroupedEntry) => void) | undefined): undefined {
    if (!entry) return;
    const suspicion = suspicionOf(entry.loc);
    if (suspicion) this.#log.warn({ ...suspicion, url: entry.loc, ...this.place });
    this.closedMedia?.removeFrom(entry);
    if (this.#entries.add(entry)) onListed?.(entry);
    else this.skipDuplicate(entry.loc, this.place);
  }

  skipDuplicate(url: string, place: Place): void {
    this.#log.skip("duplicate", `${url} is already listed`, { url, ...place });
  }
}

/** Such a glob is nearly always a mistake, and what was to be left out would be published. */
function warnOfBasePath(
  { basePath }: Site,
  { include = [], exclude = [], unlist = [] }: IntakeOptions,
  log: Log,
): void {
  const glob = [...include, ...exclude, ...unlist].find(
    (given) => basePath !== "/" && `/${given.replace(/^\//, "")}`.startsWith(basePath),
  );
  if (glob === undefined) return;
  log.warn({
    rule: "glob-base-path",
    value: glob,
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
  const rules = defaults.map(({ match, ...fields }, index) => ({
    ...fields,
    matches: globTest([match].flat(), `defaults[${index}].match`),
  }));
  return changefreq === undefined && priority === undefined
    ? rules
    : [...rules, { matches: () => true, changefreq, priority }];
}
