import { quote } from "../../base/wording.js";
import { isFuture } from "../../protocol/date.js";
import { isNewsLanguage, spellNewsLanguage } from "../../protocol/language.js";
import { bareName, bareTitle, isStaleNews } from "../../protocol/news.js";
import type { XmlElement } from "../../read/xml/element.js";
import type { Extension } from "./extension.js";

export function checkNews(extension: Extension): void {
  const publication = extension.required("publication");
  const name = publication && extension.required("name", publication);
  if (name && bareName(name.value) !== name.value) {
    const message = `The publication's name ${quote(name.value)} has a part in parentheses.`;
    extension.doubt(name, message, "Google asks for the name without it.");
  }
  const language = publication && extension.required("language", publication);
  if (language && !isNewsLanguage(language.value)) {
    const expected = 'a lower-case ISO 639 code without a region, such as "en", or "zh-cn" or "zh-tw"';
    extension.wrong(language, expected, spellNewsLanguage(language.value));
  }
  const title = extension.required("title");
  if (name && title && bareTitle(title.value, bareName(name.value)) !== title.value) {
    const message = `The title ${quote(title.value)} ends in the publication's name.`;
    extension.doubt(title, message, "Google asks for the headline alone.");
  }
  const date = extension.required("publication_date");
  if (date) checkNewsDate(extension, date);
}

function checkNewsDate(extension: Extension, date: XmlElement): void {
  const [time, { now }] = [extension.date(date), extension.context];
  if (isFuture(time, Math.max(now, Date.now()))) {
    extension.doubt(date, `The article's date ${quote(date.value)} is in the future.`, "Give its first publication.");
  }
  if (!isStaleNews(date.value, time, now)) return;
  const message = `The article of ${quote(date.value)} is more than two days old.`;
  const hint = `Remove its <${extension.element.name}>, or the whole entry from a news sitemap.`;
  extension.report(date, { message, hint }, "news-stale");
}
