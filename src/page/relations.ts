import { decodePath } from "../base/address.js";
import { quote } from "../base/wording.js";
import type { Fault } from "../findings/log.js";
import type { Alternate } from "../protocol/entry.js";
import type { Site } from "../protocol/site.js";
import { oneLine, type Relation } from "./markup.js";

/** A relation with its target resolved, if that is an http(s) URL. */
export interface ResolvedRelation extends Relation {
  url: string | undefined;
}

const MAX_ALTERNATES = 500;
/** Other media queries, such as `print`, do not name a mobile page. */
const SMALL_SCREEN = /handheld|max-(?:device-)?width|width\s?</i;

/** Whether two cleaned URLs are spellings of one file: `/a`, `/a/` and `/a.html`, however they are escaped. */
export function samePage(site: Site, one: string, other: string): boolean {
  const identity = (url: string): string => {
    const key = site.pageKey(url);
    return key.includes("?") ? key : decodePath(key).normalize();
  };
  return one === other || identity(one) === identity(other);
}

/** Whether a link names a feed or a sitemap. */
export function isFeed({ rel, type = "" }: Relation): boolean {
  return rel.includes("sitemap") || (rel.includes("alternate") && /(?:rss|atom)\+xml/i.test(type));
}

/** The canonical that Google would honour. What it would ignore is added to `problems`. */
export function canonicalOf(
  relations: ResolvedRelation[],
  isOwn: (url: string) => boolean,
  problems: Fault[],
): string | undefined {
  const ignore = (value: string, message: string, hint: string): void => {
    problems.push({ rule: "canonical-ignored", field: "canonical", value, message, hint });
  };
  const named = new Set<string>();
  for (const { rel, href, url, after, hreflang, lang, media, type } of relations) {
    if (!rel.includes("canonical")) continue;
    if (url === undefined) {
      ignore(
        href,
        `The canonical ${quote(href)} is not an http(s) URL, and is ignored.`,
        "Give the page's full public URL.",
      );
    } else if (after === undefined && (hreflang ?? lang ?? media ?? type) === undefined) {
      named.add(url);
    } else if (after !== undefined && !isOwn(url)) {
      ignore(
        href,
        `The canonical ${quote(href)} comes after ${after}, which ends the head, so search engines ignore it.`,
        "Move it into <head>, ahead of any element that belongs in the body.",
      );
    } else if (!isOwn(url)) {
      ignore(
        href,
        `The canonical ${quote(href)} has an hreflang, lang, media or type attribute, so search engines ignore it.`,
        "Remove that attribute.",
      );
    }
  }
  const [first, second] = named;
  if (second === undefined) return first;
  ignore(
    second,
    `The page names both ${quote(first)} and ${quote(second)} as canonical, so search engines ignore both.`,
    "Keep one canonical for each page.",
  );
  return undefined;
}

/** A page's translations and its separate mobile pages. */
export function alternatesOf(
  relations: ResolvedRelation[],
  isOwn: (url: string) => boolean,
  problems: Fault[],
): Alternate[] {
  const alternates = new Map<string, Alternate>();
  let tooLate: string | undefined;
  for (const { rel, url: href, after, hreflang, media, type } of relations) {
    const isPage = type === undefined || /html/i.test(type);
    if (!rel.includes("alternate") || href === undefined || !isPage) continue;
    if (after !== undefined) {
      if (hreflang?.trim()) tooLate = after;
    } else if (hreflang?.trim()) {
      alternates.set(`${hreflang} ${href}`, { hreflang: oneLine(hreflang), href });
    } else if (media !== undefined && SMALL_SCREEN.test(media) && !isOwn(href)) {
      alternates.set(`${media} ${href}`, { media: oneLine(media), href });
    }
  }
  if (tooLate !== undefined) {
    problems.push({
      rule: "hreflang-ignored",
      value: tooLate,
      message: `Its hreflang links come after ${tooLate}, which ends the head, so search engines ignore them.`,
      hint: "Move them into <head>, ahead of any element that belongs in the body.",
    });
  }
  if (alternates.size > MAX_ALTERNATES) {
    const message = `Only the first ${MAX_ALTERNATES} alternates of the page are read.`;
    problems.push({ rule: "page-too-large", field: "alternates", message });
  }
  return [...alternates.values()].slice(0, MAX_ALTERNATES);
}
