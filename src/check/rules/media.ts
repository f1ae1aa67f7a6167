import { formatNumber, quote } from "../../base/wording.js";
import type { RuleId } from "../../findings/rules.js";
import { DAY_MS } from "../../protocol/date.js";
import { characterCount, decimalValue, looseNumber } from "../../protocol/fields.js";
import { isNewsLanguage, spellNewsLanguage } from "../../protocol/language.js";
import { MAX_IMAGES, MAX_NEWS_AGE_MS } from "../../protocol/limits.js";
import {
  isRelationship,
  MAX_VIDEO_DESCRIPTION,
  MAX_VIDEO_TAGS,
  MAX_VIDEO_TITLE,
  MAX_VIDEO_UPLOADER,
  VIDEO_LISTS,
  VIDEO_NUMBERS,
  yesOrNo,
} from "../../protocol/video.js";
import type { Detail, TextEdit } from "../../read/fault.js";
import type { ImageRow, Row } from "../../read/row.js";
import type { XmlElement } from "../../read/xml/element.js";
import type { RuleContext } from "../context.js";
import { acceptedTime, invalidDate } from "./fields.js";
import { checkUrl, isSpelt } from "./location.js";

export function checkImages(row: Row, images: ImageRow[], context: RuleContext): void {
  for (const image of images) if (!isSpelt(image.loc)) checkOddImage(row, image, context);
  const surplus = images[MAX_IMAGES];
  if (!surplus) return;
  context.report("image-limit", row, surplus.at, {
    message: `This URL has ${formatNumber(images.length)} images.`,
    hint: "Google reads at most 1,000 for a page. Keep the most important.",
  });
}

function checkOddImage(row: Row, { loc: text, at, element }: ImageRow, context: RuleContext): void {
  const rewriting = (url: string): TextEdit | undefined => element?.rewriting(context.window, url);
  checkUrl({ text, at, field: "image:loc", subject: "The image", invalid: "image-invalid", rewriting }, row, context);
}

/** One `<image:image>`, `<video:video>` or `<news:news>`, and the rule that its faults break. */
class Extension {
  readonly element: XmlElement;
  readonly row: Row;
  readonly context: RuleContext;
  readonly #rule: RuleId;

  constructor(element: XmlElement, row: Row, context: RuleContext, rule: RuleId) {
    this.element = element;
    this.row = row;
    this.context = context;
    this.#rule = rule;
  }

  report({ at, name, value }: XmlElement, detail: Detail, rule = this.#rule): void {
    this.context.report(rule, this.row, at, { field: name, value: value || undefined, ...detail });
  }

  required(name: string, parent: XmlElement = this.element): XmlElement | undefined {
    const child = parent.child(name);
    if (child && (child.value !== "" || child.children.length > 0)) return child;
    const message = child ? `<${child.name}> is empty.` : `<${parent.name}> has no <${parent.prefix}${name}>.`;
    this.report(child ?? parent, { field: parent.prefix + name, message, hint: "Google requires it." });
    return undefined;
  }

  /** `meant` is the value that would be right, if that is plain to see. */
  wrong(child: XmlElement, expected: string, meant?: string): void {
    const edit = meant === undefined ? undefined : child.rewriting(this.context.window, meant, true);
    const message = `<${child.name}> cannot be ${quote(child.value)}.`;
    this.report(child, { message, hint: `It must be ${expected}.`, edit });
  }

  /** Gives the time of a valid date, else NaN. */
  date(child: XmlElement): number {
    const time = acceptedTime(child.value);
    if (Number.isNaN(time))
      this.report(child, invalidDate(child.local, child.value, child.value ? child : undefined, this.context));
    return time;
  }
}

/** The rules on the extension elements of a `<url>`. */
export function checkMedia(row: Row, record: XmlElement, context: RuleContext): void {
  for (const child of record.children) {
    if (child.is("image", "image")) new Extension(child, row, context, "image-invalid").required("loc");
    else if (child.is("video", "video")) checkVideo(new Extension(child, row, context, "video-invalid"));
    else if (child.is("news", "news")) checkNews(new Extension(child, row, context, "news-invalid"));
  }
}

type FieldCheck = (extension: Extension, child: XmlElement) => void;

