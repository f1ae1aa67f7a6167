import { decodePath } from "../../base/address.js";
import { groupBy } from "../../base/groups.js";
import type { Site } from "../../protocol/site.js";
import { barePath } from "../../protocol/url-style.js";
import type { PlacedLink } from "./languages.js";

export interface Item {
  loc: string;
  label: string;
  /** It is the page of the section itself. These come first. */
  isFront: boolean;
  /** Its path, if another item of the section has the same label. */
  path?: string;
}

export interface Section {
  /** Absent for the pages that are in no section. */
  heading?: string;
  items: Item[];
}

const SEPARATOR = String.raw`(?:\s+(?:[-|–—·•»«/~]|::)\s+|\s*｜\s*)`;
const ENDING = new RegExp(`(?<=\\S)${SEPARATOR}(?:(?!${SEPARATOR}).)+$`);
const BEGINNING = new RegExp(`^.+?${SEPARATOR}(?=\\S)`);
const MAX_TITLE = 200;

/** Takes off what most titles start or end with, which is the site's name. */
function withoutSiteName(titles: string[]): string[] {
  return [ENDING, BEGINNING].reduce((rest, pattern) => {
    const parts = groupBy(rest.filter(Boolean), (title) => pattern.exec(title)?.[0]);
    const total = rest.filter(Boolean).length;
    const [name] = [...parts].find(([part, { length }]) => part && length >= 3 && length * 2 > total) ?? [];
    return name ? rest.map((title) => title.replace(pattern, (part) => (part === name ? "" : part))) : rest;
  }, titles);
}

/** How many folders are shared by all but the home page, as `/docs/` may be. They make no section. */
function sharedDepth(paths: string[][]): number {
  for (let depth = 0; ; depth++) {
    const deeper = paths.filter(({ length }) => length > depth);
    const isShared = deeper.length > 1 && deeper.every((path) => path[depth] === deeper[0]?.[depth]);
    if (!isShared) return depth;
  }
}

function spokenName(folder: string, language: string): string {
  return decodePath(folder)
    .replace(/(?<=\p{L})[-_](?=\p{L})/gu, " ")
    .replace(/^\p{Script=Latin}/u, (first) => first.toLocaleUpperCase(language));
}

/** One language's pages: those in no section, and then each folder that holds several. All are sorted by title. */
export function sectionsOf(links: readonly PlacedLink[], site: Site, language = "en"): Section[] {
  const { compare } = new Intl.Collator([language, "en"], { numeric: true });
  const pathOf = (loc: string): string => decodePath(site.below(loc));
  const titles = withoutSiteName(links.map(({ title = "" }) => title.trim().replace(/\s+/g, " ").slice(0, MAX_TITLE)));
  const pages = links.map(({ loc, rest }, index) => ({
    loc,
    title: titles[index],
    label: titles[index] || pathOf(loc),
    folders: barePath(rest).split("/").filter(Boolean),
  }));
  const depth = sharedDepth(pages.map(({ folders }) => folders));
  const inFolder = groupBy(pages, ({ folders }) => folders[depth]);
  const hasSection = (folder: string | undefined): boolean =>
    (inFolder.get(folder)?.length ?? 0) > 1 &&
    inFolder.get(folder)?.some((page) => page.folders.length > depth + 1) === true;
  const named = new Set([...inFolder.keys()].filter(hasSection));

  const sections = [...groupBy(pages, ({ folders }) => (named.has(folders[depth]) ? folders[depth] : undefined))].map(
    ([folder, group]) => {
      const level = folder === undefined ? depth : depth + 1;
      const isFront = ({ folders }: (typeof group)[number]): number => Number(folders.length <= level);
      group.sort((a, b) => isFront(b) - isFront(a) || compare(a.label, b.label) || (a.loc < b.loc ? -1 : 1));
      const alike = groupBy(group, ({ label }) => label);
      const items = group.map(({ loc, label, folders }) => ({
        loc,
        label,
        isFront: folders.length <= level,
        path: alike.get(label)?.length === 1 ? undefined : pathOf(loc),
      }));
      return { folder, title: group.find(isFront)?.title, items };
    },
  );
  const byTitle = groupBy(sections, ({ title }) => title);
  return sections
    .map(({ folder, title, items }): Section => {
      const heading = folder && (title && byTitle.get(title)?.length === 1 ? title : spokenName(folder, language));
      return { heading, items };
    })
    .sort((a, b) => compare(a.heading ?? "", b.heading ?? ""));
}
