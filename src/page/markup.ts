import { Blocks } from "./blocks.js";
import { codeUnitsOf } from "./code-units.js";
import { nameSet } from "./elements.js";
import { type ImageTag, readImageTag, readVideoTag, sourceOf, srcsetLargest, type VideoTag } from "./media-tags.js";
import { decodeText } from "./references.js";
import { type ContentTest, contentTest, INERT, Region } from "./regions.js";
import type { ElementMatcher } from "./selector.js";
import { withStreamedParts } from "./streamed.js";
import { type Tag, type TagSink, walkTags } from "./tags.js";

/** A `<link>` element, or one value of a Link header. */
export interface Relation {
  /** Its words, in lower case. */
  rel: string[];
  href: string;
  hreflang?: string;
  media?: string;
  type?: string;
  lang?: string;
  /** The element that had already ended the head, if one had. */
  after?: string;
}

export interface Anchor {
  href: string;
  nofollow: boolean;
  regions: number;
}

/** Google ends the head at the first element that is not one of these. */
const HEAD_ELEMENTS = nameSet("html head title meta link script style base noscript template");
const ROLE_REGIONS: ReadonlyMap<string, number> = new Map(
  Object.entries({
    main: Region.main,
    navigation: Region.navigation,
    banner: Region.margin,
    contentinfo: Region.margin,
    complementary: Region.margin,
  }),
);
const MAX_LABEL_LENGTH = 4096;

/** Text as it is shown on one line. */
export function oneLine(text: string): string {
  return text.slice(0, MAX_LABEL_LENGTH).replace(/\s+/g, " ").trim();
}

export function wordsOf(text: string | undefined): string[] {
  return text?.toLowerCase().match(/\S+/g) ?? [];
}

/** What one pass over a page's HTML finds, as written. Its strings may be slices that keep the whole page alive. */
export class Markup implements TagSink {
  readonly html: string;
  /** Valid until the next page is read. */
  readonly units: Uint16Array;
  readonly title: string;
  lang: string | undefined;
  base: string | undefined;
  bodyClass: string | undefined;
  /** The `content` of each meta element, by its lower-case `name`, `property`, `itemprop` or `http-equiv`. */
  readonly meta = new Map<string, string[]>();
  readonly relations: Relation[] = [];
  readonly anchors: Anchor[] = [];
  readonly images: ImageTag[] = [];
  readonly videos: VideoTag[] = [];
  readonly jsonLd: string[] = [];
  /** Each `dateModified` of its microdata, with the type of the item that it is in. */
  readonly itemDates: { value: string; itemType: string }[] = [];
  readonly blocks: Blocks;
  hasScript = false;
  readonly inContent: ContentTest;
  /** The regions that the page has. */
  found = 0;
  #title: string | undefined;
  #heading: string | undefined;
  #articles = 0;
  #hasMicrodata: boolean | undefined;
  #headEndedBy: string | undefined;
  /** The regions of the open element at each depth, from 1. */
  readonly #regions = [0];
  readonly #selects: ElementMatcher | undefined;

