import { DAY_MS } from "./date.js";
import { MAX_NEWS_AGE_MS } from "./limits.js";

/** A date without a time may mean the end of that day. */
export function isStaleNews(date: string, time: number, now: number): boolean {
  return now - time > MAX_NEWS_AGE_MS + (date.length === 10 ? DAY_MS : 0);
}

/** Google wants a publication's name without the part in parentheses, such as `(blog)`. */
export function bareName(name: string): string {
  return name.replace(/ \([^()]*\)$/, "").trimEnd();
}

/** Google wants a headline without the publication's name, which templates put after it. */
export function bareTitle(title: string, name: string): string {
  if (!title.endsWith(name)) return title;
  return /^(.+) [|\-–—·•»] $/s.exec(title.slice(0, -name.length))?.[1]?.trimEnd() ?? title;
}
