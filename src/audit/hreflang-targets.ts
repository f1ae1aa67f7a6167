import { UrlTable } from "../base/url-table.js";
import type { Fault } from "../findings/log.js";
import type { Alternate } from "../protocol/entry.js";
import type { Site } from "../protocol/site.js";
import { spellUrl, urlKey, withoutFragment } from "../protocol/url.js";
import { leadsToLanguageChooser } from "../site/language-chooser.js";
import type { AuditedSite } from "./audited-site.js";
import { judgeListed } from "./listed-page.js";
import type { Listing } from "./listing.js";

type Translation = Required<Pick<Alternate, "hreflang" | "href">>;

export function translationsIn(alternates: readonly Alternate[]): Translation[] {
  return alternates.flatMap(({ hreflang, href }) => {
    const url = spellUrl(href);
    return hreflang === undefined || url === undefined ? [] : [{ hreflang, href: withoutFragment(url) }];
  });
}

/** The translations on the site that the sitemap does not list. Those that it lists are judged as entries. */
export function unlistedTranslations(alternates: readonly Alternate[], site: Site, listing: Listing): Translation[] {
  return translationsIn(alternates).filter(({ href }) => site.contains(site.clean(href)) && !listing.has(href));
}

/** Makes the judge of where an entry's hreflang links lead. It reports each target once. */
export function hreflangTargetJudge(survey: AuditedSite, listing: Listing): (alternates: Alternate[]) => Fault[] {
  const { site, find } = survey;
  const reported = new UrlTable();
  return (alternates) =>
    unlistedTranslations(alternates, site, listing).flatMap((link): Fault[] => {
      const { hreflang, href } = link;
      if (reported.find(urlKey(href)) >= 0) return [];
      const visit = find(href);
      if (leadsToLanguageChooser(link, visit, translationsIn(alternates), site)) return [];
      const { outcome, problem } = judgeListed(href, visit, survey);
      const cause = outcome === "blocked" ? `${href} is disallowed by robots.txt.` : problem?.message;
      if (cause === undefined) return [];
      reported.add(urlKey(href));
      return [
        {
          rule: "hreflang-target",
          field: "hreflang",
          value: hreflang,
          target: href,
          message: `The "${hreflang}" translation ${cause}`,
          hint: "Search engines ignore such a link. Point it at the translation's indexable address, or remove it.",
        },
      ];
    });
}
