import {
  type BotActivity,
  CRAWL_KINDS,
  type CrawlKind,
  type Funnel,
  type FunnelRow,
  type LogSummary,
  type Tally,
} from "../audit/indexing/result.js";
import { BOT_NAMES, BOTS, type Bot, type BotVisits } from "../audit/indexing/story.js";
import { decodePath } from "../base/address.js";
import type { Stake } from "../base/finding.js";
import { countOf, describeShare, formatNumber } from "../base/wording.js";
import { aligned } from "./columns.js";

const ROWS_SHOWN = 10;
const EXAMPLES = 3;

const UNLISTED: Partial<Record<CrawlKind, string>> = {
  parameters: "with a query",
  redirects: "redirected",
  errors: "failed",
  other: "other",
};

const span = ({ from, to }: { from: string; to: string }): string =>
  from.slice(0, 10) === to.slice(0, 10) ? from.slice(0, 10) : `${from.slice(0, 10)} to ${to.slice(0, 10)}`;

/** `12 clicks, 3 bot visits`, or nothing. */
export function describeStake({ clicks, botVisits }: Stake): string {
  return [clicks && countOf(clicks, "click"), botVisits && countOf(botVisits, "bot visit")].filter(Boolean).join(", ");
}

/** Which days the logs cover. */
export function describeLogs(logs: LogSummary): string {
  const more = logs.gaps.length > EXAMPLES ? ` and in ${countOf(logs.gaps.length - EXAMPLES, "more gap")}` : "";
  const gaps = logs.gaps.slice(0, EXAMPLES).map(span).join(", ");
  const days = `${countOf(logs.days, "day")}, ${span(logs)} (UTC)${gaps && `, with no request on ${gaps}${more}`}`;
  return `${countOf(logs.lines, "line")} from ${days}. They say nothing of other days.`;
}

/** Where one bot's requests went. */
function describeActivity({ requests, byKind, serverErrors, topUnlisted, verified, forged }: BotActivity): string {
  const kinds = CRAWL_KINDS.filter((kind) => kind in UNLISTED && byKind[kind] > 0);
  const unlisted = kinds.reduce((sum, kind) => sum + byKind[kind], 0);
  const pages = unlisted + byKind.listed;
  const detail = kinds.map((kind) => `${formatNumber(byKind[kind])} ${UNLISTED[kind]}`).join(", ");
  const top = topUnlisted
    .filter(({ requests }) => requests > 1)
    .slice(0, EXAMPLES)
    .map(({ url, requests }) => `${url} (${formatNumber(requests)})`);
  return [
    `${countOf(requests, verified ? "verified request" : "request")}${forged > 0 ? `, and ${formatNumber(forged)} forged` : ""}.`,
    pages > 0 &&
      `Of the ${formatNumber(pages)} for pages, ${describeShare(unlisted, pages)} went to URLs that are not listed${detail && ` (${detail})`}.`,
    top.length > 0 && `Most often: ${top.join(", ")}.`,
    serverErrors > 0 && `${countOf(serverErrors, "request")} got a server error or 429.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function describeFetch(bot: Bot, visits: BotVisits | null): string {
  if (!visits) return `not fetched by ${BOT_NAMES[bot]} in these days`;
  const { lastFetch, lastStatus } = visits;
  const status = lastStatus === 200 || lastStatus === 304 ? "" : ` (${lastStatus})`;
  return `last fetched by ${BOT_NAMES[bot]} on ${lastFetch.slice(0, 10)}${status}`;
}

/** A label and a text for each bot, and for the sitemap's files. Of many, those that Googlebot neglects most. */
export function logLines({ bots, sitemaps }: LogSummary): [label: string, text: string][] {
  const time = ({ googlebot }: LogSummary["sitemaps"][number]): number => Date.parse(googlebot?.lastFetch ?? "") || 0;
  const shown =
    sitemaps.length > ROWS_SHOWN ? sitemaps.toSorted((a, b) => time(a) - time(b)).slice(0, ROWS_SHOWN) : sitemaps;
  const lines = [
    ...BOTS.map((bot): [string, string] => [`${BOT_NAMES[bot]}:`, describeActivity(bots[bot])]),
    ...shown.map((file): [string, string] => [
      `${new URL(file.url).pathname}:`,
      BOTS.map((bot) => describeFetch(bot, file[bot])).join(", "),
    ]),
  ];
  const more = sitemaps.length - shown.length;
  return more > 0 ? [...lines, ["…", `and ${countOf(more, "more file")}`]] : lines;
}

/** A share is given only where every answer is known. */
function describeTally({ yes, no, unknown }: Tally): string {
  if (yes + no === 0) return "unknown";
  return `${formatNumber(yes)} (${unknown > 0 ? `${formatNumber(unknown)} unknown` : describeShare(yes, yes + no)})`;
}

const stuck = ({ fetched, indexed }: FunnelRow): number => Math.max(fetched.no, indexed.no);

/** The funnel's table: the whole, then the worst sections and files, where there are several. */
export function funnelTable({ total, sections, files }: Funnel): string[] {
  const cellsOf = (row: FunnelRow, name: string): (string | undefined)[] => [
    name,
    formatNumber(row.listed),
    describeTally(row.fetched),
    row.fetchedByBing && describeTally(row.fetchedByBing),
    describeTally(row.indexed),
    row.clicks === undefined ? undefined : formatNumber(row.clicks),
  ];
  const part = (rows: FunnelRow[], nameOf: (name: string) => string, kind: string): (string | undefined)[][] => {
    const more = rows.length > ROWS_SHOWN ? [[`… ${countOf(rows.length - ROWS_SHOWN, `more ${kind}`)}`]] : [];
    const worst = rows.toSorted((a, b) => stuck(b) - stuck(a)).slice(0, ROWS_SHOWN);
    return rows.length > 1 ? [...worst.map((row) => cellsOf(row, nameOf(row.name))), ...more] : [];
  };
  const head = [
    "",
    "listed",
    "Googlebot",
    total.fetchedByBing && "Bingbot",
    "indexed",
    total.clicks === undefined ? undefined : "clicks",
  ];
  const rows = [
    head,
    cellsOf(total, "all"),
    ...part(sections, decodePath, "section"),
    ...part(files, (name) => name.replace(/.*[\\/](?=.)/, ""), "file"),
  ];
  return aligned(rows.map((cells) => cells.filter((cell) => cell !== undefined)));
}
