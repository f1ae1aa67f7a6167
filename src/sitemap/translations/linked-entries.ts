import type { Log } from "../../findings/log.js";
import type { GroupedEntry } from "../../protocol/entry.js";
import type { Site } from "../../protocol/site.js";
import { urlKey } from "../../protocol/url.js";
import { grouper, settledKey } from "../files/groups.js";
import type { LayoutOptions } from "../files/layout.js";
import { ENTRY_END, entryXml, mobileLinks } from "../xml/entry-xml.js";
import type { LanguageOptions } from "./language-folders.js";
import { Translations } from "./translations.js";

export interface LinkedEntry {
  /** Its hreflang links, which all its translations share. */
  links: string;
  group: string;
  xml(): string;
}

/** An entry, with the URL under which it was given if a transform has moved it. */
export type MovedEntry = GroupedEntry & { givenAs?: string };

/** The URLs of the site that an entry names as its translations. */
export function namedTranslations(site: Site, { alternates = [] }: GroupedEntry): string[] {
  return alternates
    .filter(({ hreflang, href }) => hreflang !== undefined && site.contains(href))
    .map(({ href }) => href);
}

/**
 * Pairs and groups a few entries of a larger sitemap, among which all their translations must be.
 * A link to another URL of the site is dropped.
 */
export function linkEntries(
  site: Site,
  entries: readonly MovedEntry[],
  options: LanguageOptions & LayoutOptions,
  log: Log,
): LinkedEntry[] {
  const translations = new Translations(site, options, log);
  const groupOf = grouper(site, options.splitBy);
  const groups = entries.map((entry, id) => {
    const place = translations.folders?.place(entry.loc);
    translations.add(entry, place, id);
    if (entry.givenAs !== undefined) translations.rename(entry.givenAs, entry.loc);
    for (const url of namedTranslations(site, entry)) translations.dropLinksTo(url);
    return settledKey(groupOf(entry, place), options.unprefixed?.code);
  });
  const ids = new Map(entries.map(({ loc }, id) => [urlKey(loc), id]));
  translations.close((url) => ids.get(urlKey(url)) ?? -1);
  translations.complete();
  return entries.map((entry, id) => {
    const links = translations.xmlOf(id);
    const xml = (): string => entryXml(entry, mobileLinks(entry)).slice(0, -ENTRY_END.length) + links + ENTRY_END;
    return { links, group: groups[id] ?? "", xml };
  });
}
