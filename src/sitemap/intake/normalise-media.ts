import { type Fields, isFields } from "../../base/json.js";
import { formatNumber, quote } from "../../base/wording.js";
import type { Image, News, Video } from "../../protocol/entry.js";
import { characterCount, looseNumber } from "../../protocol/fields.js";
import { spellNewsLanguage } from "../../protocol/language.js";
import { MAX_IMAGES } from "../../protocol/limits.js";
import { spellDate } from "../../protocol/loose-date.js";
import {
  isOnDomainOf,
  isRelationship,
  MAX_VIDEO_DESCRIPTION,
  MAX_VIDEO_TAGS,
  MAX_VIDEO_TITLE,
  MAX_VIDEO_UPLOADER,
  VIDEO_LISTS,
  VIDEO_NUMBERS,
  yesOrNo,
} from "../../protocol/video.js";
import { asList, type FieldContext, isGiven, linkedUrl, plainText } from "./fields.js";
import { bareNews, usableVideo } from "./media-repairs.js";

/** For text that the schemas do not bound. It keeps one entry from filling a file. */
const MAX_FREE_TEXT = 2048;

const FEW_IMAGES = 8;

/** What a message calls a required field, if not by its key. */
const REQUIRED_AS: Record<string, string> = {
  contentLoc: "contentLoc or playerLoc",
  name: "publication name",
  language: "valid language",
  publicationDate: "valid publicationDate",
};

const RETIRED = {
  image: ["caption", "title", "geoLocation", "license"],
  video: [
    "category",
    "galleryLoc",
    "price",
    "tvshow",
    "contentSegmentLoc",
    "playerLoc:autoplay",
    "playerLoc:allowEmbed",
  ],
  news: ["access", "genres", "keywords", "stockTickers"],
};

function warnOfRetired(kind: keyof typeof RETIRED, input: Fields, context: FieldContext): void {
  const names = RETIRED[kind].filter((name) => isGiven(fieldOf(input, name)));
  if (names.length === 0) return;
  const message = `Google no longer reads ${kind} ${names.join(", ")}: not written.`;
  context.warn({ rule: "deprecated-tag", field: names[0], message });
}

export function normaliseImages(input: unknown, context: FieldContext): Image[] {
  const images: Image[] = [];
  for (const item of asList(input)) {
    const given = isFields(item) ? (item.loc ?? item.url ?? item) : item;
    const loc = linkedUrl(given, context.site);
    if (isFields(item) && (item.caption ?? item.title ?? item.license ?? item.geoLocation ?? item.geo_location))
      warnOfRetired("image", item, context);
    if (loc !== undefined) images.push({ loc });
    else {
      const message = `The image ${quote(given)} is not an http(s) URL or a path${context.andDropped}.`;
      context.lose({ rule: "image-invalid", field: "images", value: given, message });
    }
  }
  const distinct = withoutRepeats(images);
  if (distinct.length <= MAX_IMAGES) return distinct;
  const message = `Only the first ${formatNumber(MAX_IMAGES)} images of a page are listed.`;
  context.lose({ rule: "image-limit", message });
  return distinct.slice(0, MAX_IMAGES);
}

/** For the usual few, comparing is quicker than hashing. */
function withoutRepeats(images: Image[]): Image[] {
  let mayRepeat = images.length > FEW_IMAGES;
  for (let later = 1; later < images.length && !mayRepeat; later++) {
    for (let earlier = 0; earlier < later; earlier++) mayRepeat ||= images[earlier]?.loc === images[later]?.loc;
  }
  return mayRepeat ? [...new Map(images.map((image) => [image.loc, image])).values()] : images;
}

function shortened(
  value: unknown,
  limit: number,
  owner: "video" | "news" | "publication",
  field: string,
  context: FieldContext,
): string | undefined {
  const text = plainText(value);
  if (text === undefined || text.length <= limit || characterCount(text) <= limit) return text;
  const message = `The ${owner} ${field} ${quote(text, 40)} was cut to ${formatNumber(limit)} characters.`;
  context.warn({ rule: owner === "video" ? "video-invalid" : "news-invalid", field, value: text, message });
  return `${Array.from(text.slice(0, limit * 2))
    .slice(0, limit - 1)
    .join("")}…`;
}

/** Reads a field by its camelCase name, or by its snake_case name in the `sitemap` package. */
function fieldOf(input: Fields, name: string): unknown {
  return input[name] ?? input[name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)];
}

export function normaliseVideos(input: unknown, pageLoc: string, context: FieldContext): Video[] {
  return asList(input).flatMap((item) => normaliseVideo(isFields(item) ? item : {}, pageLoc, context) ?? []);
}

