import { isRemote } from "../../base/address.js";
import type { Names } from "./about.js";
import { type Html, html } from "./markup.js";

export type View = "overview" | "findings" | "known" | "pages" | "old-urls" | "engines" | "lookup";

/** The address of a view within the report, as in `#pages?show=faulty`. */
export function viewAddress(view: View, settings: Record<string, string | undefined> = {}): string {
  const given = Object.entries(settings).filter((pair): pair is [string, string] => Boolean(pair[1]));
  const query = new URLSearchParams(given).toString().replaceAll("%2F", "/").replaceAll("%3A", ":");
  return query === "" ? `#${view}` : `#${view}?${query}`;
}

/** A URL with its letters in place of their escapes. What has a meaning in a URL, or cannot be seen, stays escaped. */
export function readable(url: string): string {
  if (!url.includes("%")) return url;
  try {
    return decodeURI(url.replaceAll("%25", "%2525")).replace(/[\s\p{C}]/gu, encodeURIComponent);
  } catch {
    return url;
  }
}

/** A URL of the site as its path. A lone slash would be missed, so the home page keeps its host. */
export function shortUrl(url: string, { site = "" }: Names): string {
  const origin = site.slice(0, site.indexOf("/", 8));
  if (origin === "" || !url.startsWith(`${origin}/`)) return readable(url);
  return url === `${origin}/` ? url.replace(/^\w+:\/\//, "") : readable(url.slice(origin.length));
}

/** Leads to all that the report knows of a URL. */
export function lookupLink(url: string, names: Names): Html {
  return html`<a class="url" href="${viewAddress("lookup", { url })}">${shortUrl(url, names)}</a>`;
}

/** Leads to the page itself, if it is on the web. */
export function outLink(url: string): Html | undefined {
  if (!isRemote(url)) return undefined;
  const label = html`Open page<span class="unseen"> ${url}</span>`;
  return html`<a class="out" href="${url}" target="_blank" rel="noopener noreferrer">${label}</a>`;
}

/** `sitemap.xml, line 3`. */
export function fileName(file: string, { folder }: Names, line?: number): string {
  const name = file.startsWith(folder) ? file.slice(folder.length) : file;
  return line === undefined ? name : `${name}, line ${line}`;
}

/** A sentence in which the site's URLs are short links to their look-up. A quoted one is shown as it was written. */
export function withLinks(text: string, names: Names): Html {
  const pieces = text.split(/((?<!\S)https?:\/\/\S+?)(?=[.,:;]?(?:\s|$))/);
  const isOwn = (piece: string): boolean => names.site !== undefined && piece.startsWith(names.site);
  return html`${pieces.map((piece, at) => (at % 2 === 1 && isOwn(piece) ? lookupLink(piece, names) : piece))}`;
}
