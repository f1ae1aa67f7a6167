import { isLoopback, redactUrl } from "../base/address.js";
import { invalidOption, SitemapError } from "../base/error.js";
import { countOf } from "../base/wording.js";
import type { Log } from "../findings/log.js";
import type { BuildOptions } from "../options/build.js";
import { originOf, spellUrl } from "../protocol/url.js";
import type { InputFile } from "../read/file.js";
import { SitemapReader } from "../read/reader.js";
import type { Collection, Plan } from "../sitemap/index.js";

/**
 * The addresses that `--add-sitemap` puts into the index, sorted. Each sitemap is read, since only its content tells an
 * index, which an index may not list and which therefore gives way to its own sitemaps.
 */
export async function addedSitemaps(
  entries: Collection,
  plan: Plan,
  options: BuildOptions,
  log: Log,
): Promise<string[]> {
  const addresses = new Set<string>();
  for (const given of options.addSitemap ?? []) {
    const url = entries.site.resolve(given);
    if (url === undefined) throw invalidOption("--add-sitemap", redactUrl(given), "an http(s) URL or a path");
    for (const address of await sitemapsAt(url, entries, options, log)) addresses.add(address);
  }
  const clash = plan.files.map(({ path }) => entries.layout.urlOf(path)).find((own) => addresses.has(own));
  if (clash === undefined) return [...addresses].sort();
  throw new SitemapError("usage", `${clash} is an added sitemap, and this build would write a file of that name.`, {
    hint: "Give this build's files another --name.",
  });
}

async function sitemapsAt(url: string, entries: Collection, options: BuildOptions, log: Log): Promise<Set<string>> {
  const { site } = entries;
  const isPreview = isLoopback(url) && !isLoopback(site.base);
  if (!isPreview) refuseMisplaced(url, entries);
  const { crawl, signal } = options;
  const reader = new SitemapReader(url, { site: isPreview ? site.origin : undefined, crawl, signal });
  const addresses = new Set<string>();
  const repeated = { count: 0, first: "" };
  let last: InputFile | undefined;
  for await (const { file, rows } of reader.batches()) {
    if (file !== last) addresses.add(admitted(file, entries));
    last = file;
    for (const { loc } of rows) {
      if (entries.idOf(spellUrl(loc) ?? loc) >= 0 && repeated.count++ === 0) repeated.first = loc;
    }
  }
  reader.assertWhole();
  const name = reader.name;
  if (addresses.size === 0) throw new SitemapError("unreadable", `--add-sitemap ${name} lists no URL.`);
  if (last?.parent) {
    const children = countOf(addresses.size, "sitemap");
    log.note(`${name} is an index, so ours names its ${children}. Build again when it gains or loses one.`);
  }
  if (repeated.count > 0) {
    log.warn({
      rule: "loc-duplicate",
      url: repeated.first,
      target: name,
      message: `${countOf(repeated.count, "URL is", "URLs are")} both in this sitemap and in ${name}.`,
      hint: "Leave that part of the site to the added sitemap with --exclude.",
    });
  }
  return addresses;
}

/** The address of a sitemap that the index may name. */
function admitted(file: InputFile, entries: Collection): string {
  const { layout } = entries;
  for (let above: InputFile | undefined = file; above; above = above.parent) {
    if (above.address !== layout.urlOf(layout.indexName)) continue;
    throw new SitemapError("usage", `--add-sitemap leads to ${above.address}, which this build writes itself.`, {
      hint: "Give the other system's sitemap by its own URL, or give ours another --name.",
    });
  }
  const address = file.address ?? file.name;
  refuseMisplaced(address, entries);
  return address;
}

function refuseMisplaced(url: string, { layout }: Collection): void {
  if (url.startsWith(layout.filesUrl)) return;
  const shown = redactUrl(url);
  throw new SitemapError("usage", `${shown} is outside ${layout.filesUrl}, which is all that the index may name.`, {
    hint: `Leave it out of --add-sitemap, and add "Sitemap: ${shown}" to ${originOf(shown)}/robots.txt`,
  });
}
