import { DAY_MS } from "./date.js";

// From https://www.sitemaps.org/protocol.html and Google's extension guides.
export const MAX_URLS = 50_000;
export const MAX_BYTES = 52_428_800;
export const MAX_BYTES_LEGACY = 10_485_760;
export const MAX_LOC_LENGTH = 2047;
/** The schema refuses anything shorter. */
export const MIN_LOC_LENGTH = 12;
export const MAX_IMAGES = 1000;
export const MAX_NEWS = 1000;
export const MAX_NEWS_AGE_MS = 2 * DAY_MS;
