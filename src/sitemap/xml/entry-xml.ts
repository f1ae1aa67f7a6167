import type { Alternate, Entry, Image, News, Video } from "../../protocol/entry.js";
import { escapeUrl, escapeXml } from "../../protocol/escape.js";
import { formatDecimal } from "../../protocol/fields.js";

/** Bits for the namespaces that an entry, and so its file, needs. */
export const EXTENSIONS = { image: 1, video: 2, news: 4, xhtml: 8 } as const;

export const EVERY_EXTENSION = 15;

export const ENTRY_END = "</url>\n";

/** The alternates that are written as given. Translations are completed first. */
export function mobileLinks({ alternates }: Entry): Alternate[] | undefined {
  return alternates?.filter((link) => link.media !== undefined);
}

export function extensionsOf(entry: Entry, alternates: readonly Alternate[] | undefined): number {
  return (
    (entry.images?.length ? EXTENSIONS.image : 0) |
    (entry.videos?.length ? EXTENSIONS.video : 0) |
    (entry.news ? EXTENSIONS.news : 0) |
    (alternates?.length ? EXTENSIONS.xhtml : 0)
  );
}

/** One `<url>` and its line end, in schema order. The entry must have been normalised. */
export function entryXml(entry: Entry, alternates: readonly Alternate[] | undefined): string {
  let rest = "";
  if (entry.changefreq !== undefined) rest += `<changefreq>${entry.changefreq}</changefreq>`;
  if (entry.priority !== undefined) rest += `<priority>${formatDecimal(entry.priority)}</priority>`;
  if (entry.images?.length) rest += imagesXml(entry.images);
  if (entry.videos) for (const video of entry.videos) rest += videoXml(video);
  if (entry.news) rest += newsXml(entry.news);
  if (alternates) rest += alternatesXml(alternates);
  // Each piece of a string costs time when it is written, so the usual entry is made of as few as can be.
  const loc = escapeUrl(entry.loc);
  if (entry.lastmod === undefined) return `<url><loc>${loc}</loc>${rest}</url>\n`;
  return `<url><loc>${loc}</loc><lastmod>${entry.lastmod}${rest === "" ? "</lastmod></url>\n" : `</lastmod>${rest}</url>\n`}`;
}

function imagesXml(images: readonly Image[]): string {
  let xml = "";
  for (const { loc } of images) {
    xml += xml === "" ? "<image:image><image:loc>" : "</image:loc></image:image><image:image><image:loc>";
    xml += escapeUrl(loc);
  }
  return `${xml}</image:loc></image:image>`;
}

function alternatesXml(alternates: readonly Alternate[]): string {
  let xml = "";
  for (const { hreflang, media, href } of alternates) {
    xml +=
      hreflang === undefined
        ? `<xhtml:link rel="alternate" media="${escapeXml(media)}" href="${escapeUrl(href)}"/>`
        : hreflangXml(hreflang, href);
  }
  return xml;
}

export function hreflangXml(code: string, href: string): string {
  return `<xhtml:link rel="alternate" hreflang="${code}" href="${escapeUrl(href)}"/>`;
}

const HREFLANG_FRAME = hreflangXml("", "").length;

/** The length of `hreflangXml`, without making it. */
export function hreflangLength(code: string, href: string): number {
  return HREFLANG_FRAME + code.length + escapeUrl(href).length;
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