function normaliseVideo(input: Fields, pageLoc: string, context: FieldContext): Video | undefined {
  const text = (value: unknown, limit: number, name: string): string | undefined =>
    shortened(value, limit, "video", name, context);
  /** A field that is given and cannot be read is reported. */
  function optional<T>(
    name: string,
    expected: string,
    read: (value: unknown) => T | undefined,
    value = fieldOf(input, name),
  ): T | undefined {
    const result = isGiven(value) ? read(value) : undefined;
    if (isGiven(value) && result === undefined) {
      const message = `The video's ${name} ${quote(value)} ${context.wasDropped}: it must be ${expected}.`;
      context.lose({ rule: "video-invalid", field: name, value, message });
    }
    return result;
  }
  const url = (name: string): string | undefined =>
    optional(name, "an http(s) or ftp URL other than the page's own", (value) => {
      const spelt = videoUrl(value, context);
      return spelt === pageLoc ? undefined : spelt;
    });
  const date = (name: string): string | undefined =>
    optional(name, "a date", (value) => spellDate(value, context.dates));
  const flag = (name: string): boolean | undefined =>
    optional(name, "true or false", (value) => (typeof value === "boolean" ? value : yesOrNo(plainText(value) ?? "")));
  const number = (name: keyof typeof VIDEO_NUMBERS): number | undefined =>
    optional(name, VIDEO_NUMBERS[name].expected, (value) => [looseNumber(value)].find(VIDEO_NUMBERS[name].accepts));
  const list = (
    name: keyof typeof VIDEO_LISTS,
    key: string,
  ): { relationship: "allow" | "deny"; items: string[] } | undefined =>
    optional(name, `${VIDEO_LISTS[name].expected}, with the relationship allow or deny`, (value) => {
      const relationship = isFields(value) ? value.relationship : input[`${name}:relationship`];
      const { accepts, respell } = VIDEO_LISTS[name];
      const given = asList(isFields(value) ? value[key] : value);
      const items = given.flatMap((item) => plainText(item)?.split(/\s+/).map(respell) ?? []);
      const valid = isRelationship(relationship) && items.length > 0 && items.every(accepts);
      return valid ? { relationship, items: [...new Set(items)] } : undefined;
    });

  const thumbnailLoc = url("thumbnailLoc");
  const title = text(input.title, MAX_VIDEO_TITLE, "title");
  const description = text(input.description, MAX_VIDEO_DESCRIPTION, "description");
  const contentLoc = url("contentLoc");
  const playerLoc = url("playerLoc");
  if (!thumbnailLoc || !title || !description || !(contentLoc ?? playerLoc)) {
    const required = { thumbnailLoc, title, description, contentLoc: contentLoc ?? playerLoc };
    context.lose({ rule: "video-invalid", ...missing(required, `A video ${context.wasDropped}`) });
    return undefined;
  }
  warnOfRetired("video", input, context);

  const givenTags = asList(input.tags ?? input.tag);
  if (givenTags.length > MAX_VIDEO_TAGS) {
    const message = `Only the first ${MAX_VIDEO_TAGS} tags of a video are listed.`;
    context.lose({ rule: "video-invalid", field: "tags", message });
  }
  const tags = givenTags.slice(0, MAX_VIDEO_TAGS).flatMap((tag) => text(tag, MAX_FREE_TEXT, "tag") ?? []);
  const restriction = list("restriction", "countries");
  const platform = list("platform", "platforms");
  const uploader = isFields(input.uploader) ? input.uploader : { name: input.uploader, info: input["uploader:info"] };
  const name = text(uploader.name, MAX_VIDEO_UPLOADER, "uploader");
  const onPageDomain = (value: unknown): string | undefined =>
    [linkedUrl(value, context.site)].find((info) => info !== undefined && isOnDomainOf(pageLoc, info));
  const video = {
    thumbnailLoc,
    title,
    description,
    contentLoc,
    playerLoc,
    duration: number("duration"),
    expirationDate: date("expirationDate"),
    rating: number("rating"),
    viewCount: number("viewCount"),
    publicationDate: date("publicationDate"),
    tags: tags.length > 0 ? tags : undefined,
    familyFriendly: flag("familyFriendly"),
    restriction: restriction && { relationship: restriction.relationship, countries: restriction.items },
    requiresSubscription: flag("requiresSubscription"),
    uploader: name
      ? { name, info: optional("uploader info", "on the page's domain", onPageDomain, uploader.info) }
      : undefined,
    platform: platform && { relationship: platform.relationship, platforms: platform.items },
    live: flag("live"),
  };
  return usableVideo(video, context);
}

/** Google fetches a video's files by FTP too. */
function videoUrl(value: unknown, { site }: FieldContext): string | undefined {
  if (typeof value !== "string" || !/^ftp:\/\//i.test(value)) return linkedUrl(value, site);
  return linkedUrl(`http${value.slice(3)}`, site)?.replace(/^https?/, "ftp");
}

function missing(required: Fields, outcome: string): { field: string | undefined; message: string } {
  const fields = Object.keys(required).filter((field) => !required[field]);
  const names = fields.map((field) => REQUIRED_AS[field] ?? field);
  return { field: fields[0], message: `${outcome}: it has no ${names.join(", no ")}.` };
}

export function normaliseNews(given: unknown, context: FieldContext): News | undefined {
  const input = isFields(given) ? given : {};
  const publication = isFields(input.publication) ? input.publication : {};
  const name = shortened(publication.name ?? input.publicationName, MAX_FREE_TEXT, "publication", "name", context);
  const language = spellNewsLanguage(plainText(publication.language ?? input.publicationLanguage) ?? "");
  const publicationDate = spellDate(fieldOf(input, "publicationDate") ?? input.date, context.dates);
  const title = shortened(input.title, MAX_FREE_TEXT, "news", "title", context);
  if (!name || !language || !publicationDate || !title) {
    const required = { name, language, publicationDate, title };
    context.lose({ rule: "news-invalid", ...missing(required, `The news block ${context.wasDropped}`) });
    return undefined;
  }
  warnOfRetired("news", input, context);
  return bareNews({ publication: { name, language }, publicationDate, title }, context);
}
