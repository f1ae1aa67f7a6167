import { originOf, spellUrl } from "../protocol/url.js";

// The text is Latin-1, so a UTF-8 byte order mark is three characters.
const SITEMAP_LINE = /^((?:\xef\xbb\xbf)?[ \t]*sitemap[ \t]*:[ \t]*)([^\s#]+)/gim;

/**
 * A robots.txt that names the sitemap, with every other byte as it was. Pass and receive the bytes as Latin-1.
 * A line with the sitemap's path on another scheme or host, or with one of `formerUrls`, is corrected.
 * Lines for other sitemaps stay.
 */
export function withSitemapLine(robots: string, sitemapUrl: string, formerUrls: readonly string[]): string {
  const lines = [...robots.matchAll(SITEMAP_LINE)];
  if (lines.some((line) => line[2] === sitemapUrl)) return robots;
  const pathOf = (url: string): string => url.slice(originOf(url).length).toLowerCase();
  const ours = [sitemapUrl, ...formerUrls].map(pathOf);
  const outdated = lines.find((line) => ours.includes(pathOf(spellUrl(line[2] ?? "", sitemapUrl) ?? "")));
  if (outdated) {
    return (
      robots.slice(0, outdated.index) + outdated[1] + sitemapUrl + robots.slice(outdated.index + outdated[0].length)
    );
  }
  const lineEnd = /\r\n|\r|\n/.exec(robots)?.[0] ?? "\n";
  const separator = robots === "" || /[\r\n]$/.test(robots) ? "" : lineEnd;
  return `${robots}${separator}Sitemap: ${sitemapUrl}${lineEnd}`;
}
