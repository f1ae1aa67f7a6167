import { readdirSync } from "node:fs";
import { join } from "node:path";
import { isFolder } from "../base/files.js";
import { spellHreflang, X_DEFAULT } from "../protocol/language.js";
import { firstText } from "./project-files.js";

type Folders = Record<string, string>;

/** The `languages` of a build from a framework's locales and their folders. Locales that are no language are left out. */
export function languageFolders(locales: readonly (readonly [code: string, folder: string])[]): Folders | undefined {
  const known = locales.filter(([code]) => (spellHreflang(code) ?? X_DEFAULT) !== X_DEFAULT);
  const distinct = new Map(known.map(([code, folder]) => [spellHreflang(code), folder]));
  return distinct.size > 1 ? Object.fromEntries(distinct) : undefined;
}

/** The same for a built site, where a language's folder is named after the language that its home page declares. */
export function builtLanguages(folder: string): Folders | undefined {
  if (!isFolder(folder)) return undefined;
  const languageOf = (name: string): string =>
    /<html[^>]*\slang=["']?([\w-]+)/i.exec(firstText([join(folder, name, "index.html")]) ?? "")?.[1] ?? "";
  const primary = (code: string): string | undefined => code.toLowerCase().split(/[-_]/)[0];
  const named = readdirSync(folder)
    .filter((name) => /^[a-z]{2}(?:[-_]\w{2,4})?$/i.test(name))
    .map((name) => [languageOf(name), name] as const)
    .filter(([code, name]) => primary(code) === primary(name));
  const home = languageOf("");
  const isAtRoot = !named.some(([code]) => code === home);
  return languageFolders(isAtRoot ? [[home, ""], ...named] : named);
}
