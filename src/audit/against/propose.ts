import { likenessOf, matchMoved } from "../../moves/match.js";
import { isListed } from "../../page/visit.js";
import type { AuditedSite } from "../audited-site.js";
import type { Case } from "./judge.js";
import { matchNames, ownTitles, slugOf } from "./names.js";

/** Its page may be elsewhere. One that is there, though noindex, blocked or failing, needs no redirect. */
function isAstray({ row: { outcome, verdict }, isAtHome }: Case): boolean {
  if (outcome === "lost") return isAtHome || ["not-found", "soft-404", "not-canonical"].includes(verdict);
  return outcome === "redirect-to-home" || outcome === "redirect-broken";
}

const isRedirected = ({ row, heir }: Case): boolean => row.hops.length > 0 && heir !== undefined;

function doubt(one: Case, why: Case["doubt"]): void {
  [one.row.outcome, one.doubt, one.heir] = ["redirect-broken", why, undefined];
}

/** For an address that it does not know, WordPress redirects to any post whose slug starts the same. */
export function doubtGuesses(cases: readonly Case[]): void {
  const slugs = new Set(cases.map(({ old }) => slugOf(old.url)));
  for (const one of cases.filter(isRedirected)) {
    const [before, now] = [slugOf(one.old.url), slugOf(one.row.finalUrl)];
    if (before && now && now !== before && now.startsWith(before) && slugs.has(now)) doubt(one, "guess");
  }
}

/** Finds the page that has taken the place of each old one that leads astray: by content, and else by name. */
export function proposeTargets(cases: readonly Case[], { visits, graph }: AuditedSite): void {
  const pages = visits.filter(isListed).filter((visit) => !graph?.homes.includes(visit));
  const kept = new Set(cases.map(({ row, heir }) => row.outcome === "kept" && heir));
  const away = cases.filter((one) => isAstray(one) || isRedirected(one));
  const gone = away.flatMap(({ old: { url, page } }) => (page ? [likenessOf(url, page)] : []));
  const present = gone.length === 0 ? [] : pages;
  const byContent = matchMoved(
    gone,
    present.flatMap(({ verdict: { loc }, page }) => (page ? [likenessOf(loc, page, !kept.has(loc))] : [])),
  );
  for (const one of away) {
    const movedTo = byContent.get(one.old.url)?.url;
    if (movedTo === undefined || movedTo === one.heir) continue;
    if (one.heir !== undefined) doubt(one, "content");
    Object.assign(one.row, { movedTo, evidence: "content" });
  }

  const open = away.filter((one) => isAstray(one) && one.row.movedTo === undefined);
  if (open.length === 0) return;
  // That the page of one old URL has the name of another proves nothing.
  const taken = new Set(cases.map(({ row, heir }) => heir ?? row.movedTo));
  const oldTitle = ownTitles(cases.map(({ old }) => old.page?.title));
  const newTitle = ownTitles(pages.map(({ page }) => page?.title));
  const byName = matchNames(
    open.map(({ old: { url, page } }) => ({ url, title: oldTitle(page?.title) })),
    pages.flatMap(({ verdict: { loc }, page }) => (taken.has(loc) ? [] : [{ url: loc, title: newTitle(page?.title) }])),
  );
  for (const { old, row } of open) {
    const match = byName.get(old.url);
    Object.assign(row, match?.url === undefined ? match : { movedTo: match.url, evidence: match.evidence });
  }
}
