import { printable } from "../../base/wording.js";

/** HTML that `html` has built, and that therefore needs no more escaping. */
export class Html {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export type HtmlValue = Html | string | number | false | undefined | readonly HtmlValue[];

/** A template in which every value is text, unless it is itself `Html`. False and undefined give nothing. */
export function html(template: TemplateStringsArray, ...values: HtmlValue[]): Html {
  return new Html(template.map((piece, index) => piece + toHtml(values[index])).join(""));
}

function toHtml(value: HtmlValue): string {
  if (value === false || value === undefined) return "";
  if (value instanceof Html) return value.text;
  if (typeof value === "object") return value.map(toHtml).join("");
  return printable(String(value)).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}
