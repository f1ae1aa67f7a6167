import { countOf } from "../../../base/wording.js";
import type { PageTraffic } from "../../../engines/export/tables.js";
import { daysBetween, pacificDay } from "../../../engines/google-pages.js";
import type { IndexStatus, SearchTraffic } from "../../../engines/index-status.js";
import type { Stories, Story } from "../story.js";

/** Of two answers about a URL, the later one holds. */
export function tellStatus(story: Story, status: IndexStatus): void {
  if ((story.status?.date ?? "") <= (status.date ?? "")) story.status = status;
}

/** The figures of one period. They replace those of an earlier one, and are never added to them. */
export function tellTraffic(
  stories: Stories,
  pages: PageTraffic[],
  period: Omit<SearchTraffic, "clicks" | "impressions">,
): void {
  const told = new Set<SearchTraffic>();
  for (const { url, clicks, impressions } of pages) {
    const story = stories.open(url);
    const known = story.traffic;
    if (known && told.has(known)) {
      // A link to a part of the page has a row of its own, and was shown together with the page.
      known.clicks += clicks;
      known.impressions = Math.max(known.impressions, impressions);
    } else if ((known?.to ?? "") <= (period.to ?? "")) {
      story.traffic = { clicks, impressions, ...period };
      told.add(story.traffic);
    }
  }
}

/** `2026-03-01 (12 days ago)`. */
export function withAge(day: string): string {
  const days = daysBetween(day, pacificDay());
  return days > 0 ? `${day} (${countOf(days, "day")} ago)` : day;
}
