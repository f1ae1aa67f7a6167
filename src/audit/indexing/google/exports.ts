import { compact } from "../../../base/json.js";
import { countOf, formatNumber, quote } from "../../../base/wording.js";
import { EXPORT_ROWS, type SearchExport } from "../../../engines/export/exports.js";
import type { IndexingContext } from "../input.js";
import type { ExportSummary } from "../result.js";
import { tellStatus, tellTraffic, withAge } from "./tell.js";

/** Fills in what one export says. Of a URL that it does not hold, it says nothing. */
export function tellExport(told: SearchExport, { stories, site, run }: IndexingContext): ExportSummary {
  const { name, pages, strays } = told;
  const { note } = run.log;
  const source = "export";
  const date = told.kind === "performance" ? told.to : told.date;
  const when = date === undefined ? "with no date" : `as of ${withAge(date)}`;
  const urls = countOf(pages.length, "URL");
  if (told.kind === "performance") {
    tellTraffic(stories, told.pages, compact({ source, from: told.from, to: told.to }));
    note(`${name} gives the clicks and impressions of ${urls}, ${when}.`);
  } else {
    const { indexed, reason } = told;
    const standing = told.pages.filter(({ mayBeMended }) => !mayBeMended);
    for (const { url, lastCrawled } of standing) {
      tellStatus(stories.open(url), compact({ indexed, reason, lastCrawled, source, date }));
    }
    const why = reason === undefined ? "" : ` (${quote(reason)})`;
    note(`${name} lists ${urls} as ${indexed ? "indexed" : "not indexed"}${why}, ${when}.`);
    const mended = pages.length - standing.length;
    if (mended > 0)
      note(
        `${name} is a validation. It says nothing of the ${countOf(mended, "URL")} that it shows as neither pending nor failed.`,
      );
  }

  const foreign = pages.filter(({ url }) => !stories.open(url));
  const [first] = foreign;
  if (first) {
    const some = foreign.length === pages.length ? "No URL" : countOf(foreign.length, "URL");
    const verb = foreign.length === pages.length ? "is" : foreign.length === 1 ? "is not" : "are not";
    note(`${some} of ${name} ${verb} under ${site.base}: the first is ${quote(first.url)}.`);
  }
  if (strays.length > 0) note(`${name} has ${countOf(strays.length, "row")} with no URL, first on line ${strays[0]}.`);
  // Google sometimes drops a row or two of a full export.
  const cutShort = pages.length >= EXPORT_ROWS - 10;
  const limit = `Search Console exports at most ${formatNumber(EXPORT_ROWS)} rows`;
  note(`${limit}, so a URL that is in no export counts as unknown, and not as "not indexed".`);
  if (cutShort)
    note(`${name} has reached that limit, so counts that rest on it are too low. --google has no such limit.`);
  const kind = told.kind === "performance" ? told.kind : told.indexed ? "indexed" : "not-indexed";
  const reason = told.kind === "indexing" ? told.reason : undefined;
  return compact({ file: name, kind, reason, date, urls: pages.length, cutShort });
}
