import { isLoopback, isRemote, redactUrl } from "../../base/address.js";
import { SitemapError } from "../../base/error.js";
import { isFolder } from "../../base/files.js";
import { describePlace } from "../../base/finding.js";
import { UrlTable } from "../../base/url-table.js";
import { countOf, quote } from "../../base/wording.js";
import { Log } from "../../findings/log.js";
import type { CrawlOptions } from "../../options/common.js";
import { detached } from "../../page/detach.js";
import type { Page } from "../../page/page.js";
import { Site } from "../../protocol/site.js";
import { spellUrl, urlKey, withoutFragment } from "../../protocol/url.js";
import { siteFiles } from "../../site/files.js";
import { surveyFolder } from "../../site/folder.js";
import { inferSite } from "../../site/infer-site.js";
import type { Survey, SurveyOptions } from "../../site/survey.js";
import { EntryReader } from "../../sources/entry-reader.js";
import { isSitemapAddress } from "../../sources/remote.js";
import type { AuditContext } from "../context.js";

/** One address of the old site. */
export interface OldPage {
  /** Spelt, without a fragment. */
  url: string;
  /** Known only from a folder or a running site. */
  page?: Pick<Page, "title" | "fingerprint" | "passages">;
}

export interface OldSite {
  pages: OldPage[];
  /** Its address, if it was a folder or a running site. */
  site?: Site;
}

/** Reads what `--against` names. Throws if that cannot be read whole, since a URL that was missed would pass. */
export async function readOldSite(target: string, context: AuditContext): Promise<OldSite> {
  const { options, run } = context;
  const crawl = crawlOf(target, context);
  const asking = { ...run.log, options: { crawl, signal: options.signal } };
  let old: OldSite;
  if (isRemote(target) && !(await isSitemapAddress(target, asking))) old = await crawlOldSite(target, crawl, context);
  else if (isFolder(target) && siteFiles(target).some(({ kind }) => kind === "html")) {
    const site = new Site((await inferSite(target)) ?? context.site.base, context.site.options);
    // The rules that lie around an old folder are the new site's.
    old = pagesOf(await surveyFolder(target, { ...readingOf(site, context), hosting: "none" }), site);
  } else old = { pages: await listOldUrls(target, crawl, context) };
  if (old.pages.length > 0) return old;
  throw new SitemapError("unreadable", `${quote(redactUrl(target))} has no URL that could be indexed.`, {
    hint: "Give --against the old site's sitemap, a list of its URLs, its built folder or its address.",
  });
}

/** The user's headers and limits are for the site under audit. */
function crawlOf(target: string, { options: { crawl }, subject }: AuditContext): CrawlOptions {
  const isSameServer = URL.parse(target)?.origin === URL.parse(subject.start)?.origin;
  return { ...crawl, header: isSameServer ? crawl?.header : undefined, maxPages: undefined, maxDepth: undefined };
}

/** What is wrong with the old site no longer matters. */
function readingOf(site: Site, { options: { exclude, documents, signal, onProgress } }: AuditContext): SurveyOptions {
  return { site, exclude, documents, signal, onProgress, fingerprint: true, log: new Log({ maxFindings: 0 }) };
}

function pagesOf({ visits }: Survey, site: Site): OldSite {
  const pages = visits.flatMap(({ verdict: { loc }, page }) => {
    const { title, fingerprint, passages } = page ?? {};
    return loc === undefined ? [] : [{ url: loc, page: page && { title, fingerprint, passages } }];
  });
  return { pages, site };
}

async function crawlOldSite(target: string, crawl: CrawlOptions, context: AuditContext): Promise<OldSite> {
  const [{ resolveStart }, { surveyByLinks }, { Seeds }] = await Promise.all([
    import("../../site/crawl/start.js"),
    import("../../site/crawl/crawl.js"),
    import("../../site/seeds/seeds.js"),
  ]);
  const { site: now, run } = context;
  const reading = { ...readingOf(now, context), crawl };
  // A copy on this machine stands for the public site.
  const standsFor = isLoopback(target) && !isLoopback(now.base) ? now.base : undefined;
  const { start, site: address } = await resolveStart(target, { ...reading, site: standsFor });
  const site = new Site(address, now.options);
  const seeds = new Seeds({ ...reading, site }, { ours: true, dates: false });
  const survey = await surveyByLinks(start, [], { ...reading, site, seeds });
  if (survey.cutShort) {
    throw new SitemapError("unreadable", `${redactUrl(target)} was not read whole: ${survey.cutShort.reason}.`, {
      hint: "Give --against its sitemap, or a list of its URLs.",
    });
  }
  // They may have been good pages, and a page that only they link to is not known.
  const failed = survey.visits.filter(({ verdict }) => verdict.reason === "unreachable");
  for (const { url, verdict } of failed) {
    if (verdict.reason) {
      const message = `${url} could not be read on the old site: ${verdict.detail}.`;
      run.log.warn({ rule: "page-unreachable", url, message, hint: verdict.hint });
    }
  }
  return pagesOf(survey, site);
}

async function listOldUrls(target: string, crawl: CrawlOptions, context: AuditContext): Promise<OldPage[]> {
  const { site, run, options } = context;
  const { encoding, signal, onProgress } = options;
  // A file's paths are below the site. For an address, `site` would make its server a preview.
  const below = isRemote(target) ? undefined : site.base;
  const reader = new EntryReader(target, { site: below, encoding, crawl, signal, onProgress });
  const pages: OldPage[] = [];
  const seen = new UrlTable();
  const invalid: string[] = [];
  for await (const { rows, placeOf } of reader.entryBatches()) {
    for (const [at, { loc }] of rows.entries()) {
      const spelt = spellUrl(loc) ?? site.resolve(loc);
      if (spelt === undefined) invalid.push(`${describePlace(placeOf(at))}: ${quote(loc)}`);
      else if (seen.add(urlKey(withoutFragment(spelt))) === pages.length)
        pages.push({ url: detached(withoutFragment(spelt)) });
    }
  }
  reader.assertWhole();
  for (const note of reader.notes) run.log.note(note);
  if (invalid[0])
    run.log.note(`${countOf(invalid.length, "old entry is", "old entries are")} no URL, as at ${invalid[0]}`);
  return pages;
}
