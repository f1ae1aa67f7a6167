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
    regions,
  };
}
