import { type Html, type HtmlValue, html } from "../html/markup.js";

export type Fact = [label: string, value: HtmlValue];

export const aside = (text: string): Html => html`<span class="caption">${text}</span>`;

export const lines = (items: HtmlValue[]): Html => html`<ol>${items.map((item) => html`<li>${item}</li>`)}</ol>`;

/** Facts without a value are left out. */
export function factList(facts: Fact[]): Html | false {
  const known = facts.filter(([, value]) => value !== undefined && value !== false && value !== "");
  const pairs = known.map(([label, value]) => html`<dt>${label}</dt><dd>${value}</dd>`);
  return pairs.length > 0 && html`<dl class="facts">${pairs}</dl>`;
}
