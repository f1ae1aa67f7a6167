import { now } from "../base/clock.js";
import type { Page } from "../page/page.js";
import { dateTime, formatTime, isFuture } from "../protocol/date.js";
import type { PageMemory } from "./state-format.js";

/** What is known of a page's past. */
export type History =
  | {
      memory: PageMemory;
      /** False when the remembered fingerprint was taken in another way. */
      comparable: boolean;
    }
  /** It was not there at the last build. */
  | "new"
  /** Nobody was watching, so it may be of any age. */
  | "unknown";

export function hasChanged({ fingerprint }: Pick<Page, "fingerprint">, history: History): boolean {
  if (typeof history === "string" || !history.comparable) return false;
  const former = history.memory.fingerprint;
  return former !== undefined && fingerprint !== undefined && former !== fingerprint;
}

/** The lastmod rule: a page's date moves when its content does, and is absent while it is not known. */
export function nextDate(page: Pick<Page, "fingerprint" | "modified">, history: History): PageMemory {
  const time = Math.floor(now() / 1000) * 1000;
  const { fingerprint, modified } = page;
  const declared =
    modified !== undefined && !isFuture(dateTime(modified), Math.max(time, Date.now())) ? modified : undefined;
  if (history === "unknown") return { fingerprint, date: declared, declared };
  if (history === "new") return { fingerprint, date: declared ?? formatTime(time), declared };
  const { memory } = history;
  if (hasChanged(page, history)) {
    return {
      fingerprint,
      date: declared !== undefined && declared !== memory.declared ? declared : formatTime(time),
      declared,
    };
  }
  return { fingerprint, date: memory.date ?? (memory.declared === undefined ? declared : undefined), declared };
}
