import { now } from "../../base/clock.js";
import { type Fields, isFields } from "../../base/json.js";
import { quote } from "../../base/wording.js";
import type { Fault } from "../../findings/log.js";
import { dateTime, isFuture, isTooEarly } from "../../protocol/date.js";
import type { GroupedEntry, News } from "../../protocol/entry.js";
import { CHANGEFREQS, spellChangefreq, spellPriority } from "../../protocol/fields.js";
import { dateOrderOf, spellDate } from "../../protocol/loose-date.js";
import { type FieldContext, isGiven, plainText, urlText } from "./fields.js";
import { normaliseAlternates, normaliseCode } from "./normalise-alternates.js";
import { normaliseImages, normaliseNews, normaliseVideos } from "./normalise-media.js";

/** Turns input of any accepted shape into entries that are valid to write. Bad optional fields go to `context.lose`. */
export class Normaliser {
  readonly #context: FieldContext;
  /** A clock that was set back for a reproducible build must not turn real dates into future ones. */
  readonly #now = Math.max(now(), Date.now());

  constructor(context: FieldContext) {
    this.#context = context;
  }

  /** The entry, or why the input cannot be listed at all. `settled` is a loc that must not be spelt again. */
  entry(input: unknown, settled?: string): GroupedEntry | Fault {
    const described = isFields(input) && !(input instanceof URL);
    const text = urlText(described ? (input.loc ?? input.url) : input);
    if (text === undefined || text === "") {
      const hint = 'Give a URL, or an object with "loc".';
      return { rule: "loc-missing", field: "loc", message: `${quote(input)} has no URL.`, hint };
    }
    const loc = text === settled ? text : this.#context.site.locate(text);
    if (typeof loc !== "string") return loc;
    if (loc !== text && loc.includes("%CC") && text !== text.normalize()) {
      this.#context.warn({
        rule: "loc-decomposed",
        field: "loc",
        value: text,
        message: `${quote(text)} has an accent stored as a separate character, and was listed so.`,
        hint: "Most servers take that for another address than the usual spelling. Text copied from macOS file names has this form.",
      });
    }
    const entry: GroupedEntry = { loc };
    if (described) {
      this.#addCoreFields(entry, input);
      this.#addExtensions(entry, input);
    }
    return entry;
  }

  #addCoreFields(entry: GroupedEntry, input: Fields): void {
    const lastmod = input.lastmod ?? input.lastmodISO ?? input.lastModified;
    if (isGiven(lastmod)) entry.lastmod = this.#lastmod(lastmod);
    const changefreq = input.changefreq ?? input.changeFrequency;
    if (isGiven(changefreq)) {
      entry.changefreq =
        spellChangefreq(changefreq) ?? this.#drop("changefreq", changefreq, `Use one of ${CHANGEFREQS.join(", ")}.`);
    }
    if (isGiven(input.priority)) {
      entry.priority =
        spellPriority(input.priority) ?? this.#drop("priority", input.priority, "Use a number from 0.0 to 1.0.");
    }
  }

  #addExtensions(entry: GroupedEntry, input: Fields): void {
    const context = this.#context;
    const images = input.images ?? input.img;
    if (isGiven(images)) entry.images = unlessEmpty(normaliseImages(images, context));
    const videos = input.videos ?? input.video;
    if (isGiven(videos)) entry.videos = unlessEmpty(normaliseVideos(videos, entry.loc, context));
    if (isGiven(input.news)) entry.news = this.#news(input.news);
    if (isGiven(input.alternates ?? input.links ?? input.alternateRefs)) {
      entry.alternates = unlessEmpty(normaliseAlternates(input, entry.loc, context));
    }
    if (isGiven(input.lang)) entry.lang = normaliseCode("lang", input.lang, context);
    if (isGiven(input.group)) entry.group = plainText(typeof input.group === "bigint" ? `${input.group}` : input.group);
  }

  #news(given: unknown): News | undefined {
    const news = normaliseNews(given, this.#context);
    if (!news || !isFuture(dateTime(news.publicationDate), this.#now)) return news;
    const value = news.publicationDate;
    const message = `The news block ${this.#context.wasDropped}: its publication date ${value} is in the future.`;
    this.#context.lose({ rule: "news-invalid", field: "publicationDate", value, message });
    return undefined;
  }

  /** Whether a valid lastmod of this time is taken as it stands. */
  isCredible(time: number): boolean {
    return time <= this.#now && !isTooEarly(time);
  }

  #lastmod(value: unknown): string | undefined {
    if (typeof value === "string" && this.isCredible(dateTime(value))) return value;
    const date = spellDate(value, this.#context.dates);
    if (date === undefined) {
      const ambiguous = typeof value === "string" && dateOrderOf(value) !== undefined && !this.#context.dates.dateOrder;
      const hint = ambiguous
        ? "Say which comes first with --date-order dmy or mdy."
        : "Use a real date such as 2026-03-01.";
      return this.#drop("lastmod", value, hint);
    }
    if (isTooEarly(dateTime(date))) return void this.#context.warn(tooEarly(value));
    if (!isFuture(dateTime(date), this.#now)) return date;
    const message = `The lastmod ${quote(value)} is in the future${this.#context.andDropped}.`;
    const hint = "lastmod is the time of the page's last real change.";
    this.#context.lose({ rule: "lastmod-future", field: "lastmod", value, message, hint });
    return undefined;
  }

  #drop(field: "lastmod" | "changefreq" | "priority", value: unknown, hint: string): undefined {
    const message = `The ${field} ${quote(value)} is not valid${this.#context.andDropped}.`;
    this.#context.lose({ rule: `${field}-invalid`, field, value, message, hint });
    return undefined;
  }
}

export function tooEarly(value: unknown): Fault {
  const message = `The lastmod ${quote(value)} is too early to be real, and was dropped.`;
  const hint = "Google rejects dates before 1970. Give none where none is known.";
  return { rule: "lastmod-invalid", field: "lastmod", value, message, hint };
}

function unlessEmpty<T>(items: T[]): T[] | undefined {
  return items.length > 0 ? items : undefined;
}
