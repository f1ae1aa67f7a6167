import { isLoopback, isRemote, redactUrl } from "../../base/address.js";
import { quote } from "../../base/wording.js";
import type { Fault } from "../../findings/log.js";
import { originOf, spellUrl } from "../../protocol/url.js";
import { type FoundRobots, mentionsIn } from "../../read/target.js";

/** The `Sitemap:` lines of an origin's robots.txt that no search engine can follow. */
export function unusableSitemapLines(found: FoundRobots, origin: string): Fault[] {
  return mentionsIn(found).flatMap(({ loc, place }): Fault[] => {
    const url = isRemote(loc) ? spellUrl(loc) : undefined;
    if (url !== undefined && (!isLoopback(url) || isLoopback(origin))) return [];
    const meant =
      url ?? spellUrl(loc.replace(/^(?:[\w-]+\.)+[a-z]+(?=\/)/i, ""), `${origin}/`) ?? `${origin}/sitemap.xml`;
    const value = redactUrl(loc);
    const fault = url === undefined ? "is not a full URL" : "is on a development server";
    return [
      {
        rule: "robots-sitemap-line",
        ...place,
        field: "Sitemap",
        value,
        message: `The sitemap ${quote(value)} ${fault}, so search engines cannot follow the line.`,
        hint: `Write: Sitemap: ${origin}${meant.slice(originOf(meant).length)}`,
      },
    ];
  });
}
