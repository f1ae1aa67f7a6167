import { compact, extended } from "../../base/json.js";
import type { BuildOptions } from "../../options/build.js";
import type { Page } from "../../page/page.js";
import type { EntryInput, GroupedEntry } from "../../protocol/entry.js";
import { spellHreflang } from "../../protocol/language.js";
import type { RowDetails } from "../../state/state-format.js";
import type { GatheredVisit } from "./gathered-pages.js";

/** What a page contributes to its entry, besides its date. `publication` is the name given with `--news`. */
export function pageEntry(loc: string, page: Page | undefined, publication?: string): EntryInput {
  if (!page) return { loc };
  const { alternates, images, videos, article } = page;
  const language = alternates.find((link) => link.href === loc && link.hreflang !== "x-default")?.hreflang ?? page.lang;
  return {
    loc,
    alternates,
    images,
    videos,
    news:
      publication !== undefined && article ? { publication: { name: publication, language }, ...article } : undefined,
    // Only a fallback for pairing, so a code that is no hreflang is not worth a warning.
    lang: spellHreflang(page.lang ?? ""),
  };
}

/** A list's fields win over the page's, and those over an old sitemap's. Media that the page has lost stay lost. */
export function mergedEntry(
  own: GroupedEntry,
  { listed, seed, lastmod }: GatheredVisit,
  options: BuildOptions,
): GroupedEntry {
  const old = seed && {
    ...seed,
    lastmod: undefined,
    ...(options.images && { images: undefined }),
    ...(options.videos && { videos: undefined }),
  };
  return Object.assign(compact(old ?? {}), compact(extended(own, { lastmod })), compact(listed ?? {}), {
    loc: own.loc,
  });
}

/** What the state keeps of a listed page. */
export function pageDetails(
  { loc }: GroupedEntry,
  { verdict, page, folder, memory, held, seeded }: GatheredVisit,
): RowDetails {
  const details: RowDetails = { page: verdict.loc === loc || verdict.loc, ...memory, held };
  if (folder !== undefined || !page) return details;
  const some = <T>(items: T[] | undefined): T[] | undefined => (items?.length ? items : undefined);
  const { title, lang, article, long } = page;
  const facts = {
    title,
    ...(long ? { long } : { gist: page.gist }),
    lang,
    article,
    alternates: some(page.alternates),
    images: some(page.images),
    videos: some(page.videos),
  };
  return extended(details, { facts, seeded });
}
