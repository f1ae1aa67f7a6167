import { decodeHTML } from "entities/decode";
import { hashText } from "../protocol/hash.js";
import { withoutAssetHash } from "./asset-names.js";
import { srcsetLargest } from "./images.js";
import { isNode, MAX_JSON_DEPTH } from "./json-ld.js";
import type { Markup } from "./markup.js";
import type { PageSource } from "./source.js";

/** Stamps that many generators set to the time of the build. An event's `startDate` is content, and counts. */
const DATE_STAMP = /^(?:date(?:Modified|Published|Created)|sdDatePublished|uploadDate|copyrightYear|priceValidUntil)$/;
const AMPERSAND = 38;

/** Which of the UTF-16 units up to U+3000 are white space. */
const IS_SPACE = new Uint8Array(0x3001).fill(1, 0, 33).fill(1, 0x2000, 0x200c);
for (const code of [0xa0, 0xad, 0x2028, 0x2029, 0x202f, 0x205f, 0x3000]) IS_SPACE[code] = 1;

/** A running 64-bit hash of text without its white space. It reads ranges in place, and so builds no strings. */
class TextHash {
  #low = 0x1f83d9ab;
  #high = 0x5be0cd19;

  /** `escaped` says that the text may hold character references. */
  add(text: string, start = 0, end = text.length, escaped = false): void {
    let low = this.#low;
    let high = this.#high;
    for (let at = start; at < end; at++) {
      const code = text.charCodeAt(at);
      if (code <= 0x3000 && IS_SPACE[code] === 1) continue;
      if (code === AMPERSAND && escaped) {
        this.#low = low;
        this.#high = high;
        this.add(decodeHTML(text.slice(at, end)));
        return;
      }
      low = Math.imul(low ^ code, 0x9e3779b1);
      low ^= low >>> 15;
      high = (Math.imul(high, 0x85ebca77) + low) | 0;
    }
    this.#low = low;
    this.#high = high;
  }

  /** Adds a value that must not run into its neighbours. */
  field(value: string | undefined): void {
    this.add("|");
    if (value !== undefined) this.add(value);
  }

  digest(): string {
    return hashText(`${this.#low} ${this.#high}`);
  }
}

/** A hash of what a reader or a search engine gets from the page: see "The fingerprint" in docs/pages.md. */
export function fingerprintOf({ markup, data, resolver, site }: PageSource): string {
  const hash = new TextHash();
  const { inContent } = markup;
  const addAddress = (href: string | undefined, isAsset: boolean): void => {
    const url = href ? (resolver.page(href) ?? href) : "";
    hash.field(withoutAssetHash(site.contains(url) ? url.slice(site.base.length - 1) : url, isAsset));
  };

  hash.field(markup.title);
  hash.field(markup.metaValue("description"));
  addText(hash, markup);
  for (const { href, regions } of markup.anchors) if (inContent(regions)) addAddress(href, false);
  for (const { isSource, src, srcset, alt, regions } of markup.images) {
    // Further sizes and formats of one image are markup.
    if (isSource || !inContent(regions)) continue;
    addAddress(src && !src.startsWith("data:") ? src : srcsetLargest(srcset), true);
    hash.field(alt);
  }
  for (const { sources, regions } of markup.videos) if (inContent(regions)) addAddress(sources.find(Boolean), true);

  function addJson(value: unknown, depth: number): void {
    if (depth > MAX_JSON_DEPTH) return;
    if (Array.isArray(value)) {
      for (const item of value) addJson(item, depth + 1);
    } else if (isNode(value)) {
      for (const key of Object.keys(value).sort()) {
        if (DATE_STAMP.test(key)) continue;
        hash.field(key);
        addJson(value[key], depth + 1);
      }
    } else if (typeof value === "string" && /^(?:https?:\/)?\/\S*$/.test(value)) {
      addAddress(value, false);
    } else {
      hash.field(String(value));
    }
  }
  addJson(data.blocks, 0);
  return hash.digest();
}

function addText(hash: TextHash, { html, texts, inContent }: Markup): void {
  hash.field(undefined);
  for (let at = 0; at < texts.length; at += 3) {
    if (inContent(texts[at + 2] ?? 0)) hash.add(html, texts[at], texts[at + 1], true);
  }
}
