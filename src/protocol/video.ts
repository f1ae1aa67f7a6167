import { quote } from "../base/wording.js";
import { DAY_MS } from "./date.js";
import { REGIONS } from "./iso-codes.js";

export const MAX_VIDEO_TITLE = 100;
export const MAX_VIDEO_DESCRIPTION = 2048;
export const MAX_VIDEO_UPLOADER = 255;
export const MAX_VIDEO_TAGS = 32;

interface NumberRule {
  accepts(value: number): boolean;
  /** Completes "It must be ...". */
  expected: string;
}

/** The numeric fields of a video, by their name in an entry. */
export const VIDEO_NUMBERS = {
  duration: {
    accepts: (value) => Number.isInteger(value) && value >= 1 && value <= 28_800,
    expected: "whole seconds from 1 to 28,800",
  },
  rating: { accepts: (value) => value >= 0 && value <= 5, expected: "a number from 0.0 to 5.0" },
  viewCount: { accepts: (value) => Number.isSafeInteger(value) && value >= 0, expected: "a whole number, 0 or more" },
} as const satisfies Record<string, NumberRule>;

interface ListRule {
  accepts(item: string): boolean;
  /** Into the letter case that it accepts. */
  respell(text: string): string;
  expected: string;
}

/** The fields that allow or deny a space-separated list. */
export const VIDEO_LISTS = {
  restriction: {
    accepts: (item) => REGIONS.has(item),
    respell: (text) => text.toUpperCase(),
    expected: 'upper-case ISO 3166 country codes, such as "GB US"',
  },
  platform: {
    accepts: (item) => /^(?:web|mobile|tv)$/.test(item),
    respell: (text) => text.toLowerCase(),
    expected: 'any of "web mobile tv"',
  },
} as const satisfies Record<string, ListRule>;

export function isRelationship(value: unknown): value is "allow" | "deny" {
  return value === "allow" || value === "deny";
}

/** `yes` and `no` in any letter case, else undefined. */
export function yesOrNo(text: string): boolean | undefined {
  return /^(?:yes|no)$/i.test(text) ? text.length === 3 : undefined;
}

/** Hosts that give out pages and players. They serve a video's file only under a name that says so. */
const VIDEO_SITE =
  /(?:^|\.)(?:youtu\.be|dai\.ly|twitch\.tv|fb\.watch|wistia\.net|(?:youtube|youtube-nocookie|vimeo|dailymotion|tiktok|facebook|instagram|loom|rumble|bilibili)\.com)$/;
const VIDEO_FILE = /\.(?:mp4|m4v|webm|og[gv]|mov|avi|mkv|mpe?g|wmv|3gp|m3u8|mpd)(?:\?|$)/i;

export function isVideoFile(url: string): boolean {
  return VIDEO_FILE.test(url);
}

/** What a `content_loc` is instead of a video file, as far as its address shows. */
export function mistakenContent(address: string): "a web page" | "Flash" | undefined {
  const url = URL.parse(address);
  if (!url) return undefined;
  if (/\.(?:swf|flv|f4v)$/i.test(url.pathname)) return "Flash";
  const isPage = /\.[sx]?html?$/i.test(url.pathname) || (VIDEO_SITE.test(url.hostname) && !isVideoFile(url.pathname));
  return isPage ? "a web page" : undefined;
}

/** The player that a YouTube or Vimeo page embeds. Any other page is taken to be a player itself. */
export function playerOf(page: string): string {
  const youtube =
    /^https?:\/\/(?:youtu\.be\/|(?:\w+\.)?youtube\.com\/(?:watch\?(?:[^#]*&)?v=|shorts\/|live\/))([\w-]{11})(?![\w-])/.exec(
      page,
    );
  if (youtube) return `https://www.youtube.com/embed/${youtube[1]}`;
  return page.replace(/^https?:\/\/(?:www\.)?vimeo\.com\/(\d+)$/, "https://player.vimeo.com/video/$1");
}

interface VideoFault {
  message: string;
  hint: string;
}

/** Only an ending that is known to be wrong counts, and none before a query, which may ask a CDN to convert it. */
export function thumbnailFault(url: string): VideoFault | undefined {
  if (!/\.(?:tiff?|hei[cf]|ico|psd|jxl|pdf|html?|swf|mp4|webm|mov)$/i.test(url) || url.includes("?")) return undefined;
  return {
    message: `The thumbnail ${quote(url)} is not in a format that Google reads.`,
    hint: "Give a BMP, GIF, JPEG, PNG, WebP, SVG or AVIF image.",
  };
}

/** A date without a time may mean the end of that day. */
export function expiryFault(date: string, time: number, now: number): VideoFault | undefined {
  if (!(time + (date.length === 10 ? DAY_MS : 0) < now)) return undefined;
  return {
    message: `The video expired on ${date}, so Google does not show it.`,
    hint: "If it is still there, correct or remove the date. If it is gone, remove the video once Google has read this.",
  };
}

/** An uploader's `info` must be on the page's domain, which may have `www` or another name before it. */
export function isOnDomainOf(page: string, url: string): boolean {
  const domainOf = (address: string): string => `.${URL.parse(address)?.hostname.replace(/^www\./, "")}`;
  return domainOf(page).endsWith(domainOf(url)) || domainOf(url).endsWith(domainOf(page));
}
