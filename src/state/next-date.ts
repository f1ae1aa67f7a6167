import type { Page } from "../page/page.js";
import type { PageMemory } from "./state-format.js";
import { dateOfChange, doubtAboutClock } from "./wrong-clock.js";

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
  const { fingerprint, modified } = page;
  const declared = modified !== undefined && !doubtAboutClock(modified) ? modified : undefined;
  if (history === "unknown") return { fingerprint, date: declared, declared };
  if (history === "new") return { fingerprint, date: declared ?? dateOfChange(undefined), declared };
  const { memory } = history;
  if (hasChanged(page, history)) {
    return {
      fingerprint,
      date: declared !== undefined && declared !== memory.declared ? declared : dateOfChange(memory.date),
      declared,
    };
  }
  return { fingerprint, date: memory.date ?? (memory.declared === undefined ? declared : undefined), declared };
}
