import { formatNumber } from "../base/wording.js";
import type { Image } from "../protocol/entry.js";
import { MAX_IMAGES } from "../protocol/limits.js";
import { withoutFragment } from "../protocol/url.js";
import { type ImageTag, srcsetLargest } from "./media-tags.js";
import { Region } from "./regions.js";
import type { PageSource } from "./source.js";

const MAX_ICON_SIZE = 32;
const MAX_PIXEL_SIZE = 2;
const HIDDEN = /display: ?none|visibility: ?hidden|(?<![\w-])(?:width|height): ?[01]px/i;
const TRACKER =
  /^https?:\/\/(?:[\w-]+\.)*(?:facebook\.com\/tr\b|google-analytics\.com\/|doubleclick\.net\/|bat\.bing\.com\/|px\.ads\.linkedin\.com\/|mc\.yandex\.\w+\/|scorecardresearch\.com\/|pixel\.wp\.com\/)|\/(?:matomo|piwik)\.php|\/(?:spacer|pixel|blank|1x1|transparent)\.(?:gif|png)(?:\?|$)/i;

function isIconOrPixel({ width, height, style, hidden }: ImageTag): boolean {
  const sizes = [width, height]
    .filter((size) => /^\d+(?:px)?$/.test(size ?? ""))
    .map((size) => Number.parseInt(size ?? "", 10));
  const isIcon = sizes.length > 0 && sizes.every((size) => size <= MAX_ICON_SIZE);
  return isIcon || sizes.some((size) => size <= MAX_PIXEL_SIZE) || hidden || HIDDEN.test(style ?? "");
}

/** The images of a page's content: each `src`, and the largest of each `srcset`. */
export function imagesOf({ markup, resolver, problems }: PageSource): Image[] | undefined {
  const locs = new Set<string>();
  // The sources of a picture stand before its `img`, which says how large all of them are shown.
  let sources: ImageTag[] = [];
  for (const image of markup.images) {
    if (image.isSource) {
      sources.push(image);
      continue;
    }
    const srcsets = [image, ...(image.regions & Region.picture ? sources : [])].map(({ srcset }) => srcset);
    sources = [];
    if (!markup.inContent(image.regions) || isIconOrPixel(image)) continue;
    for (const href of [image.src, ...srcsets.map(srcsetLargest)]) {
      const url = href?.trim() ? resolver.asset(href) : undefined;
      if (url !== undefined && !href?.startsWith("#") && !TRACKER.test(url)) locs.add(withoutFragment(url));
    }
    if (locs.size > MAX_IMAGES) {
      const message = `Only the first ${formatNumber(MAX_IMAGES)} images of the page are listed.`;
      problems.push({ rule: "image-limit", message, hint: "Google reads no more. Spread them over several pages." });
      break;
    }
  }
  return locs.size === 0 ? undefined : [...locs].slice(0, MAX_IMAGES).map((loc) => ({ loc }));
}
