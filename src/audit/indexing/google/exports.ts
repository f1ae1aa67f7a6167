import { compact } from "../../../base/json.js";
import { countOf, formatNumber, quote } from "../../../base/wording.js";
import { EXPORT_ROWS, type SearchExport } from "../../../engines/export/exports.js";
import type { IndexingContext } from "../input.js";
import type { ExportSummary } from "../result.js";
import { storyKey } from "../story.js";
import { tellStatus, tellTraffic, withAge } from "./tell.js";

/** Fills in what the exports say. Of a URL that none holds, they say nothing. */
export function tellExports(exports: SearchExport[], context: IndexingContext): ExportSummary[] {
  const { site, run } = context;
  const summaries = exports.map((told) => tellExport(told, context));
  const urls = [...new Set(exports.flatMap(({ pages }) => pages.map(({ url }) => url)))];
  const foreign = urls.filter((url) => !site.contains(site.clean(storyKey(url))));
  if (foreign.length > 0) {
    const share = `${formatNumber(foreign.length)} of the ${countOf(urls.length, "exported URL")}`;
    run.log.note(
      `${share} ${foreign.length === 1 ? "is" : "are"} not under ${site.base}: the first is ${quote(foreign[0])}.`,
    );
  }
  const limit = `Search Console exports at most ${formatNumber(EXPORT_ROWS)} rows`;
  run.log.note(`${limit}, so a URL that is in no export counts as unknown, and not as "not indexed".`);
  for (const { file } of summaries.filter(({ cutShort }) => cutShort)) {
    run.log.note(`${file} has reached that limit, so counts that rest on it are too low. --google goes beyond it.`);
  }
  return summaries;
}

function tellExport(told: SearchExport, { stories, run }: IndexingContext): ExportSummary {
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

  if (strays.length > 0) note(`${name} has ${countOf(strays.length, "row")} with no URL, first on line ${strays[0]}.`);
  // Google sometimes drops a row or two of a full export.
  const cutShort = pages.length >= EXPORT_ROWS - 10;
  const kind = told.kind === "performance" ? told.kind : told.indexed ? "indexed" : "not-indexed";
  const reason = told.kind === "indexing" ? told.reason : undefined;
  return compact({ file: name, kind, reason, date, urls: pages.length, cutShort });
}
