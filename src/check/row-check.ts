import { hasCleanPath, originOf, urlKey } from "../protocol/url.js";
import type { Row } from "../read/row.js";
import type { Format } from "../read/sniff.js";
import type { RuleContext } from "./context.js";
import { checkAlternates } from "./rules/alternates.js";
import { checkChangefreq, checkLastmod, checkPriority } from "./rules/fields.js";
import { checkLocation, checkSpeltLocation } from "./rules/location.js";
import { checkFeedVideos, checkImages, checkMedia } from "./rules/media.js";
import { checkStructure } from "./rules/structure.js";

/**
 * Runs the rules that need only one row. What it learnt of the last row stays in its fields, for the rules that
 * compare rows: that spares an object for each of millions.
 */
export class RowCheck {
  /** Spelt, unless the location is no URL. */
  url: string | undefined;
  /** The same for all spellings of one URL. */
  key: string | undefined;
  origin = "";
  /** NaN unless the row has a valid one. */
  lastmod = Number.NaN;
  priority = Number.NaN;
  /** The keys of its hreflang alternates. */
  translations: string[] | undefined;
  readonly #context: RuleContext;
  readonly #format: Format;

  constructor(context: RuleContext, format: Format) {
    this.#context = context;
    this.#format = format;
  }

  run(row: Row): void {
    const context = this.#context;
    const { loc, lastmod, changefreq, priority, links, images, source } = row;
    // Nearly every URL is on the origin of the one before, and needs only its path looked at.
    if (this.origin !== "" && loc.lastIndexOf(this.origin, 0) === 0 && hasCleanPath(loc, this.origin.length)) {
      this.url = loc;
      checkSpeltLocation(row, loc, context);
    } else {
      this.url = checkLocation(row, context, this.#format === "text");
      if (this.url !== undefined) this.origin = originOf(this.url);
    }
    this.key = this.url && urlKey(this.url);
    this.lastmod = lastmod === undefined ? Number.NaN : checkLastmod(row, lastmod, context);
    this.priority = priority === undefined ? Number.NaN : checkPriority(row, priority, context);
    if (changefreq !== undefined) checkChangefreq(row, changefreq, context);
    this.translations = links && checkAlternates(row, links, this.key, context);
    if (images) checkImages(row, images, context);
    if (!source) return;
    if (this.#format === "rss" || this.#format === "atom") {
      checkFeedVideos(row, context);
    } else {
      checkStructure(row, source.record, context);
      checkMedia(row, source.record, context);
    }
  }
}
