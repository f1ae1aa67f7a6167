import { existsSync } from "node:fs";
import { SitemapError } from "../../../base/error.js";
import { isFile } from "../../../base/files.js";
import { countOf, formatNumber, printable } from "../../../base/wording.js";
import type { AuditOptions } from "../../../options/audit.js";
import { DAY_MS, dateTime } from "../../../protocol/date.js";
import { nameOfPath } from "../../../read/bytes.js";
import type { EngineInput, IndexingContext } from "../input.js";
import type { Indexing, LogSummary } from "../result.js";
import { BOT_NAMES, BOTS, type Bot, storyKey } from "../story.js";
import { findLogs, type ReadLog, readRequests } from "./files.js";
import { judgeLogs, mayBeIndexable } from "./findings.js";
import { readRanges } from "./ranges.js";
import { SiteRequests } from "./site-requests.js";

/** So much is read before the crawl, which a log in the wrong format must not waste. */
const FILES_TRIED = 20;
const LINES_TRIED = 1000;

/** The server's access logs, as a source of stories. */
export async function openLogs({
  logs = [],
  botRanges = [],
  logHost,
  signal,
}: AuditOptions): Promise<EngineInput | undefined> {
  if (logs.length === 0) return undefined;
  const paths = await findLogs(logs);
  const ranges = await readRanges(botRanges);
  for (const path of paths.slice(0, FILES_TRIED)) {
    // A pipe can be read only once.
    if (isFile(path) || (path !== "-" && !existsSync(path)))
      await readRequests(path, () => {}, { enough: LINES_TRIED });
  }
  let summary: LogSummary | undefined;
  return {
    async tell(context): Promise<Partial<Indexing>> {
      const { site, listing, run } = context;
      const files = sitemapFiles(context);
      const pages = knownPages(context);
      const watched = {
        pages,
        files: new Set(files.map(({ url }) => storyKey(url))),
        isListed: (key: string) => listing.has(key),
      };
      const requests = new SiteRequests(site, logHost, watched, ranges);
      const read: ReadLog[] = [];
      for (const path of paths) read.push(await readRequests(path, requests.add, { signal }));
      if (requests.own === 0) throw noRequests(requests, site.base);

      const { googlebot, bingbot } = requests.crawls;
      summary = {
        files: paths.map(nameOfPath),
        lines: read.reduce((sum, { lines }) => sum + lines, 0),
        badLines: read.reduce((sum, { badLines }) => sum + badLines, 0),
        ...requests.days.summary(),
        bots: { googlebot: googlebot.activity("googlebot" in ranges), bingbot: bingbot.activity("bingbot" in ranges) },
        sitemaps: files.map((file) => {
          const key = storyKey(file.url);
          return { ...file, googlebot: googlebot.visitsOf(key), bingbot: bingbot.visitsOf(key) };
        }),
      };
      for (const bot of BOTS) tellStories(bot, requests, pages.keys(), context);
      for (const note of caveats(summary, requests, read.find(({ firstBad }) => firstBad)?.firstBad))
        run.log.note(note);
      return { logs: summary };
    },
    judge(context): void {
      if (summary) judgeLogs(summary, context);
    },
  };
}

function sitemapFiles({ run, site }: IndexingContext): { file: string; url: string }[] {
  const own = [...run.addresses].filter(([, url]) => site.contains(url)).map(([file, url]) => ({ file, url }));
  return [...own, { file: "robots.txt", url: `${site.origin}/robots.txt` }];
}

/** The site's URLs that have a page's row or a finding, and whether each may be indexable. */
function knownPages({ pages, run, site }: IndexingContext): Map<string, boolean> {
  const known = new Map<string, boolean>();
  for (const { url } of run.log.findings) if (url !== undefined) known.set(storyKey(url), false);
  for (const row of pages) known.set(storyKey(row.url), mayBeIndexable(row));
  for (const key of known.keys()) if (!site.contains(site.clean(key))) known.delete(key);
  return known;
}

function tellStories(bot: Bot, { crawls, days }: SiteRequests, keys: Iterable<string>, context: IndexingContext): void {
  // A bot that is absent from the logs may have been answered by a CDN, so nothing is known of any page.
  if (crawls[bot].requests === 0) return;
  const mayBeNew = context.wanted.filter(({ lastmod = "" }) => dateTime(lastmod) + DAY_MS > days.last);
  const tooNew = new Set(mayBeNew.map(({ url }) => storyKey(url)));
  for (const key of keys) {
    const visits = crawls[bot].visitsOf(key);
    if (visits || !tooNew.has(key)) context.stories.open(key)[bot] = visits;
  }
}

function describeOtherHosts({ foreign, otherHosts }: SiteRequests): string {
  const names = otherHosts.top(3).map(([name]) => printable(name));
  return `${countOf(foreign, "request")} for other hosts, such as ${names.join(", ")}`;
}

function noRequests(requests: SiteRequests, base: string): SitemapError {
  if (requests.foreign === 0) return new SitemapError("unreadable", "The logs hold no request.");
  return new SitemapError("usage", `The logs hold no request for ${base}, and ${describeOtherHosts(requests)}.`, {
    hint: "If the site has another name in the logs, give that with --log-host.",
  });
}

function* caveats({ badLines, lines, bots }: LogSummary, requests: SiteRequests, firstBad = ""): Generator<string> {
  if (badLines > 0) {
    yield `${formatNumber(badLines)} of the logs' ${countOf(lines, "line")} could not be read. The first is ${firstBad}.`;
  }
  if (requests.foreign > 0) yield `The logs hold ${describeOtherHosts(requests)}. Those were left out.`;
  if (requests.hostless > 0) {
    yield `${countOf(requests.hostless, "request")} in the logs named no host, and counted for this site.`;
  }
  const unverified = BOTS.filter((bot) => !bots[bot].verified && bots[bot].requests > 0).map((bot) => BOT_NAMES[bot]);
  if (unverified.length > 0) {
    yield `Only the user agent, which anyone can forge, shows that a request came from ${unverified.join(" or ")}. --bot-ranges checks the address too.`;
  }
}
