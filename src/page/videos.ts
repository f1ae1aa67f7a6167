import { compact, isRecord } from "../base/json.js";
import { quote } from "../base/wording.js";
import type { Video } from "../protocol/entry.js";
import { looseNumber } from "../protocol/fields.js";
import { spellDate } from "../protocol/loose-date.js";
import { withoutFragment } from "../protocol/url.js";
import { isVideoFile, MAX_VIDEO_TAGS, VIDEO_NUMBERS } from "../protocol/video.js";
import { hasType, type JsonNode, textOf, valuesOf } from "./json-ld.js";
import { oneLine } from "./markup.js";
import type { VideoTag } from "./media-tags.js";
import type { PageSource } from "./source.js";

type RequiredField = "thumbnailLoc" | "title" | "description" | "contentLoc";

/** What one place on the page says of a video. */
interface Candidate {
  video: Partial<Video>;
  /** All the addresses by which another place may name the same video. */
  addresses: (string | undefined)[];
  /** How to give each required field in this place. */
  remedies: Record<RequiredField, string>;
}

const JSON_LD_REMEDIES = {
  thumbnailLoc: '"thumbnailUrl" to its VideoObject',
  title: '"name" to its VideoObject',
  description: '"description" to its VideoObject',
  contentLoc: '"contentUrl" or "embedUrl" to its VideoObject',
};
const OPEN_GRAPH_REMEDIES = {
  thumbnailLoc: "an og:image meta tag",
  title: "an og:title meta tag",
  description: "an og:description meta tag",
  contentLoc: "an http(s) address to og:video",
};
const ELEMENT_REMEDIES = {
  thumbnailLoc: "a poster attribute to the <video>",
  title: "a title attribute to the <video>",
  description: "a description meta tag to the page",
  contentLoc: "an http(s) src to the <video>",
};
const FIELD_NAMES = {
  thumbnailLoc: "thumbnail",
  title: "title",
  description: "description",
  contentLoc: "content or player URL",
};

const MAX_VIDEOS = 500;
const ISO_DURATION = /^P(?:0+Y)?(?:0+M)?(?:(\d+)D)?(?:T(?:([\d.]+)H)?(?:([\d.]+)M)?(?:([\d.]+)S)?)?$/i;

/** `PT1M30S`, or a number of seconds, as whole seconds. */
function secondsOf(duration: string): number {
  const parts = ISO_DURATION.exec(duration)?.slice(1);
  const [days = 0, hours = 0, minutes = 0, seconds = 0] = parts?.map((part) => Number(part ?? 0)) ?? [];
  return Math.round(parts ? ((days * 24 + hours) * 60 + minutes) * 60 + seconds : looseNumber(duration));
}

function durationOf(given: unknown, { problems }: PageSource): number | undefined {
  const text = typeof given === "number" ? String(given) : textOf(given);
  if (text === undefined) return undefined;
  const seconds = secondsOf(text);
  if (VIDEO_NUMBERS.duration.accepts(seconds)) return seconds;
  problems.push({
    rule: "video-invalid",
    field: "duration",
    value: text,
    message: `The video's duration ${quote(text)} is left out: it must come to ${VIDEO_NUMBERS.duration.expected}.`,
    hint: "Write it as an ISO 8601 duration, such as PT1M30S.",
  });
  return undefined;
}

function urlOf(href: unknown, { resolver }: PageSource): string | undefined {
  const url = typeof href === "string" && href.trim() !== "" ? resolver.asset(href) : undefined;
  return url && withoutFragment(url);
}

function fromJsonLd(node: JsonNode, named: Map<unknown, JsonNode>, source: PageSource): Candidate {
  /** A URL may be text, a list, an ImageObject, or a reference to one elsewhere in the graph. */
  const url = (value: unknown): string | undefined => {
    const [first] = valuesOf(value);
    if (!isRecord(first)) return urlOf(first, source);
    const object = named.get(first["@id"]);
    return urlOf(first.contentUrl ?? first.url ?? object?.contentUrl ?? object?.url, source);
  };
  const views = valuesOf(node.interactionStatistic)
    .filter(isRecord)
    .find(({ interactionType: type }) => /WatchAction$/.test(textOf(isRecord(type) ? type["@type"] : type) ?? ""));
  const friendly = String(node.isFamilyFriendly).toLowerCase();
  const video = {
    thumbnailLoc: url(node.thumbnailUrl) ?? url(node.thumbnail) ?? url(node.image),
    title: textOf(node.name) ?? textOf(node.headline),
    description: textOf(node.description),
    contentLoc: url(node.contentUrl),
    playerLoc: url(node.embedUrl),
    duration: durationOf(node.duration, source),
    publicationDate: spellDate(textOf(node.uploadDate)),
    expirationDate: spellDate(textOf(node.expires)),
    viewCount: [looseNumber(views?.userInteractionCount)].find(VIDEO_NUMBERS.viewCount.accepts),
    familyFriendly: friendly === "true" || friendly === "false" ? friendly === "true" : undefined,
  };
  return { video, addresses: [video.contentLoc, video.playerLoc], remedies: JSON_LD_REMEDIES };
}

