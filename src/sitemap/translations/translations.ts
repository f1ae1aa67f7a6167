import { Column } from "../../base/column.js";
import type { Log } from "../../findings/log.js";
import type { Alternate, GroupedEntry } from "../../protocol/entry.js";
import type { Site } from "../../protocol/site.js";
import { urlKey } from "../../protocol/url.js";
import { Family } from "./family.js";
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

export interface TranslationOptions extends LanguageOptions {
  /** For one of several sites that are built together. */
  family?: Family;
}

/** Gathers what a site's entries say about languages, and at the end gives each entry its complete hreflang links. */
export class Translations {
  readonly folders: LanguageFolders | undefined;
  readonly #site: Site;
  readonly #xDefault: string | undefined;
  readonly #log: Log;
  readonly #family: Family;
  /** Starts the key that ties equal paths. Two sites share it if they share their languages. */
  readonly #pathTie: string;
  /** The languages of sites that are not being built, whose pages are taken on trust. */
  readonly #elsewhere: LanguageFolders["elsewhere"];
  readonly #clusterOf = new Column(Uint32Array);

  constructor(
    site: Site,
    { languages, xDefault, unprefixed, family = new Family([site]) }: TranslationOptions,
    log: Log,
  ) {
    this.#site = site;
    this.#xDefault = xDefault === undefined ? undefined : languageCode("--x-default", xDefault);
    this.folders =
      languages === undefined
        ? undefined
        : new LanguageFolders(site, { languages, xDefault: this.#xDefault, unprefixed });
    this.#log = log;
    this.#family = family;
    this.#pathTie = family.isSeveral ? `path ${this.folders?.homes}` : "path";
    this.#elsewhere = this.folders?.elsewhere.filter(({ base }) => !family.holds(base)) ?? [];
  }

  add({ loc, lang, group, alternates }: GroupedEntry, place: LanguagePlace | undefined, id: number): void {
    if (lang === undefined && group === undefined && alternates === undefined && place === undefined) return;
    const { claims } = this.#family;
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
        key: `${this.#pathTie} ${place.pageKey}`,
        loose: namesOwnTranslations(loc, place.code, declared),
      });
    else node = claims.page(id, loc, lang, undefined);
    for (const { hreflang, href } of declared) claims.add(node, hreflang, href);
    if (!place || group !== undefined) return;
    for (const { code, base } of this.#elsewhere) {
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
    this.#family.leftOut.add(urlKey(url));
  }

  allowAsDefault(url: string): void {
    this.#family.defaults.add(urlKey(url));
  }

  rename(url: string, listedAs: string): void {
    this.#family.renamed.push([url, listedAs]);
  }

  /** Says that the last entry has come. `idOf` gives a listed URL's entry id, else -1. */
  close(idOf: (url: string) => number): void {
    this.#explainFolders();
    const voice = { unprefixed: this.folders?.unprefixed(), xDefault: this.#xDefault };
    this.#family.admit({ ...voice, site: this.#site, log: this.#log, idOf, clusterOf: this.#clusterOf });
  }

  /** Call it once every site of the family is closed. */
  complete(): void {
    this.#family.complete();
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

  /** Clusters are numbered from 1. An entry without translations has 0. */
  clusterOf(id: number): number {
    return this.#clusterOf.get(id);
  }

  /** The links that the members of an entry's cluster share. */
  xmlOf(id: number): string {
    return this.#family.xmlOf(this.clusterOf(id));
  }

  /** The size of an entry's links, which are ASCII. */
  bytesOf(id: number): number {
    return this.#family.hasLinks ? this.#family.bytesOf(this.#clusterOf.get(id)) : 0;
  }
}
