import { decodePath, isRemote } from "../../base/address.js";
import { withoutFragment } from "../../protocol/url.js";
import { barePath } from "../../protocol/url-style.js";

const ORIGIN = /^https?:\/\/[^/?#]*/i;

/** Each key press asks for the key of every URL. */
const keys = new Map<string, string>();

/** What two spellings of one URL share, whether escaped or not. */
export function addressKey(url: string): string {
  if (!/[^ -"$&-~]/.test(url)) return url;
  let key = keys.get(url);
  if (key === undefined) {
    key = decodePath(withoutFragment(url)).normalize();
    keys.set(url, key);
  }
  return key;
}

/** What a URL shares with its near misses: another scheme, `www.`, letter case, ending or query. */
export function looseKey(url: string): string {
  return barePath(addressKey(url.replace(/^\w+:\/\/(?:www\.)?|\?.*/gi, ""))).toLowerCase();
}

/** An address as people paste it: whole, without its scheme, or as a path from the host or from the site's folder. */
export class Address {
  /** The full URLs that it may mean, the likeliest first. In a check there is no site, and a path stays a path. */
  readonly urls: string[];
  readonly #keys: string[];
  readonly #isPrefix: boolean;

  constructor(text: string, site: string | undefined) {
    const pasted = text.replace(/^[\s"'<]+|[\s">]+$/g, "").replaceAll("&amp;", "&");
    this.#isPrefix = pasted.endsWith("*");
    const given = meanings(this.#isPrefix ? pasted.slice(0, -1) : pasted, site);
    this.urls = given.map((url) => (URL.canParse(url) ? new URL(url).href : url));
    this.#keys = [...new Set([...this.urls, ...given].map(addressKey))];
  }

  /** Takes an `addressKey`. Only a closing `*` makes it match what lies below it. */
  matches(key: string): boolean {
    return this.#keys.some((own) => {
      const other = own.startsWith("/") ? key.replace(ORIGIN, "") || "/" : key;
      return this.#isPrefix ? other.startsWith(own) : other === own;
    });
  }
}

/** Whether a search is for one address, and not for words. */
export function isAddress(text: string, site: string | undefined): boolean {
  return text.startsWith("/") || isRemote(text) || (site !== undefined && namesHost(text, site));
}

function namesHost(text: string, site: string): boolean {
  const host = new URL(site).host.replace(/^www\./, "");
  return `${text.toLowerCase().replace(/^www\./, "")}/`.startsWith(`${host}/`);
}

function meanings(text: string, site: string | undefined): string[] {
  if (isRemote(text) || site === undefined) return [text];
  const { origin, protocol } = new URL(site);
  if (text.startsWith("//")) return [protocol + text];
  if (namesHost(text, site)) return [`${protocol}//${text}`];
  const path = text.replace(/^\//, "");
  return `${origin}/${path}/`.startsWith(site) ? [`${origin}/${path}`] : [site + path, `${origin}/${path}`];
}
