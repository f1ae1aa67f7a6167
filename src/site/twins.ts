import { Column } from "../base/column.js";
import { UrlTable } from "../base/url-table.js";
import type { Visit } from "../page/visit.js";
import { isListed, type ListedVisit } from "../page/visit.js";
import type { Site } from "../protocol/site.js";
import { withSingleSlashes } from "../protocol/suspect-url.js";
import { readStart } from "./files.js";
import type { LinkIndex } from "./link-index.js";

const EXTENSION = "\\.(?:[sx]?html?|php\\d?|aspx?|jsp|cfm|cgi)";
/** What a server may add to a path: a slash, an extension, or the name of a folder's default page. */
const ENDING = new RegExp(`(?:/index|(?:/index|/default)?${EXTENSION})?/?(?=$|\\?)`, "i");

/** What the addresses share that a server may answer with one page, if it ignores their case too. */
function spellingOf({ verdict }: ListedVisit, site: Site): string {
  return withSingleSlashes(verdict.loc)
    .slice(site.base.length - 1)
    .replace(ENDING, "");
}

function showSame(one: ListedVisit, other: ListedVisit, site: Site): boolean {
  if (one.file !== undefined && other.file !== undefined) return readStart(one.file).equals(readStart(other.file));
  const [page, twin] = [one.page, other.page];
  if (!page || !twin || page.title !== twin.title) return false;
  // `/v/aB` and `/v/Ab` may be two pages that differ only in what their scripts load, or in an image.
  if (spellingOf(one, site) !== spellingOf(other, site)) return !page.shell && page.fingerprint === twin.fingerprint;
  // The same HTML has another fingerprint where its relative links lead elsewhere.
  return page.fingerprint === twin.fingerprint || (page.gist === twin.gist && (!page.long || page.size === twin.size));
}

/** The groups of visits that are one page, and would be listed under several spellings. */
export function findTwins(visits: readonly Visit[], site: Site): ListedVisit[][] {
  const spellings = new UrlTable();
  /** By spelling: the place of its first visit, plus one. */
  const firsts = new Column(Uint32Array);
  const alike = new Map<number, ListedVisit[][]>();
  const listed = visits.filter((visit): visit is ListedVisit => isListed(visit) && visit.page !== undefined);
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

/** The spelling to list. Each test leaves only those that do best in it. */
function bestOf(group: ListedVisit[], site: Site, links: LinkIndex | undefined): string {
  const timesLinked = (loc: string): number => {
    const found = group.filter(({ verdict }) => verdict.loc === loc).map(({ url }) => url);
    return [...new Set([loc, ...found])].reduce((sum, url) => sum + (links?.timesLinked(url) ?? 0), 0);
  };
  const merits: ((loc: string) => number | boolean)[] = [
    (loc) => withSingleSlashes(loc) === loc,
    (loc) => group.some(({ page }) => page?.canonical === loc),
    (loc) => loc === site.base,
    timesLinked,
    (loc) => -loc.length,
  ];
  let locs = group.map(({ verdict }) => verdict.loc).sort();
  for (const merit of merits) {
    const scores = locs.map((loc) => Number(merit(loc)));
    const best = Math.max(...scores);
    locs = locs.filter((_, at) => scores[at] === best);
  }
  // Lower case sorts last.
  return locs.at(-1) ?? "";
}

/** Lists each page under one spelling: its canonical, else the one that the site links to most. */
export function leaveOutTwins(visits: readonly Visit[], site: Site, links: LinkIndex | undefined): void {
  for (const group of findTwins(visits, site)) {
    const target = bestOf(group, site, links);
    for (const visit of group as Visit[]) {
      const ownLoc = visit.verdict.loc;
      if (ownLoc === target) continue;
      visit.verdict = { reason: "duplicate", detail: `it is the same page as ${target}`, target, ownLoc };
      // They are reported for the spelling that stays.
      visit.problems = undefined;
    }
  }
}
