import { printable } from "../../base/wording.js";

/** HTML that `html` has built, and that therefore needs no more escaping. */
export class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

/** A template in which every value is text, unless it is itself `Markup`. False and undefined give nothing. */
export function html(template: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(template.map((piece, index) => piece + toHtml(values[index])).join(""));
}

function toHtml(value: Content): string {
  if (value === false || value === undefined) return "";
  if (value instanceof Markup) return value.text;
  if (typeof value === "object") return value.map(toHtml).join("");
  return printable(String(value)).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}
