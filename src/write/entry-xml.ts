import type { Alternate, Entry, News, Video } from "../protocol/entry.js";
import { formatDecimal } from "../protocol/fields.js";
import { escapeXml } from "./escape.js";

/** Bits for the namespaces that an entry, and so its file, needs. */
export const EXTENSIONS = { image: 1, video: 2, news: 4, xhtml: 8 } as const;

export const ENTRY_END = "</url>\n";

export function extensionsOf(entry: Entry): number {
  return (
    (entry.images?.length ? EXTENSIONS.image : 0) |
    (entry.videos?.length ? EXTENSIONS.video : 0) |
    (entry.news ? EXTENSIONS.news : 0) |
    (entry.alternates?.length ? EXTENSIONS.xhtml : 0)
  );
}

/** One `<url>` and its line end, in schema order. The entry must have been normalised. */
export function entryXml(entry: Entry): string {
  let xml = `<url><loc>${escapeXml(entry.loc)}</loc>`;
  if (entry.lastmod !== undefined) xml += `<lastmod>${entry.lastmod}</lastmod>`;
  if (entry.changefreq !== undefined) xml += `<changefreq>${entry.changefreq}</changefreq>`;
  if (entry.priority !== undefined) xml += `<priority>${formatDecimal(entry.priority)}</priority>`;
  if (entry.images) {
    for (const image of entry.images)
      xml += `<image:image><image:loc>${escapeXml(image.loc)}</image:loc></image:image>`;
  }
  if (entry.videos) for (const video of entry.videos) xml += videoXml(video);
  if (entry.news) xml += newsXml(entry.news);
  if (entry.alternates) xml += alternatesXml(entry.alternates);
  return xml + ENTRY_END;
}

export function alternatesXml(alternates: readonly Alternate[]): string {
  let xml = "";
  for (const link of alternates) {
    const kind = link.hreflang === undefined ? `media="${escapeXml(link.media)}"` : `hreflang="${link.hreflang}"`;
    xml += `<xhtml:link rel="alternate" ${kind} href="${escapeXml(link.href)}"/>`;
  }
  return xml;
}

function element(name: string, value: string | number | boolean | undefined, attributes = ""): string {
  if (value === undefined) return "";
  const text = typeof value === "boolean" ? (value ? "yes" : "no") : escapeXml(String(value));
  return `<${name}${attributes}>${text}</${name}>`;
}

function attribute(name: string, value: string | undefined): string {
  return value === undefined ? "" : ` ${name}="${escapeXml(value)}"`;
}

function videoXml(video: Video): string {
  const { restriction, uploader, platform } = video;
  const children = [
    element("video:thumbnail_loc", video.thumbnailLoc),
    element("video:title", video.title),
    element("video:description", video.description),
    element("video:content_loc", video.contentLoc),
    element("video:player_loc", video.playerLoc),
    element("video:duration", video.duration),
    element("video:expiration_date", video.expirationDate),
    element("video:rating", video.rating === undefined ? undefined : formatDecimal(video.rating)),
    element("video:view_count", video.viewCount),
    element("video:publication_date", video.publicationDate),
    ...(video.tags ?? []).map((tag) => element("video:tag", tag)),
    element("video:family_friendly", video.familyFriendly),
    element(
      "video:restriction",
      restriction?.countries.join(" "),
      attribute("relationship", restriction?.relationship),
    ),
    element("video:requires_subscription", video.requiresSubscription),
    element("video:uploader", uploader?.name, attribute("info", uploader?.info)),
    element("video:platform", platform?.platforms.join(" "), attribute("relationship", platform?.relationship)),
    element("video:live", video.live),
  ];
  return `<video:video>${children.join("")}</video:video>`;
}

function newsXml({ publication, publicationDate, title }: News): string {
  const source = element("news:name", publication.name) + element("news:language", publication.language);
  const article = element("news:publication_date", publicationDate) + element("news:title", title);
  return `<news:news><news:publication>${source}</news:publication>${article}</news:news>`;
}
