import { quote } from "../../../base/wording.js";
import type { IndexStatus } from "../../../engines/index-status.js";
import type { Fault } from "../../../findings/log.js";
import { isFaulty } from "../../pages/row.js";
import type { IndexingContext } from "../input.js";
import { storyKey } from "../story.js";
import { withAge } from "./tell.js";

/** Reports the listed URLs that Google has left out, unless another finding already gives the cause. */
export function judgeStatuses({ pages, wanted, stories, run }: IndexingContext): void {
  const faulty = new Set(pages.filter(isFaulty).map(({ url }) => url));
  for (const listed of wanted) {
    const { url, lastmod } = listed;
    const { status, googlebot } = stories.find(url) ?? {};
    if (status && !faulty.has(url)) run.log.addAt(listed, faultOf(url, lastmod, status, googlebot?.lastFetch));
  }
}

function faultOf(url: string, lastmod: string | undefined, status: IndexStatus, logged = ""): Fault | undefined {
  const { indexed, reason, canonical, lastCrawled, date } = status;
  const crawl = lastCrawled ? `Last crawled ${lastCrawled.slice(0, 10)}` : lastCrawled === null ? "Never crawled" : "";
  const dates = [crawl, date === undefined ? "" : `${crawl ? "as" : "As"} of ${withAge(date)}`].filter(Boolean);
  const tail = `${reason === undefined ? "" : `: ${quote(reason)}`}.${dates.length > 0 ? ` ${dates.join(", ")}.` : ""}`;
  const hasChanged = lastCrawled && lastmod && lastmod.slice(0, 10) > lastCrawled.slice(0, 10);
  const isFetchedSince = date !== undefined && logged.slice(0, 10) > date;
  const outdated = isFetchedSince
    ? "The logs show that Googlebot has fetched the page since, so this answer may be out of date."
    : hasChanged &&
      "The page has changed since Google's last crawl. Wait for the next, or request indexing in Search Console.";
  if (canonical !== undefined && storyKey(canonical) !== storyKey(url)) {
    return {
      rule: "google-canonical",
      message: `Google chose ${quote(canonical)} as the canonical of ${url}${tail}`,
      hint:
        outdated ||
        "If they are one page, list only one and point the other's canonical at it. If not, make their content differ.",
      value: reason,
      target: canonical,
    };
  }
  if (indexed) return undefined;
  const hint =
    lastCrawled === null
      ? "Google has not fetched the page yet. Link to it from pages that are indexed, and make sure that the sitemap is submitted."
      : "If the reason names a fault that you have mended, choose Validate fix in Search Console. Otherwise improve the page and link to it, or leave it out.";
  return {
    rule: "google-not-indexed",
    message: `Google has not indexed ${url}${tail}`,
    hint: outdated || hint,
    value: reason,
  };
}
