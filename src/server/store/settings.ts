import { SitemapError } from "../../base/error.js";
import { hashText } from "../../base/hash.js";
import type { StoreOptions } from "../../options/live.js";
import type { Site } from "../../protocol/site.js";
import { LanguageFolders, Layout, languageCode } from "../../sitemap/index.js";
import type { Session } from "./database.js";
import { migrate, type StoreRow } from "./schema.js";

/** What shapes the stored files. It lives in the store, so that all processes that share one write it alike. */
export interface Settings extends Pick<StoreOptions, "maxUrls" | "maxBytes" | "xDefault" | "languages" | "stylesheet"> {
  /** `language`, `folder`, or the mark of a function. */
  splitBy?: string;
  /** The mark of a function. */
  transform?: string;
  /** The language of the URLs outside the language folders. It follows from the entries. */
  unprefixed?: string;
}

/** A function cannot be stored, so it is known by its text. */
function markOf(value: unknown): unknown {
  return typeof value === "function" ? `function ${hashText(String(value))}` : value;
}

export function storedSettings({ max_urls, max_bytes, x_default, settings }: StoreRow): Settings {
  const first = { maxUrls: max_urls ?? undefined, maxBytes: max_bytes ?? undefined, xDefault: x_default ?? undefined };
  return { ...first, ...JSON.parse(settings ?? "{}") };
}

/** A store that needs only the columns of version 1 stays at that version, so that older releases still open it. */
export async function saveSettings(
  session: Session,
  { maxUrls, maxBytes, xDefault, ...rest }: Settings,
): Promise<void> {
  const sql = "update sitemapsmith_store set max_urls = ?, max_bytes = ?, x_default = ?";
  await session.query(sql, maxUrls ?? null, Number(maxBytes) || null, xDefault ?? null);
  const json = JSON.stringify(rest);
  const version = await migrate(session, json === "{}" ? 1 : 2);
  if (version >= 2) await session.query("update sitemapsmith_store set settings = ?", json);
}

/** Only those that the options name: the others stay as the store has them. `none` takes one away. */
export function givenSettings(site: Site, options: StoreOptions): Settings {
  const { maxUrls, maxBytes, xDefault, languages, stylesheet, splitBy, transform } = options;
  const named = Object.entries({ maxUrls, maxBytes, xDefault, languages, stylesheet, splitBy, transform }).filter(
    ([, value]) => value !== undefined,
  );
  const isNone = (value: unknown): boolean => /^(?:"none"|\["none"\])$/.test(JSON.stringify(value) ?? "");
  const given: Settings = Object.fromEntries(
    named.map(([key, value]) => [key, isNone(value) ? undefined : markOf(value)]),
  );
  if (given.xDefault !== undefined) given.xDefault = languageCode("--x-default", given.xDefault);
  languageFolders(site, given);
  return given;
}

export function languageFolders(site: Site, { languages, xDefault }: Settings): LanguageFolders | undefined {
  return languages && new LanguageFolders(site, { languages, xDefault });
}

/** The files as a store with these settings serves them. */
export function layoutOf(site: Site, { name, filesUrl }: StoreOptions, settings: Settings): Layout {
  const { maxUrls, maxBytes, stylesheet } = settings;
  // Any kind of split gives an index.
  return new Layout(site, {
    name,
    filesUrl,
    maxUrls,
    maxBytes,
    stylesheet,
    splitBy: settings.splitBy ? "folder" : undefined,
  });
}

/** Throws unless this process has the very functions that shaped the stored entries. */
export function requireFunctions(settings: Settings, options: StoreOptions): void {
  const ways = { splitBy: 'give splitBy: "none"', transform: "give one that returns its entry" };
  for (const name of ["splitBy", "transform"] as const) {
    if (!settings[name]?.startsWith("function") || settings[name] === markOf(options[name])) continue;
    const cause = options[name]
      ? `has since been opened with another ${name}`
      : `was written with a ${name} function, and none is given here`;
    throw new SitemapError("state", `The store ${cause}, so nothing was changed.`, {
      hint: `Give every process that opens it the same function. To do without one, ${ways[name]}.`,
    });
  }
}
