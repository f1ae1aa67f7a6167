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
  expected: string;
}

/** The fields that allow or deny a space-separated list. */
export const VIDEO_LISTS = {
  restriction: { accepts: (item) => REGIONS.has(item), expected: 'upper-case ISO 3166 country codes, such as "GB US"' },
  platform: { accepts: (item) => /^(?:web|mobile|tv)$/.test(item), expected: 'any of "web mobile tv"' },
} as const satisfies Record<string, ListRule>;

export function isRelationship(value: unknown): value is "allow" | "deny" {
  return value === "allow" || value === "deny";
}

/** `yes` and `no` in any letter case, else undefined. */
export function yesOrNo(text: string): boolean | undefined {
  return /^(?:yes|no)$/i.test(text) ? text.length === 3 : undefined;
}
