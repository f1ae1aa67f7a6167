import { SitemapError } from "../../base/error.js";
import type { Place } from "../../base/finding.js";
import { isFields } from "../../base/json.js";
import { countOf, quote } from "../../base/wording.js";
import { Log } from "../../findings/log.js";
import type { StoreOptions } from "../../options/live.js";
import type { GroupedEntry } from "../../protocol/entry.js";
import type { Site } from "../../protocol/site.js";
import { Intake } from "../../sitemap/index.js";
import { isVagueName, meaningOf } from "../../sources/table/names.js";

/** The input of one write, spelt and checked by the intake of a build. Rows are numbered from 1. */
export class Batch {
  readonly log: Log;
  readonly #intake: Intake;
  /** The keys of entries without a date that have been looked at. */
  readonly #keys = new Set<string>();
  #rows = 0;

  constructor(site: Site, options: Partial<StoreOptions>, { strict }: { strict: boolean }) {
    this.log = new Log({ strict, rules: options.rules });
    this.#intake = new Intake({ site, add: () => true }, { ...options, refusesBad: strict }, this.log);
  }

  /** Undefined if the row has no URL of the site. */
  spell(row: unknown, place: Place = { file: "entries", line: ++this.#rows }): GroupedEntry | undefined {
    Object.assign(this.#intake.place, place);
    const entry = this.#intake.normalise(row);
    // A date that was read and refused has its own finding.
    const isUndated = entry && entry.lastmod === undefined && this.log.refusedLosses === 0;
    if (isUndated && isFields(row)) this.#warnOfUnreadDate(row, place);
    return entry;
  }

  /** A JSON file may call its date `updated_at`, so people expect that here too. */
  #warnOfUnreadDate(row: Record<string, unknown>, place: Place): void {
    for (const key in row) {
      if (!row[key] || this.#keys.has(key)) continue;
      this.#keys.add(key);
      if (meaningOf(key)?.role !== "lastmod" || isVagueName(key)) continue;
      const hint = 'If it says when the page last changed, name it "lastmod".';
      this.log.warn({
        rule: "column-unused",
        field: key,
        message: `The date in ${quote(key)} is not used.`,
        hint,
        ...place,
      });
    }
  }

  /** Gives a spelt entry its defaults. False if the filters leave it out. */
  admit(entry: GroupedEntry): boolean {
    this.#intake.applyDefaults(entry);
    return this.#intake.admits(entry.loc);
  }

  async transform(entry: GroupedEntry): Promise<GroupedEntry | undefined> {
    this.#intake.place.url = entry.loc;
    return this.#intake.transform(entry);
  }

  /** Throws if any row or field was bad. */
  check(): void {
    const { findings } = this.log;
    const first = findings.find(({ severity }) => severity === "error");
    if (!first) return;
    const more = this.log.errors - 1;
    const rest = more > 0 ? ` There ${more === 1 ? "is" : "are"} ${countOf(more, "more fault")}.` : "";
    const message = `${first.line === undefined ? `The result of transform for ${first.url}` : `Entry ${first.line}`}: ${first.message}${rest} Nothing was changed.`;
    throw new SitemapError("invalid-entry", message, { hint: first.hint, findings });
  }
}

/** The distinct addresses of a list of URLs or entries. Throws if one is not of the site. */
export function spellUrls(site: Site, urls: Iterable<unknown>): string[] {
  if (typeof urls === "string" || typeof urls?.[Symbol.iterator] !== "function") {
    throw new SitemapError("usage", "The URLs must be given as a list.", { hint: 'Write one URL as ["/page"].' });
  }
  const batch = new Batch(site, {}, { strict: true });
  const locs = Array.from(
    urls,
    (row) => batch.spell(isFields(row) && !(row instanceof URL) ? { loc: row.loc ?? row.url } : row)?.loc ?? "",
  );
  batch.check();
  return [...new Set(locs)];
}
