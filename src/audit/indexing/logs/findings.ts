import { countOf } from "../../../base/wording.js";
import type { Fault } from "../../../findings/log.js";
import { describeStatus } from "../../../http/retry.js";
import { DAY_MS, dateTime, HOUR_MS } from "../../../protocol/date.js";
import type { Listed } from "../../listing.js";
import type { PageRow } from "../../pages/row.js";
import type { IndexingContext } from "../input.js";
import type { LogSummary } from "../result.js";
import { BOT_NAMES, BOTS, type Bot, type BotVisits, lastCrawled, type Story, wasFetched } from "../story.js";
import { isFailure, isRedirect } from "./bot-crawl.js";

/** A date without a time starts this much before UTC's midnight in the easternmost zone. */
const EARLIEST_ZONE_MS = 14 * HOUR_MS;

const HINTS = {
  never: "Link to the page from pages that the bot fetches often. On a large site, give logs of a longer time first.",
  stale:
    "See that the bot fetches the sitemap, and that lastmod moves only when a page changes. sitemapsmith submit tells the engines of changes.",
  error:
    "Look at that time in the server's error log. If only bots are refused, look at the firewall and at rate limits.",
  absent:
    "If a CDN or cache stands before the server, give its logs. Otherwise look at robots.txt and the firewall, and submit the sitemap.",
  forged:
    "Behind a proxy, log the visitor's own address or X-Forwarded-For. See also that the file of ranges is current.",
};

const dayOf = (time: string): string => time.slice(0, 10);

export const mayBeIndexable = ({ verdict }: PageRow): boolean => verdict === "indexable" || verdict === "unchecked";

/** Reports what the logs show to be wrong with the sitemap's files and the listed URLs. */
export function judgeLogs(logs: LogSummary, { run: { log }, wanted, stories, pages }: IndexingContext): void {
  const rows = new Map(pages.map((row) => [row.url, row]));
  const tooNew = new Set<Listed>();
  let undecided = 0;
  for (const bot of BOTS) {
    if (logs.bots[bot].requests === 0) log.add(absence(bot, logs));
    for (const file of logs.sitemaps) log.addAt({ url: file.url }, fileError(bot, file.url, file[bot]));
    for (const listed of wanted) {
      const story = stories.find(listed.url) ?? {};
      const visits = story[bot];
      // What keeps a page out of the index has its own finding, and explains why a bot stays away.
      const row = rows.get(listed.url);
      const isWell = row !== undefined && mayBeIndexable(row);
      if (visits === undefined && logs.bots[bot].requests > 0) tooNew.add(listed);
      if (visits && (isFailure(visits.lastStatus) || (row?.verdict === "indexable" && isRedirect(visits.lastStatus)))) {
        log.addAt(listed, botError(bot, listed.url, visits, row?.verdict === "indexable"));
      } else if (isWell && visits === null && wasFetched(story, bot) === "no") {
        const message = `${BOT_NAMES[bot]} did not fetch ${listed.url} ${during(logs)}.`;
        log.addAt(listed, { rule: "bot-never-fetched", field: bot, message, hint: HINTS.never });
      } else if (isWell && visits && hasChangedSince(listed, bot, story)) {
        if (coversChange(logs, listed)) log.addAt(listed, stale(bot, listed, visits, logs));
        else undecided++;
      }
    }
  }
  if (tooNew.size > 0 && log.isOn("bot-never-fetched")) {
    const pages = countOf(tooNew.size, "page that a bot did not fetch", "pages that a bot did not fetch");
    log.note(`${pages} may be newer than the logs, going by lastmod, and went unjudged.`);
  }
  if (undecided > 0 && log.isOn("bot-stale")) {
    const fetches = countOf(undecided, "last fetch is", "last fetches are");
    log.note(
      `${fetches} older than the page's lastmod, but the logs end too soon after it, or lack days since, to tell more.`,
    );
  }
}

function during({ days, from, to }: LogSummary): string {
  return `in the logs' ${countOf(days, "day")} (${days === 1 ? dayOf(from) : `${dayOf(from)} to ${dayOf(to)}`})`;
}

/** One finding, in place of one for each page. */
function absence(bot: Bot, logs: LogSummary): Fault {
  const { forged } = logs.bots[bot];
  const name = BOT_NAMES[bot];
  const message = forged
    ? `No request with the name of ${name} came from its published addresses, and ${countOf(forged, "request")} came from others.`
    : `${name} made no request for the site ${during(logs)}.`;
  return { rule: "bot-never-fetched", field: bot, message, hint: forged ? HINTS.forged : HINTS.absent };
}

/** A site need have no robots.txt, but an engine stops crawling while it fails. */
function fileError(bot: Bot, url: string, visits: BotVisits | null): Fault | undefined {
  const status = visits?.lastStatus ?? 200;
  const fails = url.endsWith("/robots.txt") ? status >= 500 || status === 429 : isFailure(status);
  return visits && fails ? botError(bot, url, visits, false) : undefined;
}

function botError(bot: Bot, url: string, { lastFetch, lastStatus }: BotVisits, isWellNow: boolean): Fault {
  // nginx logs 499 where the client hung up first.
  const answer = lastStatus === 0 || lastStatus === 499 ? "no answer in time" : describeStatus(lastStatus);
  const now = isWellNow ? " This audit found the page in order." : "";
  const message = `${BOT_NAMES[bot]} got ${answer} when it last asked for ${url}, at ${lastFetch}.${now}`;
  return { rule: "bot-error", field: bot, value: lastStatus, message, hint: HINTS.error };
}

function hasChangedSince({ lastmod = "" }: Listed, bot: Bot, story: Story): boolean {
  const fetched = (bot === "googlebot" ? lastCrawled(story) : story[bot]?.lastFetch) ?? "";
  const fetchedBy = Date.parse(fetched) + (fetched.includes("T") ? 0 : DAY_MS);
  return fetchedBy < dateTime(lastmod) - (lastmod.includes("T") ? 0 : EARLIEST_ZONE_MS);
}

/** Whether the logs run on for a day after the change, and lack no day since. */
function coversChange({ to, gaps }: LogSummary, { lastmod = "" }: Listed): boolean {
  const changed = dateTime(lastmod);
  const allowed = lastmod.includes("T") ? DAY_MS : 2 * DAY_MS;
  return changed + allowed <= Date.parse(to) && dateTime(gaps.at(-1)?.to ?? "1970-01-01") + DAY_MS <= changed;
}

function stale(bot: Bot, { url, lastmod = "" }: Listed, { lastFetch }: BotVisits, { to }: LogSummary): Fault {
  const since = `${BOT_NAMES[bot]} last fetched it on ${dayOf(lastFetch)}, by logs that end on ${dayOf(to)}`;
  return {
    rule: "bot-stale",
    field: bot,
    message: `${url} changed on ${dayOf(lastmod)}, and ${since}.`,
    hint: HINTS.stale,
  };
}
