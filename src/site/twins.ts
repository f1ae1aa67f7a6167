import { Column } from "../base/column.js";
import { UrlTable } from "../base/url-table.js";
import type { Visit } from "../page/visit.js";
import type { Site } from "../protocol/site.js";
import { withSingleSlashes } from "../protocol/suspect-url.js";
import { readStart } from "./files.js";
import type { LinkIndex } from "./link-index.js";

const EXTENSION = "\\.(?:[sx]?html?|php\\d?|aspx?|jsp|cfm|cgi)";
/** What a server may add to a path: a slash, an extension, or the name of a folder's default page. */
const ENDING = new RegExp(`(?:/(?:index|default)(?:${EXTENSION})?|${EXTENSION})?/?(?=$|\\?)`, "i");

type Listed = Visit & { verdict: { loc: string } };

/** What the addresses share that a server may answer with one page, if it ignores their case too. */
function spellingOf({ verdict }: Listed, site: Site): string {
  return withSingleSlashes(verdict.loc)
    .slice(site.base.length - 1)
    .replace(ENDING, "");
}

function showSame(one: Listed, other: Listed, site: Site): boolean {
  if (one.file !== undefined && other.file !== undefined) return readStart(one.file).equals(readStart(other.file));
  const [page, twin] = [one.page, other.page];
  if (!page || !twin || page.title !== twin.title) return false;
  // The gist is the same wherever relative links lead. But `/v/aB` and `/v/Ab` may be two pages with one gist.
  if (spellingOf(one, site) === spellingOf(other, site)) return page.gist === twin.gist;
  return !page.shell && page.fingerprint === twin.fingerprint;
}

/** The groups of visits that are one page, and would be listed under several spellings. */
export function findTwins(visits: readonly Visit[], site: Site): Listed[][] {
  const spellings = new UrlTable();
  /** By spelling: the place of its first visit, plus one. */
  const firsts = new Column(Uint32Array);
  const alike = new Map<number, Listed[][]>();
  const listed = visits.filter((visit): visit is Listed => visit.verdict.loc !== undefined && visit.page !== undefined);
  for (const [index, visit] of listed.entries()) {
    const id = spellings.add(spellingOf(visit, site).toLowerCase());
    const first = listed[firsts.get(id) - 1];
    if (!first) {
      firsts.set(id, index + 1);
      continue;
    }
    const groups = alike.get(id) ?? [[first]];
    alike.set(id, groups);
    const group = groups.find(([model]) => model && showSame(model, visit, site));
    if (group) group.push(visit);
    else groups.push([visit]);
  }
  return [...alike.values()].flat().filter((group) => new Set(group.map(({ verdict }) => verdict.loc)).size > 1);
}

/** Lists each page under one spelling: its canonical, else the one that the site links to most. */
export function leaveOutTwins(visits: readonly Visit[], site: Site, links: LinkIndex | undefined): void {
  for (const group of findTwins(visits, site)) {
    const merits = (visit: Listed): number[] => {
      const { loc } = visit.verdict;
      // A file's links, or a crawl's, may use the address at which it was found or the one that is listed.
      const found = group.filter(({ verdict }) => verdict.loc === loc).map(({ url }) => url);
      const linked = [...new Set([loc, ...found])].reduce((sum, url) => sum + (links?.timesLinked(url) ?? 0), 0);
      return [
        withSingleSlashes(loc) === loc,
        loc === visit.page?.canonical,
        loc === site.base,
        linked,
        -loc.length,
      ].map(Number);
    };
    const byMerit = (a: Listed, b: Listed): number => {
      const theirs = merits(a);
      return (
        merits(b)
          .map((merit, at) => merit - (theirs[at] ?? 0))
          .find(Boolean) ?? (a.verdict.loc < b.verdict.loc ? 1 : -1)
      );
    };
    const target = group.reduce((best, visit) => (byMerit(best, visit) > 0 ? visit : best)).verdict.loc;
    for (const visit of group as Visit[]) {
      if (visit.verdict.loc === target) continue;
      visit.verdict = {
        reason: "duplicate",
        detail: `it is the same page as ${target}`,
        target,
        ownLoc: visit.verdict.loc,
      };
      // They are reported for the spelling that stays.
      visit.problems = undefined;
    }
  }
}
