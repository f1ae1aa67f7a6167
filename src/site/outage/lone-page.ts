import { withoutQuery } from "../../base/address.js";
import type { Fault } from "../../findings/log.js";
import type { Visit } from "../../page/visit.js";
import type { Site } from "../../protocol/site.js";
import { FEWEST } from "./groups.js";
import { type KnownPages, setAside } from "./symptom.js";

/** The page that a made-up address leads to, if the site has next to nothing else. */
function lonePage(visits: readonly Visit[], madeUp: Visit, site: Site): Visit | undefined {
  const listed = visits.filter(({ verdict }) => verdict.loc !== undefined);
  if (listed.some(({ page }) => !page || page.long || page.shell)) return undefined;
  if (madeUp.verdict.reason !== "redirect") {
    const isAlike = ({ page }: Visit): boolean =>
      !page || (page.gist === madeUp.page?.gist && page.title === madeUp.page?.title);
    return visits.every(isAlike) ? listed[0] : undefined;
  }
  const target = listed.find(({ url }) => withoutQuery(url) === withoutQuery(madeUp.verdict.target ?? ""));
  // A login form has a few pages of its own, such as for a forgotten password.
  return listed.length <= (target?.url === site.base ? 1 : FEWEST) ? target : undefined;
}

/**
 * With nothing to compare, what stands in for a whole site looks like a site of one page. It gives itself away by being
 * short, and by answering for a made-up address too. Gives the finding and sets the visits aside, if that is so.
 */
export function judgeLonePage(visits: Visit[], madeUp: Visit, known: KnownPages, site: Site): Fault | undefined {
  const lone = lonePage(visits, madeUp, site);
  if (!lone) return undefined;
  const [title, former] = [lone.page?.title, known.near(lone.url)];
  if (former && former.facts?.title === title) return undefined;
  for (const visit of visits) setAside(visit);
  return {
    rule: "site-unavailable",
    url: lone.url,
    field: "title",
    value: title,
    message:
      "Every address leads to this short page, even a made-up one. It looks like a challenge, a login or a maintenance page.",
    hint: "Build again when the site is back, or let this crawler in. If this page is the whole site, run it once with --force.",
  };
}
