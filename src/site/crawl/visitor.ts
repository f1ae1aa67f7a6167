import { isChallenge } from "../../http/challenge.js";
import { type HttpClient, MAX_REDIRECTS } from "../../http/client.js";
import { RequestError } from "../../http/failure.js";
import { toPreview, toPublic } from "../../http/preview.js";
import type { HttpResponse } from "../../http/response.js";
import { describeStatus, isOverload, isTransientStatus } from "../../http/retry.js";
import type { PageInput } from "../../page/inspect.js";
import { contentKind } from "../../page/kind.js";
import { MAX_PAGE_BYTES } from "../../page/page.js";
import { openInspectorPool } from "../../page/pool.js";
import { sketchOf } from "../../page/sketch.js";
import type { Verdict, Visit } from "../../page/visit.js";
import { Site } from "../../protocol/site.js";
import { urlKey } from "../../protocol/url.js";
import { MADE_UP_PATH } from "./fallback.js";
import { type CrawlSettings, type FetchedVisit, type Job, unreachable, type Visitor } from "./job.js";
import { conditionsOf, confirms, omittedBy, type Stamp, stampOf } from "./stamp.js";

interface Answer {
  response: HttpResponse;
  body?: Buffer;
}

const LET_US_PASS = "Let this crawler through the firewall, by its user agent or by a secret sent with --header.";
/** Not Modified, and how servers refuse a condition that they do not understand. */
const ABOUT_CONDITIONS = [304, 400, 412];
const UNCHANGED: Verdict = { reason: "status", detail: "it answers 304" };

/** Visits addresses from this process. Closing it closes the client. */
export async function openVisitor(settings: CrawlSettings, client: HttpClient, browser?: string): Promise<Visitor> {
  const site = new Site(settings.site, settings.spelling);
  const inspector = await openInspectorPool(settings);
  const renderer = settings.render
    ? await (await import("./render/renderer.js")).openRenderer(settings, client, browser)
    : undefined;
  const publicOf = (address: string): string => toPublic(address, site, settings.preview);

  async function read(response: HttpResponse): Promise<Answer> {
    if (!response.ok || contentKind(response.headers, response.url) !== "html") return { response };
    return { response, body: (await response.prefix(MAX_PAGE_BYTES)).bytes };
  }

  /** A redirect may only add a session id, or give the made-up address a slash before the fallback is shown. */
  const isSamePage = (url: string, target: string): boolean =>
    urlKey(target) === urlKey(url) || (url === site.base + MADE_UP_PATH && target === `${url}/`);

  async function fetchPage(url: string, known?: Stamp): Promise<Answer> {
    const asked = [toPreview(url, site, settings.preview)];
    for (;;) {
      const headers = known && asked.length === 1 ? conditionsOf(known) : undefined;
      const answer = await client.fetch(asked.at(-1) ?? url, read, { follow: false, headers });
      const { location } = answer.response;
      if (location === undefined || !isSamePage(url, site.clean(publicOf(location)))) return answer;
      const next = toPreview(location, site, settings.preview);
      if (asked.includes(next) || asked.length > MAX_REDIRECTS) return answer;
      asked.push(next);
    }
  }

  async function inputOf(url: string, { response, body }: Answer): Promise<PageInput & { lacks?: string }> {
    const { status, location } = response;
    // The client has mended a Location that is not ASCII.
    const headers = location === undefined ? response.headers : { ...response.headers, location };
    if (renderer === undefined || body === undefined) return { url, status, headers, body };
    const { html, movedTo, lacks } = await renderer.render(response, body);
    const stays = movedTo === undefined || site.pageKey(site.clean(publicOf(movedTo))) === site.pageKey(url);
    return { url, status, headers: stays ? headers : { ...headers, refresh: `0; url=${movedTo}` }, body: html, lacks };
  }

  async function visitOf({ url, suspect }: Job, answer: Answer): Promise<FetchedVisit> {
    const { response } = answer;
    const { status } = response;
    if (isChallenge(response)) return unreachable(url, "a firewall answers with a challenge", LET_US_PASS, status);
    if (status >= 500 || isTransientStatus(status)) return failedReply(url, status);
    const input = await inputOf(url, answer);
    const found: FetchedVisit = await inspector.inspect(input);
    const answered = publicOf(response.url);
    // A site's `/docs/` that redirects to `/docs` still shows the way to its pages.
    if (found.verdict.loc !== undefined && !site.contains(answered)) {
      found.verdict = { reason: "redirect", detail: `it redirects to ${answered}`, target: answered };
    }
    if (suspect && input.body) found.sketch = sketchOf(input.body.toString(), response.url);
    if (input.body && answered === url) found.stamp = stampOf(response);
    found.lacks = input.lacks;
    return found;
  }

  async function visit(job: Job): Promise<FetchedVisit> {
    const { url, known } = job;
    try {
      const answer = await fetchPage(url, known);
      const { response } = answer;
      if (!known || !ABOUT_CONDITIONS.includes(response.status)) return await visitOf(job, answer);
      const isUnchanged = response.status === 304;
      if (isUnchanged && confirms(response, known)) return { url, status: 304, verdict: UNCHANGED };
      // A header that is missing may have been removed, or be left out of every 304. Only the whole reply tells.
      const full = await fetchPage(url);
      const omitted = isUnchanged && full.response.ok ? omittedBy(response, full.response) : undefined;
      return { ...(await visitOf(job, full)), omitted };
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      return unreachable(url, error.reason, error.hint);
    }
  }

  return {
    visit,
    async close(): Promise<void> {
      inspector.close();
      await Promise.all([client.close(), renderer?.close()]);
    },
  };
}

function failedReply(url: string, status: number): Visit {
  const hint = isOverload(status)
    ? "Try again later. If the server is overloaded, lower --concurrency or set --rate."
    : "Look for the cause in the server's log.";
  return unreachable(url, `it answers ${describeStatus(status)}`, hint, status);
}
