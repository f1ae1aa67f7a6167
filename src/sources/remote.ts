import { decodeBytes } from "../base/decode.js";
import { withClient } from "../http/client.js";
import { openBytes } from "../read/bytes.js";
import { MAX_INFLATED_BYTES } from "../read/file.js";
import { sniff } from "../read/sniff.js";
import type { SourceContext } from "./source.js";

/** Whether an http(s) address names a sitemap or a feed, and not a page to crawl from. It asks only if it must. */
export async function isSitemapAddress(address: string, { options }: SourceContext): Promise<boolean> {
  const url = URL.parse(address);
  if (!url || url.pathname + url.search === "/") return false;
  if (/\.(?:xml|txt|gz|rss|atom)$/i.test(url.pathname)) return true;
  return withClient(address, { ...options.crawl, signal: options.signal }, (client) =>
    client.fetch(address, async (response) => {
      if (!response.ok) return false;
      const { head, close } = await openBytes(response.chunks(MAX_INFLATED_BYTES), { name: response.url });
      await close();
      return sniff(decodeBytes(head)).format !== "unknown";
    }),
  );
}
