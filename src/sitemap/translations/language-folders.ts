import { invalidOption, SitemapError } from "../../base/error.js";
import { hashText } from "../../base/hash.js";
import { isRecord } from "../../base/json.js";
import { countOf } from "../../base/wording.js";
import type { Log } from "../../findings/log.js";
import type { BuildOptions } from "../../options/build.js";
import { hreflangHint, spellHreflang, X_DEFAULT } from "../../protocol/language.js";
import { type Site, spellFolderUrl } from "../../protocol/site.js";
import { urlKey } from "../../protocol/url.js";
import { barePath } from "../../protocol/url-style.js";

export interface LanguageOptions extends Pick<BuildOptions, "languages" | "xDefault"> {
  /** The language without a prefix, for a caller that shows only some of the URLs. */
  unprefixed?: { code: string | undefined };
}

/** Stands for the language without a prefix until every URL has been seen and it can be named. */
export const UNPREFIXED = "?";

export interface LanguagePlace {
  code: string;
  /** The language's folder as this URL spells it, or "" if the URL is not inside one. */
  folder: string;
  /** What follows the language's folder. */
  rest: string;
  /** Shared by the translations of a page. */
  pageKey: string;
}

export function languageCode(flag: string, given: string): string {
  const code = spellHreflang(given);
  if (code !== undefined && code !== X_DEFAULT) return code;
  throw invalidOption(flag, given, "a language code", hreflangHint(given));
}

const comparable = (path: string): string => path.toLowerCase().replaceAll("_", "-");

/** Tells a URL's language from its folder, as `--languages` describes them. */
export class LanguageFolders {
  /** The languages that live on other sites, with the address of each. */
  readonly elsewhere: { code: string; base: string }[] = [];
  /** Equal for sites that put each language at the same address. */
  readonly homes: string;
  /** Longest prefix first. */
  readonly #folders: { code: string; prefix: string; urls: number }[] = [];
  readonly #site: Site;
  readonly #preferred: string | undefined;
  readonly #known: LanguageOptions["unprefixed"];
  readonly #order: string[] = [];
  #atRoot: string | undefined;
  /** How many URLs are in no language's folder. */
  #outside = 0;

  constructor(site: Site, { languages = [], xDefault, unprefixed }: LanguageOptions) {
    this.#site = site;
    this.#preferred = xDefault;
    this.#known = unprefixed;
    const pairs = isRecord(languages) ? Object.entries(languages) : languages.map((code) => [code, code] as const);
    const homes = pairs.map(([given, home]) => this.#add(languageCode("--languages", given), home));
    this.homes = hashText(homes.sort().join(" "));
    this.#folders.sort((a, b) => b.prefix.length - a.prefix.length);
    if (xDefault !== undefined && !this.#order.includes(xDefault)) {
      throw invalidOption("--x-default", xDefault, `one of the languages (${this.#order.join(", ")})`);
    }
  }

  #add(code: string, home: string): string {
    this.#order.push(code);
    const site = this.#site;
    const base = spellFolderUrl(
      /^https?:/i.test(home) ? home : site.base + home.replace(/^\//, ""),
      `languages.${code}`,
    );
    if (!site.contains(base)) {
      this.elsewhere.push({ code, base });
      return code + base;
    }
    const prefix = comparable(base.slice(site.base.length));
    const rival = prefix === "" ? this.#atRoot : this.#folders.find((folder) => folder.prefix === prefix)?.code;
    if (rival !== undefined) {
      throw new SitemapError("usage", `--languages puts both ${rival} and ${code} at ${base}.`, {
        hint: "Name each language once, and give each a folder of its own.",
      });
    }
    if (prefix === "") this.#atRoot = code;
    else this.#folders.push({ code, prefix, urls: 0 });
    return code + base;
  }

  place(loc: string): LanguagePlace {
    const below = loc.slice(this.#site.base.length);
    const path = this.#site.pathOf(loc).slice(1);
    const subject = `${comparable(barePath(path))}/`;
    const match = this.#folders.find(({ prefix }) => subject.startsWith(prefix));
    if (match) match.urls++;
    else this.#outside++;
    const length = match?.prefix.length ?? 0;
    const inside = path[length - 1] === "/";
    // `/it` and `/it.html` are the language's home, though they stand outside its folder.
    const restPath = match && !inside ? "" : path.slice(length);
    const query = below.slice(path.length);
    return {
      code: match?.code ?? this.#atRoot ?? UNPREFIXED,
      folder: inside ? path.slice(0, length - 1) : "",
      rest: restPath + query,
      pageKey: urlKey(barePath(restPath) + query),
    };
  }

  /** The languages that have no prefix if their folder holds no URL, the likeliest first. */
  candidates(): string[] {
    if (this.#atRoot !== undefined) return [];
    const inFolders = this.#order.filter((code) => this.#folders.some((folder) => folder.code === code));
    return inFolders.toSorted((a, b) => Number(b === this.#preferred) - Number(a === this.#preferred));
  }

  /** The languages whose folder held no URL. */
  unseen(): string[] {
    return this.#order.filter((code) => this.#folders.some((folder) => folder.code === code && folder.urls === 0));
  }

  /** What `UNPREFIXED` turned out to be. */
  unprefixed(): string | undefined {
    if (this.#known) return this.#known.code;
    return this.#atRoot ?? this.candidates().find((code) => this.unseen().includes(code));
  }

  /** A stray page in `/en/` hides that English has no prefix, and then all English pages stay unpaired. */
  warnOfUnpaired(log: Log): void {
    const [smallest] = this.#folders.toSorted((a, b) => a.urls - b.urls);
    if (!smallest || this.unprefixed() !== undefined || this.#outside <= smallest.urls) return;
    log.warn({
      rule: "hreflang-self",
      field: "languages",
      message: `${countOf(this.#outside, "URL")} are in no language's folder, so --languages did not pair them. /${smallest.prefix} holds only ${countOf(smallest.urls, "URL")}.`,
      hint: `Name every language. If one has no prefix, write in the config: languages: { "${smallest.code}": "", ... }`,
    });
  }
}
