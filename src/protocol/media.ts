import type { Entry } from "./entry.js";
import { type Robots, type RobotsRule, SEARCH_AGENT } from "./robots.js";
import { originOf, spellUrl, withoutFragment } from "./url.js";

/** Which of Google's crawlers must be able to fetch each kind of file. */
const CRAWLERS = {
  image: ["Googlebot-Image"],
  video: ["Googlebot-Video"],
  "video thumbnail": ["Googlebot-Image", "Googlebot"],
  "video player": ["Googlebot-Video", "Googlebot"],
};

export interface Media {
  kind: keyof typeof CRAWLERS;
  /** Spelt. */
  url: string;
}

/** The files that an entry names, as far as they are http(s) URLs. */
export function mediaOf({ images, videos }: Pick<Entry, "images" | "videos">): Media[] | undefined {
  if (!images && !videos) return undefined;
  const media: Media[] = [];
  const add = (kind: Media["kind"], address: string | undefined): void => {
    const url = spellUrl(address ?? "");
    if (url !== undefined) media.push({ kind, url: withoutFragment(url) });
  };
  for (const { loc } of images ?? []) add("image", loc);
  for (const { thumbnailLoc, contentLoc, playerLoc } of videos ?? []) {
    add("video thumbnail", thumbnailLoc);
    add("video", contentLoc);
    add("video player", playerLoc);
  }
  return media;
}

export interface MediaBlock extends RobotsRule {
  crawler: string;
}

/** The rule that closes a file to Google, if any does. */
export type MediaPolicy = (media: Media) => MediaBlock | undefined;

/** What an origin's robots.txt says of its media. A crawler without a group of its own follows Googlebot's. */
export function mediaPolicy(robots: Robots, origin: string): MediaPolicy {
  const crawlers = [...new Set(Object.values(CRAWLERS).flat())];
  const policies = new Map(crawlers.map((crawler) => [crawler, robots.policyFor(crawler, SEARCH_AGENT)]));
  return ({ kind, url }) => {
    if (originOf(url) !== origin) return undefined;
    for (const crawler of CRAWLERS[kind]) {
      const rule = policies.get(crawler)?.blockedBy(withoutFragment(url).slice(origin.length));
      if (rule) return { ...rule, crawler };
    }
    return undefined;
  };
}
