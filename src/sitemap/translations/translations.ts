import { Column } from "../../base/column.js";
import { UrlTable } from "../../base/url-table.js";
import type { Log } from "../../findings/log.js";
import type { Alternate, GroupedEntry } from "../../protocol/entry.js";
import { X_DEFAULT } from "../../protocol/language.js";
import type { Site } from "../../protocol/site.js";
import { urlKey } from "../../protocol/url.js";
import { hreflangLength, hreflangXml } from "../xml/entry-xml.js";
import { Claims } from "./claims.js";
import { type Cluster, completeClusters } from "./clusters.js";
import {
  LanguageFolders,
  type LanguageOptions,
  type LanguagePlace,
  languageCode,
  UNPREFIXED,
} from "./language-folders.js";

const isTranslation = (link: Alternate): link is Alternate & { hreflang: string } => link.hreflang !== undefined;

/** Links that give a page's own language to another URL are not about the page: they name each language's home. */
function namesOwnTranslations(loc: string, code: string, declared: readonly Alternate[]): boolean {
  if (declared.length < 2) return false;
  if (declared.some(({ href }) => href === loc)) return true;
  return code !== UNPREFIXED && !declared.some(({ hreflang }) => hreflang === code);
}

/** Gathers what entries say about languages, and at the end gives each entry its complete hreflang links. */
export class Translations {
  readonly folders: LanguageFolders | undefined;
  readonly #xDefault: string | undefined;
  readonly #log: Log;
  readonly #claims = new Claims();
  readonly #leftOut = new UrlTable();
  readonly #defaults = new UrlTable();
  readonly #renamed: [url: string, listedAs: string][] = [];
  /** By entry id: its cluster's number plus one. */
  readonly #clusterOf = new Column(Uint32Array);
  /** By cluster: where its links end in the two lists below, and their size as XML. */
  readonly #linksEnd = new Column(Uint32Array);
  readonly #linksBytes = new Column(Uint32Array);
  readonly #linkCodes: string[] = [];
  readonly #linkUrls: string[] = [];
  #sortedCodes: string[] = [];
  #clusters = 0;

  constructor(site: Site, { languages, xDefault, unprefixed }: LanguageOptions, log: Log) {
    this.#xDefault = xDefault === undefined ? undefined : languageCode("--x-default", xDefault);
    this.folders =
      languages === undefined
        ? undefined
        : new LanguageFolders(site, { languages, xDefault: this.#xDefault, unprefixed });
    this.#log = log;
  }

  add({ loc, lang, group, alternates }: GroupedEntry, place: LanguagePlace | undefined, id: number): void {
    if (lang === undefined && group === undefined && alternates === undefined && place === undefined) return;
    const claims = this.#claims;
    const declared = alternates?.every(isTranslation) ? alternates : (alternates?.filter(isTranslation) ?? []);
    if (group !== undefined && lang === undefined && place === undefined && declared.length === 0) {
      this.#log.warn({
        rule: "hreflang-self",
        url: loc,
        field: "lang",
        message: 'It has a "group" and no "lang", so it cannot be paired.',
      });
      return;
    }
    if (place && lang !== undefined && declared.length === 0) this.#compareWithFolder(loc, lang, place.code);
    let node: number;
    if (group !== undefined) node = claims.page(id, loc, lang ?? place?.code, { key: `group ${group}`, loose: false });
    else if (place)
      node = claims.page(id, loc, place.code, {
        key: `path ${place.pageKey}`,
        loose: namesOwnTranslations(loc, place.code, declared),
      });
    else node = claims.page(id, loc, lang, undefined);
    for (const { hreflang, href } of declared) claims.add(node, hreflang, href);
    if (!place || group !== undefined) return;
    for (const { code, base } of this.folders?.elsewhere ?? []) {
      if (!declared.some((link) => link.hreflang === code)) claims.add(node, code, base + place.rest);
    }
  }