function fromOpenGraph(source: PageSource): Candidate[] {
  const { markup } = source;
  const text = (...names: string[]): string | undefined => oneLine(markup.metaValue(...names) ?? "") || undefined;
  const hrefs = ["og:video:secure_url", "og:video", "og:video:url"].flatMap((name) => text(name) ?? []);
  if (hrefs.length === 0) return [];
  const addresses = hrefs.map((href) => urlOf(href, source));
  const [url = ""] = addresses;
  const isFile = text("og:video:type")?.startsWith("video/") ?? isVideoFile(url);
  const video = {
    thumbnailLoc: urlOf(text("og:image", "og:image:url", "og:image:secure_url"), source),
    title: text("og:title") ?? (markup.title || undefined),
    description: text("og:description", "description"),
    [isFile ? "contentLoc" : "playerLoc"]: url || undefined,
    duration: durationOf(text("video:duration", "og:video:duration"), source),
    publicationDate: spellDate(text("video:release_date", "og:video:release_date")),
    tags: (markup.meta.get("video:tag") ?? markup.meta.get("og:video:tag"))?.slice(0, MAX_VIDEO_TAGS),
  };
  return [{ video, addresses, remedies: OPEN_GRAPH_REMEDIES }];
}

function fromElements(source: PageSource): Candidate[] {
  const { markup } = source;
  const pageTitle = markup.heading || markup.title || undefined;
  const description = oneLine(markup.metaValue("description", "og:description") ?? "") || undefined;
  const plays = ({ decorative, regions }: VideoTag): boolean => !decorative && markup.inContent(regions);
  return markup.videos.filter(plays).map((tag) => {
    const addresses = tag.sources.map((href) => urlOf(href, source));
    const title = oneLine(tag.title ?? "") || pageTitle;
    const video = { thumbnailLoc: urlOf(tag.poster, source), title, description, contentLoc: addresses.find(Boolean) };
    return { video, addresses, remedies: ELEMENT_REMEDIES };
  });
}

/** One candidate for each video. A later mention of the same address only fills in what the first lacks. */
function merged(candidates: Candidate[]): Candidate[] {
  const byAddress = new Map<string | undefined, Candidate>();
  return candidates.filter((candidate) => {
    const first = candidate.addresses.map((address) => byAddress.get(address)).find(Boolean) ?? candidate;
    for (const address of candidate.addresses) if (address !== undefined) byAddress.set(address, first);
    first.video = { ...candidate.video, ...compact(first.video) };
    return first === candidate;
  });
}

/** The videos that a page describes in JSON-LD or Open Graph, or plays in its content. */
export function videosOf(source: PageSource): Video[] | undefined {
  const { nodes } = source.data;
  const named = new Map(nodes.filter((node) => node["@id"] && node["@type"]).map((node) => [node["@id"], node]));
  const described = nodes
    .filter((node) => hasType(node, /VideoObject$/))
    .map((node) => fromJsonLd(node, named, source));
  // Open Graph has room for one video, which JSON-LD describes better, often under another address.
  const candidates = [...(described.length > 0 ? described : fromOpenGraph(source)), ...fromElements(source)];
  const all = merged(candidates);
  if (all.length > MAX_VIDEOS) {
    const message = `Only the first ${MAX_VIDEOS} videos of the page are read.`;
    source.problems.push({ rule: "video-invalid", field: "videos", message });
  }
  const videos = all.slice(0, MAX_VIDEOS).flatMap((candidate) => complete(candidate, source) ?? []);
  return videos.length > 0 ? videos : undefined;
}

function complete({ video, remedies }: Candidate, { problems }: PageSource): Video | undefined {
  const { thumbnailLoc, title, description } = video;
  const contentLoc = video.contentLoc ?? video.playerLoc;
  if (thumbnailLoc && title && description && contentLoc) return { ...video, thumbnailLoc, title, description };
  const given = { thumbnailLoc, title, description, contentLoc };
  const missing = (Object.keys(given) as RequiredField[]).filter((field) => !given[field]);
  const name = contentLoc ?? title;
  problems.push({
    rule: "video-invalid",
    field: missing[0],
    target: contentLoc,
    message: `${name ? `The video ${quote(name)}` : "A video"} is left out: it has no ${missing.map((field) => FIELD_NAMES[field]).join(", no ")}.`,
    hint: `Add ${missing.map((field) => remedies[field]).join(", and ")}.`,
  });
  return undefined;
}
