import { type Html, html } from "./markup.js";

// Each control's name is its key in the report's address.

export function searchField(label: string): Html {
  return html`<input name="q" type="search" placeholder="${label}" aria-label="${label}" autocomplete="off" spellcheck="false">`;
}

/** `choices` are labels by value. The empty value is the default. */
export function segments(name: string, legend: string, choices: Record<string, string>): Html {
  return html`<fieldset><legend class="unseen">${legend}</legend>${Object.entries(choices).map(
    ([value, label]) => html`<label><input type="radio" name="${name}" value="${value}">${label}</label>`,
  )}</fieldset>`;
}

export function menu(name: string, label: string, choices: Record<string, string>): Html {
  return html`<select name="${name}" aria-label="${label}">${Object.entries(choices).map(
    ([value, text]) => html`<option value="${value}">${text}</option>`,
  )}</select>`;
}

/** The frame of a view that filters a list. The script shows the controls, and says what they match. */
export function listView(id: string, title: string, controls: Html, list?: Html): Html {
  return html`<section id="${id}" class="view ${!list && "scripted"}">
    <h2 class="view-title" tabindex="-1">${title}</h2>
    <form class="filters scripted" autocomplete="off">${controls}<button class="export" type="button">Export CSV</button></form>
    <p class="matches scripted" role="status"></p>
    <div class="list">${list}</div>
  </section>`;
}