  constructor(html: string, selects?: ElementMatcher) {
    this.html = withStreamedParts(html);
    this.units = codeUnitsOf(this.html);
    this.blocks = new Blocks(this.units);
    this.#selects = selects;
    walkTags(this.html, this, this.units);
    this.title = oneLine(decodeText(this.#title ?? ""));
    this.inContent = contentTest(this.found, this.#articles);
  }

  /** The first `h1`. */
  get heading(): string {
    return oneLine(decodeText(this.#heading ?? ""));
  }

  /** The first of these meta elements that says something. */
  metaValue(...names: string[]): string | undefined {
    for (const name of names) {
      const found = this.meta.get(name)?.find((value) => value.trim() !== "");
      if (found !== undefined) return found;
    }
    return undefined;
  }

  /** The visible text in some regions without its whitespace, cut soon after `limit` characters. */
  compactText(within: ContentTest, limit: number): string {
    let text = "";
    for (const { start, end, regions } of this.blocks.pieces) {
      if (text.length > limit) break;
      if (within(regions)) text += this.html.slice(start, end).replace(/\s+/g, "");
    }
    return text;
  }

  open(tag: Tag, depth: number): void {
    const around = this.#regions[depth] ?? 0;
    let regions = around;
    this.blocks.open(tag, depth);
    if (this.#selects?.(tag, depth)) regions |= Region.selected;
    if ((around & Region.template) === 0) {
      const endsHead = this.#headEndedBy === undefined && (around & INERT) === 0 && !HEAD_ELEMENTS.has(tag.name);
      if (endsHead) this.#headEndedBy = `<${tag.name}>`;
      const role = tag.attribute("role");
      regions |= tag.kind.regions | (role === undefined ? 0 : (ROLE_REGIONS.get(role) ?? 0));
      // A `<nav>` that was never closed must not swallow the content.
      if (regions & ~around & Region.main) regions &= ~Region.navigation;
      if ((around & Region.noscript) === 0) {
        regions |= this.#read(tag, regions);
        this.found |= regions;
      } else if (tag.name === "meta" && tag.attribute("http-equiv") === undefined) {
        // A refresh here is for visitors without scripts, but a noindex is seen before any script runs.
        this.#readMeta(tag);
      }
    }
    this.#regions[depth + 1] = regions;
  }

  text(start: number, end: number, depth: number): void {
    const regions = this.#regions[depth] ?? 0;
    if ((regions & INERT) === 0) {
      this.blocks.text(start, end, depth, regions);
      if (regions & Region.heading) this.#heading += this.html.slice(start, end);
    } else if (regions & Region.jsonLd) {
      this.jsonLd.push(this.html.slice(start, end));
    } else if (regions & Region.title) {
      this.#title += this.html.slice(start, end);
    }
  }

  /** Takes what an element says, and gives the regions that it opens. */
  #read(tag: Tag, regions: number): number {
    switch (tag.name) {
      case "a":
        this.#readAnchor(tag, this.blocks.link, regions);
        break;
      case "area":
        this.#readAnchor(tag, tag.attribute("href"), regions);
        break;
      case "frame":
      case "iframe":
        this.#readAnchor(tag, tag.attribute("src"), regions);
        break;
      case "img":
        this.#readImage(readImageTag(tag, regions));
        break;
      case "source":
        if (regions & Region.picture) this.images.push(readImageTag(tag, regions));
        else if (regions & Region.video) this.#readVideoSource(sourceOf(tag), regions);
        break;
      case "video":
        this.videos.push(readVideoTag(tag, regions));
        if (sourceOf(tag)) this.blocks.address(sourceOf(tag), regions, "");
        break;
      case "meta":
        this.#readMeta(tag);
        break;
      case "link":
        this.#readRelation(tag);
        break;
      case "base":
        this.base ??= tag.attribute("href");
        break;
      case "html":
        this.lang ??= tag.attribute("lang") ?? tag.attribute("xml:lang");
        break;
      case "body":
        this.bodyClass ??= tag.attribute("class");
        break;
      case "title":
        if (this.#title !== undefined || regions & Region.svg) return Region.unseen;
        this.#title = "";
        return Region.title;
      case "h1":
        if (this.#heading !== undefined) break;
        this.#heading = "";
        return Region.heading;
      case "article":
        if (regions & (Region.article | Region.margin | Region.navigation)) break;
        this.#articles++;
        return Region.article;
      case "script":
        if (/^\s*application\/ld\+json/i.test(tag.attribute("type") ?? "")) return Region.jsonLd;
        this.hasScript = true;
        return Region.unseen;
      case "template":
        return tag.attribute("shadowrootmode") === undefined ? Region.template : 0;
    }
    return this.#readItemDate(tag) ? Region.unseen : 0;
  }

  #readAnchor(tag: Tag, href: string | undefined, regions: number): void {
    if (href === undefined || href.startsWith("#")) return;
    const rel = tag.attribute("rel");
    const nofollow = rel !== undefined && /\b(?:nofollow|ugc|sponsored)\b/i.test(rel);
    this.anchors.push({ href, nofollow, regions });
    this.blocks.address(href, regions);
  }

  /** Takes the date if the element is microdata's `dateModified`, and tells whether it is. */
  #readItemDate(tag: Tag): boolean {
    const property = tag.attribute("itemprop");
    if (property === undefined || !/\bdateModified\b/i.test(property)) return false;
    this.#hasMicrodata ??= /item[pP]rop/.test(this.html);
    if (!this.#hasMicrodata) return false;
    const value = tag.attribute("datetime") ?? tag.attribute("content");
    if (value?.trim()) this.itemDates.push({ value, itemType: this.blocks.itemType });
    return value !== undefined || tag.name === "time";
  }

  #readImage(image: ImageTag): void {
    const { src, srcset, alt = "", regions } = image;
    this.images.push(image);
    this.blocks.address((src && !src.startsWith("data:") ? src : srcsetLargest(srcset)) ?? "", regions, alt);
  }

  /** Further formats of one video are markup. */
  #readVideoSource(source: string, regions: number): void {
    const sources = this.videos.at(-1)?.sources ?? [];
    if (!sources.some(Boolean)) this.blocks.address(source, regions, "");
    sources.push(source);
  }

  #readMeta(tag: Tag): void {
    const content = tag.attribute("content");
    if (content === undefined) return;
    for (const attribute of ["name", "property", "itemprop", "http-equiv"]) {
      const key = tag.attribute(attribute)?.trim().toLowerCase();
      // Only `http-equiv` makes a refresh.
      if (key === undefined || (key === "refresh" && attribute !== "http-equiv")) continue;
      if (!this.meta.get(key)?.push(content)) this.meta.set(key, [content]);
    }
  }

  #readRelation(tag: Tag): void {
    const href = tag.attribute("href");
    if (href === undefined) return;
    this.relations.push({
      rel: wordsOf(tag.attribute("rel")),
      href,
      hreflang: tag.attribute("hreflang"),
      media: tag.attribute("media"),
      type: tag.attribute("type"),
      lang: tag.attribute("lang"),
      after: this.#headEndedBy,
    });
  }
}
