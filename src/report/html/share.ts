import { describeShare, formatNumber } from "../../base/wording.js";
import type { Tone } from "./labels.js";
import { type Html, html } from "./markup.js";

/** The `style` of a bar that fills this share of its track. The least share still shows. */
export function barStyle(part: number, whole: number): string {
  return part === 0 ? "--fill:0px" : `--fill:max(3px,${Math.min(100, (100 * part) / whole).toFixed(1)}%)`;
}

/** One bar of several parts. It only repeats the figures beside it. */
export function stackedBar(parts: Partial<Record<Tone | "unknown", number>>): Html {
  const spans = Object.entries(parts).map(
    ([tone, count]) => count > 0 && html`<span class="${tone}" style="flex-grow:${count}"></span>`,
  );
  return html`<span class="stacked" aria-hidden="true">${spans}</span>`;
}

export interface BarRow {
  label: string;
  /** The label in plain words. */
  meaning?: string;
  count: number;
  tone: Tone;
  /** Where the report shows what was counted. */
  href?: string;
}

/** Parts of one whole, a bar for each. */
export function barTable(rows: BarRow[]): Html {
  const total = rows.reduce((sum, { count }) => sum + count, 0);
  return html`<table class="bars">${rows.map(
    ({ label, meaning, count, tone, href }) => html`<tr class="${tone}">
      <th scope="row">${href && count > 0 ? html`<a href="${href}">${label}</a>` : label}${meaning && html`<span class="caption meaning">${meaning}</span>`}</th>
      <td class="track"><span class="bar" style="${barStyle(count, total)}"></span></td>
      <td>${formatNumber(count)}</td>
      <td class="caption">${describeShare(count, total)}</td>
    </tr>`,
  )}</table>`;
}

const FIRST_ROWS = 10;

/** A table of the first rows, and one of the rest that opens on request. */
export function folded<Row>(rows: Row[], table: (rows: Row[]) => Html, name: (count: number) => string): Html {
  const rest = rows.slice(FIRST_ROWS);
  const more = rest.length > 0 && html`<details><summary>${name(rest.length)}</summary>${table(rest)}</details>`;
  return html`${table(rows.slice(0, FIRST_ROWS))}${more}`;
}
