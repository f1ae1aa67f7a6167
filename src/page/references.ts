import { decodeHTML, decodeHTMLAttribute } from "entities/decode";
import { detached } from "./detach.js";

const MAX_REMEMBERED = 2000;
const MAX_REMEMBERED_LENGTH = 40;
/** In an attribute, an equals sign after a name shows that it is none. */
const REFERENCE = /&#?\w+[;=]?/g;

/** A site uses few character references, and each of them often. */
function remembering(decode: (text: string) => string): (reference: string) => string {
  const known = new Map<string, string>();
  return (reference) => {
    let text = known.get(reference);
    if (text === undefined) {
      const copy = detached(reference);
      text = decode(copy);
      if (known.size < MAX_REMEMBERED && copy.length <= MAX_REMEMBERED_LENGTH) known.set(copy, text);
    }
    return text;
  };
}

export const decodeReference: (reference: string) => string = remembering(decodeHTML);
const decodeInAttribute = remembering(decodeHTMLAttribute);

export function decodeText(html: string): string {
  return html.includes("&") ? html.replace(REFERENCE, decodeReference) : html;
}

export function decodeAttribute(html: string): string {
  return html.includes("&") ? html.replace(REFERENCE, decodeInAttribute) : html;
}
