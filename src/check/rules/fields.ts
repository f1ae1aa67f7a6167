import { didYouMean, quote } from "../../base/wording.js";
import { dateTime, formatTime, isFuture, isTooEarly } from "../../protocol/date.js";
import {
  CHANGEFREQS,
  decimalValue,
  isChangefreq,
  isPriority,
  spellChangefreq,
  spellPriority,
} from "../../protocol/fields.js";
import { dateOrderOf, spellDate } from "../../protocol/loose-date.js";
import { type Detail, replacing, type TextEdit } from "../../read/fault.js";
import type { Row } from "../../read/row.js";
import type { XmlElement } from "../../read/xml/element.js";
import { type RuleContext, reportField } from "../context.js";

const TO_THE_MINUTE = /^(\d{4}-\d\d-\d\dT\d\d:\d\d)(Z|[+-]\d\d:\d\d)$/;
const YEAR_OR_MONTH = /^[12]\d{3}(?:-(?:0[1-9]|1[0-2]))?$/;
const DATE_HINT = "Write a date such as 2026-03-01, or a time with its zone, such as 2026-03-01T08:30:00+01:00.";

/** The time of a date in a form that search engines take, else NaN. That is more than `dateTime` allows in writing. */
export function acceptedTime(text: string): number {
  return dateTime(text.replace(TO_THE_MINUTE, "$1:00$2").replace(/(\.\d{9})\d+/, "$1"));
}

/** Replaces a value, or removes an element that is empty. */
function rewriting(
  element: XmlElement | undefined,
  value: string | undefined,
  { window }: RuleContext,
): TextEdit | undefined {
  if (element?.value === "" && element.children.length === 0) return replacing(element.at, element.end);
  return value === undefined ? undefined : element?.rewriting(window, value, true);
}

export function invalidDate(name: string, text: string, element: XmlElement | undefined, context: RuleContext): Detail {
  const meant = spellDate(text);
  const lacksZone = meant?.length === 10 && /\d:\d\d/.test(text);
  const hint = lacksZone
    ? `A time needs its zone, such as Z or +01:00. Add it, or write only ${meant}.`
    : meant && `Write ${meant}.`;
  const isAmbiguous = dateOrderOf(text) === "either";
  return {
    message: `The ${name} ${quote(text)} is not a valid date.`,
    hint: hint ?? (isAmbiguous ? `Day and month could be either way round. ${DATE_HINT}` : DATE_HINT),
    edit: rewriting(element, meant, context),
  };
}

/** Gives the time of a valid lastmod, else NaN. */
export function checkLastmod(row: Row, lastmod: string, context: RuleContext): number {
  const exact = dateTime(lastmod);
  const time = Number.isNaN(exact) ? checkOddLastmod(row, lastmod, context) : exact;
  if (isFuture(time, context.now)) {
    reportField("lastmod-future", row, "lastmod", context, {
      message: `The lastmod ${quote(lastmod)} is in the future: today is ${formatTime(context.now).slice(0, 10)}.`,
      hint: "Give the time of the page's last real change. Search engines stop trusting dates that prove false.",
    });
  } else if (isTooEarly(time)) {
    reportField("lastmod-invalid", row, "lastmod", context, {
      message: `The lastmod ${quote(lastmod)} is too early to be real.`,
      hint: "Google rejects dates before 1970. Leave lastmod out where none is known.",
      tolerated: true,
    });
  }
  return time;
}

function checkOddLastmod(row: Row, lastmod: string, context: RuleContext): number {
  const time = acceptedTime(lastmod);
  const tolerated = Number.isNaN(time) ? YEAR_OR_MONTH.test(lastmod) : TO_THE_MINUTE.test(lastmod);
  if (!tolerated && !Number.isNaN(time)) return time;
  const detail = invalidDate("lastmod", lastmod, row.source?.fields.lastmod, context);
  if (tolerated)
    detail.message = `The lastmod ${quote(lastmod)} is a W3C date, but the sitemap schema refuses its form.`;
  reportField("lastmod-invalid", row, "lastmod", context, { ...detail, tolerated });
  return time;
}

export function checkChangefreq(row: Row, changefreq: string, context: RuleContext): void {
  const element = row.source?.fields.changefreq;
  // Alone among the fields, the schema does not trim this one.
  if (isChangefreq(element?.text ?? changefreq)) return;
  const meant = spellChangefreq(changefreq);
  reportField("changefreq-invalid", row, "changefreq", context, {
    message: `The changefreq ${quote(changefreq)} ${meant === changefreq ? "has space around it" : "is not valid"}.`,
    hint: meant
      ? `Write exactly "${meant}".`
      : (didYouMean(changefreq, CHANGEFREQS) ?? `Use one of ${CHANGEFREQS.join(", ")}.`),
    edit: rewriting(element, meant, context),
  });
}

/** Gives the value of a valid priority, else NaN. */
export function checkPriority(row: Row, priority: string, context: RuleContext): number {
  const value = decimalValue(priority);
  if (isPriority(value)) return value;
  const meant = spellPriority(priority) === undefined ? undefined : priority.replace(",", ".");
  reportField("priority-invalid", row, "priority", context, {
    message: `The priority ${quote(priority)} is not a decimal from 0.0 to 1.0.`,
    hint: meant
      ? `Write ${meant}, with a point.`
      : "Give a value such as 0.8, or leave it out: Google and Bing ignore it.",
    edit: rewriting(row.source?.fields.priority, meant, context),
  });
  return Number.NaN;
}