  #compareWithFolder(url: string, lang: string, folderCode: string): void {
    if (folderCode === UNPREFIXED || lang.slice(0, 2) === folderCode.slice(0, 2)) return;
    this.#log.warn({
      rule: "hreflang-conflict",
      url,
      field: "lang",
      value: lang,
      message: `It says that it is in "${lang}", and its folder is for "${folderCode}".`,
      hint: "Correct its lang. If it is an untranslated copy, give it a canonical to the original, or --exclude it.",
    });
  }

  /** Says that links to this URL must be dropped, unless it is listed after all. */
  dropLinksTo(url: string): void {
    this.#leftOut.add(urlKey(url));
  }

  allowAsDefault(url: string): void {
    this.#defaults.add(urlKey(url));
  }

  rename(url: string, listedAs: string): void {
    this.#renamed.push([url, listedAs]);
  }

  /** `idOf` gives a listed URL's entry id, else -1. */
  complete(idOf: (url: string) => number): void {
    const { urls } = this.#claims;
    this.#claims.redirect(this.#renamed.filter(([url]) => idOf(url) < 0));
    const ids = new Int32Array(urls.length);
    for (let node = 0; node < ids.length; node++) {
      ids[node] = (this.#claims.entryId.get(node) || idOf(urls[node] ?? "") + 1) - 1;
    }
    const has = (table: UrlTable, node: number): boolean => table.size > 0 && table.find(urlKey(urls[node] ?? "")) >= 0;
    this.#explainFolders();
    const clusters = completeClusters(this.#claims, {
      isListed: (node) => (ids[node] ?? -1) >= 0,
      isLeftOut: (node, code) => has(this.#leftOut, node) && !(code === X_DEFAULT && has(this.#defaults, node)),
      unprefixed: this.folders?.unprefixed(),
      xDefault: this.#xDefault,
      log: this.#log,
    });
    for (const cluster of clusters) {
      this.#store(cluster);
      for (const node of cluster.members) this.#clusterOf.set(ids[node] ?? 0, this.#clusters);
    }
  }

  #explainFolders(): void {
    const unprefixed = this.folders?.unprefixed();
    const empty = this.folders?.unseen().filter((code) => code !== unprefixed) ?? [];
    if (empty.length === 0) return;
    this.#log.warn({
      rule: "hreflang-code",
      field: "languages",
      value: empty.join(" "),
      message: `No URL is in a folder for ${empty.join(", ")}. URLs without a language folder were taken as "${unprefixed}".`,
      hint: 'To name the folders yourself, write in the config: languages: { en: "", it: "italiano" }',
    });
  }

  /** Sorted, so that the order of the input does not show in the output. */
  #store({ links }: Cluster): void {
    // Most clusters have the same codes as the one before.
    if (this.#sortedCodes.length !== links.size || !this.#sortedCodes.every((code) => links.has(code))) {
      this.#sortedCodes = [...links.keys()].sort((a, b) => (b === X_DEFAULT || (a < b && a !== X_DEFAULT) ? -1 : 1));
    }
    let bytes = 0;
    for (const code of this.#sortedCodes) {
      const url = this.#claims.urls[links.get(code) ?? 0] ?? "";
      this.#linkCodes.push(code);
      this.#linkUrls.push(url);
      bytes += hreflangLength(code, url);
    }
    this.#linksEnd.set(++this.#clusters, this.#linkCodes.length);
    this.#linksBytes.set(this.#clusters, bytes);
  }

  /** Clusters are numbered from 1. An entry without translations has 0. */
  clusterOf(id: number): number {
    return this.#clusterOf.get(id);
  }

  /** The links that the members of an entry's cluster share. */
  xmlOf(id: number): string {
    const cluster = this.clusterOf(id);
    let xml = "";
    for (let link = this.#linksEnd.get(cluster - 1); link < this.#linksEnd.get(cluster); link++) {
      xml += hreflangXml(this.#linkCodes[link] ?? "", this.#linkUrls[link] ?? "");
    }
    return xml;
  }

  /** The size of an entry's links, which are ASCII. */
  bytesOf(id: number): number {
    return this.#clusters === 0 ? 0 : this.#linksBytes.get(this.#clusterOf.get(id));
  }
}
