import { decodePath, withoutQuery } from "../../base/address.js";
import { spellHreflang } from "../../protocol/language.js";
import { originOf } from "../../protocol/url.js";
import { KeyedGroups } from "./keyed-groups.js";

/** What a page is called. */
export interface Named {
  url: string;
  title?: string;
}

type Clue = "slug" | "id" | "title";

export type NameMatch =
  | { url: string; evidence: Clue; candidates?: undefined }
  /** These fit equally well. */
  | { url?: undefined; candidates: string[] };

/** Beyond this many pairs, a name is too common to tell anything. The bound keeps the matching linear. */
const MAX_PAIRS = 2500;
const MAX_CANDIDATES = 5;
const DATE = /^(?:19|20)\d\d(?:[01]\d(?:[0-3]\d)?)?$/;
const TITLE_PARTS = / [-–—|·•»«:/]+ /;

/** In lower case, without accents, and with hyphens between its words. */
function plain(text: string): string {
  const folded = text.normalize("NFKD").replace(/[\u0300-\u036f'’]/g, "");
  return (folded.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join("-");
}

function barePathOf(url: string): string {
  return withoutQuery(url)
    .slice(originOf(url).length)
    .replace(/(?:\/index)?\.(?:[sx]?html?|php|aspx?|jsp|cfm)$|\/$/i, "");
}

function segmentsOf(url: string): string[] {
  return barePathOf(url)
    .split("/")
    .flatMap((segment) => plain(decodePath(segment)) || []);
}

/** The same for addresses that differ only in host, case, file ending or last slash, as those of an export often do. */
export function spellingKey(url: string): string {
  return decodePath(barePathOf(url)).toLowerCase() + url.slice(withoutQuery(url).length);
}

/** The last part of a path, without a date before it. The number of a page or a month is none without what precedes it. */
export function slugOf(url: string): string | undefined {
  if (url.includes("?")) return undefined;
  const segments = segmentsOf(url);
  const last = segments.findLastIndex((segment) => !/^(?:\d\d?|page)$/.test(segment));
  const slug = segments.slice(Math.max(last, 0)).join("/");
  return /^\d+$/.test(slug) && !DATE.test(slug) ? undefined : slug.replace(/^\d{4}-\d\d-\d\d-/, "") || undefined;
}

/** A number or code that names one thing: not a date, a page's number, or the 100 of `top-100`. */
function idOf(url: string): string | undefined {
  const parameter = /[?&](?:p|sku|\w*id)=([\w-]+)(?=&|$)/i.exec(url)?.[1];
  if (url.includes("?")) return parameter?.toLowerCase();
  const [parent = "", last = ""] = ["", "", ...segmentsOf(url)].slice(-2);
  if (parent === "page") return undefined;
  const code = /(?:^|-)([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|(?=[a-f]*\d)[\da-f]{10,})$/.exec(last)?.[1];
  const numbers = [
    /^\d+$/.test(last) && (last.length > 2 || /\D/.test(parent)) ? last : undefined,
    /^\d{3,}$/.test(parent) ? parent : undefined,
    ...(/^(\d{4,})-|-[a-z]?(\d{4,})$/.exec(last)?.slice(1) ?? []),
  ];
  return code ?? numbers.find((number) => number !== undefined && !DATE.test(number));
}

/** Makes the function that gives a page's title without the site's name, which most titles start or end with. */
export function ownTitles(titles: readonly (string | undefined)[]): KeyOf {
  const counts = new Map<string, number>();
  const sample = titles.filter((title) => title !== undefined).slice(0, 1000);
  for (const title of sample) {
    for (const part of new Set(title.split(TITLE_PARTS))) counts.set(part, (counts.get(part) ?? 0) + 1);
  }
  const isOwn = (part: string): boolean => (counts.get(part) ?? 0) <= Math.max(sample.length / 2, 1);
  return ({ title }) => plain(title?.split(TITLE_PARTS).filter(isOwn).join(" ") ?? "") || undefined;
}

type KeyOf = (page: Named) => string | undefined;
const slug: KeyOf = ({ url }) => slugOf(url);
const id: KeyOf = ({ url }) => idOf(url);

/** The surest first. A slug is mostly made from the title, which may have stayed when the slug was changed. */
const cluesFor = (oldTitle: KeyOf, newTitle: KeyOf): [Clue, KeyOf, KeyOf][] => [
  ["slug", slug, slug],
  ["id", id, id],
  ["title", oldTitle, newTitle],
  ["title", slug, newTitle],
];

/** Which of the new pages has the name of each that is gone, by its old URL. */
export function matchNames(
  gone: readonly Named[],
  fresh: readonly Named[],
  oldTitle: KeyOf,
  newTitle: KeyOf,
): Map<string, NameMatch> {
  const matches = new Map<string, NameMatch>();
  const taken = new Set<Named>();
  for (const [evidence, oldKey, newKey] of cluesFor(oldTitle, newTitle)) {
    const open = gone.filter(({ url }) => matches.get(url)?.url === undefined);
    const free = fresh.filter((page) => !taken.has(page));
    for (const [olds, pages] of new KeyedGroups(open, oldKey).meet(free, newKey)) {
      if (olds.length * pages.length > MAX_PAIRS) continue;
      for (const [old, best] of pairUp(olds, pages)) {
        const [page] = best.pages;
        if (page && best.isSure) {
          matches.set(old.url, { url: page.url, evidence });
          taken.add(page);
        } else if (page && !matches.has(old.url)) {
          matches.set(old.url, { candidates: best.pages.slice(0, MAX_CANDIDATES).map(({ url }) => url) });
        }
      }
    }
  }
  return matches;
}

/** For each old page, those whose paths have most in common with its own. It is sure of one that no other fits as well. */
function pairUp(olds: Named[], pages: Named[]): [Named, { pages: Named[]; isSure: boolean }][] {
  const paths = pages.map(({ url }) => segmentsOf(url));
  const scores = olds.map(({ url }) => segmentsOf(url)).map((own) => paths.map((path) => kinship(own, path)));
  return olds.map((old, row) => {
    const own = scores[row] ?? [];
    const top = Math.max(0, ...own);
    const best = pages.filter((_, column) => own[column] === top);
    const column = own.indexOf(top);
    const isSure = best.length === 1 && scores.every((other) => other === own || (other[column] ?? 0) < top);
    return [old, { pages: best, isSure }];
  });
}

/** How many parts two paths share. Negative for those of two languages. */
function kinship(a: string[], b: string[]): number {
  const [one, other] = [a, b].map(([first = "", ...rest]) => rest.length > 0 && spellHreflang(first));
  if (one && other && one.slice(0, 2) !== other.slice(0, 2)) return -1;
  return a.filter((segment) => b.includes(segment)).length;
}
