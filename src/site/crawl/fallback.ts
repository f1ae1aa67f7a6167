import type { Outcome } from "./job.js";

/** Below the site's address. It is fixed so that it can be recognised in a server's log. */
export const MADE_UP_PATH = "sitemapsmith-made-up-address";

/** The page that a site shows, with status 200, for an address that does not exist. */
export class Fallback {
  readonly #model: Outcome;

  /** Takes the outcome of a made-up address. Undefined if it tells missing pages from real ones in no way. */
  static of(outcome: Outcome): Fallback | undefined {
    const { page, shell, verdict } = outcome.inspection;
    // Every route of an app has the same shell, real or not.
    return page && !shell && verdict.reason !== "redirect" ? new Fallback(outcome) : undefined;
  }

  private constructor(model: Outcome) {
    this.#model = model;
  }

  /** Makes a soft 404 of a page that is the same. */
  judge({ inspection, sketch }: Outcome): void {
    const [page, model] = [inspection.page, this.#model.inspection.page];
    // The fingerprint leaves out what changes around the content, and the sketch where the page is.
    const samePrint =
      page?.fingerprint !== undefined && page.fingerprint === model?.fingerprint && page.title === model.title;
    if (!samePrint && sketch?.content !== this.#model.sketch?.content) return;
    // Its relative links would lead to ever more such addresses.
    inspection.links = [];
    if (inspection.verdict.loc === undefined) return;
    inspection.verdict = { reason: "soft-404", detail: "it is the same page as a made-up address gets" };
  }
}
