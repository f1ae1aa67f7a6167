import { now } from "../../base/clock.js";
import { groupBy } from "../../base/groups.js";
import { countOf } from "../../base/wording.js";
import type { Log } from "../../findings/log.js";
import { type Doubt, doubtsAmong } from "../../protocol/believable-date.js";
import { DAY_MS, dateTime } from "../../protocol/date.js";
import type { PageDates } from "../../state/state-format.js";
import type { GatheredVisit } from "../gather/gathered-pages.js";

/** Fewer pages may well have been written on one day. */
const MANY_PAGES = 10;
const WARNINGS = {
  stamp: { rule: "lastmod-uniform", cause: "That looks like the time of a build or a checkout" },
  placeholder: { rule: "lastmod-invalid", cause: "That is what a template writes when it has no date" },
} as const;

/** The dates that a site's pages give for their last change. */
export class DeclaredDates {
  readonly #doubt: (date: string) => Doubt | undefined;

  constructor(visits: GatheredVisit[]) {
    const dates = visits.flatMap(({ page }) => page?.modified ?? []);
    const mayBeStamp = (date: string): boolean =>
      dates.length >= MANY_PAGES || date.includes("T") || dateTime(date) > now() - 2 * DAY_MS;
    this.#doubt = doubtsAmong(dates.filter(mayBeStamp), now());
  }

  /** Unless it is a stamp or a placeholder. */
  of({ page }: GatheredVisit): string | undefined {
    return this.#warningOf(page?.modified) ? undefined : page?.modified;
  }

  hasMoved(visit: GatheredVisit, { declared }: PageDates): boolean {
    return (this.of(visit) ?? declared) !== declared;
  }

  /** Says why these pages, which needed their dates, did not get them. */
  warn(visits: GatheredVisit[], log: Log): void {
    for (const [warning, pages] of groupBy(visits, ({ page }) => this.#warningOf(page?.modified))) {
      if (!warning) continue;
      const [{ url, file, page } = {}] = pages;
      log.warn({
        rule: warning.rule,
        url,
        file,
        field: "lastmod",
        value: page?.modified,
        message: `The declared date of ${countOf(pages.length, "page")}, such as ${page?.modified}, was not used. ${warning.cause}.`,
        hint: "Make dateModified and article:modified_time the date of the last real edit.",
      });
    }
  }

  #warningOf(date: string | undefined): (typeof WARNINGS)[keyof typeof WARNINGS] | undefined {
    const doubt = date && this.#doubt(date);
    return doubt === "stamp" || doubt === "placeholder" ? WARNINGS[doubt] : undefined;
  }
}
