import type { FragmentSign } from "../page/page.js";
import type { Visit } from "../page/visit.js";
import type { Site } from "../protocol/site.js";
import type { LinkIndex } from "./link-index.js";

const SIGNS: Record<FragmentSign, string> = {
  route: "it is the template of a route",
  template: "it is a template",
  fallback: "it is an app's fallback",
  shell: "it is an empty shell without a title",
  bare: "it has no doctype, html, head, body or title",
};

/** The visits that could be listed and may be no whole pages. An app whose home page is a shell has its links in its scripts. */
export function doubtfulPages(visits: readonly Visit[], site: Site): Visit[] {
  const isApp = visits.some(({ page, verdict }) => verdict.loc === site.base && page?.shell);
  return visits.filter(
    ({ page, verdict }) =>
      page?.doubt && (verdict.loc ?? verdict.ownLoc) !== undefined && !(isApp && page.doubt === "shell"),
  );
}

/** Leaves out what does not look like a whole page, unless some page links to it or the crawl began there. */
export function leaveOutFragments(visits: readonly Visit[], site: Site, links: LinkIndex, start?: string): void {
  for (const visit of doubtfulPages(visits, site)) {
    const { url, page, verdict } = visit;
    const doubt = page?.doubt;
    if (!doubt || verdict.loc === undefined || verdict.loc === start || links.linkedFrom(url) !== undefined) continue;
    visit.verdict = { reason: "fragment", detail: `${SIGNS[doubt]}, and no page links to it`, ownLoc: verdict.loc };
  }
}