const videoUrl: FieldCheck = (extension, child) => {
  const { row, context } = extension;
  const { value: text, at, name } = child;
  if (text === row.loc && child.local !== "thumbnail_loc") {
    extension.report(child, {
      message: `<${name}> is the page's own URL.`,
      hint: "Give the video's file, or its player.",
    });
  }
  if (/^ftp:\/\//i.test(text) || (text === "" && child.local === "thumbnail_loc")) return;
  const rewriting = (url: string): TextEdit | undefined => child.rewriting(context.window, url);
  checkUrl({ text, at, field: name, subject: `The ${child.local}`, invalid: "video-invalid", rewriting }, row, context);
};

const atMost =
  (max: number, tolerated = false): FieldCheck =>
  (extension, child) => {
    const length = characterCount(child.value);
    if (length <= max) return;
    const message = `<${child.name}> has ${formatNumber(length)} characters.`;
    extension.report(child, { message, hint: `The most allowed is ${formatNumber(max)}.`, tolerated });
  };

const number =
  (field: keyof typeof VIDEO_NUMBERS): FieldCheck =>
  (extension, child) => {
    const { accepts, expected } = VIDEO_NUMBERS[field];
    const isWritten = field === "rating" || /^\+?\d+$/.test(child.value);
    if (isWritten && accepts(decimalValue(child.value))) return;
    // In a count, a comma or a point may separate thousands.
    const meant = field === "rating" && accepts(looseNumber(child.value)) ? child.value.replace(",", ".") : undefined;
    extension.wrong(child, expected, meant);
  };

const flag: FieldCheck = (extension, child) => {
  if (yesOrNo(child.value) === undefined) extension.wrong(child, '"yes" or "no"');
};

const list =
  (field: keyof typeof VIDEO_LISTS, respell: (text: string) => string): FieldCheck =>
  (extension, child) => {
    const { accepts, expected } = VIDEO_LISTS[field];
    const isRight = (text: string): boolean => text === "" || text.split(/\s+/).every(accepts);
    const meant = respell(child.value);
    if (!isRight(child.value)) extension.wrong(child, expected, isRight(meant) ? meant : undefined);
    if (isRelationship(child.attribute("relationship"))) return;
    const hint = 'Give it relationship="allow" or "deny".';
    const facts = { field: "relationship", value: child.attribute("relationship") };
    extension.report(child, { ...facts, message: `<${child.name}> has no valid relationship.`, hint });
  };

const VIDEO_FIELDS = new Map<string, FieldCheck>(
  Object.entries<FieldCheck>({
    thumbnail_loc: videoUrl,
    content_loc: videoUrl,
    player_loc: videoUrl,
    // The schema has this limit, and Google's guide no longer does.
    title: atMost(MAX_VIDEO_TITLE, true),
    description: atMost(MAX_VIDEO_DESCRIPTION),
    uploader: atMost(MAX_VIDEO_UPLOADER),
    duration: number("duration"),
    rating: number("rating"),
    view_count: number("viewCount"),
    expiration_date: (extension, child) => extension.date(child),
    publication_date: (extension, child) => extension.date(child),
    family_friendly: flag,
    requires_subscription: flag,
    live: flag,
    restriction: list("restriction", (text) => text.toUpperCase()),
    platform: list("platform", (text) => text.toLowerCase()),
  }),
);

function checkVideo(extension: Extension): void {
  const video = extension.element;
  for (const name of ["thumbnail_loc", "title", "description"]) extension.required(name);
  if (!video.child("content_loc") && !video.child("player_loc")) {
    const message = `<${video.name}> has neither <${video.prefix}content_loc> nor <${video.prefix}player_loc>.`;
    extension.report(video, { message, hint: "Google requires one of them." });
  }
  for (const child of video.children)
    if (child.vocabulary === "video") VIDEO_FIELDS.get(child.local)?.(extension, child);
  const tags = video.all("tag");
  const surplus = tags[MAX_VIDEO_TAGS];
  if (surplus)
    extension.report(surplus, {
      message: `The video has ${tags.length} tags.`,
      hint: `Keep at most ${MAX_VIDEO_TAGS}.`,
    });
}

/** For Media RSS, whose parts have other names and places. */
export function checkFeedVideos(row: Row, context: RuleContext): void {
  for (const { thumbnailLoc, title, description, contentLoc, playerLoc } of row.videos ?? []) {
    const parts = { thumbnail: thumbnailLoc, title, description, player: contentLoc ?? playerLoc };
    const missing = Object.entries(parts)
      .filter(([, value]) => !value)
      .map(([name]) => `media:${name}`);
    if (missing.length === 0) continue;
    const message = `The video has no <${missing.join("> or <")}>.`;
    const hint = "Google requires that of a video in Media RSS.";
    context.report("video-invalid", row, row.at, { field: missing[0], message, hint });
  }
}

function checkNews(extension: Extension): void {
  const publication = extension.required("publication");
  if (publication) extension.required("name", publication);
  const language = publication && extension.required("language", publication);
  if (language && !isNewsLanguage(language.value)) {
    const expected = 'a lower-case ISO 639 code without a region, such as "en", or "zh-cn" or "zh-tw"';
    extension.wrong(language, expected, spellNewsLanguage(language.value));
  }
  extension.required("title");
  const date = extension.required("publication_date");
  // A date without a time may mean the end of that day.
  const grace = date?.value.length === 10 ? DAY_MS : 0;
  if (!date || !(extension.context.now - extension.date(date) > MAX_NEWS_AGE_MS + grace)) return;
  const message = `The article of ${quote(date.value)} is more than two days old.`;
  const hint = `Remove its <${extension.element.name}>, or the whole entry from a news sitemap.`;
  extension.report(date, { message, hint }, "news-stale");
}
