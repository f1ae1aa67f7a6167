import type { Page } from "../page/page.js";
import type { EntryInput } from "../protocol/entry.js";
import { spellHreflang } from "../protocol/language.js";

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
