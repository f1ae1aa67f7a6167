import type { Facts } from "../../base/finding.js";
import { quote } from "../../base/wording.js";
import { hreflangHint, isHreflang, spellHreflang } from "../../protocol/language.js";
import { urlKey } from "../../protocol/url.js";
import type { TextEdit } from "../../read/fault.js";
import type { LinkRow, Row } from "../../read/row.js";
import type { XmlElement } from "../../read/xml/element.js";
import { isAlternate } from "../../read/xml/sitemap-row.js";
import type { RuleContext } from "../context.js";
import { checkUrl, isSpelt } from "./location.js";

/** Valid codes as they were met, each with its lower case. */
const validCodes = new Map<string, string>();

/** The rules on the alternates of one entry. `self` is the entry's key. Gives the keys of its translations. */
export function checkAlternates(row: Row, links: LinkRow[], self: string | undefined, context: RuleContext): string[] {
  const byCode = new Map<string, string>();
  const targets: string[] = [];
  for (const link of links) {
    const { hreflang, media, href, at } = link;
    if (hreflang === undefined && media === undefined) {
      // An app's address is an alternate too, and has no language.
      if (/^(?:android|ios)-app:/.test(href)) continue;
      context.report("hreflang-code", row, at, {
        ...factsOf(link),
        message: "This alternate has no hreflang.",
        hint: hreflangHint(""),
      });
    } else if (hreflang !== undefined && media !== undefined) {
      const hint = "Give the translation and the mobile page a link each.";
      context.report("hreflang-conflict", row, at, {
        ...factsOf(link),
        message: "One link has both hreflang and media.",
        hint,
      });
    }
    const spelt = href === self || isSpelt(href) ? href : checkOddHref(row, link, context);
    if (hreflang === undefined) continue;
    const code = validCodes.get(hreflang) ?? checkCode(row, link, hreflang, context);
    if (spelt === undefined) continue;
    const target = urlKey(spelt);
    const earlier = byCode.get(code);
    targets.push(target);
    if (earlier === undefined) byCode.set(code, target);
    else if (earlier !== target) {
      context.report("hreflang-conflict", row, at, {
        ...factsOf(link),
        message: `${quote(hreflang)} is given to both ${quote(earlier)} and ${quote(href)}.`,
        hint: "Each language has one URL. Remove one, or tell them apart by region.",
      });
    }
  }
  if (self !== undefined && targets.length > 0 && !targets.includes(self)) {
    context.report("hreflang-self", row, row.at, {
      message: `${quote(row.loc)} is not among its own alternates.`,
      hint: "Every version lists all versions, itself included.",
    });
  }
  return targets;
}

function factsOf({ hreflang, href }: LinkRow): Facts {
  return { field: "hreflang", value: hreflang, target: href };
}

/** Search engines pass over a link that has a language and is not marked as an alternate. */
export function checkRelations(row: Row, record: XmlElement, context: RuleContext): void {
  for (const link of record.children) {
    if (!link.is("link", "xhtml") || link.attribute("hreflang") === undefined) continue;
    const rel = link.attribute("rel");
    if (rel !== undefined && isAlternate(rel)) continue;
    context.report("hreflang-code", row, link.at, {
      field: "rel",
      value: rel,
      target: link.attribute("href"),
      message: `This link has hreflang and ${rel === undefined ? "no rel" : `the rel ${quote(rel)}`}, so it is ignored.`,
      hint: 'Give it rel="alternate".',
    });
  }
}

function checkOddHref(row: Row, { href: text, at, element }: LinkRow, context: RuleContext): string | undefined {
  const rewriting = (url: string): TextEdit | undefined => element?.rewritingAttribute("href", url);
  return checkUrl(
    { text, at, field: "href", subject: "The alternate", invalid: "loc-invalid", rewriting },
    row,
    context,
  );
}

/** Gives the code in lower case. */
function checkCode(row: Row, link: LinkRow, hreflang: string, context: RuleContext): string {
  const code = hreflang.toLowerCase();
  if (isHreflang(hreflang)) {
    if (validCodes.size < 1000) validCodes.set(hreflang, code);
    return code;
  }
  const respelt = spellHreflang(hreflang);
  context.report("hreflang-code", row, link.at, {
    ...factsOf(link),
    message: `${quote(hreflang)} is not a valid hreflang code.`,
    hint: hreflangHint(hreflang),
    edit: respelt === undefined ? undefined : link.element?.rewritingAttribute("hreflang", respelt),
  });
  return code;
}
