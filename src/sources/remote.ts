import { withClient } from "../http/client.js";
import { formatOf, MAX_INFLATED_BYTES } from "../read/file.js";
import type { SourceContext } from "./source.js";

/** Whether an http(s) address names a sitemap or a feed, and not a page to crawl from. It asks only if it must. */
export async function isSitemapAddress(address: string, { options }: SourceContext): Promise<boolean> {
  const url = URL.parse(address);
  if (!url || url.pathname + url.search === "/") return false;
  if (/\.(?:xml|txt|gz|rss|atom)$/i.test(url.pathname)) return true;
  return withClient(address, { ...options.crawl, signal: options.signal }, (client) =>
    client.fetch(
      address,
      async (response) =>
        response.ok && (await formatOf(response.chunks(MAX_INFLATED_BYTES), response.url)) !== "unknown",
    ),
  );
}
