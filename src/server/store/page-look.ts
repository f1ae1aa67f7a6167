import { FINGERPRINT_VERSION, type Page } from "../../page/page.js";
import type { GroupedEntry } from "../../protocol/entry.js";
import { nextDate } from "../../state/next-date.js";
import type { PageMemory } from "../../state/state-format.js";
import type { StoredEntry, StoredPage } from "./entry-table.js";

const PAGE_FIELDS = ["alternates", "images", "videos", "news", "lang"] as const;

function fingerprintMethod(content: string | undefined): string {
  return `${FINGERPRINT_VERSION} ${content ?? ""}`.trim();
}

/** What to remember of a page whose entry is `entry`. */
export function storedPage(memory: PageMemory, entry: Partial<GroupedEntry>, content: string | undefined): StoredPage {
  const fields = PAGE_FIELDS.filter((field) => entry[field] !== undefined);
  return { ...memory, method: fingerprintMethod(content), fields };
}

/** What is stored for a URL after a look at its page. As in a build, the fields that a list gave win over the page's own. */
export function afterLook(
  own: GroupedEntry,
  page: Page | undefined,
  stored: StoredEntry | undefined,
  content: string | undefined,
): StoredEntry {
  const former = stored?.page;
  const given = Object.entries(stored?.entry ?? {}).filter(([field]) => !former?.fields.includes(field));
  const taken = Object.entries(own).filter(([field]) => !given.some(([name]) => name === field));
  const history = former && {
    memory: { ...former, date: stored.entry.lastmod ?? former.date },
    comparable: former.method === fingerprintMethod(content),
  };
  // With nothing to compare, the request to look at the page is itself the word that it changed.
  const fingerprint = page?.fingerprint;
  const isCompared = history?.comparable && fingerprint !== undefined && history.memory.fingerprint !== undefined;
  const edited = isCompared === true && fingerprint !== history.memory.fingerprint;
  const memory = { fingerprint, ...nextDate(page?.modified, history ?? "new", edited) };
  return {
    entry: { ...own, ...Object.fromEntries(given), loc: own.loc, lastmod: memory.date },
    page: storedPage(memory, Object.fromEntries(taken), content),
  };
}
