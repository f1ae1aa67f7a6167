import { quote } from "../base/wording.js";
import type { Fault } from "../findings/log.js";
import { spellDate } from "../protocol/loose-date.js";
import { hasType, textOf } from "./json-ld.js";
import { type Markup, oneLine } from "./markup.js";
import type { Page } from "./page.js";
import type { PageSource } from "./source.js";

const ARTICLE = /(?:Article|Posting|Recipe|Report)$/;
/** Their dates are those of the site or of someone, not of this page. */
const NOT_THE_PAGE = /(?:WebSite|Organization|Person|Comment|Review|ImageObject|BreadcrumbList)$/;
const DATES = {
  lastmod: { rule: "lastmod-invalid", name: "modification date" },
  publicationDate: { rule: "news-invalid", name: "publication date" },
} as const;

/** The first of the declared values that is a date. If there are values and none is, that is a problem. */
function firstDate(values: (string | undefined)[], field: keyof typeof DATES, problems: Fault[]): string | undefined {
  const { rule, name } = DATES[field];
  for (const value of values) {
    const date = value === undefined ? undefined : spellDate(value);
    if (date !== undefined) return date;
  }
  const declared = values.find((value) => value !== undefined);
  if (declared !== undefined) {
    problems.push({
      rule,
      field,
      value: declared,
      message: `The page's ${name} ${quote(declared)} is not a clear date, and is ignored.`,
      hint: "Write it as 2026-03-01 or 2026-03-01T08:30:00+01:00.",
    });
  }
  return undefined;
}

/** The entries of a list each have a date, and none of those is the page's. */
function itemDateOf(markup: Markup): string | undefined {
  if (markup.itemDates.length === 0) return markup.metaValue("datemodified");
  const own = markup.itemDates.filter(({ itemType }) => !NOT_THE_PAGE.test(itemType)).map(({ value }) => value);
  const days = new Set(own.map((value) => spellDate(value)?.slice(0, 10)));
  return days.size > 1 ? undefined : own[0];
}

/** When the page says that it was last changed. */
export function modifiedOf({ markup, data, problems }: PageSource): string | undefined {
  const ofArticles: (string | undefined)[] = [];
  const others: (string | undefined)[] = [];
  for (const node of data.subjects) {
    if (!hasType(node, NOT_THE_PAGE)) (hasType(node, ARTICLE) ? ofArticles : others).push(textOf(node.dateModified));
  }
  others.push(markup.metaValue("article:modified_time", "og:updated_time"), itemDateOf(markup));
  return firstDate(ofArticles.concat(others), "lastmod", problems);
}

/** The headline and first publication of a news article. */
export function articleOf({ markup, data, problems }: PageSource): Page["article"] {
  const node = data.subjects.find((subject) => hasType(subject, /NewsArticle$/));
  const values = [textOf(node?.datePublished), markup.metaValue("article:published_time")];
  const publicationDate = firstDate(values, "publicationDate", problems);
  // `<title>` comes last, since it usually carries the publication's name too.
  const title = textOf(node?.headline) ?? oneLine(markup.metaValue("og:title") ?? (markup.heading || markup.title));
  return publicationDate === undefined ? undefined : { title, publicationDate };
}
