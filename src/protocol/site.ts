import { isRemote, redactUrl } from "../base/address.js";
import { SitemapError } from "../base/error.js";
import type { Problem } from "../base/finding.js";
import { formatNumber, quote } from "../base/wording.js";
import { MAX_LOC_LENGTH, MIN_LOC_LENGTH } from "./limits.js";
import { type ParameterOptions, parameterFilter } from "./parameters.js";
import { isSpelt, originOf, plainUrlsUnder, spellUrl, type UrlCharset, urlKey, withoutFragment } from "./url.js";
import { barePath, styledPath, type UrlStyle } from "./url-style.js";

export interface SpellingOptions extends ParameterOptions {
  /** `a.html` as `/a.html` (file), `/a` (clean) or `/a/` (slash). The default, auto, follows each page's canonical. */
  urlStyle?: UrlStyle;
  /** `iso-8859-1` writes `ü` as `%FC`, for servers that need it. */
  urlCharset?: UrlCharset;
}

interface LocProblem extends Problem<"loc-invalid" | "loc-out-of-scope" | "loc-too-long"> {
  /** The message without its full stop, to stand inside another. */
  clause: string;
}

function locProblem(rule: LocProblem["rule"], value: string, predicate: string, hint?: string): LocProblem {
  const clause = `${quote(value)} ${predicate}`;
  return { rule, field: "loc", value, clause, message: `${clause}.`, hint };
}

