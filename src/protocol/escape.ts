const SPECIAL = /[&<>"']/;
const EVERY_SPECIAL = /[&<>"']/g;
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;" };

/** Escapes text for an element or an attribute, in XML and HTML alike. */
export function escapeXml(text: string): string {
  return SPECIAL.test(text) ? text.replace(EVERY_SPECIAL, (char) => ENTITIES[char] ?? char) : text;
}

/** Quicker, for a spelt URL: it can hold only two of the five. */
export function escapeUrl(url: string): string {
  return url.includes("&") || url.includes("'") ? escapeXml(url) : url;
}

export function unescapeUrl(xml: string): string {
  return xml.includes("&") ? xml.replaceAll("&apos;", "'").replaceAll("&amp;", "&") : xml;
}

/** The size of well-formed text in UTF-8. */
export function utf8Length(text: string): number {
  return /[^ -~\n]/.test(text) ? new TextEncoder().encode(text).length : text.length;
}
