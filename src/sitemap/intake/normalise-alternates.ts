import { type Fields, isFields } from "../../base/json.js";
import { quote } from "../../base/wording.js";
import type { Alternate } from "../../protocol/entry.js";
import { hreflangHint, spellHreflang } from "../../protocol/language.js";
import type { Site } from "../../protocol/site.js";
import { originOf } from "../../protocol/url.js";
import { asList, type FieldContext, isGiven, linkedUrl, plainText } from "./fields.js";

const MAX_MEDIA_QUERY = 1000;

/** The usual spelling of a language code. One that does not exist is reported. */
export function normaliseCode(field: "lang" | "hreflang", given: unknown, context: FieldContext): string | undefined {
  const text = isFields(given) ? given.code : given;
  const code = typeof text === "string" ? spellHreflang(text) : undefined;
  if (code === undefined) {
    const message = `${quote(given)} is not a language code${context.andDropped}.`;
    const hint = hreflangHint(typeof text === "string" ? text : "");
    context.lose({ rule: "hreflang-code", field, value: given, message, hint });
  }
  return code;
}

/** From `alternates`, the `sitemap` package's `links`, or next-sitemap's `alternateRefs`. */
export function normaliseAlternates(input: Fields, loc: string, context: FieldContext): Alternate[] {
  const alternates: Alternate[] = [];
  for (const item of givenAlternates(input, loc, context)) {
    const link = isFields(item) ? item : {};
    const href = pageUrl(link.href ?? link.url, context.site);
    const language = link.hreflang ?? link.lang;
    const media = plainText(link.media)?.replace(/\s+/g, " ");
    if (href === undefined || isGiven(language) === (media !== undefined) || (media?.length ?? 0) > MAX_MEDIA_QUERY) {
      const message = `The alternate ${quote(item)} ${context.wasDropped}.`;
      const hint = "An alternate needs an http(s) href, and either an hreflang or a media query.";
      context.lose({ rule: "loc-invalid", field: "alternates", value: item, message, hint });
      continue;
    }
    const hreflang = media === undefined ? normaliseCode("hreflang", language, context) : undefined;
    if (media !== undefined) alternates.push({ media, href });
    else if (hreflang !== undefined) alternates.push({ hreflang, href });
  }
  return alternates;
}

/** A page of the site is spelt as its entry would be. One elsewhere keeps its query. */
function pageUrl(value: unknown, site: Site): string | undefined {
  if (typeof value === "string" && site.isListable(value)) return value;
  const url = linkedUrl(value, site);
  return url && site.styled(site.clean(url));
}

function givenAlternates(input: Fields, loc: string, context: FieldContext): readonly unknown[] {
  const { alternates, links, alternateRefs } = input;
  // Next's own sitemap route maps codes to URLs.
  if (isFields(alternates) && isFields(alternates.languages)) {
    return Object.entries(alternates.languages).map(([hreflang, href]) => ({ hreflang, href }));
  }
  return isGiven(alternates ?? links) ? asList(alternates ?? links) : expandRefs(asList(alternateRefs), loc, context);
}

/** In next-sitemap, a ref such as `https://example.com/fr` is a language's home, to which each page's path is added. */
function expandRefs(refs: readonly unknown[], loc: string, { site }: FieldContext): unknown[] {
  const homes = refs.map((ref) => {
    const url = isFields(ref) && !ref.hrefIsAbsolute ? linkedUrl(ref.href, site) : undefined;
    if (url === undefined) return undefined;
    const home = url.endsWith("/") ? url : `${url}/`;
    const folder = home.slice(site.contains(home) ? site.base.length : originOf(home).length + 1, -1);
    return folder === "" || spellHreflang(folder) !== undefined ? home : undefined;
  });
  const ownHome = [site.base, ...homes].reduce<string>(
    (longest, home) =>
      home !== undefined && home.length > longest.length && `${loc}/`.startsWith(home) ? home : longest,
    "",
  );
  const path = loc.slice(ownHome.length);
  return refs.map((ref, index) =>
    isFields(ref) && homes[index] && path ? { ...ref, href: homes[index] + path } : ref,
  );
}
