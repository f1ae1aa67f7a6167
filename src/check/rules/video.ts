import { formatNumber, quote } from "../../base/wording.js";
import { isValidDate } from "../../protocol/date.js";
import { characterCount, decimalValue, looseNumber } from "../../protocol/fields.js";
import { spellDate } from "../../protocol/loose-date.js";
import {
  expiryFault,
  isOnDomainOf,
  isRelationship,
  MAX_VIDEO_DESCRIPTION,
  MAX_VIDEO_TAGS,
  MAX_VIDEO_TITLE,
  MAX_VIDEO_UPLOADER,
  mistakenContent,
  playerOf,
  thumbnailFault,
  VIDEO_LISTS,
  VIDEO_NUMBERS,
  yesOrNo,
} from "../../protocol/video.js";
import type { TextEdit } from "../../read/fault.js";
import type { Row } from "../../read/row.js";
import type { XmlElement } from "../../read/xml/element.js";
import type { RuleContext } from "../context.js";
import type { Extension } from "./extension.js";
import { checkUrl } from "./location.js";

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

const thumbnail: FieldCheck = (extension, child) => {
  videoUrl(extension, child);
  const fault = thumbnailFault(child.value);
  if (fault) extension.doubt(child, fault.message, fault.hint);
};

const content: FieldCheck = (extension, child) => {
  videoUrl(extension, child);
  const mistake = child.value !== extension.row.loc && mistakenContent(child.value);
  if (!mistake) return;
  const player = mistake === "Flash" ? "its player" : playerOf(child.value);
  const hint = `Give a file such as an MP4 here, or ${player} as <${child.prefix}player_loc>.`;
  extension.doubt(child, `<${child.name}> ${quote(child.value)} is ${mistake}, not a video file.`, hint);
};

/** Unlike news, a video's time needs its seconds. */
function videoDate(extension: Extension, child: XmlElement): number {
  const time = extension.date(child);
  if (!Number.isNaN(time) && !isValidDate(child.value)) {
    const hint = "Write a date, or a time with seconds and zone, such as 2026-03-01T08:30:00+01:00.";
    extension.doubt(child, `<${child.name}> cannot be ${quote(child.value)}.`, hint, spellDate(child.value));
  }
  return time;
}

const expiration: FieldCheck = (extension, child) => {
  const fault = expiryFault(child.value, videoDate(extension, child), extension.context.now);
  if (fault) extension.report(child, fault, "video-expired");
};

const uploader: FieldCheck = (extension, child) => {
  atMost(MAX_VIDEO_UPLOADER)(extension, child);
  const info = child.attribute("info");
  if (info === undefined || isOnDomainOf(extension.row.loc, info)) return;
  const message = `The uploader's info ${quote(info)} is not a URL on the page's domain.`;
  const hint = "Google requires that. Correct it, or remove the attribute.";
  extension.report(child, { field: "info", value: info, message, hint, tolerated: true });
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
  const { name, value } = child;
  if (yesOrNo(value) === undefined) extension.wrong(child, '"yes" or "no"');
  else if (!/^(?:[Yy]es|YES|[Nn]o|NO)$/.test(value))
    extension.doubt(child, `<${name}> cannot be ${quote(value)}.`, "Write it in lower case.", value.toLowerCase());
};

const list =
  (field: keyof typeof VIDEO_LISTS): FieldCheck =>
  (extension, child) => {
    const { accepts, respell, expected } = VIDEO_LISTS[field];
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
    thumbnail_loc: thumbnail,
    content_loc: content,
    player_loc: videoUrl,
    // The schema has this limit, and Google's guide no longer does.
    title: atMost(MAX_VIDEO_TITLE, true),
    description: atMost(MAX_VIDEO_DESCRIPTION),
    uploader,
    duration: number("duration"),
    rating: number("rating"),
    view_count: number("viewCount"),
    expiration_date: expiration,
    publication_date: videoDate,
    family_friendly: flag,
    requires_subscription: flag,
    live: flag,
    restriction: list("restriction"),
    platform: list("platform"),
  }),
);

export function checkVideo(extension: Extension): void {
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
