import { groupBy } from "../../base/groups.js";
import { hashNumber } from "../../base/hash.js";
import { urlKey } from "../../protocol/url.js";
import { daysBetween } from "../google-pages.js";
import { type Answer, type Memory, markOf } from "./memory.js";

/** A page whose lastmod is no older than this counts as new or changed. */
const RECENT_DAYS = 28;
/** After so many days an answer is asked for again. People mend what is not indexed, and want to see it. */
const LIFE_DAYS = { indexed: 30, notIndexed: 7 };

/** A listed URL that may be inspected. */
export interface Candidate {
  url: string;
  section: string;
  lastmod?: string;
  /** Whether Google has shown it lately. */
  shown: boolean;
  /** Whether the audit knows already why it cannot be indexed. */
  faulty: boolean;
}

/** Why a URL is worth an inspection, the best reason first. */
const NEEDS = ["new", "recent", "changed", "unasked", "old", "faulty"] as const;

type Need = (typeof NEEDS)[number];

/** Listed since an earlier audit, and not yet inspected. In the first audit nothing is. */
export function isNew({ url, shown }: Candidate, { seen, answers }: Memory): boolean {
  return seen.size > 0 && !shown && !seen.has(markOf(url)) && !answers.has(urlKey(url));
}

function needOf(page: Candidate, answer: Answer | undefined, memory: Memory, today: string): Need | undefined {
  // Impressions show that a page is indexed, but cannot overrule an answer from the same days that says it is not.
  if (page.shown && answer?.indexed !== false) return undefined;
  if (isNew(page, memory)) return "new";
  if (!answer) return daysBetween(page.lastmod ?? "", today) <= RECENT_DAYS ? "recent" : "unasked";
  const age = daysBetween(answer.date, today);
  if (age > 0 && page.lastmod !== answer.lastmod) return "changed";
  return age >= LIFE_DAYS[answer.indexed ? "indexed" : "notIndexed"] ? "old" : undefined;
}

/** The URLs that are due, in the order in which to inspect them. */
export function planInspections(pages: Candidate[], memory: Memory, today: string): Candidate[] {
  const answerTo = ({ url }: Candidate): Answer | undefined => memory.answers.get(urlKey(url));
  const byNeed = groupBy(pages, (page) => {
    const need = needOf(page, answerTo(page), memory, today);
    return need && page.faulty ? "faulty" : need;
  });
  /** By section: the pages that have an answer, or will have before the next. */
  const known = new Map<string, number>();
  function nextTurn({ section }: Candidate): number {
    known.set(section, (known.get(section) ?? 0) + 1);
    return known.get(section) ?? 0;
  }
  for (const page of pages) if (answerTo(page)) nextTurn(page);

  return NEEDS.flatMap((need) => {
    // By their hashes, the pages are a fair draw that does not depend on the sitemap's order.
    const drawn = sortBy(byNeed.get(need) ?? [], ({ url }) => hashNumber(url));
    const isRepeat = need === "changed" || need === "old";
    return sortBy(drawn, isRepeat ? (page) => Date.parse(answerTo(page)?.date ?? "") : nextTurn);
  });
}

/** Stable, and takes each key once, in order. */
function sortBy<Item>(items: Item[], keyOf: (item: Item) => number): Item[] {
  return items
    .map((item) => ({ item, key: keyOf(item) }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);
}
