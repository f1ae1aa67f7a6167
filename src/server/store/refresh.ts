import { SitemapError } from "../../base/error.js";
import { pageEntry } from "../../generate/gather/page-entry.js";
import { RequestError } from "../../http/failure.js";
import type { StoreOptions } from "../../options/live.js";
import type { Visit } from "../../page/visit.js";
import type { Site } from "../../protocol/site.js";
import { surveyUrls } from "../../site/crawl/crawl.js";
import type { Survey } from "../../site/survey.js";
import { Batch } from "./batch.js";
import { pathKey, type Revision } from "./entry-table.js";
import { afterLook } from "./page-look.js";
import type { RefreshResult } from "./result.js";

interface Judgement extends Pick<RefreshResult, "leftOut" | "findings"> {
  revisions: Map<string, Revision>;
}

/** Fetches pages of the site, and says what each verdict means for the store. Throws if one cannot be judged. */
export async function judgePages(urls: string[], site: Site, options: StoreOptions): Promise<Judgement> {
  const { news, content, fetchFrom } = options;
  const batch = new Batch(site, options, { strict: false });
  const { log } = batch;
  // These belong to the crawl of a source.
  const crawl = { ...options.crawl, maxPages: undefined, resume: undefined, queue: undefined, cache: false as const };
  const survey = surveyUrls(urls, { ...options, site, log, crawl, fingerprint: true }, fetchFrom);
  const revisions = new Map<string, Revision>();
  const listed = new Map<string, Revision>();
  const leftOut: RefreshResult["leftOut"] = [];
  for (const { url, verdict, page } of await visitsOrFailure(survey)) {
    if (verdict.reason === "unreachable") throw notJudged(`${url} could not be read: ${verdict.detail}`);
    if (verdict.loc === undefined) {
      const { reason, detail } = verdict;
      leftOut.push({ url, reason, detail });
      // A list may name a file that is no page, such as a PDF.
      revisions.set(pathKey(site, url), (stored) => (reason === "not-a-page" ? stored : undefined));
      continue;
    }
    const own = batch.spell(pageEntry(verdict.loc, page, news), { url });
    if (!own) continue;
    batch.admit(own);
    if (own.loc !== url) revisions.set(pathKey(site, url), () => undefined);
    listed.set(pathKey(site, own.loc), (stored) => afterLook(own, page, stored, content));
  }
  return { revisions: new Map([...revisions, ...listed]), leftOut, findings: log.findings };
}

async function visitsOrFailure(survey: Promise<Survey>): Promise<Visit[]> {
  const { visits, cutShort } = await survey.catch((error: unknown) => {
    throw error instanceof RequestError ? notJudged(`the site's robots.txt could not be read: ${error.reason}`) : error;
  });
  if (cutShort) throw notJudged("the site stopped answering");
  return visits;
}

function notJudged(reason: string): SitemapError {
  return new SitemapError("unreadable", `Nothing was changed, as ${reason}.`, {
    hint: "Send the URLs again once the site answers.",
  });
}
