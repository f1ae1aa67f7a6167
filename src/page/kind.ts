import { headerValues } from "./headers.js";
import type { RawHeaders } from "./page.js";

/** A `document` is a PDF or an office file. */
export type ContentKind = "html" | "document" | "other";

const HTML_NAME = /\.(?:s?html?|xhtml)$/i;
const DOCUMENT_NAME = /\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|rtf)$/i;
const DOCUMENT_TYPE =
  /^(?:text\/rtf|application\/(?:pdf|rtf|msword|vnd\.(?:ms-excel|ms-powerpoint|openxmlformats-officedocument|oasis\.opendocument)))/;

export function kindOfName(path: string): ContentKind {
  if (HTML_NAME.test(path)) return "html";
  return DOCUMENT_NAME.test(path) ? "document" : "other";
}

/** What an answer holds, by its Content-Type. Where that says nothing, the address decides. */
export function contentKind(headers: RawHeaders | undefined, url: string): ContentKind {
  const type = headerValues(headers, "content-type").at(-1)?.trim().toLowerCase() ?? "";
  if (/^(?:text\/html|application\/xhtml\+xml)/.test(type)) return "html";
  if (DOCUMENT_TYPE.test(type)) return "document";
  const path = url.split("?", 1)[0] ?? "";
  if (type === "") return /\.\w{2,5}$/.test(path) ? kindOfName(path) : "html";
  return type.includes("octet-stream") && kindOfName(path) === "document" ? "document" : "other";
}
