import { UrlTable } from "../../base/url-table.js";
import { likenessOf, matchMoved } from "../../moves/match.js";
import { isListed, type ListedVisit } from "../../page/visit.js";
import type { AuditedSite } from "../audited-site.js";
import type { Case } from "./judge.js";
import { KeyedGroups } from "./keyed-groups.js";
import { matchNames, ownTitles, slugOf, spellingKey } from "./names.js";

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
  if (!cases.some(isRedirected)) return;
  const slugs = new UrlTable();
  for (const { old } of cases) slugs.add(slugOf(old.url) ?? "");
  for (const one of cases.filter(isRedirected)) {
    const [before, now] = [slugOf(one.old.url), slugOf(one.row.finalUrl)];
    if (before && now && now !== before && now.startsWith(before) && slugs.find(now) >= 0) doubt(one, "guess");
  }
}

/** Finds the page that has taken the place of each old one that leads astray. The surest evidence is tried first. */
export function proposeTargets(cases: readonly Case[], { visits, graph }: AuditedSite): void {
  const pages = visits.filter(isListed).filter((visit) => !graph?.homes.includes(visit));
  proposeByContent(cases, pages);
  proposeBySpelling(cases);
  proposeByName(cases, pages);
}

const lacksTarget = (one: Case): boolean => isAstray(one) && one.row.movedTo === undefined;
const targetOf = ({ row, heir }: Case): string | undefined => heir ?? row.movedTo;
const spellingOf = ({ old }: Case): string => spellingKey(old.url);
const openBySpelling = (cases: readonly Case[]): KeyedGroups<Case> =>
  new KeyedGroups(cases.filter(lacksTarget), spellingOf);

function proposeByContent(cases: readonly Case[], pages: readonly ListedVisit[]): void {
  const away = cases.filter((one) => one.old.page && (isAstray(one) || isRedirected(one)));
  if (away.length === 0) return;
  const kept = new Set(cases.map(({ row, heir }) => row.outcome === "kept" && heir));
  const matches = matchMoved(
    away.flatMap(({ old: { url, page } }) => (page ? [likenessOf(url, page)] : [])),
    pages.flatMap(({ verdict: { loc }, page }) => (page ? [likenessOf(loc, page, !kept.has(loc))] : [])),
  );
  for (const one of away) {
    const movedTo = matches.get(one.old.url)?.url;
    if (movedTo === undefined || movedTo === one.heir) continue;
    if (one.heir !== undefined) doubt(one, "content");
    Object.assign(one.row, { movedTo, evidence: "content" });
  }
}

function proposeBySpelling(cases: readonly Case[]): void {
  const settled = cases.filter((one) => targetOf(one) !== undefined);
  for (const [open, twins] of openBySpelling(cases).meet(settled, spellingOf)) {
    const [movedTo, ...others] = new Set(twins.map(targetOf));
    if (others.length === 0) for (const { row } of open) Object.assign(row, { movedTo, evidence: "spelling" });
  }
}

function proposeByName(cases: readonly Case[], pages: readonly ListedVisit[]): void {
  // Two spellings of one address are no rivals for its page.
  const { groups } = openBySpelling(cases);
  if (groups.length === 0) return;
  // That the page of one old URL has the name of another proves nothing.
  const taken = new Set(cases.map(targetOf));
  const oldTitle = ownTitles(cases.map(({ old }) => old.page?.title));
  const newTitle = ownTitles(pages.map(({ page }) => page?.title));
  const matches = matchNames(
    groups.flatMap(([one]) => (one?.old.page ? { url: one.old.url, title: one.old.page.title } : (one?.old ?? []))),
    pages.flatMap(({ verdict: { loc }, page }) => (taken.has(loc) ? [] : [{ url: loc, title: page?.title }])),
    oldTitle,
    newTitle,
  );
  for (const group of groups) {
    const match = matches.get(group[0]?.old.url ?? "");
    const proposal = match?.url === undefined ? match : { movedTo: match.url, evidence: match.evidence };
    for (const { row } of group) Object.assign(row, proposal);
  }
}
