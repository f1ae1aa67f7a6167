import { isFields } from "../base/json.js";
import { isValidDate } from "../protocol/date.js";

const LOSS_REASONS = ["not-found", "redirect-broken", "noindex", "blocked", "unchecked"] as const;

export type LossReason = (typeof LOSS_REASONS)[number];

/** A URL that was listed, and is now neither listed, redirected nor declared gone. */
export interface LostUrl {
  url: string;
  /** `unchecked` if nothing showed what it answers, as for a list's URL without `verify`. */
  reason: LossReason;
  /** Where the same or nearly the same content is listed now. */
  movedTo?: string;
}

/** With what the state knew of its page, which may yet turn up. */
export interface RememberedLoss extends LostUrl {
  page?: string | true;
  fingerprint?: string;
  passages?: string;
  date?: string;
  declared?: string;
  /** A build has written its redirect. */
  saved?: true;
}

/** So many are remembered, which bounds the state and the requests that each crawl spends on them. */
export const MAX_LOSSES = 10_000;

export function areLosses(value: unknown, site: string): value is RememberedLoss[] {
  return Array.isArray(value) && value.every((loss) => isLoss(loss, site));
}

function isLoss(loss: unknown, site: string): boolean {
  if (!isFields(loss) || typeof loss.url !== "string" || !loss.url.startsWith(site)) return false;
  const texts = [loss.movedTo, loss.fingerprint, loss.passages, loss.page === true ? "" : loss.page];
  return (
    LOSS_REASONS.some((reason) => reason === loss.reason) &&
    texts.every((text) => text === undefined || typeof text === "string") &&
    [loss.date, loss.declared].every((date) => date === undefined || (typeof date === "string" && isValidDate(date)))
  );
}
