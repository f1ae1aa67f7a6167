import type { Page } from "../page/page.js";
import { passagesIn } from "../page/passages.js";

/** What a page is known by at another address. */
export interface PageLikeness {
  url: string;
  /** Its fingerprint, in each way that it was taken. */
  fingerprints: string[];
  passages?: string;
  /** The old site did not have this address. Only such a page is taken for an edited copy of one that is gone. */
  isNew?: boolean;
}

export interface Match {
  url: string;
  evidence: "same-content" | "similar-content";
}

/** A passage on more pages belongs to the template. A post's own may also be on the lists that show it. */
const MAX_HOLDERS = 5;

export function likenessOf(url: string, { fingerprint, passages }: Partial<Page>, isNew?: boolean): PageLikeness {
  return { url, fingerprints: fingerprint === undefined ? [] : [fingerprint], passages, isNew };
}

/** Where each page that is gone now sits, by its old URL. One with no candidate, or with two, is left out. */
export function matchMoved(gone: readonly PageLikeness[], present: readonly PageLikeness[]): Map<string, Match> {
  const byFingerprint = holdersOf(gone, present, (page) => page.fingerprints);
  const passagesOf = (page: PageLikeness): string[] => passagesIn(page.passages);
  const [before, now] = [holdersOf(gone, gone, passagesOf), holdersOf(gone, present, passagesOf)];
  const isOwn = (passage: string): boolean =>
    Math.max(before.get(passage)?.length ?? 0, now.get(passage)?.length ?? 0) <= MAX_HOLDERS;

  function resembles(old: PageLikeness, page: PageLikeness): boolean {
    const [had, has] = [passagesOf(old).filter(isOwn), passagesOf(page).filter(isOwn)];
    const shared = had.filter((passage) => has.includes(passage)).length;
    return old.passages === page.passages || (shared >= 2 && shared * 2 >= Math.max(had.length, has.length));
  }

  const matches = new Map<string, Match>();
  const similar = new Map<PageLikeness, PageLikeness[]>();
  for (const old of gone) {
    const [same, twin] = new Set(old.fingerprints.flatMap((fingerprint) => byFingerprint.get(fingerprint) ?? []));
    if (same && !twin) matches.set(old.url, { url: same.url, evidence: "same-content" });
    if (same) continue;
    const sharers = new Set(passagesOf(old).flatMap((passage) => (isOwn(passage) && now.get(passage)) || []));
    const [page, rival] = [...sharers].filter((other) => other.isNew && resembles(old, other));
    if (page && !rival) similar.set(page, [...(similar.get(page) ?? []), old]);
  }
  // A page that is one old page exactly is not another's edited copy, and of two that it resembles neither is chosen.
  const taken = new Set([...matches.values()].map(({ url }) => url));
  for (const [{ url }, [old, rival]] of similar) {
    if (old && !rival && !taken.has(url)) matches.set(old.url, { url, evidence: "similar-content" });
  }
  return matches;
}

/** For each key of the `wanted` pages: the first few of `pages` that have it. That bound keeps the matching linear. */
function holdersOf(
  wanted: readonly PageLikeness[],
  pages: readonly PageLikeness[],
  keysOf: (page: PageLikeness) => string[],
): Map<string, PageLikeness[]> {
  const holders = new Map<string, PageLikeness[]>(wanted.flatMap(keysOf).map((key) => [key, []]));
  for (const page of pages) {
    for (const key of keysOf(page)) {
      const found = holders.get(key);
      if (found && found.length <= MAX_HOLDERS && found.at(-1) !== page) found.push(page);
    }
  }
  return holders;
}
