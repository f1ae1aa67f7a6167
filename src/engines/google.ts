import { type GoogleOptions, pathOf, withSearchConsole } from "./search-console.js";
import { listAt, textAt, valueAt } from "./service.js";

/** What Search Console knows of one sitemap. */
export interface SitemapStatus {
  url: string;
  lastSubmitted?: string;
  /** Absent if Google has never read it. */
  lastDownloaded?: string;
  /** Whether Google has yet to process it. */
  pending: boolean;
  index: boolean;
  urls: number;
  errors: number;
  warnings: number;
}

/** Tells Google the sitemap's address, and gives the property that took it. */
export function sendToGoogle(site: string, sitemap: string, options: GoogleOptions): Promise<string> {
  return withSearchConsole(options, false, async (api) => {
    const property = await api.propertyFor(site);
    await api.call("PUT", `${pathOf(property)}/sitemaps/${encodeURIComponent(sitemap)}`, property);
    return property;
  });
}

/** Every sitemap of the site's property, each index followed by its children. */
export function googleStatus(
  site: string,
  options: GoogleOptions,
): Promise<{ property: string; sitemaps: SitemapStatus[] }> {
  return withSearchConsole(options, true, async (api) => {
    const property = await api.propertyFor(site);
    const list = async (query: string): Promise<SitemapStatus[]> =>
      listAt(await api.call("GET", `${pathOf(property)}/sitemaps${query}`, property), "sitemap").map(toStatus);
    const sitemaps = new Map<string, SitemapStatus>();
    for (const sitemap of await list("")) {
      const children = sitemap.index ? await list(`?sitemapIndex=${encodeURIComponent(sitemap.url)}`) : [];
      for (const each of [sitemap, ...children]) sitemaps.set(each.url, each);
    }
    return { property, sitemaps: [...sitemaps.values()] };
  });
}

function toStatus(json: unknown): SitemapStatus {
  // Counts come as strings.
  const count = (value: unknown): number => Number(value) || 0;
  const contents = listAt(json, "contents");
  const pages = contents.find((content) => textAt(content, "type")?.toLowerCase() === "web") ?? contents[0];
  return {
    url: textAt(json, "path") ?? "",
    lastSubmitted: textAt(json, "lastSubmitted"),
    lastDownloaded: textAt(json, "lastDownloaded"),
    pending: valueAt(json, "isPending") === true,
    index: valueAt(json, "isSitemapsIndex") === true,
    urls: count(valueAt(pages, "submitted")),
    errors: count(valueAt(json, "errors")),
    warnings: count(valueAt(json, "warnings")),
  };
}
