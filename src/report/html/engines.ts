import {
  CRAWL_KINDS,
  type CrawlKind,
  type Funnel,
  type Indexing,
  type LogSummary,
} from "../../audit/indexing/result.js";
import { BOT_NAMES, BOTS, type Bot, type BotVisits } from "../../audit/indexing/story.js";
import { countOf, formatNumber } from "../../base/wording.js";
import { describeLogs } from "../indexing-text.js";
import type { Names } from "./about.js";
import { funnelTables } from "./funnel.js";
import { card, type Tone } from "./labels.js";
import { lookupLink, shortUrl, viewAddress } from "./links.js";
import { type Html, html } from "./markup.js";
import { type BarRow, barTable, folded } from "./share.js";

const KINDS: Record<CrawlKind, [label: string, tone: Tone]> = {
  listed: ["Listed pages", "good"],
  sitemaps: ["Sitemaps", "neutral"],
  assets: ["Images, scripts", "neutral"],
  redirects: ["Redirects", "warning"],
  errors: ["Errors", "error"],
  parameters: ["With a query", "warning"],
  other: ["Other pages", "warning"],
};
const NAMED_URLS = 3;

export function enginesView(indexing: Indexing, names: Names): Html {
  const { funnel, logs } = indexing;
  return html`<section id="engines" class="view">
    <h2 class="view-title" tabindex="-1">Search engines</h2>
    ${funnelTables(indexing, names)}
    ${reasonsCard(funnel)}
    ${logs && html`<div class="pair">${BOTS.map((bot) => activityCard(bot, logs, names))}</div>${sitemapFetches(logs, names)}`}
  </section>`;
}

function reasonsCard({ reasons }: Funnel): Html | false {
  const rows = reasons.map(({ reason, urls }): BarRow => {
    return { label: reason, count: urls, tone: "error", href: viewAddress("pages", { show: "listed", reason }) };
  });
  const caption = html`<p class="caption">The reasons are Google's own words.</p>`;
  return rows.length > 0 && card("reasons", "Why listed pages are not indexed", html`${caption}${barTable(rows)}`);
}

/** A bot's last fetch of a URL. Null says nothing of the days that the logs lack. */
export function describeVisits(visits: BotVisits | null): string {
  if (!visits) return "No fetch in the days of the logs";
  return `${visits.lastFetch.slice(0, 10)}, answered ${visits.lastStatus}`;
}

function activityCard(bot: Bot, logs: LogSummary, names: Names): Html {
  const { requests, byKind, serverErrors, topUnlisted, verified, forged } = logs.bots[bot];
  const rows = CRAWL_KINDS.filter((kind) => byKind[kind] > 0).map((kind) => {
    const [label, tone] = KINDS[kind];
    return { label, tone, count: byKind[kind] };
  });
  const trust = verified
    ? `${countOf(forged, "forged one was", "forged ones were")} left out.`
    : "Its name can be forged, and was not verified.";
  // A query that is cut short stands for many URLs.
  const name = (url: string): Html | string => (url.endsWith("…") ? shortUrl(url, names) : lookupLink(url, names));
  const top = topUnlisted
    .slice(0, NAMED_URLS)
    .map(({ url, requests: count }, at) => html`${at > 0 && ", "}${name(url)} (${formatNumber(count)})`);
  return card(
    bot,
    `What ${BOT_NAMES[bot]} asked for`,
    html`<p class="caption">${countOf(requests, "request")}. ${trust} ${serverErrors > 0 && `${formatNumber(serverErrors)} got a server error or 429.`}</p>
    ${rows.length > 0 && barTable(rows)}
    ${top.length > 0 && html`<p class="caption after">Most often outside the sitemap: ${top}</p>`}`,
  );
}

function sitemapFetches(logs: LogSummary, names: Names): Html {
  const draw = (files: LogSummary["sitemaps"]): Html => html`<table class="grid funnel">
    <thead><tr><th scope="col">File</th>${BOTS.map((bot) => html`<th scope="col">${BOT_NAMES[bot]}</th>`)}</tr></thead>
    <tbody>${files.map(
      (file) => html`<tr><th scope="row">${shortUrl(file.url, names)}</th>
        ${BOTS.map((bot) => html`<td class="${!file[bot] && "nil"}" data-label="${BOT_NAMES[bot]}">${describeVisits(file[bot])}</td>`)}
      </tr>`,
    )}</tbody>
  </table>`;
  const table = folded(logs.sitemaps, draw, (count) => countOf(count, "more file"));
  return card(
    "fetches",
    "When each file was last fetched",
    html`<p class="caption">The logs hold ${describeLogs(logs)}</p>${table}`,
  );
}
