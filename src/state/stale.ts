import { redactUrl } from "../base/address.js";
import type { Log } from "../findings/log.js";
import { dateRank, type Layout } from "../sitemap/index.js";
import { type Ci, currentCi } from "./ci.js";
import type { FormerState } from "./ledger.js";
import type { StatePlace } from "./state.js";

function howToKeep(ci: Ci | undefined, layout: Layout): string {
  const deploy = `deploy it with the site, by --state ${layout.urlOf("sitemap.state")}`;
  return ci?.fix === undefined ? `To keep the state for good, ${deploy}` : `${ci.fix}. Or ${deploy}`;
}

/** For a build of pages that found no state. Whether the next one will find it cannot be told yet. */
export function noteMissingState(place: StatePlace, layout: Layout, log: Log): void {
  const ci = currentCi();
  if (!ci || place.remote) return;
  const where = place.fallback === undefined ? "" : ", so one was started in its build cache";
  log.note(`${ci.name} had no state${where}. If every deploy says this, no edit gets a date. ${howToKeep(ci, layout)}`);
}

interface Newest {
  /** The newest lastmod in the state, and in the sitemap that this build replaces. */
  remembered: string | undefined;
  published: string | undefined;
}

/** For a build that has dated pages by its state. From an old state, every deploy would date them again. */
export function warnIfStale(former: FormerState, place: StatePlace, newest: Newest, layout: Layout, log: Log): void {
  const ci = currentCi();
  const warn = (message: string, hint: string): void =>
    log.warn({ rule: "state-stale", file: redactUrl(former.file.name), message, hint });
  // A state in the output is written last, so it may trail the files by a build that was not deployed.
  if (place.remote) return;
  if (dateRank(newest.published) > dateRank(newest.remembered)) {
    warn(
      `The sitemap in the output has a lastmod of ${newest.published}, later than any in this state. Pages that an earlier build had dated got a new date.`,
      `Every build of this sitemap must start from the state that the last one left. ${howToKeep(ci, layout)}`,
    );
  } else if (ci && former.file.name === place.fallback) {
    warn(
      `The build cache of ${ci.name} had no state, so this one was used. Pages that changed since it was written got a new date.`,
      `That is expected once. If it comes again, the cache is off or is being emptied. ${howToKeep(ci, layout)}`,
    );
  } else if (ci && !former.header.ci) {
    warn(
      `No build in ${ci.name} has saved this state. Unless this one does, pages that changed since it was written get a new date at every deploy.`,
      howToKeep(ci, layout),
    );
  }
}
