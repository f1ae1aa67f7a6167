import { viewAddress } from "../html/links.js";
import { type Html, html } from "../html/markup.js";
import { isAddress } from "./address.js";
import { draw, find, onClick } from "./dom.js";
import type { Adjust, Settings } from "./route.js";

/** The controls above a list, and the line that says what they let through. */
export class Filters {
  readonly #view: HTMLElement;
  readonly #controls: (HTMLInputElement | HTMLSelectElement)[];
  readonly #export: HTMLButtonElement;
  readonly #site: string | undefined;

  constructor(view: HTMLElement, site: string | undefined, adjust: Adjust, csv: () => Download) {
    const form = find("form", HTMLFormElement, view);
    this.#view = view;
    this.#site = site;
    this.#controls = [...form.querySelectorAll<HTMLInputElement | HTMLSelectElement>("input, select")];
    this.#export = find(".export", HTMLButtonElement, form);
    for (const control of this.#controls) {
      control.addEventListener("input", () =>
        adjust({ [control.name]: control.value, page: "" }, control.name === "q"),
      );
    }
    this.#export.addEventListener("click", () => download(csv()));
    onClick(view, ".widen", ({ dataset }) => adjust({ q: dataset.query }));
  }

  /** Sets the controls, and names the filters beside the count, since paper shows no control. */
  show(settings: Settings, { count, tally, other, caveat }: Outcome): void {
    const active = this.#controls.flatMap((control) => this.#set(control, settings[control.name] ?? "") ?? []);
    if (other) active.unshift(other);
    const query = settings.q?.trim() ?? "";
    const isExact = isAddress(query, this.#site) && !query.endsWith("*");
    const offers = [
      isExact && html`<button type="button" class="widen" data-query="${query}*">Include what lies below it</button>`,
      isExact && this.#site && html`<a href="${viewAddress("lookup", { url: query })}">Look up this address</a>`,
      html`<a href="#${this.#view.id}">Clear the filter</a>`,
    ];
    const filtered = html` <span>Filtered by: ${active.join(", ")}.</span> <span class="offers">${offers}</span>`;
    const line = html`<strong>${tally}.</strong>${active.length > 0 && filtered} ${caveat && html`<span class="caveat">${caveat}</span>`}`;
    draw(find(".matches", HTMLElement, this.#view), line);
    this.#export.disabled = count === 0;
    this.#export.textContent = caveat ? "Export partial CSV" : "Export CSV";
  }

  /** Gives the filter in words, if the control holds one. */
  #set(control: HTMLInputElement | HTMLSelectElement, value: string): string | undefined {
    if (control instanceof HTMLInputElement && control.type === "radio") {
      control.checked = control.value === value;
      return control.checked && value !== "" ? (control.parentElement?.textContent ?? value) : undefined;
    }
    // Setting the same text again would move the caret.
    if (control.value !== value) control.value = value;
    if (value.trim() === "") return undefined;
    return control instanceof HTMLSelectElement ? (control.selectedOptions[0]?.text ?? value) : `“${value.trim()}”`;
  }
}

interface Outcome {
  count: number;
  /** Such as `11 of 29 findings`. */
  tally: string;
  /** A filter that has no control. */
  other?: string;
  /** Why the list is not whole. */
  caveat?: Html | string;
}

interface Download {
  name: string;
  lines: Iterable<string>;
}

function download({ name, lines }: Download): void {
  const link = document.createElement("a");
  // Excel reads UTF-8 only after a byte order mark.
  const text = [...lines].join("").replace(/^\ufeff?/, "\ufeff");
  link.href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
