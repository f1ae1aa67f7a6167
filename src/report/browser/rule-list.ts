import { decodePath } from "../../base/address.js";
import type { Finding } from "../../base/finding.js";
import { formatNumber } from "../../base/wording.js";
import { describeShown, type EmbeddedGroup, FIRST_ROWS, findingRow } from "../html/finding-row.js";
import { find } from "./dom.js";

const MORE_ROWS = 100;

/** An empty value lets everything through. */
export interface Filter {
  /** In lower case. A finding must hold them all. */
  words: string[];
  severity: string;
  rule: string;
}

/** One rule's part of the page. Only the rows that were asked for are in the document, however many match. */
export class RuleList {
  matches: Finding[];
  readonly #group: EmbeddedGroup;
  readonly #details: HTMLDetailsElement;
  readonly #rows: HTMLOListElement;
  readonly #moreButton: HTMLButtonElement;
  #searchTexts: string[] | undefined;
  /** Whether it was open before a search opened it. */
  #wasOpen: boolean | undefined;

  constructor(group: EmbeddedGroup) {
    this.matches = group.findings;
    this.#group = group;
    this.#details = find(`#${CSS.escape(group.rule)}`, HTMLDetailsElement);
    this.#rows = find(".rows", HTMLOListElement, this.#details);
    this.#moreButton = find(".more button", HTMLButtonElement, this.#details);
    this.#moreButton.addEventListener("click", () => this.#showMore());
    this.#addRows(0);
  }

  apply({ words, severity, rule }: Filter): void {
    const { findings, count } = this.#group;
    this.matches = findings.filter(
      (finding, index) =>
        (rule === "" || finding.rule === rule) &&
        (severity === "" || finding.severity === severity) &&
        words.every((word) => this.#searchText(index).includes(word)),
    );
    this.#details.hidden = this.matches.length === 0;
    this.#holdOpen(words.length > 0 || rule !== "");
    const matching = this.matches.length < findings.length ? `${formatNumber(this.matches.length)} of ` : "";
    find(".count", HTMLElement, this.#details).textContent = matching + formatNumber(count);
    this.#rows.replaceChildren();
    this.#addRows(FIRST_ROWS);
  }

  #searchText(index: number): string {
    const { findings, rule, title } = this.#group;
    this.#searchTexts ??= findings.map(({ message, url, file }) =>
      [rule, title, message, file, url, decodePath(url ?? "")].join("\n").toLowerCase(),
    );
    return this.#searchTexts[index] ?? "";
  }

  #holdOpen(hold: boolean): void {
    const before = this.#wasOpen ?? this.#details.open;
    this.#details.open = hold || before;
    this.#wasOpen = hold ? before : undefined;
  }

  #addRows(count: number): void {
    const start = this.#rows.childElementCount;
    const rows = this.matches.slice(start, start + count).map((finding) => findingRow(finding, this.#group).text);
    this.#rows.insertAdjacentHTML("beforeend", rows.join(""));
    const shown = start + rows.length;
    find(".shown", HTMLElement, this.#details).textContent = describeShown(shown, this.matches.length);
    this.#moreButton.hidden = shown >= this.matches.length;
  }

  /** The focus goes to the first new row: the button has moved far down, or is gone. */
  #showMore(): void {
    const start = this.#rows.childElementCount;
    this.#addRows(MORE_ROWS);
    const row = find(`li:nth-child(${start + 1})`, HTMLLIElement, this.#rows);
    row.tabIndex = -1;
    row.focus();
  }
}
