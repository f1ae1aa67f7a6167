import { LANGUAGES, REGIONS, SCRIPTS } from "./iso-codes.js";

export const X_DEFAULT = "x-default";

// Country codes and retired codes that people take for the language.
const MISTAKEN_LANGUAGES: ReadonlyMap<string, string> = new Map(
  Object.entries({
    jp: "ja",
    cn: "zh",
    dk: "da",
    cz: "cs",
    gr: "el",
    ua: "uk",
    vn: "vi",
    il: "he",
    iw: "he",
    in: "id",
    rs: "sr",
    sp: "es",
    us: "en-US",
    gb: "en-GB",
    au: "en-AU",
    at: "de-AT",
    mx: "es-MX",
  }),
);

/** `en_us` as `en-US`, `zh-hant` as `zh-Hant`: the usual spelling, whether or not the code exists. */
function respell(code: string): string {
  const [language = "", ...rest] = code.trim().toLowerCase().split(/[-_]/);
  if (language === "x" && rest.join() === "default") return X_DEFAULT;
  const parts = rest.map((part) =>
    part.length === 4 ? part.charAt(0).toUpperCase() + part.slice(1) : part.toUpperCase(),
  );
  return [language, ...parts].join("-");
}

function exists(code: string): boolean {
  if (code === X_DEFAULT) return true;
  const [language = "", ...rest] = code.split("-");
  if (SCRIPTS.has(rest[0] ?? "")) rest.shift();
  if (REGIONS.has(rest[0] ?? "")) rest.shift();
  return LANGUAGES.has(language) && rest.length === 0;
}

const knownCodes = new Map<string, string>();

/** The usual spelling of an hreflang code (language, then optional script and region), or undefined if it is none. */
export function spellHreflang(code: string): string | undefined {
  const known = knownCodes.get(code);
  if (known !== undefined) return known;
  const spelt = respell(code);
  if (!exists(spelt)) return undefined;
  if (knownCodes.size < 1000) knownCodes.set(code, spelt);
  return spelt;
}

/** Whether search engines take the code as it stands. They ignore letter case, but not underscores. */
export function isHreflang(code: string): boolean {
  return spellHreflang(code)?.toLowerCase() === code.toLowerCase();
}

/** The valid code that was probably meant. */
function suggestHreflang(code: string): string | undefined {
  const [language = "", ...rest] = respell(code).split("-");
  const meant = MISTAKEN_LANGUAGES.get(language) ?? twoLetterForm(language);
  const candidates = [
    [meant, ...rest.map((part) => (part === "UK" ? "GB" : part))].join("-"),
    [...rest, language].join("-"),
    meant,
  ];
  return candidates.map(spellHreflang).find((candidate) => candidate !== undefined);
}

function twoLetterForm(language: string): string {
  return /^[a-z]{3}$/.test(language) ? (Intl.getCanonicalLocales(language)[0] ?? language) : language;
}

export function hreflangHint(code: string): string {
  const suggestion = suggestHreflang(code);
  return suggestion
    ? `Did you mean "${suggestion}"?`
    : 'Use an ISO 639-1 language with an optional script and region, such as "de", "en-GB" or "zh-Hant", or "x-default".';
}

export function isNewsLanguage(code: string): boolean {
  return /^(?:zh-cn|zh-tw|[a-z]{2,3})$/.test(code);
}

/** Google News wants the bare language, except for the two kinds of Chinese. */
export function spellNewsLanguage(code: string): string | undefined {
  const [language = "", ...rest] = code.trim().toLowerCase().split(/[-_]/);
  if (language === "zh") return rest.some((part) => /^(?:tw|hk|mo|hant)$/.test(part)) ? "zh-tw" : "zh-cn";
  return isNewsLanguage(language) ? language : undefined;
}
