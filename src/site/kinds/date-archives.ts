import type { Site } from "../../protocol/site.js";
import { barePath } from "../../protocol/url-style.js";

const YEAR = "(?:19|20)\\d\\d";
const MONTH = "(?:0?[1-9]|1[0-2]|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)";
const DAY = "(?:0?[1-9]|[12]\\d|3[01])";
/** `/archives/2026/`, `/date/2026/03/`, `/archive/202603` and Blogger's `/2026_03_01_archive.html`. */
const CALLED_AN_ARCHIVE = new RegExp(
  `/(?:archives?|archiv[oe]?|date)/${YEAR}(?:[/-]?${MONTH}(?:/${DAY})?)?$|/${YEAR}_\\d\\d_\\d\\d_archive$`,
  "i",
);
/** The folders of a post such as `/blog/2026/03/01/title/`. */
const ABOVE_A_POST = new RegExp(`^(.*?/${YEAR})(/${MONTH})(/${DAY})?/(?!(?:${DAY}|page/\\d+)$).`, "i");
const LATER_PAGE = /\/page\/\d+$/;

/**
 * The pages that list the posts of a year, a month or a day. A date alone cannot tell, as `/conference/2026/` and
 * `/tag/2026/` are no archives: the address must say so, or have posts filed by month below it.
 */
export function dateArchives(locs: readonly string[], site: Site): string[] {
  const dated = locs.filter((loc) => /\/(?:19|20)\d\d/.test(site.pathOf(loc)));
  const pathOf = (loc: string): string => barePath(site.pathOf(loc));
  const folders = new Set<string>();
  for (const loc of dated) {
    const [, year, month, day = ""] = ABOVE_A_POST.exec(pathOf(loc)) ?? [];
    if (year !== undefined) for (const folder of [year, year + month, year + month + day]) folders.add(folder);
  }
  return dated.filter((loc) => {
    const path = pathOf(loc).replace(LATER_PAGE, "");
    const isPost = loc.includes("?") && !/[?&]paged?=/.test(loc);
    return !isPost && (folders.has(path) || CALLED_AN_ARCHIVE.test(path));
  });
}
