import { compact } from "../../base/json.js";
import { closest, quote } from "../../base/wording.js";
import type { News, Video } from "../../protocol/entry.js";
import { looseNumber } from "../../protocol/fields.js";
import { isRelationship, yesOrNo } from "../../protocol/video.js";
import { replacing } from "../fault.js";
import type { ParserOutput } from "../parser.js";
import { FIELDS, type Field, type LinkRow, Row } from "../row.js";
import type { XmlElement } from "./element.js";

const IS_URL = /^https?:\/\/\S+$/i;

export function isField(element: XmlElement): element is XmlElement & { local: Field } {
  return element.vocabulary === "core" && (FIELDS as readonly string[]).includes(element.local);
}

/** The row of a `<url>` or `<sitemap>`, unless it has no location. Of a repeated field, the first counts. */
export function sitemapRow(record: XmlElement, output: ParserOutput): Row | undefined {
  const fields: Partial<Record<Field, XmlElement>> = {};
  for (const child of record.children) if (isField(child)) fields[child.local] ??= child;
  const loc = fields.loc?.value || bareLocation(record, fields.loc, output);
  if (loc === undefined) return undefined;
  const row = new Row(fields.loc?.at ?? record.at, loc);
  row.source = { record, fields };
  row.lastmod = fields.lastmod?.value;
  row.changefreq = fields.changefreq?.value;
  row.priority = fields.priority?.value;
  for (const child of record.children) {
    if (child.vocabulary !== "core") addExtension(row, child);
    else if (child !== fields.loc) reportLostLocation(child, row, output);
  }
  return row;
}

/** Reports a record without `<loc>`, and gives the URL that it holds as bare text, if any. */
function bareLocation(record: XmlElement, empty: XmlElement | undefined, output: ParserOutput): string | undefined {
  const [open, close] = [`<${record.prefix}loc>`, `</${record.prefix}loc>`];
  if (!empty && IS_URL.test(record.value)) {
    const raw = output.window.slice(record.contentAt, record.children[0]?.at ?? record.contentEnd);
    const start = record.contentAt + raw.length - raw.trimStart().length;
    output.report("loc-missing", record.at, {
      field: "loc",
      value: record.value,
      message: `${quote(record.value)} stands directly in <${record.name}>.`,
      hint: `Put it between ${open} and ${close}.`,
      edit: IS_URL.test(raw.trim())
        ? replacing(start, start + raw.trim().length, open + raw.trim() + close)
        : undefined,
    });
    return record.value;
  }
  const holder = holderOfUrl(record);
  output.report("loc-missing", empty?.at ?? record.at, {
    field: "loc",
    message: empty ? `<${empty.name}> is empty.` : `This <${record.name}> has no ${open}.`,
    hint:
      holder && holder !== record
        ? `Its URL stands in <${holder.name}>. Put it in ${open}.`
        : "Give it the page's URL, or remove the entry.",
    loses: holder !== undefined,
  });
  return undefined;
}

function holderOfUrl(element: XmlElement): XmlElement | undefined {
  if (/https?:\/\//i.test(element.text)) return element;
  for (const child of element.children) {
    const holder = child.vocabulary === "core" || closest(child.local, ["loc"]) ? holderOfUrl(child) : undefined;
    if (holder) return holder;
  }
  return undefined;
}

/** A second `<loc>`, or an entry that an unclosed element has swallowed, is a URL that no reader will see. */
function reportLostLocation(child: XmlElement, row: Row, output: ParserOutput): void {
  if (child.local !== "loc") {
    for (const inner of child.children) if (inner.vocabulary === "core") reportLostLocation(inner, row, output);
    return;
  }
  output.report("repeated-element", child.at, {
    field: child.name,
    value: child.value,
    message: `This entry has a second <${child.name}>, ${quote(child.value)}.`,
    hint: "Give each URL an entry of its own.",
    loses: child.value !== "" && child.value !== row.loc,
    edit: child.value === row.loc ? replacing(child.at, child.end) : undefined,
  });
}

export function isAlternate(rel: string): boolean {
  return /(?:^|\s)alternate(?:\s|$)/i.test(rel);
}

function addExtension(row: Row, element: XmlElement): void {
  if (element.is("link", "xhtml") && isAlternate(element.attribute("rel") ?? "alternate")) {
    row.links ??= [];
    row.links.push(linkOf(element));
  } else if (element.is("image", "image")) {
    const loc = element.child("loc");
    if (!loc?.value) return;
    row.images ??= [];
    row.images.push({ at: loc.at, loc: loc.value, element: loc });
  } else if (element.is("video", "video")) {
    row.videos ??= [];
    row.videos.push(videoOf(element));
  } else if (element.is("news", "news")) {
    row.news ??= newsOf(element);
  }
}

function linkOf(element: XmlElement): LinkRow {
  const [hreflang, media, href = ""] = ["hreflang", "media", "href"].map((name) => element.attribute(name));
  return { at: element.at, hreflang, media, href, element };
}

export function numberIn(text: string | undefined): number | undefined {
  const number = looseNumber(text);
  return Number.isFinite(number) ? number : undefined;
}

/** The relationship and the items of a list such as `<restriction relationship="allow">GB US`. */
export function listIn(element: XmlElement | undefined): ["allow" | "deny", string[]] | undefined {
  const relationship = element?.attribute("relationship")?.toLowerCase();
  return element && isRelationship(relationship)
    ? [relationship, element.value.split(/\s+/).filter(Boolean)]
    : undefined;
}

function videoOf(video: XmlElement): Video {
  const text = (name: string): string | undefined => video.child(name)?.value || undefined;
  const flag = (name: string): boolean | undefined => yesOrNo(text(name) ?? "");
  const tags = video.all("tag").map((tag) => tag.value);
  const [restriction, platform] = [listIn(video.child("restriction")), listIn(video.child("platform"))];
  const uploader = video.child("uploader");
  return compact({
    thumbnailLoc: text("thumbnail_loc") ?? "",
    title: text("title") ?? "",
    description: text("description") ?? "",
    contentLoc: text("content_loc"),
    playerLoc: text("player_loc"),
    duration: numberIn(text("duration")),
    expirationDate: text("expiration_date"),
    rating: numberIn(text("rating")),
    viewCount: numberIn(text("view_count")),
    publicationDate: text("publication_date"),
    tags: tags.length > 0 ? tags : undefined,
    familyFriendly: flag("family_friendly"),
    restriction: restriction && { relationship: restriction[0], countries: restriction[1] },
    requiresSubscription: flag("requires_subscription"),
    uploader: uploader && compact({ name: uploader.value, info: uploader.attribute("info") }),
    platform: platform && { relationship: platform[0], platforms: platform[1] },
    live: flag("live"),
  });
}

function newsOf(news: XmlElement): News {
  const publication = news.child("publication");
  return {
    publication: {
      name: publication?.child("name")?.value ?? "",
      language: publication?.child("language")?.value ?? "",
    },
    publicationDate: news.child("publication_date")?.value ?? "",
    title: news.child("title")?.value ?? "",
  };
}
