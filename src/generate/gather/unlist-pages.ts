import type { IdleGlobs } from "../../base/path-filter.js";
import { formatNumber } from "../../base/wording.js";
import type { Log } from "../../findings/log.js";
import type { BuildOptions } from "../../options/build.js";
import type { Visit } from "../../page/visit.js";
import type { Site } from "../../protocol/site.js";
import { showPagesTo, Unlisting } from "../../site/kinds/unlisting.js";

/** Fewer are not worth a line of the summary. */
const MANY_PAGES = 10;

/** Leaves out the pages that `unlist` and `without` name, and tells of the flag if many more are of its kinds. */
export function unlistPages(visits: Visit[], site: Site, options: BuildOptions, globs: IdleGlobs, log: Log): void {
  showPagesTo(globs, visits, site);
  const unlisting = new Unlisting(visits, site, options);
  for (const visit of visits) visit.verdict = unlisting.verdictOn(visit) ?? visit.verdict;
  const optional = visits.filter((visit) => unlisting.kindsOf(visit).length > 0);
  // Whoever gives the flag has chosen.
  if (optional.length < MANY_PAGES || options.without !== undefined) return;
  const { counts, flag } = unlisting.describe(optional);
  log.note(
    `${formatNumber(optional.length)} listed pages have little of their own: ${counts}. ${flag} leaves them out.`,
  );
}
