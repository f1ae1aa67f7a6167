import { quote } from "../base/wording.js";
import type { Fault } from "../findings/log.js";
import type { Site } from "../protocol/site.js";
import { withSingleSlashes } from "../protocol/suspect-url.js";
import { originOf } from "../protocol/url.js";
import type { ResolvedRelation } from "./relations.js";
import type { LinkResolver } from "./resolver.js";

/** Reads a canonical or alternate with a doubled slash as what its template meant, and reports the first. */
export function mendDoubledSlashes(relations: ResolvedRelation[], pageUrl: string, problems: Fault[]): void {
  let first: string | undefined;
  for (const relation of relations) {
    const { url, rel } = relation;
    if (url === undefined || withSingleSlashes(url) === url || withSingleSlashes(pageUrl) !== pageUrl) continue;
    if (!rel.includes("canonical") && originOf(url) !== originOf(pageUrl)) continue;
    relation.url = withSingleSlashes(url);
    first ??= url;
  }
  if (first === undefined) return;
  problems.push({
    rule: "loc-suspect",
    field: "href",
    value: first,
    message: `The page names ${quote(first)}, which has a doubled slash and was read without it.`,
    hint: "Search engines take it as written. In the generator's settings, drop the slash that ends the site's address.",
  });
}

/** A site's `/docs` is read as `/docs/`, since a sitemap in that folder cannot list it. That overrules a canonical. */
export function slashlessHome(relations: ResolvedRelation[], site: Site, resolver: LinkResolver): Fault[] {
  const bare = site.base.slice(0, -1);
  if (!relations.some(({ rel, href }) => rel.includes("canonical") && resolver.asset(href) === bare)) return [];
  return [
    {
      rule: "canonical-ignored",
      field: "canonical",
      value: bare,
      message: `The canonical ${bare} lies outside what a sitemap in ${site.base} may list, so the page is listed with the slash.`,
      hint: `End that canonical with a slash. If the host redirects ${site.base}, leave it out with --exclude /index.html and list ${bare} in the sitemap of ${site.origin}.`,
    },
  ];
}
