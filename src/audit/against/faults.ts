import { countOf, formatNumber } from "../../base/wording.js";
import type { Fault } from "../../findings/log.js";
import { describeAnswer } from "../../site/journey.js";
import type { AuditedSite } from "../audited-site.js";
import { type Case, isAlias, isWithheld } from "./judge.js";
import type { OldUrl } from "./old-url.js";

const EVIDENCE = {
  content: "Its content is now at",
  spelling: "Another spelling of its address belongs to",
  slug: "The only new page with its slug is",
  id: "The only new page with its id is",
  title: "The only new page with its title is",
};
const CHOOSE = "Redirect it permanently to the page that replaces it, or answer 410 if none does.";
const ACCEPT = "If that is the right page, redirect it there permanently. --redirects writes the rules.";
const REPAIR = "Repair the page, or redirect it to one that works.";
const LET_US_IN =
  "If the server is overloaded, set --rate. If it refuses this audit, send what lets it in with --header.";
const GUESS = "WordPress makes such a guess for a page that is missing";
const OPEN = "Let search engines index the page again, or redirect it to one that they may.";
const HINTS: Partial<Record<OldUrl["verdict"], string>> = { noindex: OPEN, blocked: OPEN, failed: REPAIR };
const HINTED = Object.keys(HINTS);

/** What is wrong with an old URL, if anything. */
export function faultOf(one: Case, survey: AuditedSite): Fault | undefined {
  const { row, end, doubt } = one;
  const { url, outcome, hops, verdict } = row;
  const way = hops.map(({ status, location }) => `(${status === 200 ? "by a refresh" : status}) to ${location}`);
  const redirects = `redirects ${way.join(", then ")}`;
  const fault = (rule: Fault["rule"], predicate: string, hint: string): Fault => ({
    rule,
    url,
    target: row.movedTo ?? (hops.length > 0 ? row.finalUrl : undefined),
    message: `${url} ${predicate}.${describeProposal(row)}`,
    hint,
  });
  const save = hasTarget(row) ? ACCEPT : CHOOSE;
  const hint = hasTarget(row) ? ACCEPT : (HINTS[verdict] ?? CHOOSE);
  switch (outcome) {
    case "lost": {
      const there = row.finalUrl === url ? "" : `would be ${row.finalUrl}, which `;
      return fault("url-lost", there + (one.isAtHome ? "now shows the home page" : describeAnswer(end, survey)), hint);
    }
    case "redirect-broken":
      if (verdict === "redirect-loop") return fault(outcome, `never stops redirecting: it ${redirects}`, save);
      if (doubt === "content") return fault(outcome, `${redirects}, which is another page`, save);
      if (!end && doubt === undefined)
        return fault(outcome, `${redirects}, a path that leads nowhere on ${survey.site.origin}`, save);
      if (doubt === undefined) return fault(outcome, `${redirects}, which ${describeAnswer(end, survey)}`, hint);
      return fault(outcome, `${redirects}, another old page whose slug starts the same. ${GUESS}`, save);
    case "redirect-to-home":
      return fault(outcome, `${redirects}, the home page`, `Search engines take that for a missing page. ${save}`);
    case "redirect-chain": {
      let rest = verdict === "not-canonical" ? `, whose canonical is ${one.heir ?? end?.page?.canonical}` : "";
      if (!end && isAlias(row.finalUrl, survey.site)) rest = `, though the site is at ${survey.site.origin}`;
      return fault(outcome, redirects + rest, "Redirect it to the last address in one step, with 301 or 308.");
    }
    case "redirect-temporary":
      return fault(outcome, redirects, "Use 301 or 308, or search engines keep showing the old address.");
    default:
      if (!isWithheld(end, survey.site)) return undefined;
      return fault("page-unreachable", `was not checked: ${row.finalUrl} ${describeAnswer(end, survey)}`, LET_US_IN);
  }
}

function describeProposal({ movedTo, evidence, candidates }: OldUrl): string {
  if (candidates) return ` No target is proposed, as more than one pair of pages fits: see ${candidates.join(" and ")}`;
  return evidence === undefined || evidence === "redirect" ? "" : ` ${EVIDENCE[evidence]} ${movedTo}`;
}

const OUTCOMES: Record<OldUrl["outcome"], string> = {
  kept: "kept",
  moved: "moved with one permanent redirect",
  gone: "declared gone (410)",
  lost: "lost",
  "redirect-temporary": "redirected temporarily",
  "redirect-chain": "redirected in a chain",
  "redirect-to-home": "redirected to the home page",
  "redirect-broken": "redirected wrongly",
  unchecked: "not checked",
};

const NEED_NOTHING: OldUrl["outcome"][] = ["kept", "moved", "gone", "unchecked"];

const hasTarget = ({ movedTo }: OldUrl): boolean => movedTo !== undefined;

/** Few findings are shown, so those that need a person come first. Those with one remedy stand together. */
export const byNeed = ({ row: a }: Case, { row: b }: Case): number =>
  Number(hasTarget(a)) - Number(hasTarget(b)) || HINTED.indexOf(a.verdict) - HINTED.indexOf(b.verdict);

/** How many old URLs had each outcome, and how many of the faulty ones a written redirect would save. */
export function describeOutcomes(rows: readonly OldUrl[]): string {
  const counts = Object.entries(OUTCOMES).flatMap(([key, words]) => {
    const { length } = rows.filter(({ outcome }) => outcome === key);
    return length > 0 ? [`${formatNumber(length)} ${words}`] : [];
  });
  const summary = `Old URLs: ${counts.join(", ")}.`;
  const faulty = rows.filter(({ outcome }) => !NEED_NOTHING.includes(outcome));
  const saved = faulty.filter(hasTarget).length;
  if (saved === 0) return summary;
  const left = faulty.length - saved;
  const rest = left > 0 ? `, and ${countOf(left, "needs", "need")} your decision` : "";
  return `${summary} Of those at fault, ${countOf(saved, "has", "have")} a proposed target${rest}.`;
}
