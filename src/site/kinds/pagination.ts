import { groupBy } from "../../base/groups.js";
import type { Site } from "../../protocol/site.js";

/** A page that could be listed. */
export interface TitledPage {
  loc: string;
  title: string | undefined;
}

/** "Page" in the languages in which generators write it into addresses and titles. */
const PAGE =
  "page|pagina|página|seite|strona|strana|stranica|sayfa|sida|side|sivu|oldal|halaman|trang|страница|сторінка|σελίδα|صفحة";
/** `/page/2/` and `/page:2`. */
const NAMED_IN_PATH = new RegExp(`/(?:${PAGE})[/:](\\d+)$`, "i");
/** `?page=2`, `?paged=2`, `?query-3-page=2`, `?product_page=2`, `?page[number]=2` and `?offset=20`. */
const NAMED_IN_QUERY =
  /^(?:(?:[\w-]+[-_])?page(?:d|[-_]?(?:no|num|number)|%5Bnumber%5D)?|pg|(?:limit)?start|offset)=(\d+)$/i;
/** `/blog/2/`, `/page2/`, `/index2.html` and `/tag/clay2.html`, which look like any numbered page. */
const BARE = new RegExp(`(?:/(?:(?:${PAGE}|index)[_-]?)?)?(?<!\\d)(\\d{1,4})$`, "i");
const NUMBERED_TITLE = new RegExp(`(?:${PAGE})\\s*#|#\\s*(?:ページ|页|頁|페이지)`, "i");

interface Position {
  /** The page key of the series' first page. */
  first: string;
  number: number;
  /** Whether the address calls the number a page's. */
  isNamed: boolean;
}

type Member = TitledPage & Position;

function positionOf(loc: string, site: Site): Position | undefined {
  const [path = "", query] = site.below(site.pageKey(loc)).split("?");
  const parameters = query?.split("&") ?? [];
  const keyOf = (folder: string, rest: string[]): string =>
    site.pageKey(`${site.base}${folder.slice(1)}${rest.length > 0 ? `?${rest.join("&")}` : ""}`);
  for (const parameter of parameters) {
    const number = NAMED_IN_QUERY.exec(parameter)?.[1];
    const others = parameters.filter((other) => other !== parameter);
    if (number !== undefined) return { first: keyOf(path, others), number: Number(number), isNamed: true };
  }
  const named = NAMED_IN_PATH.exec(path);
  const found = named ?? BARE.exec(path);
  if (!found) return undefined;
  return { first: keyOf(path.slice(0, found.index), parameters), number: Number(found[1]), isNamed: named !== null };
}

/** What the titles of a series share. */
function shapeOf(title: string | undefined): string {
  return title?.replace(/\d+/g, "#") ?? "";
}

/**
 * The pages that continue another. The address alone cannot tell, as `/page/12` may be the page with that id and
 * `/comics/2/` the second comic: the titles must show a series too.
 */
export function laterPages(pages: readonly TitledPage[], site: Site): string[] {
  const placed = pages.flatMap((page) => {
    const position = /\d/.test(site.below(page.loc)) ? positionOf(page.loc, site) : undefined;
    return position ? { ...page, ...position } : [];
  });
  const series = groupBy(placed, ({ first }) => first);
  if (series.size === 0) return [];
  const titles = new Map(pages.map(({ loc, title }) => [site.pageKey(loc), title]));
  return [...series].flatMap(([first, members]) => {
    const named = members.filter(({ isNamed }) => isNamed);
    const later = named.length > 0 ? amongNamed(named, titles.get(first)) : amongBare(members, titles.get(first));
    return later.map(({ loc }) => loc);
  });
}

function amongNamed(members: Member[], firstTitle: string | undefined): Member[] {
  const isPlain = ({ title }: Member): boolean =>
    shapeOf(title) === shapeOf(firstTitle) || NUMBERED_TITLE.test(shapeOf(title));
  const others = members.filter((member) => !isPlain(member));
  const areAlike = new Set(others.map(({ title }) => shapeOf(title))).size === 1;
  return areAlike && members.some(({ number }) => number <= 2) ? members : members.filter(isPlain);
}

/** The first page stands in for number 1, and the numbers go on from 2 without a gap. */
function amongBare(members: Member[], firstTitle: string | undefined): Member[] {
  const isGapless = members.every(({ number }) => number >= 2 && number <= members.length + 1);
  if (firstTitle === undefined || !isGapless) return [];
  return members.filter(({ title }) => title === firstTitle || NUMBERED_TITLE.test(shapeOf(title)));
}
