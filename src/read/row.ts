import type { Alternate, Entry, News, Video } from "../protocol/entry.js";
import { decimalValue } from "../protocol/fields.js";
import type { XmlElement } from "./xml/element.js";

export type Field = "loc" | "lastmod" | "changefreq" | "priority";

/** In the schema's order. */
export const FIELDS: readonly Field[] = ["loc", "lastmod", "changefreq", "priority"];

/** An element's offset, and its name as written. */
export interface Named {
  at: number;
  name: string;
}

/** The first child of a record that should have come earlier, and the name of the one before it. */
export interface Misplaced extends Named {
  after: string | undefined;
}

/** An `xhtml:link` with `rel="alternate"`. */
export interface LinkRow {
  at: number;
  hreflang: string | undefined;
  media: string | undefined;
  href: string;
  element: XmlElement | undefined;
}

export interface ImageRow {
  at: number;
  loc: string;
  /** The element that holds `loc`. */
  element: XmlElement | undefined;
}

/** An entry, or a row of an index, as it stands in its file: unescaped and trimmed, but not judged. */
export class Row {
  /** The offset of its location. */
  readonly at: number;
  readonly loc: string;
  lastmod: string | undefined;
  changefreq: string | undefined;
  priority: string | undefined;
  links: LinkRow[] | undefined;
  images: ImageRow[] | undefined;
  videos: Video[] | undefined;
  news: News | undefined;
  /** Absent for a line of text, and for a record so plain that it was read without building its elements. */
  source: { record: XmlElement; fields: Partial<Record<Field, XmlElement>> } | undefined;
  /** These two stand in for `source`, in a record that was read without building its elements. */
  misplaced: Misplaced | undefined;
  deprecated: Named[] | undefined;
  /** If the file has a `plain` pattern: where in the window's text the records lie that follow this one, and match it. */
  followers: { start: number; end: number } | undefined;

  constructor(at: number, loc: string) {
    this.at = at;
    this.loc = loc;
  }
}

/** An entry whose values may be invalid. */
export interface FoundEntry extends Omit<Entry, "changefreq" | "priority"> {
  changefreq?: string;
  priority?: number | string;
}

export function foundEntry(row: Row): FoundEntry {
  const entry: FoundEntry = { loc: row.loc };
  if (row.lastmod) entry.lastmod = row.lastmod;
  if (row.changefreq) entry.changefreq = row.changefreq;
  if (row.priority) {
    const number = decimalValue(row.priority);
    entry.priority = Number.isFinite(number) ? number : row.priority;
  }
  if (row.images) entry.images = row.images.map(({ loc }) => ({ loc }));
  if (row.videos) entry.videos = row.videos;
  if (row.news) entry.news = row.news;
  const alternates = row.links?.map(alternateOf).filter((alternate) => alternate !== undefined);
  if (alternates?.length) entry.alternates = alternates;
  return entry;
}

function alternateOf({ hreflang, media, href }: LinkRow): Alternate | undefined {
  if (href === "") return undefined;
  if (hreflang !== undefined) return { hreflang, href };
  return media === undefined ? undefined : { media, href };
}
