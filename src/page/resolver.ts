import type { Site } from "../protocol/site.js";
import { scopeOf, spellUrl, withoutFragment } from "../protocol/url.js";
import { toPreview, toPublic } from "./preview.js";

/** Turns the references of one page into public, spelt URLs. Undefined for what is not http(s). */
export interface Resolver {
  /** Keeps the query as it is. */
  asset(href: string): string | undefined;
  /** Without a fragment, and without the site's session and tracking parameters. */
  page(href: string): string | undefined;
}

const MAX_REMEMBERED = 20_000;
const MAX_HREF_LENGTH = 8192;
/** References whose meaning depends on more of the page's address than its folder. */
const NAMES_OWN_PAGE = /^(?:https?:)?[\0- ]*(?:\?|$)/i;

/** A copy of a string. V8 makes a slice point into its source, and so one kept link would keep its whole page. */
function detached(text: string): string {
  return ` ${text}`.slice(1);
}

/** Makes the resolver of each page. Pages of one folder share most of their links, so the answers are remembered. */
export function resolvers(site: Site, preview: string | undefined): (url: string, baseHref?: string) => Resolver {
  const folders = new Map<string, Map<string, string | null>>();
  let remembered = 0;

  function spell(href: string, base: string): string | undefined {
    if (href.length > MAX_HREF_LENGTH) return undefined;
    // Browsers drop tabs and line breaks from an address, and templates rely on it.
    const url = spellUrl(href.replace(/[\t\n\r]/g, ""), base, site.options.urlCharset);
    return url && toPublic(url, site, preview);
  }

  function spellPage(href: string, base: string): string | undefined {
    const url = spell(href, base);
    return url && site.clean(url);
  }

  function answersFor(scope: string): Map<string, string | null> {
    const answers = folders.get(scope) ?? new Map<string, string | null>();
    if (answers.size === 0) folders.set(detached(scope), answers);
    return answers;
  }

  return (url, baseHref) => {
    const own = toPreview(url, site, preview);
    const usesBase = baseHref !== undefined && baseHref.length <= MAX_HREF_LENGTH;
    const base = (usesBase && spellUrl(baseHref, own)) || own;
    if (++remembered > MAX_REMEMBERED) {
      folders.clear();
      remembered = 0;
    }
    const inFolder = answersFor(scopeOf(base));
    const inOrigin = answersFor(base.slice(0, base.indexOf("/", 8)));
    return {
      asset: (href) => spell(href, base),
      page(reference): string | undefined {
        const href = withoutFragment(reference);
        const answers = href.startsWith("/") || href.startsWith("https://") ? inOrigin : inFolder;
        const known = answers.get(href);
        if (known !== undefined) return known ?? undefined;
        if (NAMES_OWN_PAGE.test(href)) return spellPage(href, base);
        const key = detached(href);
        const answer = spellPage(key, base);
        answers.set(key, answer ?? null);
        remembered++;
        return answer;
      },
    };
  };
}
