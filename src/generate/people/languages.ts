import { groupBy } from "../../base/groups.js";
import { type Collection, UNPREFIXED } from "../../sitemap/index.js";

export interface PageLink {
  loc: string;
  title?: string;
  /** The code by which it stands among its translations. */
  hreflang?: string;
  /** As the page writes it. */
  lang?: string;
}

export interface Language {
  code: string;
  /** With its script, as in `zh-Hant`, and without a region. */
  writing: string;
  /** In the language itself. */
  name: string;
  direction: "ltr" | "rtl";
}

/** A link with its path below its language's folder. */
export interface PlacedLink extends PageLink {
  rest: string;
}

const CAPITALISED = /^[\p{Script=Latin}\p{Script=Cyrillic}]/u;
const RIGHT_TO_LEFT = /^(?:Adlm|Arab|Hebr|Nkoo|Rohg|Syrc|Thaa)$/;

function describe(given: string): Language | undefined {
  if (!/^(?!und|mul|zxx)[a-z]{2,3}(?:$|[-_])/i.test(given)) return undefined;
  try {
    const locale = new Intl.Locale(given.replaceAll("_", "-"));
    const [code, { language, script = "" }] = [locale.baseName, locale.maximize()];
    const names = new Intl.DisplayNames([code, "en"], { type: "language", languageDisplay: "standard" });
    const name = (names.of(code) ?? code).replace(CAPITALISED, (first) => first.toUpperCase());
    return { code, writing: `${language}-${script}`, name, direction: RIGHT_TO_LEFT.test(script) ? "rtl" : "ltr" };
  } catch {
    return undefined;
  }
}

/** The links of each language, the home page's first. The language is unknown only if no link has one. */
export function byLanguage(entries: Collection, links: readonly PageLink[]): [Language | undefined, PlacedLink[]][] {
  const { site, translations } = entries;
  const described = new Map<string, Language | undefined>();
  function languageOf(given = ""): Language | undefined {
    if (!described.has(given)) described.set(given, describe(given.trim()));
    return described.get(given);
  }

  const said = links.map((link) => {
    const place = translations.folders?.place(link.loc);
    const placed = place?.code === UNPREFIXED ? translations.folders?.unprefixed() : place?.code;
    const named = languageOf(link.hreflang) ?? languageOf(placed);
    const path = site.pathOf(link.loc).slice(1);
    const folder = languageOf(/^[^/]*/.exec(path)?.[0]);
    return { link, path, place, folder, isNamed: named !== undefined, language: named ?? languageOf(link.lang) };
  });
  const commonest = [...groupBy(said, ({ language }) => language?.code).values()]
    .sort((a, b) => b.length - a.length)
    .flatMap(([first]) => first?.language ?? []);
  const usual = (language?: Language): Language | undefined =>
    commonest.find(({ writing }) => writing === language?.writing);
  const home = said.find(({ link }) => link.loc === site.base);
  const main = (home?.isNamed ? home.language : usual(home?.language)) ?? commonest[0];

  const settled = said.map(({ link, path, place, folder, isNamed, language: own }) => {
    // Templates mix `en` and `en-US`, so a region counts only where hreflang or a folder sets it apart.
    const isApart = isNamed || (own !== undefined && own.code === folder?.code);
    const language = isApart ? own : (usual(own ?? folder) ?? main);
    const isInFolder = folder !== undefined && folder.code.split("-")[0] === language?.code.split("-")[0];
    const rest = place?.rest.replace(/\?.*/, "") ?? (isInFolder ? path.replace(/^[^/]*\/?/, "") : path);
    return { language, link: { ...link, rest } };
  });
  const rank = (code = ""): string => (code === main?.code ? "" : code);
  return [...groupBy(settled, ({ language }) => language?.code)]
    .sort(([a], [b]) => (rank(a) < rank(b) ? -1 : 1))
    .map(([, group]) => [group[0]?.language, group.map(({ link }) => link)]);
}
