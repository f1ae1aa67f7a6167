import type { PageDates, PageMemory } from "./state-format.js";
import { dateOfChange, doubtAboutClock } from "./wrong-clock.js";

/** What is known of a page's past. */
export type History =
  | {
      memory: PageMemory;
      /** Of the page in the last build, if that is where it is known from. */
      id?: number;
      /** False when the remembered fingerprint was taken in another way. */
      comparable: boolean;
    }
  /** It was not there at the last build. */
  | "new"
  /** Nobody was watching, so it may be of any age. */
  | "unknown";

/** The lastmod rule: a page's date moves when its content does, and is absent while it is not known. */
export function nextDate(modified: string | undefined, history: History, edited: boolean): PageDates {
  const declared = modified !== undefined && !doubtAboutClock(modified) ? modified : undefined;
  if (history === "unknown") return { date: declared, declared };
  if (history === "new") return { date: declared ?? dateOfChange(undefined), declared };
  const { memory } = history;
  if (!edited) return { date: memory.date ?? (memory.declared === undefined ? declared : undefined), declared };
  return {
    date: declared !== undefined && declared !== memory.declared ? declared : dateOfChange(memory.date),
    declared,
  };
}
