import type { HttpClient } from "../http/client.js";
import { toPreview } from "../http/preview.js";
import { type Robots, SEARCH_AGENT } from "../protocol/robots.js";
import type { Site } from "../protocol/site.js";
import { originOf } from "../protocol/url.js";
import { ruleAgainst } from "../site/crawl/access.js";
import { previewOf } from "../site/crawl/start.js";
import { hasFile, pageNames } from "./folder-files.js";
import { fetchMedia, type MediaProbe } from "./media.js";
import type { Subject } from "./subject.js";

interface ProbeOptions {
  site: Site;
  robots: Robots | undefined;
  client: HttpClient;
  externalMedia: boolean;
}

/** Looks for the site's own media where its pages are, and for the rest only if that was asked for. */
export function mediaProbe(
  { kind, start }: Subject,
  { site, robots, client, externalMedia }: ProbeOptions,
): MediaProbe {
  const preview = kind === "live" ? previewOf(start, site) : undefined;
  const ownPolicy = robots?.policyFor(client.userAgent);
  const searchPolicy = robots?.policyFor(SEARCH_AGENT);
  if (ownPolicy?.crawlDelay) client.paceOf(originOf(preview ?? site.base)).setCrawlDelay(ownPolicy.crawlDelay);

  return async (media) => {
    const { url } = media;
    const isOwn = originOf(url) === site.origin;
    const rule = isOwn && searchPolicy && ruleAgainst(searchPolicy, url);
    if (rule) return `is closed to search engines: robots.txt line ${rule.line} disallows ${rule.pattern}`;
    if (kind === "folder" && site.contains(url)) {
      const names = media.kind === "video player" ? pageNames(url) : [url];
      return !names.some((name) => hasFile(start, site, name)) && `has no file in ${start}`;
    }
    if (isOwn && ownPolicy && ruleAgainst(ownPolicy, url)) return undefined;
    if (isOwn && kind === "live") return fetchMedia(client, { ...media, url: toPreview(url, site, preview) });
    return externalMedia ? fetchMedia(client, media) : undefined;
  };
}
