import * as v from "valibot";
import type { Changefreq, Entry, EntryInput } from "../protocol/entry.js";
import { MAX_URLS } from "../protocol/limits.js";
import { type DateOrder, isTimezone } from "../protocol/loose-date.js";
import type { UrlCharset } from "../protocol/url.js";
import { URL_STYLES, type UrlStyle } from "../protocol/url-style.js";
import { CRAWL, crawlFlags, ENCODING, HOSTING, JSON_OUTPUT, RULE_LEVELS, RUN, SITE } from "./common.js";
import { PROJECT } from "./frameworks.js";
import { address, callback, choice, href, kind, onOff, pairs, text, texts, wholeNumber, words } from "./kinds.js";
import { type PageKind, pageKinds } from "./page-kinds.js";
import { cliOnly, type OptionsOf, option, section } from "./schema.js";
import {
  changefreq,
  type DefaultFields,
  defaults,
  priority,
  type Source,
  share,
  size,
  sources,
  splitting,
} from "./sitemap-kinds.js";
import { SOURCE_KINDS, type SourceKind } from "./source-kinds.js";

export const BUILD = {
  sources: option<readonly Source[]>(sources),
  ...section("Site and output", {
    /** The public address of the site, base path included. Default: inferred from absolute URLs, where they agree. */
    site: option<string | URL>(SITE, SITE.flag, SITE.help),
    /** A folder, `s3://bucket/prefix`, or `-` to get the file as `content`. Default: the one source folder, else the current one. */
    out: option(
      text,
      "--out <dir>",
      "a folder, - for stdout, or s3://bucket/prefix (default: the source folder, else the current one)",
    ),
    /** The entry point's file name. Default: `sitemap.xml`, or `sitemap.txt` for text. */
    name: option(text, "--name <file>", "the entry point (default: sitemap.xml)"),
    format: option<"xml" | "txt">(choice(["xml", "txt"]), "--format <format>", "the kind of sitemap"),
    /** Compress the files under the index. The entry point stays plain. */
    gzip: option(onOff, "--gzip", "compress the files under the index"),
    /** From 1, the fastest, to 9, the smallest. Default: 6, as for the `gzip` program. */
    gzipLevel: option(wholeNumber(1, 9), "--gzip-level <n>", "with --gzip: 1 is fastest, 9 smallest (default: 6)"),
    /** Lowers the limit of 50,000 URLs a file. */
    maxUrls: option(wholeNumber(1, MAX_URLS), "--max-urls <n>", "URLs in one file, up to 50,000"),
    /** Lowers the limit of 52,428,800 bytes a file: a number, or text such as `10MB`. */
    maxBytes: option<number | string>(size, "--max-bytes <size>", "size of one file, up to 50MB"),
    /** One sitemap for each language, each first folder, or each name that a function gives. */
    splitBy: option<"language" | "folder" | ((entry: Entry) => string | null | undefined)>(
      splitting(["language", "folder"]),
      "--split-by <key>",
      "one sitemap for each group",
    ),
    /** Other systems' sitemaps to name in the index, as URLs or paths. Each is fetched, and an index gives its sitemaps. */
    addSitemap: option(texts, "--add-sitemap <url>", "name another system's sitemap in the index; repeatable"),
    /** Add or correct the `Sitemap:` line in robots.txt. */
    robots: option(onOff, "--robots", "add or correct the Sitemap: line in robots.txt"),
    /** Also write a page of links for people. */
    html: option(onOff, "--html", "also write sitemap.html for people"),
    /** Also write a CSS sheet, by which browsers show the sitemap as a table. */
    styled: option(onOff, "--styled", "also write sitemap.css, so that browsers show the sitemap as a table"),
    /** The address of an XSL or CSS file that shows the sitemap to people. */
    stylesheet: option(address, "--stylesheet <url>", "name an XSL or CSS file that shows the sitemap in browsers"),
    /** Where the files are served, if not at the site's address. */
    filesUrl: option(address, "--files-url <url>", "where the files are served, if not at the site's address"),
    /** `0.84` writes the namespace of 2005. */
    protocol: option<"0.9" | "0.84">(choice(["0.9", "0.84"]), "--protocol <version>", "the protocol's version"),
  }),
  ...PROJECT,
  ...section("What is listed", {
    /** List only paths below the site that match one of these globs. */
    include: option(texts, "--include <glob>", "list only these paths; repeatable"),
    /** Leave out paths below the site that match one of these globs. */
    exclude: option(texts, "--exclude <glob>", "leave these paths out; repeatable"),
    /** Read the pages that match one of these globs and follow their links, but do not list them. */
    unlist: option(texts, "--unlist <glob>", "follow these pages' links, but do not list them; repeatable"),
    /** The same, for these kinds of page. */
    without: option<readonly PageKind[]>(
      pageKinds,
      "--without <kinds>",
      "the same, for any of pagination,date-archives,attachments",
    ),
    /** False takes no URLs, dates or translations from the site's own sitemap and feeds. */
    seed: option(onOff, "--no-seed", "take nothing from the site's own sitemap and feeds"),
    /** Also list PDFs and office documents from a folder or a crawl. */
    documents: option(onOff, "--documents", "also list PDFs and office documents"),
    /** List each page's images. */
    images: option(onOff, "--images", "list each page's images"),
    /** List each page's videos. */
    videos: option(onOff, "--videos", "list each page's videos"),
    /** The publication's name on Google News. Articles of the last two days then go to news sitemaps. */
    news: option(
      kind("the publication's name", v.pipe(v.string(), v.regex(/\S/))),
      "--news <name>",
      "write news sitemaps for the publication of this name",
    ),
    /**
     * Pairs equal paths under language folders. A list names the folders, and the language whose folder has no page
     * is the one without a prefix. An object maps each language to its folder, to `""` for none, or to another site.
     */
    languages: option<readonly string[] | Readonly<Record<string, string>>>(
      kind("a list of language codes, or an object of their folders", v.union([words.schema, pairs.schema]), {
        fromText: words.fromText,
      }),
      "--languages <codes>",
      "pair equal paths under these language folders, as in en,it",
    ),
    /** The language that visitors get when theirs is missing. */
    xDefault: option(text, "--x-default <code>", "the language for visitors whose own is missing"),
    /** For entries that have none. Google and Bing ignore it. */
    changefreq: option<Changefreq>(
      changefreq,
      "--changefreq <value>",
      "for entries that have none; Google and Bing ignore it",
    ),
    /** For entries that have none. `depth` falls with the depth of the path. Google and Bing ignore it. */
    priority: option<number | "depth">(
      priority,
      "--priority <value>",
      '0.0 to 1.0, or "depth", for entries that have none; Google and Bing ignore it',
    ),
    /** Defaults by path. For each field, the first match that has it wins. */
    defaults: option<readonly (DefaultFields & { match: string | readonly string[] })[]>(defaults),
    /** Changes each entry, or drops it by returning null. The result is checked like any input. */
    transform: option(callback<(entry: Entry) => EntryInput | null | Promise<EntryInput | null>>()),
  }),
  ...section("How URLs are spelt", {
    /** Whose rules a folder is served by. Default: detected from the project's files. */
    hosting: HOSTING,
    /** `a.html` as `/a.html` (file), `/a` (clean) or `/a/` (slash). The default, auto, follows each page's canonical. */
    urlStyle: option<UrlStyle>(
      choice(URL_STYLES),
      "--url-style <style>",
      "a.html as its canonical says, or as /a.html, /a or /a/",
    ),
    /** Query parameters to remove, besides the built-in session and tracking ones. */
    dropParam: option(words, "--drop-param <name>", "also remove this query parameter; repeatable"),
    /** Parameters to keep although they are on the built-in list. */
    keepParam: option(words, "--keep-param <name>", "keep this session or tracking parameter; repeatable"),
    /** `iso-8859-1` writes `ü` as `%FC`, for servers that need it. */
    urlCharset: option<UrlCharset>(
      choice(["utf-8", "iso-8859-1"]),
      "--url-charset <charset>",
      "how characters such as ü are escaped",
    ),
  }),
  ...section("Dates and state", {
    /** Where pages' dates come from. The default, `auto`, follows changes of content. `none` drops lists' dates too. */
    lastmod: option(
      choice(["auto", "git", "mtime", "none"]),
      "--lastmod <source>",
      "where pages' dates come from; auto follows their content",
    ),
    /** A CSS selector for the part of a page that counts as its content. */
    content: option(text, "--content <selector>", "the part of a page that counts as its content"),
    /** A file or an address on the live site, or false to remember nothing. Default: a file under `.sitemapsmith/`. */
    state: option<string | false>(
      kind("a file, an address or false", v.union([v.string(), v.literal(false), v.pipe(href, v.startsWith("http"))])),
      "--state <file|url>",
      "what is remembered between builds (default: under .sitemapsmith/)",
      "remember nothing",
    ),
    /** Ignore the existing state and start a new one. */
    initState: option(onOff, "--init-state", "ignore the existing state and start a new one"),
    /** Refuse to lose more than this share of 20 or more URLs. Default: `50%`. */
    maxShrink: option<number | string>(
      share,
      "--max-shrink <share>",
      "refuse to lose more than this share of 20 or more URLs (default: 50%)",
    ),
    /** Publish however many URLs are lost. */
    force: option(onOff, "--force", "publish however many URLs are lost or alike"),
    /** Stop reporting the lost URLs that match one of these globs. `**` accepts all. */
    acceptLost: option(texts, "--accept-lost <glob>", 'stop reporting these lost URLs, or all with "**"; repeatable'),
    /** Add the redirects that would save lost URLs to this file, in the form that its name implies. */
    redirects: option(
      text,
      "--redirects <file>",
      "add redirects for moved pages to _redirects, vercel.json, firebase.json, .htaccess, NAME.conf or NAME.csv",
    ),
  }),
  ...section("Lists and databases", {
    /** The kind of every named source. Default: detected. */
    from: option<SourceKind>(choice(SOURCE_KINDS), "--from <kind>", "the kind of source, if it is detected wrongly"),
    /** For bytes with no mark or label that are not UTF-8. Default: `windows-1252`, with a warning. */
    encoding: ENCODING,
    /** Which column holds a field, as in `{ loc: "Address" }`. */
    column: option(pairs, "--column <field=name>", "the column that holds a field, as in loc=Address; repeatable"),
    /** The sheet of an xlsx file, by name or by number from 1. */
    sheet: option(
      kind("a sheet's name or number", v.pipe(v.union([v.string(), v.number()]), v.transform(String))),
      "--sheet <name>",
      "the sheet of an xlsx file",
    ),
    /** How to read `01/02/2024`. Without it, only a date that can be read one way is accepted. */
    dateOrder: option<DateOrder>(choice(["dmy", "mdy"]), "--date-order <order>", "how to read 01/02/2026"),
    /** The zone of times that name none: an IANA name or an offset. Without it, such a time keeps only its date. */
    timezone: option(
      kind("a zone such as Europe/Rome or UTC, or an offset such as +01:00", v.pipe(v.string(), v.check(isTimezone))),
      "--timezone <zone>",
      "the zone of times that name none, as in Europe/Rome",
    ),
    /** The SQL for a database source. */
    query: option(text, "--query <sql>", "the query for a database"),
    /** Fetch each URL of a list and judge it as a page. */
    verify: option(onOff, "--verify", "fetch each URL of a list and judge it as a page"),
  }),
  ...section("Crawls", { crawl: CRAWL, ...crawlFlags() }),
  ...section("Running", {
    /** Fail when a row is skipped or a field is dropped. */
    strict: option(onOff, "--strict", "fail when a row is skipped or a field is dropped"),
    /** Turns rules off, or changes their severity. */
    rules: RULE_LEVELS,
    /** Write nothing. */
    dryRun: option(onOff, "--dry-run", "write nothing"),
    /** Return every page and row that was left out, as `leftOut`. */
    explain: option(onOff, "--explain", "print each page that was left out, and why"),
    watch: cliOnly(option(onOff, "--watch", "build again whenever a source folder or file changes")),
    json: JSON_OUTPUT,
    markdown: cliOnly(option(onOff, "--markdown", "print the result as Markdown, for a CI job's summary")),
  }),
  ...RUN,
};

export interface BuildOptions extends OptionsOf<typeof BUILD> {}
