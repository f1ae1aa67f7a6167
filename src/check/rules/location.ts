import { isRemote, redactUrl } from "../../base/address.js";
import { formatNumber, quote } from "../../base/wording.js";
import type { RuleId } from "../../findings/rules.js";
import { MAX_LOC_LENGTH, MIN_LOC_LENGTH } from "../../protocol/limits.js";
import { sessionParameter } from "../../protocol/parameters.js";
import { suspicionOf } from "../../protocol/suspect-url.js";
import { needsEscapes, spellUrl, withoutFragment } from "../../protocol/url.js";
import { replacing, type TextEdit } from "../../read/fault.js";
import type { Row } from "../../read/row.js";
import type { RuleContext } from "../context.js";

/** A URL somewhere in an entry. */
export interface UrlValue {
  text: string;
  at: number;
  field: string;
  /** Starts a sentence, as in "The image". */
  subject: string;
  /** The rule that it breaks if it is no URL at all. */
  invalid: RuleId;
  rewriting(value: string): TextEdit | undefined;
}

/** No more than this is parsed: such a URL is too long whatever else it is. */
const MAX_PARSED_LENGTH = 100_000;

/** A site's address put before a URL that was whole already. It parses, as a host that ends in "https". */
const SITE_TWICE = /^https?:\/\/[^/?#]*https?:\/\//i;

/** Whether a URL is faultless as it stands, which spares making a `UrlValue` for it. */
export function isSpelt(text: string): boolean {
  return text.length <= MAX_LOC_LENGTH && spellUrl(text) === text;
}

/** Reports a value that is no absolute URL, or needs escapes. Gives its spelt form, if it has one. */
export function checkUrl(url: UrlValue, row: Row, context: RuleContext): string | undefined {
  const { text, at, field, subject } = url;
  const isAbsolute = /^https?:\/\/[^/]/i.test(text) && !SITE_TWICE.test(text);
  const spelt = isAbsolute ? spellUrl(text.slice(0, MAX_PARSED_LENGTH)) : undefined;
  if (spelt === undefined) {
    const message = `${subject} ${quote(text)} is not an absolute http(s) URL.`;
    context.report(url.invalid, row, at, { field, value: text, message, hint: invalidHint(text) });
  } else if (text.length <= MAX_PARSED_LENGTH && needsEscapes(text)) {
    // Spelling drops credentials, and two URLs in one value are not one URL with a space.
    const isSafe = redactUrl(text) === text && !/\shttps?:\/\//i.test(text);
    context.report("loc-unescaped", row, at, {
      field,
      value: text,
      message: `${subject} ${quote(text)} has characters that must be escaped.`,
      hint: isSafe ? `Write ${quote(spelt, 200)}.` : "Give one URL, with its special characters percent-encoded.",
      edit: isSafe ? url.rewriting(spelt) : undefined,
    });
  }
  return spelt;
}

function invalidHint(text: string): string {
  if (/^(?:none|null|undefined)\b|\{\{|\$\{/i.test(text))
    return "A template left this here. Set the site's URL in the generator.";
  if (/[\p{Cc}\ufffd]/u.test(text)) return "It holds a line break or a damaged character. Write it on one line.";
  if (SITE_TWICE.test(text)) return "The site's address was put before a full URL. Give it once.";
  if (isRemote(text)) return "Check its host name and port.";
  if (/^[a-z][a-z\d+-]*:/i.test(text)) return "It must start with https:// or http://";
  return "Write it in full, with scheme and host, as in https://example.com/page";
}

/** The rules on a row's own URL that need nothing else. Gives its spelt form, if it has one. */
export function checkLocation(row: Row, context: RuleContext, isText: boolean): string | undefined {
  const { loc, at } = row;
  const rewriting = (value: string): TextEdit | undefined =>
    isText ? replacing(at, at + loc.length, value) : row.source?.fields.loc?.rewriting(context.window, value);
  const url = { text: loc, at, field: "loc", subject: "The location", invalid: "loc-invalid", rewriting } as const;
  const spelt = checkUrl(url, row, context);
  if (spelt === undefined) return undefined;
  if (loc.includes("#")) {
    context.report("loc-fragment", row, at, {
      message: `${quote(loc)} has a fragment.`,
      hint: 'Search engines ignore all from the "#" on. List the page without it.',
    });
  }
  checkSpeltLocation(row, withoutFragment(spelt), context);
  return spelt;
}

/** What can still be wrong with a URL that is spelt right. */
export function checkSpeltLocation(row: Row, url: string, context: RuleContext): void {
  const length = Math.max(url.length, row.loc.length);
  if (length > MAX_LOC_LENGTH) {
    context.report("loc-too-long", row, row.at, {
      message: `${quote(row.loc)} has ${formatNumber(length)} characters.`,
      hint: "A URL in a sitemap must be shorter than 2,048 characters, escapes included.",
    });
  } else if (row.loc.length < MIN_LOC_LENGTH) {
    const message = `${quote(row.loc)} is under the ${MIN_LOC_LENGTH} characters that the schema demands.`;
    context.report("loc-invalid", row, row.at, { message, hint: "Check its host name." });
  }
  if (url.includes("&amp;")) {
    context.report("loc-invalid", row, row.at, {
      message: `${quote(row.loc)} is escaped twice: crawlers will request it with "&amp;" in it.`,
      hint: 'Write "&" as &amp; once in XML, and as it is in CDATA or a text sitemap.',
      tolerated: true,
    });
  }
  const suspicion = suspicionOf(url);
  if (suspicion) context.report(suspicion.rule, row, row.at, suspicion);
  const parameter = url.includes("?") || url.includes(";") ? sessionParameter(url) : undefined;
  if (parameter === undefined) return;
  context.report("loc-session-id", row, row.at, {
    message: `${quote(row.loc)} carries the session parameter ${quote(parameter)}.`,
    hint: "Remove it: each session would be indexed as a page of its own.",
  });
}
