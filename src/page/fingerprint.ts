import { isRecord } from "../base/json.js";
import { withoutAssetHash } from "./asset-names.js";
import { srcsetLargest } from "./images.js";
import { MAX_JSON_DEPTH } from "./json-ld.js";
import type { Markup } from "./markup.js";
import type { PageSource } from "./source.js";
import { TextHash } from "./text-hash.js";

/** Stamps that many generators set to the time of the build. An event's `startDate` is content, and counts. */
const DATE_STAMP = /^(?:date(?:Modified|Published|Created)|sdDatePublished|uploadDate|copyrightYear|priceValidUntil)$/;

const hash = new TextHash();

/** Adds a value that must not run into its neighbours. */
function addField(value = ""): void {
  hash.add("|");
  hash.add(value);
}

/** A hash of what a reader or a search engine gets from the page: see "The fingerprint" in docs/pages.md. */
export function fingerprintOf({ markup, data, resolver, site }: PageSource): string {
  const { inContent } = markup;
  const addAddress = (href: string | undefined, isAsset: boolean): void => {
    const url = href ? (resolver.page(href) ?? href) : "";
    addField(withoutAssetHash(site.contains(url) ? url.slice(site.base.length - 1) : url, isAsset));
  };

  addField(markup.title);
  addField(markup.metaValue("description"));
  addText(markup);
  for (const { href, regions } of markup.anchors) if (inContent(regions)) addAddress(href, false);
  for (const { isSource, src, srcset, alt, regions } of markup.images) {
    // Further sizes and formats of one image are markup.
    if (isSource || !inContent(regions)) continue;
    addAddress(src && !src.startsWith("data:") ? src : srcsetLargest(srcset), true);
    addField(alt);
  }
  for (const { sources, regions } of markup.videos) if (inContent(regions)) addAddress(sources.find(Boolean), true);

  function addJson(value: unknown, depth: number): void {
    if (depth > MAX_JSON_DEPTH) return;
    if (Array.isArray(value)) {
      for (const item of value) addJson(item, depth + 1);
    } else if (isRecord(value)) {
      for (const key of Object.keys(value).sort()) {
        if (DATE_STAMP.test(key)) continue;
        addField(key);
        addJson(value[key], depth + 1);
      }
    } else if (typeof value === "string" && /^(?:https?:\/)?\/\S*$/.test(value)) {
      addAddress(value, false);
    } else {
      addField(String(value));
    }
  }
  addJson(data.blocks, 0);
  return hash.digest();
}

function addText({ html, texts, inContent }: Markup): void {
  addField();
  for (let at = 0; at < texts.length; at += 3) {
    if (inContent(texts[at + 2] ?? 0)) hash.addHtml(html, texts[at] ?? 0, texts[at + 1] ?? 0);
  }
}
