import type { PageVerdict } from "../../audit/pages/row.js";
import { formatNumber } from "../../base/wording.js";
import type { Harm } from "../../findings/harm.js";
import type { RuleGroup } from "../groups.js";
import { describeStake } from "../indexing-text.js";
import { type Html, html } from "./markup.js";

/** A class that sets a colour. */
export type Tone = "good" | "error" | "warning" | "info" | "neutral";

export const VERDICTS: Record<PageVerdict, string> = {
  indexable: "Indexable",
  redirect: "Redirects",
  "not-canonical": "Not canonical",
  noindex: "Noindex",
  blocked: "Blocked",
  "soft-404": "Soft 404",
  "not-found": "Not found",
  failed: "Failed",
  unchecked: "Not checked",
  excluded: "Excluded",
  unlisted: "Left out",
  pagination: "Pagination",
  "date-archives": "Date archive",
  attachments: "Attachment",
  duplicate: "Duplicate",
  mobile: "Mobile version",
  "not-a-page": "Not a page",
};

const HARMS: Record<Harm, string> = {
  3: "Can cost a whole sitemap file",
  2: "Keeps pages out of search",
  1: "Makes pages harder to find",
  0: "A detail",
};

/** Why a rule ranks where it does. */
export function describeHarm({ harm, stake }: RuleGroup): string {
  const atStake = describeStake(stake);
  return atStake === "" ? HARMS[harm] : `${HARMS[harm]} · ${atStake} at stake`;
}

export function badge(text: string, tone: Tone): Html {
  return html`<span class="badge ${tone}">${text}</span>`;
}

const SIGNS: Record<Tone, string> = { good: "✓", error: "✕", warning: "!", info: "+", neutral: "–" };

/** An answer in large letters, with a sentence below it. */
export function headline(tone: Tone, title: string, text: Html | string, sign: string = SIGNS[tone]): Html {
  return html`<div class="headline ${tone}">
    <span class="sign" aria-hidden="true">${sign}</span>
    <div><h2 tabindex="-1">${title}</h2><p>${text}</p></div>
  </div>`;
}

export function card(id: string, title: string, content: Html): Html {
  return html`<section id="${id}" class="card"><h2>${title}</h2>${content}</section>`;
}

export interface Figure {
  label: string;
  tone: Tone;
  count: number;
  meaning: string;
  /** Where the report shows what was counted. */
  href?: string;
}

export function figureOf(count: number, href?: string): Html {
  return html`<dd class="figure">${href && count > 0 ? html`<a href="${href}">${formatNumber(count)}</a>` : formatNumber(count)}</dd>`;
}

export function legend(figures: Figure[]): Html {
  return html`<dl class="legend">${figures.map(
    ({ label, tone, count, meaning, href }) =>
      html`<div class="${tone}"><dt>${label}</dt>${figureOf(count, href)}<dd class="caption">${meaning}</dd></div>`,
  )}</dl>`;
}
