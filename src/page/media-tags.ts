import type { Tag } from "./tags.js";

/** An `<img>`, or a `<source>` of a `<picture>`, as written. */
export interface ImageTag {
  isSource: boolean;
  src?: string;
  srcset?: string;
  alt?: string;
  width?: string;
  height?: string;
  style?: string;
  hidden: boolean;
  regions: number;
}

export interface VideoTag {
  sources: string[];
  poster?: string;
  title?: string;
  /** A muted loop without controls, which is a moving background. */
  decorative: boolean;
  regions: number;
}

/** While an image waits to be loaded lazily, its `src` is a placeholder. */
export function readImageTag(tag: Tag, regions: number): ImageTag {
  return {
    isSource: tag.name === "source",
    src:
      tag.attribute("data-src") ||
      tag.attribute("data-lazy-src") ||
      tag.attribute("data-original") ||
      tag.attribute("src"),
    srcset: tag.attribute("data-srcset") || tag.attribute("data-lazy-srcset") || tag.attribute("srcset"),
    alt: tag.attribute("alt"),
    width: tag.attribute("width"),
    height: tag.attribute("height"),
    style: tag.attribute("style"),
    hidden: tag.attribute("hidden") !== undefined,
    regions,
  };
}

export function sourceOf(tag: Tag): string {
  return tag.attribute("data-src") ?? tag.attribute("src") ?? "";
}

export function readVideoTag(tag: Tag, regions: number): VideoTag {
  const has = (name: string): boolean => tag.attribute(name) !== undefined;
  return {
    sources: [sourceOf(tag)],
    poster: tag.attribute("poster") ?? tag.attribute("data-poster"),
    title: tag.attribute("title") ?? tag.attribute("aria-label"),
    decorative: has("autoplay") && has("muted") && has("loop") && !has("controls"),
    regions,
  };
}

/** The address of the widest or densest candidate. An address may hold commas, but no spaces. */
export function srcsetLargest(srcset = ""): string | undefined {
  const candidate = /[\s,]*(\S+)(?:(?<=,)|\s*([^,]*))/y;
  let best: { href: string; size: number } | undefined;
  for (let match = candidate.exec(srcset); match; match = candidate.exec(srcset)) {
    const href = (match[1] ?? "").replace(/,$/, "");
    const size = Number.parseFloat(match[2] ?? "") || 1;
    if (href !== "" && !href.startsWith("data:") && size > (best?.size ?? 0)) best = { href, size };
  }
  return best?.href;
}
