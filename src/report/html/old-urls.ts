import type { OldUrl } from "../../audit/against/old-url.js";
import { groupBy } from "../../base/groups.js";
import { countOf } from "../../base/wording.js";
import { listView, menu, searchField } from "./controls.js";
import { card, type Tone } from "./labels.js";
import { viewAddress } from "./links.js";
import { type Html, html } from "./markup.js";
import { barTable } from "./share.js";

/** The worst first. `meaning` completes "This old URL". */
export const FATES: Record<OldUrl["outcome"], { label: string; tone: Tone; meaning: string }> = {
  lost: { label: "Lost", tone: "error", meaning: "no longer leads to a page that can be indexed" },
  "redirect-broken": { label: "Broken redirect", tone: "error", meaning: "redirects to no page that can be indexed" },
  "redirect-to-home": { label: "Sent to the home page", tone: "warning", meaning: "redirects to the home page" },
  "redirect-temporary": { label: "Temporary redirect", tone: "warning", meaning: "redirects, but not permanently" },
  "redirect-chain": { label: "Chain of redirects", tone: "warning", meaning: "redirects more than once" },
  unchecked: { label: "Not checked", tone: "neutral", meaning: "could not be checked" },
  gone: { label: "Removed on purpose", tone: "neutral", meaning: "answers 410, which says that it is gone for good" },
  moved: { label: "Properly redirected", tone: "good", meaning: "redirects permanently to a page that can be indexed" },
  kept: { label: "Still there", tone: "good", meaning: "still answers" },
};

function fatesOf(urls: readonly OldUrl[]): { outcome: string; count: number; label: string; tone: Tone }[] {
  const groups = groupBy<OldUrl, string>(urls, ({ outcome }) => outcome);
  return Object.entries(FATES)
    .map(([outcome, { label, tone }]) => ({ outcome, label, tone, count: groups.get(outcome)?.length ?? 0 }))
    .filter(({ count }) => count > 0);
}

export function oldUrlsCard(urls: readonly OldUrl[]): Html {
  const rows = fatesOf(urls).map(({ outcome, ...row }) => ({ ...row, href: viewAddress("old-urls", { outcome }) }));
  const caption = html`<p class="caption">The old site had ${countOf(urls.length, "URL")}. Each should still answer, or redirect to its successor.</p>`;
  return card("moves", "Where the old URLs lead now", html`${caption}${barTable(rows)}`);
}

export function oldUrlsView(urls: readonly OldUrl[]): Html {
  const choices = Object.fromEntries(fatesOf(urls).map(({ outcome, label }) => [outcome, label]));
  const controls = html`${searchField("Search by old URL")}${menu("outcome", "Outcome", { "": "Any outcome", ...choices })}`;
  return listView("old-urls", "Old URLs", controls);
}
