import { SitemapError } from "../base/error.js";
import { isFields } from "../base/json.js";
import { Site, type SpellingOptions } from "../protocol/site.js";
import { originOf, spellUrl } from "../protocol/url.js";
import { urlText } from "./intake/fields.js";

export function siteAt(address: string | URL | undefined, options: SpellingOptions): Site {
  if (address === undefined) {
    throw new SitemapError("usage", "The site's address is not known, and the input does not show it.", {
      hint: 'Give it with --site https://example.com, or as "site" in the options or the config.',
    });
  }
  const site = new Site(String(address), options);
  const file = /\/[^/]+\.(?:xml|html?)\/$/i.exec(site.basePath)?.[0];
  if (file === undefined) return site;
  throw new SitemapError("usage", `--site names the file ${file.slice(1, -1)}, and must name a folder.`, {
    hint: `Give the address of the site's folder, as in --site ${site.base.slice(0, -file.length)}`,
  });
}

/** The origin of a row's URL, if that is absolute. */
export function originOfRow(row: unknown): string | undefined {
  const text = urlText(isFields(row) && !(row instanceof URL) ? (row.loc ?? row.url) : row);
  const url = text !== undefined && /^\s*https?:\/\//i.test(text) ? spellUrl(text) : undefined;
  return url === undefined ? undefined : originOf(url);
}

/** The origin of the first absolute URL among these rows. */
export function firstOrigin(rows: readonly unknown[]): string | undefined {
  return originOfRow(rows.find((row) => originOfRow(row) !== undefined));
}
