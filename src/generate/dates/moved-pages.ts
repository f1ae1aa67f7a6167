import { groupBy } from "../../base/groups.js";
import { matchMoved, type PageLikeness } from "../../moves/match.js";
import type { Outlines } from "../../site/outlines.js";
import type { History } from "../../state/next-date.js";
import type { Past, RememberedPage } from "../../state/past.js";
import type { GatheredVisit } from "../gather/gathered-pages.js";

/**
 * Tells each listed page at which addresses it was before, and gives one that has moved the history that it had there.
 * Gives those whose content is as it was, which their new address alone must not date.
 */
export function followMoves(
  histories: Map<GatheredVisit, History>,
  past: Past,
  outlines: Outlines,
): Set<GatheredVisit> {
  const claimed = groupBy(histories.keys(), (visit) => idOf(histories.get(visit)));
  const gone: RememberedPage[] = [];
  for (const old of past.pages()) {
    const [visit, rival] = claimed.get(old.id) ?? [];
    if (!visit) gone.push(old);
    else if (!rival && visit.verdict.loc !== old.url) visit.formerUrls = [old.loc];
  }
  gone.push(...past.lostPages);
  const unedited = new Set<GatheredVisit>();
  if (gone.length === 0) return unedited;

  const visits = new Map([...histories.keys()].map((visit) => [visit.verdict.loc ?? "", visit]));
  const present = [...visits].map(([url, visit]): PageLikeness => {
    const { memory, page } = visit;
    const isNew = typeof histories.get(visit) === "string";
    // The old page's fingerprint was taken under the template of its time.
    const former = isNew && page?.outline !== undefined ? past.template.contentOf(page, outlines) : undefined;
    return { url, fingerprints: known(memory?.fingerprint, former?.fingerprint), passages: page?.passages, isNew };
  });
  const matches = matchMoved(
    gone.map(({ loc, fingerprint, passages }) => ({ url: loc, fingerprints: known(fingerprint), passages })),
    present,
  );
  for (const [url, olds] of groupBy(gone, ({ loc }) => matches.get(loc)?.url)) {
    const [visit, old] = [visits.get(url ?? ""), olds[0]];
    if (!visit || !old) continue;
    visit.formerUrls = [...(visit.formerUrls ?? []), ...olds.map(({ loc }) => loc)];
    if (olds.length > 1 || typeof histories.get(visit) !== "string") continue;
    const isSame = matches.get(old.loc)?.evidence === "same-content";
    histories.set(visit, { memory: old, comparable: past.isComparable });
    if (isSame) unedited.add(visit);
  }
  return unedited;
}

const idOf = (history: History | undefined): number | undefined =>
  typeof history === "object" ? history.id : undefined;

const known = (...fingerprints: (string | undefined)[]): string[] => fingerprints.filter((one) => one !== undefined);
