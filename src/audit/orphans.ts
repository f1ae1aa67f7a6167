import { countOf } from "../base/wording.js";
import type { Fault } from "../findings/log.js";
import type { Visit } from "../page/visit.js";
import type { AuditedSite } from "./audited-site.js";
import { addressOf, type LinkGraph } from "./link-graph.js";

const HINT =
  "Link to it from a related page that can be indexed, or remove it if it is a leftover. Search engines give little weight to a page that only a sitemap names.";

/**
 * Makes the test of whether no way of indexable pages leads from the home page to an indexable page.
 * It gives undefined where the unvisited part of an endless section may hold that way.
 */
export function orphanTest({ visits, nearTrap }: AuditedSite, graph: LinkGraph): (page: Visit) => boolean | undefined {
  // With no home page, or one whose links are in its scripts, all that can be told is whether any page links to another.
  const hasHome = graph.visits.some((page) => graph.depth(page) === 1);
  const isCutOff = (page: Visit): boolean => graph.depth(page) === undefined && (hasHome || graph.inlinks(page) === 0);
  const mayBeReached = graph.reachedFrom(visits.filter((page) => nearTrap?.(page.url) && isCutOff(page)));
  return (page) => isCutOff(page) && (mayBeReached(page) ? undefined : true);
}

export function describeOrphan(url: string, page: Visit, graph: LinkGraph): Fault {
  const sources = graph.sourcesOf(page);
  // A page that people can reach explains most.
  const source = sources.find((one) => graph.depth(one) !== undefined) ?? sources[0];
  if (!source)
    return { rule: "page-orphan", message: `${url} is in the sitemap, but no page links to it.`, hint: HINT };
  const count = graph.inlinks(page);
  const from = count > 1 ? `${countOf(count, "page")}, such as ${addressOf(source)}` : addressOf(source);
  const { reason } = source.verdict;
  const why = reason && reason !== "excluded" ? `cannot be indexed (${source.verdict.detail})` : "is cut off too";
  return {
    rule: "page-orphan",
    message: `${url} is in the sitemap, but no path of indexable pages leads to it from the home page. It is linked only from ${from}, which ${why}.`,
    hint: HINT,
    pages: sources.map(addressOf),
    pageCount: count,
  };
}
