import { toPreview, toPublic } from "../http/preview.js";
import type { Site } from "../protocol/site.js";
import { originOf, scopeOf, spellUrl, withoutFragment } from "../protocol/url.js";
import { detached } from "./detach.js";
import { pageNumber } from "./outline.js";

/** Where a reference leads. All the pages that hold the reference share it, and so what is worked out from it. */
export interface Target {
  url: string;
  isInSite: boolean;
  /** Its `pageNumber`, if it is in the site. */
  number: number;
  /** How it counts in a fingerprint as a link, once that is known. */
  field: string | undefined;
}

/** Turns the references of one page into public, spelt URLs. Undefined for what is not http(s). */
export interface LinkResolver {
  /** Keeps the query as it is. */
  asset(href: string): string | undefined;
  /** Without a fragment, and without the site's session and tracking parameters. */
  page(href: string): string | undefined;
  /** The same, with what else is known of it. */
  target(href: string): Target | undefined;
}

/** In characters, as are the next two. */
const MAX_REMEMBERED = 2_000_000;
/** A long `<base>` and many short links would otherwise multiply into gigabytes. */
const MAX_RESOLVED_PER_PAGE = 32_000_000;
const MAX_HREF_LENGTH = 8192;
const PLAIN_PATH = /^(\/|(?:\.\.?\/){0,20})([\w-][\w\-./]*|)$/;
/** References whose meaning depends on more of the page's address than its folder. */
const NAMES_OWN_PAGE = /^(?:https?:)?[\0- ]*(?:\?|$)/i;

/** A plain path joined to its base is nearly always spelt already, which `spellUrl` sees without parsing it. */
function joined(href: string, base: string): string {
  const [, start, rest] = (href !== "" && PLAIN_PATH.exec(href)) || [];
  // Browsers drop tabs and line breaks from an address, and templates rely on it.
  if (start === undefined) return href.replace(/[\t\n\r]/g, "");
  const origin = originOf(base);
  if (start === "/") return origin + href;
  let folder = scopeOf(base);
  for (let at = start.indexOf(".."); at >= 0 && folder.length > origin.length + 1; at = start.indexOf("..", at + 3)) {
    folder = folder.slice(0, folder.lastIndexOf("/", folder.length - 2) + 1);
  }
  return folder + rest;
}

/** Makes the resolver of each page. Pages of one folder share most of their links, so the answers are remembered. */
export function resolvers(site: Site, preview: string | undefined): (url: string, baseHref?: string) => LinkResolver {
  const folders = new Map<string, Map<string, Target | null>>();
  let remembered = 0;

  function spell(href: string, base: string): string | undefined {
    if (href.length > MAX_HREF_LENGTH) return undefined;
    const url = spellUrl(joined(href, base), base, site.options.urlCharset);
    return url && toPublic(url, site, preview);
  }

  function spellPage(href: string, base: string): Target | undefined {
    const spelt = spell(href, base);
    if (spelt === undefined) return undefined;
    const url = site.clean(spelt);
    const isInSite = site.contains(url);
    return { url, isInSite, number: isInSite ? pageNumber(url) : 0, field: undefined };
  }

  function answersFor(scope: string): Map<string, Target | null> {
    const answers = folders.get(scope) ?? new Map<string, Target | null>();
    if (answers.size === 0) folders.set(detached(scope), answers);
    return answers;
  }

  return (url, baseHref) => {
    const own = toPreview(url, site, preview);
    const usesBase = baseHref !== undefined && baseHref.length <= MAX_HREF_LENGTH;
    const base = (usesBase && spellUrl(detached(baseHref), own)) || own;
    remembered += base.length;
    if (remembered > MAX_REMEMBERED) {
      folders.clear();
      remembered = 0;
    }
    const inFolder = answersFor(scopeOf(base));
    const inOrigin = answersFor(originOf(base));
    let budget = MAX_RESOLVED_PER_PAGE;
    const affordable = (href: string): boolean => {
      budget -= base.length + href.length;
      return budget > 0;
    };
    function target(reference: string): Target | undefined {
      if (!affordable(reference)) return undefined;
      const href = withoutFragment(reference);
      const answers = href.startsWith("/") || href.startsWith("https://") ? inOrigin : inFolder;
      const known = answers.get(href);
      if (known !== undefined) return known ?? undefined;
      if (NAMES_OWN_PAGE.test(href)) return spellPage(href, base);
      const key = detached(href);
      const answer = spellPage(key, base);
      answers.set(key, answer ?? null);
      remembered += base.length + key.length;
      return answer;
    }
    return {
      asset: (href) => (affordable(href) ? spell(href, base) : undefined),
      page: (href) => target(href)?.url,
      target,
    };
  };
}
