import { isRemote } from "../../base/address.js";
import { compact } from "../../base/json.js";
import type { Video } from "../../protocol/entry.js";
import { spellDate } from "../../protocol/loose-date.js";
import type { ParserOutput } from "../parser.js";
import { Row } from "../row.js";
import type { XmlElement } from "./element.js";
import { listIn, numberIn } from "./sitemap-row.js";

/** In order of preference: Atom 1.0, Atom 0.3, RSS 2.0, Dublin Core, then the dates of first publication. */
const DATES = ["updated", "modified", "pubdate", "date", "published", "issued"];
const MEDIA_PARTS = ["thumbnail", "title", "description", "player", "restriction"] as const;

type MediaParts = Partial<Record<(typeof MEDIA_PARTS)[number], XmlElement>>;

/** The row of an RSS `<item>` or an Atom `<entry>`, unless it has no link. */
export function feedRow(record: XmlElement, output: ParserOutput): Row | undefined {
  const link = linkOf(record);
  const loc = link?.attribute("href") || link?.value;
  if (!link || !loc) {
    output.report("loc-missing", record.at, {
      field: "link",
      message: `This <${record.name}> has no <link>.`,
      hint: "Give it the page's URL. Without one, search engines pass over it.",
    });
    return undefined;
  }
  const row = new Row(link.at, loc);
  const date = DATES.map((name) => record.children.find((child) => child.local === name && child.value)).find(Boolean);
  row.source = { record, fields: { loc: link.value === loc ? link : undefined, lastmod: date } };
  row.lastmod = date && (spellDate(date.value) ?? date.value);
  const parts = mediaPartsOf(record);
  addMedia(row, record.all("content", "media"), parts);
  // The contents of a group are versions of one thing.
  for (const group of record.all("group", "media")) {
    addMedia(row, group.all("content", "media").slice(0, 1), mediaPartsOf(group, parts));
  }
  return row;
}

function linkOf(record: XmlElement): XmlElement | undefined {
  const link = record.all("link").find((candidate) => {
    const isPage = (candidate.attribute("rel") ?? "alternate") === "alternate";
    return isPage && (candidate.attribute("href") || candidate.value);
  });
  const guid = record.child("guid");
  const isPermalink = guid?.attribute("isPermaLink") !== "false" && isRemote(guid?.value ?? "");
  return link ?? (isPermalink ? guid : undefined);
}

/** In Media RSS, what an item or a group says holds for all inside it that do not say otherwise. */
function mediaPartsOf(element: XmlElement, inherited: MediaParts = {}): MediaParts {
  return Object.fromEntries(MEDIA_PARTS.map((name) => [name, element.child(name, "media") ?? inherited[name]]));
}

function addMedia(row: Row, contents: XmlElement[], inherited: MediaParts): void {
  for (const content of contents) {
    const url = content.attribute("url");
    const kind = content.attribute("medium") ?? content.attribute("type") ?? "";
    if (url && (kind.startsWith("image") || /\.(?:jpe?g|png|gif|webp|avif|svg)(?:$|\?)/i.test(url))) {
      row.images ??= [];
      row.images.push({ at: content.at, loc: url, element: undefined });
    } else if (!/^(?:audio|document|executable)/.test(kind)) {
      row.videos ??= [];
      row.videos.push(videoOf(content, mediaPartsOf(content, inherited)));
    }
  }
}

function videoOf(content: XmlElement, parts: MediaParts): Video {
  const restriction = listIn(parts.restriction);
  const countries = restriction?.[1].map((code) => code.toUpperCase()) ?? [];
  return compact({
    thumbnailLoc: parts.thumbnail?.attribute("url") ?? "",
    title: parts.title?.value ?? "",
    description: parts.description?.value ?? "",
    contentLoc: content.attribute("url"),
    playerLoc: parts.player?.attribute("url"),
    duration: numberIn(content.attribute("duration")),
    restriction: restriction && { relationship: restriction[0], countries },
  });
}