/** What a list holds in place of a URL when a cell is prose, a failed formula or a missing value. */
const NOT_A_PATH = /^(?:https?\W|www\.|[#<{["'=])|^[^/]*\s[^/.\s]*$|^(?:none|null|undefined|nan|n\/a|-)$/i;
const GLUED_URLS = /\shttps?:\/\//i;

/** The spelt form of a folder's public address, ending in a slash. `flag` names the option in errors. */
export function spellFolderUrl(address: string, flag: string, charset?: UrlCharset): string {
  const spelt = isRemote(address.trim()) ? spellUrl(address, undefined, charset) : undefined;
  if (spelt !== undefined && !/[?#]/.test(spelt)) return spelt.endsWith("/") ? spelt : `${spelt}/`;
  const example = /^[\w-]+\.[\w./-]+$/.test(address) ? `https://${address}` : "https://example.com";
  throw new SitemapError("usage", `${flag} ${quote(redactUrl(address))} is not the http(s) address of a folder.`, {
    hint: `Give it with its scheme and without a query, as in ${flag} ${example}`,
  });
}

/** A site's public address, and how the URLs of its pages are spelt. */
export class Site {
  /** The spelt address, base path included, ending in a slash. */
  readonly base: string;
  readonly origin: string;
  /** Starts and ends with a slash. */
  readonly basePath: string;
  /** Plain data: `new Site(site.base, site.options)` rebuilds the site in another thread or process. */
  readonly options: SpellingOptions;
  readonly #plainUrls: RegExp;
  readonly #keepsPaths: boolean;
  readonly #filterParameters: (url: string) => string;

  constructor(address: string, { urlStyle, urlCharset, dropParam, keepParam }: SpellingOptions = {}) {
    this.options = { urlStyle, urlCharset, dropParam, keepParam };
    this.base = spellFolderUrl(address, "--site", urlCharset);
    this.origin = originOf(this.base);
    this.basePath = this.base.slice(this.origin.length);
    this.#plainUrls = plainUrlsUnder(this.base);
    this.#keepsPaths = (urlStyle ?? "auto") === "auto";
    this.#filterParameters = parameterFilter(this.options);
  }

  /** Whether a spelt URL is at or below the site's address. */
  contains(url: string): boolean {
    return url.lastIndexOf(this.base, 0) === 0;
  }

  /** What follows the site's address in a contained URL: its path with a leading slash, and its query. */
  below(url: string): string {
    return url.slice(this.base.length - 1);
  }

  /** The path of a contained URL below the site, with a leading slash and no query. */
  pathOf(url: string): string {
    const mark = url.indexOf("?");
    return url.slice(this.base.length - 1, mark < 0 ? undefined : mark);
  }

  /** Spells a URL or path from a list, on any host, keeping its query and fragment. */
  resolve(text: string): string | undefined {
    if (isSpelt(text)) return text;
    const trimmed = text.trim();
    if (trimmed === "" || GLUED_URLS.test(trimmed)) return undefined;
    const charset = this.options.urlCharset;
    if (isRemote(trimmed)) return spellUrl(trimmed, undefined, charset);
    if (trimmed.startsWith("//")) return spellUrl(trimmed, this.base, charset);
    const scheme = this.origin.slice(0, this.origin.indexOf("//") + 2);
    const namesHost = `${scheme}${trimmed.toLowerCase()}/`.startsWith(`${this.origin}/`);
    if (namesHost) return spellUrl(scheme + trimmed, undefined, charset);
    if (!trimmed.startsWith("/") && (NOT_A_PATH.test(trimmed) || /^[a-z][a-z\d+.-]*:/i.test(trimmed))) return undefined;
    const path = trimmed.startsWith("/") ? trimmed : `/${trimmed}`;
    const fromRoot = spellUrl(this.origin + path, undefined, charset);
    if (fromRoot === undefined || this.contains(`${fromRoot.replace(/[?#].*/, "")}/`)) return fromRoot;
    return spellUrl(this.base + path.slice(1), undefined, charset);
  }

  /** A spelt URL as a page's address: no fragment, no session or tracking parameter. Other sites' URLs keep their query. */
  clean(url: string): string {
    if (this.#isPlain(url)) return url;
    const bare = withoutFragment(url);
    if (!this.contains(bare)) {
      const rest = bare.slice(this.base.length - 1);
      const isHome = bare.startsWith(this.base.slice(0, -1)) && /^(?:$|\?)/.test(rest);
      return isHome ? this.#filterParameters(this.base + rest) : bare;
    }
    const filtered = this.#filterParameters(bare);
    // Taking `;jsessionid=` out of a path can uncover a dot segment.
    return filtered === bare || !bare.includes(";") ? filtered : (spellUrl(filtered) ?? filtered);
  }

  /** A cleaned URL in the site's `urlStyle`. */
  styled(url: string): string {
    const style = this.options.urlStyle ?? "auto";
    if (style === "auto" || !this.contains(url) || url.length > MAX_LOC_LENGTH * 2) return url;
    const path = this.pathOf(url).slice(1);
    return this.base + styledPath(path, style) + url.slice(this.base.length + path.length);
  }

  /** What the spellings of one page in a folder share: `/a`, `/a/`, `/a.html` and `/a/index.html`. */
  pageKey(url: string): string {
    if (!this.contains(url) || url.length > MAX_LOC_LENGTH * 2) return urlKey(url);
    const path = this.pathOf(url).slice(1);
    return urlKey(this.base + barePath(path) + url.slice(this.base.length + path.length));
  }

  /** The address to list for a URL or path from a list, or the reason why it cannot be listed. */
  locate(text: string): string | LocProblem {
    const direct = this.basePath === "/" && text[0] === "/" && text[1] !== "/" ? this.origin + text : text;
    return this.isListable(direct) ? direct : this.locateByParsing(text);
  }

  /** True only for URLs that can be listed as they are, and for most of them. */
  isListable(url: string): boolean {
    return this.#keepsPaths && this.#isPlain(url);
  }

  #isPlain(url: string): boolean {
    return url.length <= MAX_LOC_LENGTH && url.length >= MIN_LOC_LENGTH && this.#plainUrls.test(url);
  }

  /** The general path of `locate`. */
  locateByParsing(text: string): string | LocProblem {
    const spelt = this.resolve(text);
    if (spelt === undefined) {
      const hint = "Give a full URL, or a path that starts with a slash.";
      return locProblem("loc-invalid", redactUrl(text), "is neither an http(s) URL nor a path", hint);
    }
    const loc = this.styled(this.clean(spelt));
    return this.problemWith(loc) ?? loc;
  }

  /** Why a spelt page address cannot stand in this site's sitemap, if it cannot. */
  problemWith(loc: string): LocProblem | undefined {
    if (!this.contains(loc)) {
      const hint =
        "A sitemap covers one scheme, host and folder. Correct the URL or --site, or give that site a build of its own.";
      return locProblem("loc-out-of-scope", loc, `is not under ${this.base}`, hint);
    }
    if (loc.length > MAX_LOC_LENGTH) {
      const hint = "A URL in a sitemap must be shorter than 2,048 characters.";
      return locProblem("loc-too-long", loc, `has ${formatNumber(loc.length)} characters once escaped`, hint);
    }
    if (loc.length >= MIN_LOC_LENGTH) return undefined;
    return locProblem("loc-invalid", loc, `is under the ${MIN_LOC_LENGTH} characters that the schema demands`);
  }
}
