import type { EntrySource } from "../protocol/entry.js";
import { BUILD } from "./build.js";
import { CRAWL, crawlFlags, LEVELS, ON_FINDING, REQUEST_KEYS } from "./common.js";
import { address, callback, onOff, seconds, someSeconds, text, wholeNumber } from "./kinds.js";
import { type OptionsOf, option, pick, programOnly, section } from "./schema.js";
import { entrySource, splitting } from "./sitemap-kinds.js";

/** What decides which entries there are, and what each holds. */
const ENTRIES = pick(
  BUILD,
  ...(["include", "exclude", "languages", "xDefault", "changefreq", "priority", "defaults"] as const),
  ...(["urlStyle", "dropParam", "keepParam", "urlCharset", "dateOrder", "timezone"] as const),
);

export const TO_XML = {
  ...pick(BUILD, "site", "protocol", "stylesheet"),
  ...ENTRIES,
  /** Turns rules off, or changes their severity. */
  rules: option(LEVELS),
  /** Receives each bad row or field, which is then left out. Without it, `toXml` throws on bad input. */
  onFinding: ON_FINDING,
};

export interface ToXmlOptions extends OptionsOf<typeof TO_XML> {}

const SERVING = {
  /** Whether to gzip. Default: true, except under Next and on edge hosts that compress every response themselves. */
  compress: programOnly(onOff),
  /** Told of each failure of the source or the database. Visitors are never shown the cause. */
  onError: programOnly(callback<(error: unknown) => void>()),
};

export const HANDLER = {
  ...TO_XML,
  ...pick(BUILD, "name", "format", "maxUrls", "maxBytes", "filesUrl", "splitBy", "transform"),
  ...SERVING,
  entries: option(entrySource),
  /** Seconds after which a request starts a rebuild, and the `max-age` of Cache-Control. Default: 600. */
  ttl: option(seconds),
  /** Seconds after which a rebuild counts as failed. Default: 120. */
  timeout: option(seconds),
  /** Keeps a serverless function alive while it rebuilds after its response: `after` in Next, or the host's `waitUntil`. */
  waitUntil: option(callback<(rebuild: Promise<unknown>) => void>()),
};

export interface HandlerOptions extends OptionsOf<typeof HANDLER> {
  /** The site's public address, base path included. */
  site: string | URL;
  /** A function that gives all the entries, called for each rebuild. An array will do for a fixed list. */
  entries: EntrySource;
}

const STORED = {
  site: BUILD.site,
  /** An SQLite file, or a `postgres://` URL. Default: `sitemapsmith.db`. */
  store: option(
    { ...address, secret: true },
    "--store <file|url>",
    "an SQLite file or a postgres:// URL (default: sitemapsmith.db)",
  ),
};

/** The `max-age` of Cache-Control, in seconds. Default: 60. */
const ttl = option(seconds, "--ttl <seconds>", "how long caches may keep a file (default: 60)");

const CONTENTS = {
  ...section("Files", {
    ...pick(BUILD, "name", "maxUrls", "maxBytes", "filesUrl", "stylesheet"),
    /** One sitemap for each language, each first folder, or each name that a function gives. The store remembers it until it is `none`. */
    splitBy: option(splitting(["language", "folder", "none"]), BUILD.splitBy.flag, BUILD.splitBy.help),
  }),
  ...section("Entries", { ...ENTRIES, ...pick(BUILD, "transform", "rules") }),
  ...section("Pages, for /refresh and sources", {
    /** Where `refresh` fetches the site's pages, if not at its public address. */
    fetchFrom: option(address, "--fetch-from <url>", "where /refresh fetches the pages, if not at the site's address"),
    ...pick(BUILD, "documents", "images", "videos", "news", "content"),
    crawl: CRAWL,
    ...crawlFlags([...REQUEST_KEYS, "render", "browser"]),
  }),
};

export const STORE = { ...STORED, ttl, ...CONTENTS, ...SERVING };

export interface StoreOptions extends OptionsOf<typeof STORE> {
  /** The site's public address, base path included. */
  site: string | URL;
}

export const SERVE = {
  ...section("Server", {
    ...STORED,
    /** Default: 8080. 0 takes any free port. */
    port: option(wholeNumber(0, 65_535), "--port <n>", "the port to listen on (default: 8080)"),
    /** Default: `127.0.0.1`. */
    host: option(text, "--host <address>", "the address to listen on (default: 127.0.0.1)"),
    ttl,
  }),
  ...CONTENTS,
  ...section("Sources", {
    ...pick(BUILD, "sources", "from", "encoding", "column", "sheet", "query", "verify"),
    ...crawlFlags(["maxPages", "maxDepth", "resume", "cache", "queue"]),
  }),
  ...section("IndexNow", {
    /** Send changes to IndexNow, with the key in `INDEXNOW_KEY`. */
    indexnow: option(onOff, "--indexnow", "send changes to IndexNow, with the key in INDEXNOW_KEY"),
    indexnowEndpoint: option(address, "--indexnow-endpoint <url>", "another participant's address"),
    /** Seconds between batches. Default: 5. */
    indexnowInterval: option(someSeconds, "--indexnow-interval <seconds>", "time between batches (default: 5)"),
  }),
};

/** The `serve` section of the config. */
export interface ServeOptions extends OptionsOf<typeof SERVE> {}
