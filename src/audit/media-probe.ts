import type { HttpClient } from "../http/client.js";
import { RequestError } from "../http/failure.js";
import { crawlDelayAt } from "../http/own-servers.js";
import { toPreview } from "../http/preview.js";
import type { HttpResponse } from "../http/response.js";
import { describeStatus } from "../http/retry.js";
import { type Media, mediaPolicy } from "../protocol/media.js";
import { originOf } from "../protocol/url.js";
import { ruleAgainst } from "../site/crawl/access.js";
import { previewOf } from "../site/crawl/start.js";
import type { AuditContext } from "./context.js";
import { hasFile, pageNames } from "./folder-files.js";

/** What is wrong with a file, in words that follow its URL. False if nothing is, and undefined if it was not checked. */
type MediaProbe = (media: Media) => Promise<string | false | undefined>;

/** Looks for the site's own media where its pages are, and for the rest only if that was asked for. */
export function mediaProbe(
  { run, subject: { kind, start }, site, options }: AuditContext,
  client: HttpClient,
): MediaProbe {
  const robots = run.robotsFor(site.origin);
  const preview = kind === "live" ? previewOf(start, site) : undefined;
  const ownPolicy = robots?.policyFor(client.userAgent);
  const closedBy = robots && mediaPolicy(robots, site.origin);
  const server = originOf(preview ?? site.base);
  client.paceOf(server).setCrawlDelay(crawlDelayAt(server, ownPolicy));

  return async (media) => {
    const { url } = media;
    const isOwn = originOf(url) === site.origin;
    // The check has reported it.
    if (closedBy?.(media)) return false;
    if (kind === "folder" && site.contains(url)) {
      const names = media.kind === "video player" ? pageNames(url) : [url];
      return !names.some((name) => hasFile(start, site, name)) && `has no file in ${start}`;
    }
    if (isOwn && ownPolicy && ruleAgainst(ownPolicy, url)) return undefined;
    if (isOwn && kind === "live") return fetchMedia(client, { ...media, url: toPreview(url, site, preview) });
    return options.externalMedia ? fetchMedia(client, media) : undefined;
  };
}

/** Asks with HEAD, and with GET before it believes bad news: many servers answer HEAD wrongly. No body is read. */
async function fetchMedia(client: HttpClient, { kind, url }: Media): Promise<string | false> {
  function judge(response: HttpResponse): string | false {
    if (!response.ok) return `answers ${describeStatus(response.status)}`;
    const isPage = /^text\/html/i.test(response.header("content-type") ?? "");
    return isPage && kind !== "video player" && "answers with an HTML page";
  }
  const ask = (method: "HEAD" | "GET"): Promise<string | false> =>
    client.fetch(url, judge, { method, retries: method === "HEAD" ? 0 : undefined }).catch((error: unknown) => {
      if (error instanceof RequestError) return `cannot be reached: ${error.reason}`;
      throw error;
    });
  return (await ask("HEAD")) && ask("GET");
}
