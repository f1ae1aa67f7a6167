import { withoutQuery } from "../base/address.js";
import { countOf, quote } from "../base/wording.js";
import type { Log } from "../findings/log.js";
import { type Delivery, describeRedirects } from "../read/arrival.js";
import { GZIPPED_TWICE, type InputFile } from "../read/file.js";

const SLOW_MS = 5000;
const SITEMAP_TYPE =
  /^(?:(?:application|text)\/(?:(?:rss\+|atom\+|rdf\+)?xml|(?:x-)?gzip|octet-stream)|text\/plain)\b/i;

const isGzipByName = ({ fetch }: Delivery): boolean =>
  withoutQuery(fetch.url).endsWith(".gz") || /gzip/i.test(fetch.contentType ?? "");

/** What may keep a crawler from a sitemap that we could read. Each follows the file's name. */
const REMARKS: { applies(delivery: Delivery): boolean; describe(delivery: Delivery): string }[] = [
  {
    applies: ({ fetch }) => fetch.redirects.length > 0,
    describe: ({ fetch }) =>
      `${describeRedirects(fetch)}. Give the final address in Search Console, robots.txt and the index.`,
  },
  {
    applies: ({ fetch }) => !SITEMAP_TYPE.test(fetch.contentType ?? ""),
    describe: ({ fetch: { contentType } }) =>
      `is served with ${contentType ? `the Content-Type ${quote(contentType)}` : "no Content-Type"}, so a crawler may not take it for a sitemap. Serve XML as application/xml.`,
  },
  {
    applies: ({ fetch }) => fetch.ms >= SLOW_MS,
    describe: ({ fetch }) =>
      `took ${(fetch.ms / 1000).toFixed(1)} seconds to arrive, and a crawler may give up on a slow reply. Cache it, or split it.`,
  },
  {
    applies: (delivery) => delivery.isGzippedAgain === true && isGzipByName(delivery),
    describe: () =>
      "is a gzip file that the server gzips again (Content-Encoding), and not every crawler inflates twice. Exempt .gz files from compression.",
  },
  {
    applies: ({ isNoindex }) => isNoindex === true,
    describe: () =>
      "is served with X-Robots-Tag: noindex. That does no harm: it only keeps the file itself out of search results.",
  },
];

/** Says what was amiss in how the sitemaps arrived, once for each cause. */
export function judgeDeliveries(files: readonly InputFile[], log: Log): void {
  const sitemaps = files.flatMap(({ name, format, delivery }) =>
    delivery && format !== "unknown" ? [{ name, delivery }] : [],
  );
  for (const { name, delivery } of sitemaps) {
    if (!delivery.isGzippedAgain || isGzipByName(delivery)) continue;
    const hint = "The file is compressed already, and the server or a CDN compresses it again. Turn one of them off.";
    log.add({ rule: "compression", file: name, field: "Content-Encoding", message: GZIPPED_TWICE.message, hint });
  }
  for (const { applies, describe } of REMARKS) {
    const [first, ...others] = sitemaps.filter(({ delivery }) => applies(delivery));
    const rest = others.length > 0 ? ` The same goes for ${countOf(others.length, "more file")}.` : "";
    if (first) log.note(`${first.name} ${describe(first.delivery)}${rest}`);
  }
}
