import { isLoopback } from "../base/address.js";
import { lineEndOf } from "../base/text.js";
import { bareHost, originOf, spellUrl } from "../protocol/url.js";

// The text is Latin-1, so a UTF-8 byte order mark is three characters.
const SITEMAP_LINE = /^((?:\xef\xbb\xbf)?[ \t]*sitemap[ \t]*:[ \t]*)([^\s#]+)/gim;

const pathOf = (url: string): string => url.slice(originOf(url).length).toLowerCase();

/**
 * A robots.txt that names the sitemap, with every other byte as it was. Pass and receive the bytes as Latin-1.
 * A line with the path of the sitemap, or of one of `formerUrls`, is corrected if it is on this host or a development
 * server, and its URL is given as `replaced`. On another host it may be a cross-submission, and is given as `kept`.
 */
export function withSitemapLine(
  robots: string,
  sitemapUrl: string,
  formerUrls: readonly string[],
): { text: string; replaced?: string; kept?: string } {
  const lines = [...robots.matchAll(SITEMAP_LINE)];
  if (lines.some((line) => line[2] === sitemapUrl)) return { text: robots };
  const urlIn = (line: RegExpMatchArray): string => spellUrl(line[2] ?? "", sitemapUrl) ?? "";
  const ours = [sitemapUrl, ...formerUrls].map(pathOf);
  const alike = lines.filter((line) => ours.includes(pathOf(urlIn(line))));
  const outdated =
    alike.find((line) => bareHost(urlIn(line)) === bareHost(sitemapUrl)) ??
    alike.find((line) => isLoopback(urlIn(line)));
  if (outdated) {
    const [before, after] = [robots.slice(0, outdated.index), robots.slice(outdated.index + outdated[0].length)];
    return { text: before + outdated[1] + sitemapUrl + after, replaced: urlIn(outdated) };
  }
  const lineEnd = lineEndOf(robots);
  const separator = robots === "" || /[\r\n]$/.test(robots) ? "" : lineEnd;
  return { text: `${robots}${separator}Sitemap: ${sitemapUrl}${lineEnd}`, kept: alike.map(urlIn)[0] };
}
