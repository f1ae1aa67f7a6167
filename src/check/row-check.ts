import { MAX_LOC_LENGTH, MIN_LOC_LENGTH } from "../protocol/limits.js";
import { faultlessUrlsOn } from "../protocol/suspect-url.js";
import { hasCleanPath, originOf, urlKey } from "../protocol/url.js";
import type { Row } from "../read/row.js";
import type { Format } from "../read/sniff.js";
import type { RuleContext } from "./context.js";
import { checkAlternates, checkRelations } from "./rules/alternates.js";
import { checkChangefreq, checkLastmod, checkPriority } from "./rules/fields.js";
import { checkLocation, checkSpeltLocation } from "./rules/location.js";
import { checkImages, checkMedia } from "./rules/media.js";
import { checkStructure, reportDeprecated, reportMisplaced } from "./rules/structure.js";
import { checkFeedVideos } from "./rules/video.js";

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
  /** Empty until a row has had one. */
  firstOrigin = "";
  /** NaN unless the row has a valid one. */
  lastmod = Number.NaN;
  priority = Number.NaN;
  /** The keys of its hreflang alternates. */
  translations: string[] | undefined;
  readonly #context: RuleContext;
  readonly #format: Format;
  /** Matches the commonest URLs on the first origin: those with nothing in them that any rule could object to. */
  #plain: RegExp | undefined;

  constructor(context: RuleContext, format: Format) {
    this.#context = context;
    this.#format = format;
  }

  run(row: Row): void {
    const context = this.#context;
    const { loc, lastmod, changefreq, priority, links, images, source } = row;
    if (this.#plain?.test(loc) && loc.length <= MAX_LOC_LENGTH) {
      this.url = loc;
      this.key = loc;
      this.origin = this.firstOrigin;
    } else {
      this.#locate(row);
    }
    this.lastmod = lastmod === undefined ? Number.NaN : checkLastmod(row, lastmod, context);
    this.priority = priority === undefined ? Number.NaN : checkPriority(row, priority, context);
    if (changefreq !== undefined) checkChangefreq(row, changefreq, context);
    this.translations = links && checkAlternates(row, links, this.key, context);
    if (images) checkImages(row, images, context);
    if (row.deprecated) for (const element of row.deprecated) reportDeprecated(row, element, context);
    if (row.misplaced) reportMisplaced(row, row.misplaced, context);
    if (!source) return;
    if (this.#format === "rss" || this.#format === "atom") {
      checkFeedVideos(row, context);
    } else {
      checkStructure(row, source.record, context);
      checkRelations(row, source.record, context);
      checkMedia(row, source.record, context);
    }
  }

  #locate(row: Row): void {
    const { loc } = row;
    if (this.origin !== "" && loc.lastIndexOf(this.origin, 0) === 0 && hasCleanPath(loc, this.origin.length)) {
      this.url = loc;
      checkSpeltLocation(row, loc, this.#context);
    } else {
      this.url = checkLocation(row, this.#context, this.#format === "text");
      if (this.url !== undefined) this.origin = originOf(this.url);
    }
    this.key = this.url && urlKey(this.url);
    if (this.#plain || this.origin.length < MIN_LOC_LENGTH || this.origin.length > MAX_LOC_LENGTH) return;
    this.firstOrigin = this.origin;
    this.#plain = new RegExp(`^${faultlessUrlsOn(this.origin)}$`);
  }
}
